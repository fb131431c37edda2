#include <gtest/gtest.h>
#include <sys/resource.h>

#include <iostream>
#include <thread>

#include "server_app/crowd.hpp"
#include "server_app/linux/pests.hpp"
#include "server_app/probes.hpp"

namespace server_app {
namespace {

using namespace std::chrono_literals;
using test_support::Process;

/// "VmRSS" is now, and "VmHWM" the peak.
long kibibytes(const Process& process, const std::string& figure) {
  const std::string status = test_support::read_file("/proc/" + std::to_string(process.id()) + "/status");
  return std::stol(status.substr(status.find(figure) + figure.size() + 1));
}

// A cap on address space is stricter than one on memory. AddressSanitizer reserves terabytes, and cannot live in one.
void cap_memory([[maybe_unused]] const Process& process) {
#ifndef NETCORE_SANITIZED
  constexpr rlimit cap{512 << 20, 512 << 20};
  ASSERT_EQ(prlimit(static_cast<pid_t>(process.id()), RLIMIT_AS, &cap, nullptr), 0);
#endif
}

void unleash(const std::vector<Pest>& pests, const std::function<bool()>& enough) {
  const netcore::Time deadline = netcore::now() + 3 * test_support::patience;
  while (!enough()) {
    ASSERT_LT(netcore::now(), deadline);
    for (int round = 0; round < 100; ++round) {
      for (const Pest& pest : pests) pest();
      std::this_thread::sleep_for(2ms);
    }
  }
}

TEST(HardTimes, AMatchStaysInStepWhileOthersMisbehave) {
  test_support::RunningServer server{{"--metrics-port", "0", "--seat-expiry", "5", "--room-expiry", "0"}};
  cap_memory(server);
  const int players = is_full_run() ? 16 : 4;
  Crowd crowd{server.address(), 1, players};
  const auto is_calm = [&] { return metric(server, "netcore_connections") == players; };
  ASSERT_TRUE(test_support::eventually(is_calm));
  const long before = kibibytes(server, "VmRSS");

  const netcore::Address address = netcore::resolve(server.address());
  const netcore::Time end = netcore::now() + (is_full_run() ? 60s : 2s);
  unleash({send_garbage(address), send_oversized(address), leave_half_open(address), flood(address, "main-0"),
           demand_history(address, "main-0")},
          [&] {
            return netcore::now() > end && metric(server, "netcore_rejected_packets_total") > 0 &&
                   metric(server, "netcore_malformed_messages_total") > 0 &&
                   metric(server, R"(netcore_refusals_total{reason="over_limit"})") > 0;
          });

  EXPECT_TRUE(test_support::eventually(is_calm)) << "a pest's connection was never let go";
  if (is_full_run()) std::this_thread::sleep_for(15s);
  const long after = kibibytes(server, "VmRSS");
  const JsonValues summary = crowd.finish();

  std::cout << "memory in KiB: " << before << " before, " << kibibytes(server, "VmHWM") << " at most, " << after
            << " after; longest pause " << crowd.longest_pause().count() << " ms, "
            << summary.at("/inputs_late_percent") << "% of inputs late, " << summary.at("/reconnects")
            << " reconnects\n";
  if (is_full_run()) {
    std::cout << scrape(server);
    EXPECT_EQ(summary.at("/reconnects"), "0");
    EXPECT_LT(after, before * 5 / 4);
  }
  EXPECT_EQ(server.stop(), 0);
}

}  // namespace
}  // namespace server_app
