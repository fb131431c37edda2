// The real programs behind nftables' NAT. The kernel here cannot delay packets, so the internet between the routers is
// a thread that holds each for 50 ms.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <deque>
#include <list>
#include <regex>
#include <thread>

#include "netcore/discovery.hpp"
#include "support/network_namespace.hpp"
#include "support/programs.hpp"

namespace nat_test {
namespace {

using namespace std::chrono_literals;
using namespace test_support;
using testing::HasSubstr;

// Site N has the public address 203.0.113.N, and 2001:db8:N::/64.
class SlowInternet {
 public:
  ~SlowInternet() {
    stopping_ = true;
    if (thread_.joinable()) thread_.join();
    for (const pollfd& site : sites_) close(site.fd);
  }

  // Gives the namespace that the thread is in an interface named wan.
  std::string add_site(const NetworkNamespace& site) {
    ifreq request{};
    request.ifr_flags = IFF_TUN | IFF_NO_PI;
    std::string{"wan"}.copy(static_cast<char*>(request.ifr_name), IFNAMSIZ - 1);
    sites_.push_back({open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC), POLLIN});
    if (ioctl(sites_.back().fd, TUNSETIFF, &request) != 0) throw std::runtime_error{"cannot make a TUN device"};
    std::string number = std::to_string(sites_.size());
    site.ip({"link", "set", "wan", "up"});
    site.ip({"address", "add", "203.0.113." + number + "/24", "dev", "wan"});
    site.ip({"-6", "route", "add", "2001:db8::/32", "dev", "wan"});
    return number;
  }

  void start() {
    thread_ = std::thread{[this] {
      while (!stopping_) carry();
    }};
  }

 private:
  struct Packet {
    netcore::Time due;
    std::size_t site;
    std::vector<unsigned char> bytes;
  };

  void carry() {
    poll(sites_.data(), sites_.size(), 1);
    std::array<unsigned char, 2048> buffer{};
    for (const pollfd& site : sites_) {
      for (ssize_t size = 0; (size = read(site.fd, buffer.data(), buffer.size())) > 0;) {
        const std::size_t to = buffer[0] >> 4U == 4 ? buffer[19] : buffer[29];
        if (to >= 1 && to <= sites_.size())
          held_.push_back({netcore::now() + 50ms, to - 1, {buffer.data(), buffer.data() + size}});
      }
    }
    for (; !held_.empty() && held_.front().due <= netcore::now(); held_.pop_front()) {
      std::ignore = write(sites_[held_.front().site].fd, held_.front().bytes.data(), held_.front().bytes.size());
    }
  }

  std::vector<pollfd> sites_;
  std::deque<Packet> held_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

class RealNat : public testing::Test {
 protected:
  void SetUp() override {
    if (!NetworkNamespace::available() || access("/dev/net/tun", R_OK) != 0)
      GTEST_SKIP() << "this needs Linux and root";
    internet_.add_site(machines_.emplace_back());
    rendezvous_.emplace(Arguments{program("netcore-rendezvous")});
    rendezvous_->wait_for_output("listening on");
  }

  void TearDown() override {
    while (!machines_.empty()) machines_.pop_back();
  }

  // A machine behind a home router. All homes use the same private addresses.
  const NetworkNamespace& add_home(const std::string& masquerade, bool with_ipv6 = false) {
    const NetworkNamespace& router = machines_.emplace_back();
    const std::string prefix = "2001:db8:" + internet_.add_site(router) + "::";
    const std::string rules =
        "table inet home { chain out { type nat hook postrouting priority 100; meta nfproto ipv4 "
        "oifname wan " +
        masquerade +
        "; }; chain in { type filter hook input priority 0; iifname wan "
        "ct state new drop; }; chain through { type filter hook forward priority 0; iifname wan ct "
        "state new drop; }; }";
    Process setup{{"sh", "-ec",
                   "PATH=$PATH:/usr/sbin; nft \"$0\"; cd /proc/sys/net; echo 1 >ipv4/ip_forward; echo 1 "
                   ">ipv6/conf/all/forwarding",
                   rules}};
    EXPECT_EQ(setup.wait(), 0) << setup.errors();

    const NetworkNamespace& home = machines_.emplace_back();
    home.ip({"link", "add", "name", "lan", "type", "veth", "peer", "name", "lan", "netns", router.path()});
    for (const auto& [side, last] : {std::pair{&router, "1"}, {&home, "2"}}) {
      side->ip({"link", "set", "lan", "up"});
      side->ip({"address", "add", std::string{"192.168.1."} + last + "/24", "dev", "lan"});
      if (with_ipv6) side->ip({"address", "add", prefix + last + "/64", "dev", "lan", "nodad"});
    }
    home.ip({"route", "add", "default", "via", "192.168.1.1"});
    if (with_ipv6) home.ip({"-6", "route", "add", "default", "via", prefix + "1"});
    return home;
  }

