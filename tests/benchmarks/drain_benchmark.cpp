// The real programs on loopback: how long a drain of 100 rooms and 1,000 players takes, and what the bots notice.
#include <algorithm>
#include <cstdio>
#include <thread>

#include "support/programs.hpp"

int main() {
  using namespace test_support;
  using namespace std::chrono_literals;
  const TempDir folder;
  const auto flags = [&folder](const std::string& name) {
    return Arguments{"--max-players",       "1000",
                     "--data-dir",          folder.file(name),
                     "--fleet-secret-file", folder.write("secret", "ours")};
  };
  const auto connected = [&folder](const std::string& name) {
    Process ctl{{program("netcore-server"), "ctl", "--data-dir", folder.file(name), "players", "--json"}};
    ctl.wait();
    const std::string list = ctl.output();
    int count = 0;
    for (std::size_t at = 0; (at = list.find("\"connected\":true", at + 1)) != std::string::npos;) ++count;
    return count;
  };

  RunningServer old{flags("old")};
  const RunningServer fresh{flags("new")};
  Process bots{{program("walk-bots"), "--connect", old.address(), "--count", "1000", "--per-room", "10", "--load",
                "--json", "--seconds", "60"}};
  if (!eventually([&] { return connected("old") == 1000; })) return 1;
  std::this_thread::sleep_for(3s);

  const auto began = std::chrono::steady_clock::now();
  Process drain{{program("netcore-server"), "ctl", "--data-dir", folder.file("old"), "drain", "--to", fresh.address()}};
  const bool moved = drain.wait() == 0 && old.wait() == 0 && eventually([&] { return connected("new") == 1000; });
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  const bool played_on = bots.stop() == 0;
  std::printf("the drain took %.1f s\n%s%s", took.count(), drain.errors().c_str(), bots.output().c_str());
  return moved && played_on && took < 10s ? 0 : 1;
}
