#include <gtest/gtest.h>

#include <iostream>
#include <random>
#include <thread>

#include "server_app/crowd.hpp"

namespace server_app {
namespace {

using namespace std::chrono_literals;
using test_support::RunningServer;

TEST(HardTimes, AfterEachKillEveryBotIsBackOnItsOwnWalker) {
  const int kills = is_full_run() ? 20 : 2;
  const test_support::TempDir data;
  std::optional<RunningServer> server{std::in_place, test_support::Arguments{"--data-dir", data.path()}};
  const test_support::Arguments restart{"--data-dir", data.path(), "--port", server->port()};
  Crowd crowd = is_full_run() ? Crowd{server->address(), 10, 10} : Crowd{server->address(), 2, 3};

  std::mt19937 dice{1};
  std::chrono::milliseconds slowest{};
  for (int kill = 0; kill < kills; ++kill) {
    std::this_thread::sleep_for(std::chrono::microseconds{dice() % 1'000'000});
    server->signal(test_support::Signal::kill);
    server->wait();
    const auto killed = Crowd::Clock::now();
    server.emplace(restart);
    slowest = std::max(slowest, crowd.wait_for_progress(killed));
  }
  crowd.finish();

  std::cout << kills << " kills: all were playing again within " << slowest.count() << " ms, and "
            << crowd.positions_compared() << " positions agreed\n";
  if (is_full_run()) {
    EXPECT_LT(slowest, 5s);
  }
}

}  // namespace
}  // namespace server_app