  void expect_play(const NetworkNamespace& hosts, const NetworkNamespace& guests, const std::string& path) {
    internet_.start();
    hosts.enter();
    Process server{
        {program("netcore-server"), "--rendezvous", "203.0.113.1", "--listed", "--name", "Fern", "--no-discovery"}};
    const std::string code = server.wait_for_output("join code ").substr(10);

    guests.enter();
    const TempDir folder;
    const auto started = std::chrono::system_clock::now().time_since_epoch() / 1ms;
    Process bots{{program("walk-bots"), "--rendezvous", "203.0.113.1", "--code", code, "--count", "2", "--mode", "both",
                  "--seconds", "8", "--json", "--trace", folder.file("trace")}};
    netcore::Discovery discovery{"203.0.113.1"};
    EXPECT_TRUE(eventually([&] {
      discovery.update(netcore::now());
      const auto& found = discovery.servers();
      return !found.empty() && found.front().code == code && found.front().name == "Fern" && found.front().bots == 2;
    }));
    ASSERT_EQ(bots.wait(), 0) << bots.errors();
    EXPECT_THAT(bots.output(), testing::AllOf(HasSubstr("\"path\":\"" + path + '"'), HasSubstr("\"desyncs\":0")));
    expect_agreement(lines_of(read_file(folder.file("trace"))), started);
  }

  static void expect_agreement(const std::vector<std::string>& trace, std::int64_t started) {
    static const std::regex head{R"("ms": (\d+).*"player": (\d+).*"tick": (\d+))"};
    static const std::regex walker{R"re("(\d+)": \[[^\]]*\])re"};
    std::map<std::string, std::string> seen;
    std::map<std::string, std::int64_t> joined_after;
    int compared = 0;
    for (const std::string& line : trace) {
      std::smatch fields;
      ASSERT_TRUE(std::regex_search(line, fields, head));
      joined_after.try_emplace(fields[2], std::stoll(fields[1]) - started);
      for (auto found = std::sregex_iterator{line.begin(), line.end(), walker}; found != std::sregex_iterator{};
           ++found) {
        const auto [earlier, is_new] = seen.try_emplace(fields[3].str() + '/' + (*found)[1].str(), found->str());
        EXPECT_EQ(earlier->second, found->str());
        compared += is_new ? 0 : 1;
      }
    }
    EXPECT_GT(compared, 100);
    EXPECT_EQ(joined_after.size(), 2);
    for (const auto& [player, time] : joined_after)
      std::cout << "player " << player << " played after " << time << " ms\n";
  }

 private:
  std::list<NetworkNamespace> machines_;
  SlowInternet internet_;
  std::optional<Process> rendezvous_;
};

TEST_F(RealNat, TwoOrdinaryNatsArePunchedThrough) {
  const NetworkNamespace& hosts = add_home("masquerade");
  expect_play(hosts, add_home("masquerade"), "direct");
}

TEST_F(RealNat, TwoThatRandomisePortsGetATunnel) {
  const NetworkNamespace& hosts = add_home("masquerade random");
  expect_play(hosts, add_home("masquerade random"), "tunnel");
}

TEST_F(RealNat, Ipv6GoesAroundThem) {
  const NetworkNamespace& hosts = add_home("masquerade random", true);
  expect_play(hosts, add_home("masquerade random", true), "direct");
}

TEST_F(RealNat, NeighboursStayInTheirLan) {
  const NetworkNamespace& home = add_home("masquerade random");
  expect_play(home, home, "direct");
}

}  // namespace
}  // namespace nat_test
