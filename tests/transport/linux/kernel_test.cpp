// Kernels that are set up or built in other ways.
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <future>

#include "../lan.hpp"
#include "../listening.hpp"

namespace netcore::test {
namespace {

TEST(Udp, AServerWarnsOnlyIfItsBufferWasCapped) {
  Texts warnings;
  detail::listen({.bind = "127.0.0.1", .port = 0}, nullptr,
                 [&](std::string text) { warnings.push_back(std::move(text)); });
  const std::size_t cap = std::stoul(test_support::read_file("/proc/sys/net/core/rmem_max"));
  EXPECT_EQ(warnings.size(), cap < platform::wanted_socket_buffer ? 1 : 0);
  EXPECT_THAT(warnings, testing::Each(testing::HasSubstr("rmem_max")));
}

// From here on, this thread meets a kernel that was built without IPv6.
void refuse_ipv6_sockets() {
  std::array<sock_filter, 6> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
                                    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{rules.size(), rules.data()};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

TEST_F(Lan, TheDefaultsWorkOnAMachineWithNoIpv6) {
  std::async(std::launch::async, [] {
    refuse_ipv6_sockets();
    End server{listen_with({})};
    EXPECT_EQ(to_string(server->local_address()), "0.0.0.0:7777");
    End client{open_enet({})};
    client->connect(resolve("::1"));
    EXPECT_TRUE(plays_at(resolve("127.0.1.1"), server, std::move(client)));
    EXPECT_THAT([] { listen_with({.bind = "::1"}); }, testing::ThrowsMessage<std::runtime_error>(testing::StrEq(
                                                          "cannot listen on [::1]:7777: this machine has no IPv6")));
  }).get();
}

}  // namespace
}  // namespace netcore::test
