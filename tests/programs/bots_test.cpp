// netcore-server and walk-bots as real processes, on real ENet.
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <thread>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "platform/udp_socket.hpp"
#include "support/network_namespace.hpp"
#include "support/programs.hpp"

namespace {

using namespace test_support;
using nlohmann::json;
using testing::HasSubstr;

using Position = std::array<int, 2>;

struct TraceLine {
  std::string room;
  std::string player;
  std::string feed;
  int tick = 0;
  std::map<std::string, Position> walkers;
};

using Trace = std::vector<TraceLine>;

Arguments with(Arguments first, const Arguments& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

// A walk-bots that plays until it is stopped, with a trace and a summary.
class Bots : private TempDir, public Process {
 public:
  explicit Bots(const std::string& address, const Arguments& flags = {})
      : Process{with({program("walk-bots"), "--connect", address, "--json", "--trace", file("trace")}, flags)} {}

  const Trace& trace() {
    const std::vector<std::string> lines = lines_of(read_file(file("trace")));
    while (trace_.size() < lines.size()) {
      const json line = json::parse(lines[trace_.size()]);
      trace_.push_back(
          {line.at("room"), line.at("player").dump(), line.at("feed"), line.at("tick"), line.at("walkers")});
    }
    return trace_;
  }

  // Waits for a line that is yet to be written.
  TraceLine await(const std::function<bool(const TraceLine&)>& wanted) {
    for (std::size_t next = trace().size();; ++next) {
      // Reading the file for each line would fall ever further behind the bots.
      const auto written = [&] { return next < trace_.size() || next < trace().size(); };
      eventually([&] { return written() || !running(); });
      if (!written() || std::chrono::steady_clock::now() > limit_) {
        throw std::runtime_error{"the trace never showed what was awaited\n" + errors()};
      }
      if (wanted(trace_[next])) return trace_[next];
    }
  }

  TraceLine next_line() {
    return await([](const TraceLine& /*line*/) { return true; });
  }

  void play(int ticks) {
    const int goal = next_line().tick + ticks;
    await([&](const TraceLine& line) { return line.tick >= goal; });
  }

  void await_players(std::size_t count) {
    std::set<std::pair<std::string, std::string>> players;
    await([&](const TraceLine& line) {
      players.emplace(line.room, line.player);
      return players.size() == count;
    });
  }

  [[nodiscard]] json summary() const { return json::parse(output()); }

 private:
  Trace trace_;
  std::chrono::steady_clock::time_point limit_ = std::chrono::steady_clock::now() + 2 * patience;
};

// Returns how many positions were compared between the two feeds.
int expect_agreement(std::initializer_list<Bots*> crowds) {
  std::map<std::tuple<std::string, int, std::string>, std::pair<Position, std::string>> first_views;
  int across_feeds = 0;
  for (Bots* bots : crowds) {
    for (const TraceLine& line : bots->trace()) {
      for (const auto& [walker, position] : line.walkers) {
        const auto& first = first_views.try_emplace({line.room, line.tick, walker}, position, line.feed).first->second;
        EXPECT_EQ(first.first, position) << "walker " << walker << " at tick " << line.tick;
        across_feeds += first.second == line.feed ? 0 : 1;
      }
    }
  }
  return across_feeds;
}

void expect_failure(Process&& process, int status, const std::string& cause) {
  EXPECT_EQ(process.wait(), status) << process.errors();
  EXPECT_THAT(process.last_error_line(), HasSubstr(cause));
}

TEST(Bots, AgreeInMixedModes) {
  RunningServer server{{"--map", "ring", "--tick-rate", "60"}};
  Bots frame{server.address(), {"--count", "2", "--join", "history"}};
  Bots state{server.address(), {"--count", "2", "--mode", "state", "--seed", "2"}};
  Bots both{server.address(), {"--mode", "both", "--join", "keyframe", "--seed", "3"}};
  Bots switching{server.address(), {"--switch-every", "0.3", "--seed", "4"}};
  Bots watching{server.address(), {"--spectate"}};

  watching.await([](const TraceLine& line) { return line.walkers.size() == 6; });
  for (const char* feed : {"state", "frame"}) switching.await([&](const TraceLine& line) { return line.feed == feed; });
  frame.play(120);
  for (Bots* bots : {&frame, &state, &both, &switching, &watching}) {
    EXPECT_EQ(bots->stop(), 0) << bots->errors();
    EXPECT_EQ(bots->summary().at("joined"), bots->summary().at("bots"));
    EXPECT_EQ(bots->summary().at("desyncs"), 0);
  }

  EXPECT_GT(expect_agreement({&frame, &state, &both, &switching, &watching}), 100);
  EXPECT_GE(frame.summary().at("ticks_confirmed"), 120);
  std::set<Position> places;
  for (const TraceLine& line : state.trace()) places.insert(line.walkers.at(line.player));
  EXPECT_GT(places.size(), 10U) << "the walkers must have moved";
}

TEST(Bots, AreSentNoWalkerFarBeyondTheirSight) {
  RunningServer server{{"--map", "open:16", "--sight", "5", "--tick-rate", "60"}};
  Bots bots{server.address(), {"--count", "12", "--mode", "state", "--load"}};
  bots.await_players(12);
  bots.play(120);

  double farthest = 0;
  for (const TraceLine& line : bots.trace()) {
    const Position me = line.walkers.at(line.player);
    for (const auto& [walker, other] : line.walkers) {
      farthest = std::max(farthest, std::hypot(other[0] - me[0], other[1] - me[1]) / 65'536);
    }
  }
  EXPECT_GT(farthest, 5);
  EXPECT_LE(farthest, 5 * 1.15);
}

class SeatFile : public testing::TestWithParam<const char*> {};

TEST_P(SeatFile, GivesAKilledBotItsWalkerBack) {
  RunningServer server{{"--map", "open:8", "--tick-rate", "60"}};
  const TempDir folder;
  const Arguments flags{"--mode", GetParam(), "--seat", folder.file("seats")};
  Bots other{server.address(), {"--seed", "2"}};
  Bots first{server.address(), flags};
  const std::string player = first.next_line().player;
  first.play(20);
  first.signal(test_support::Signal::kill);
  first.wait();
  other.play(20);

  Bots second{server.address(), flags};
  EXPECT_EQ(second.next_line().player, player);
  const Position back = other.next_line().walkers.at(player);
  EXPECT_EQ(other.await([&](const TraceLine& line) { return line.walkers.at(player) != back; }).walkers.size(), 2U);

  EXPECT_EQ(second.stop(), 0);
  EXPECT_EQ(other.stop(), 0);
  expect_agreement({&other, &first, &second});
  EXPECT_TRUE(test_support::is_private(folder.file("seats")));
}

INSTANTIATE_TEST_SUITE_P(Modes, SeatFile, testing::Values("frame", "state", "both"));

TEST(Seats, AreKeptOnLeavingOnlyWithASeatFile) {
  RunningServer server;
  const TempDir folder;
  Bots stays{server.address()};
  Bots keeps{server.address(), {"--seat", folder.file("seats")}};
  Bots leaves{server.address()};
  const std::string keeper = keeps.next_line().player;
  const std::string leaver = leaves.next_line().player;
  stays.await([](const TraceLine& line) { return line.walkers.size() == 3; });

  EXPECT_EQ(keeps.stop(), 0);
  EXPECT_EQ(leaves.stop(), 0);
  EXPECT_TRUE(
      stays.await([&](const TraceLine& line) { return !line.walkers.contains(leaver); }).walkers.contains(keeper));
}

TEST(Seats, AreTakenFromALiveLinkAlsoByAFileThatAnEditorSaved) {
  RunningServer server;
  const TempDir folder;
  Bots first{server.address(), {"--seat", folder.file("seats")}};
  const std::string player = first.next_line().player;

  const std::string seat = lines_of(read_file(folder.file("seats"))).at(1);
  Bots second{server.address(),
              {"--seat", folder.write("edited", "\xef\xbb\xbfWalk Seats 1\r\n\r\n" + seat + " \r\n")}};
  EXPECT_EQ(second.next_line().player, player);
  EXPECT_EQ(first.wait(), 1);
}

TEST(Seats, OfAnotherServerGetANewOne) {
  const TempDir folder;
  std::set<std::string> files;
  for (int run = 0; run < 2; ++run) {
    RunningServer server;
    Bots bots{server.address(), {"--seat", folder.file("seats")}};
    bots.next_line();
    files.insert(read_file(folder.file("seats")));
  }
  EXPECT_EQ(files.size(), 2U);
}

TEST(Bots, FillRoomsUnderLoadPastTheOpenFileLimit) {
  RunningServer server;
  const TempDir folder;
  test_support::Arguments command{program("walk-bots"),
                                  "--connect",
                                  server.address(),
                                  "--count",
                                  "30",
                                  "--per-room",
                                  "10",
                                  "--room",
                                  "a\"b",
                                  "--load",
                                  "--trace",
                                  folder.file("trace"),
                                  "--seat",
                                  folder.file("seats")};
  if (!test_support::on_windows) command.insert(command.begin(), {"sh", "-c", R"(ulimit -S -n 20 && exec "$0" "$@")"});
  Process bots{command};
  std::map<std::string, std::set<int>> rooms;
  ASSERT_TRUE(eventually([&] {
    for (const std::string& text : lines_of(read_file(folder.file("trace")))) {
      const json line = json::parse(text);
      rooms[line.at("room")].insert(line.at("player").get<int>());
    }
    return rooms["a\"b-0"].size() + rooms["a\"b-1"].size() + rooms["a\"b-2"].size() == 30 || !bots.running();
  }));
  EXPECT_EQ(bots.stop(), 0) << bots.errors();
  for (const auto& [room, players] : rooms) EXPECT_EQ(players.size(), 10U) << room;
  EXPECT_EQ(lines_of(read_file(folder.file("seats"))).size(), 31U);
}

TEST(Bots, RecordAReplayThatVerifies) {
  RunningServer server{{"--tick-rate", "60"}};
  const TempDir folder;
  Bots bots{server.address(), {"--count", "2", "--record", folder.file("match.replay")}};
  bots.await_players(2);
  bots.play(70);
  ASSERT_EQ(bots.stop(), 0);

  Process verify{{program("walk-replay"), "verify", folder.file("match.replay")}};
  EXPECT_EQ(verify.wait(), 0) << verify.errors();
}

TEST(Bots, AgreeWhicheverAddressOfADefaultServerTheyDial) {
  if (!NetworkNamespace::available()) GTEST_SKIP() << "network namespaces need Linux and root";
  const NetworkNamespace machine;
  Process server{{program("netcore-server"), "--map", "ring", "--tick-rate", "60"}};
  EXPECT_EQ(server.wait_for_output("listening on"), "listening on [::]:7777");
  Bots first{"127.0.0.1"};
  Bots second{"127.0.1.1", {"--mode", "state", "--seed", "2"}};
  Bots third{"[::1]", {"--seed", "3"}};

  for (Bots* bots : {&first, &third}) bots->await([](const TraceLine& line) { return line.walkers.size() == 3; });
  second.play(60);
  for (Bots* bots : {&first, &second, &third}) EXPECT_EQ(bots->stop(), 0) << bots->errors();
  EXPECT_GE(expect_agreement({&first, &second, &third}), 50);
}

// A relay for one client that drops what would not fit a path of 1,280 bytes, as some VPNs do.
class NarrowPath {
 public:
  explicit NarrowPath(const std::string& server) : server_{netcore::resolve(server)} {}

  [[nodiscard]] std::string address() const { return to_string(socket_.address()); }
  [[nodiscard]] std::size_t largest_datagram() const { return largest_; }

 private:
  void carry(const std::stop_token& stop) {
    for (netcore::Address client; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds{1})) {
      while (const auto datagram = socket_.receive()) {
        const bool is_down = datagram->path.remote == server_;
        if (!is_down) client = datagram->path.remote;
        largest_ = std::max(largest_.load(), datagram->bytes.size());
        if (datagram->bytes.size() <= 1232) socket_.send({is_down ? client : server_}, datagram->bytes);
      }
      socket_.flush();
    }
  }

  netcore::Address server_;
  netcore::platform::UdpSocket socket_{netcore::resolve("127.0.0.1", 0)};
  std::atomic<std::size_t> largest_ = 0;
  std::jthread thread_{[this](const std::stop_token& stop) { carry(stop); }};
};

// ENet packs a history's last piece in with the one before it if both fit. The maps make that piece every size in turn.
TEST(Bots, JoinByHistoryThroughANarrowPath) {
  const TempDir folder;
  for (int rows = 100; rows < 148; rows += 6) {
    std::string map = "walk map 1\n";
    for (int row = 0; row < rows; ++row) map += std::string(199, '.') + "#\n";
    RunningServer server{{"--map", folder.write("wide.map", map), "--tick-rate", "60"}};
    Bots early{server.address()};
    early.next_line();

    const NarrowPath path{server.address()};
    Bots late{path.address(), {"--join", "history", "--seed", "2"}};
    late.await([](const TraceLine& line) { return line.walkers.size() == 2; });
    expect_agreement({&early, &late});
    EXPECT_THAT(path.largest_datagram(), testing::AllOf(testing::Gt(1100), testing::Le(1232)));
  }
}

// A port that takes datagrams and never answers.
class Silence : public testing::Test {
 protected:
  netcore::platform::UdpSocket socket{netcore::resolve("127.0.0.1", 0)};
  std::string address = to_string(socket.address());
};

TEST_F(Silence, MakesBotsGiveUpByThemselves) {
  Bots bots{address};
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_THAT(bots.last_error_line(), HasSubstr(address));
  EXPECT_EQ(bots.summary().at("joined"), 0);
}

TEST_F(Silence, IsAFailureAlsoWhenTimeIsUpFirst) { expect_failure(Bots{address, {"--seconds", "0.2"}}, 1, "before"); }

TEST_F(Silence, IsNotWaitedForAfterAWrongFlag) {
  const TempDir folder;
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"--fast"}, "--fast"},
      {{"--count", "0"}, "--count"},
      {{"--mode", "1"}, "frame|state|both"},
      {{"--seconds", "nan"}, "--seconds"},
      {{"--switch-every", "0"}, "--switch-every"},
      {{"--server-key", "12ab"}, "64 hexadecimal digits"},
      {{"--mode", "state", "--record", folder.file("replay")}, "--record"},
      {{"--record", folder.file("none/replay")}, test_support::no_such_file},
      {{"--seat", folder.file("none/seats")}, test_support::no_such_file},
      {{"--seat", folder.path()}, "not a regular file"},
      {{"--seat", folder.write("newer", "walk seats 2\n")}, "another kind or version"},
      {{"--seat", folder.write("cut", "walk seats 1\n\n0\n")}, "line 3"},
  };
  for (const auto& [flags, cause] : cases) expect_failure(Bots{address, flags}, 2, cause);
  expect_failure(Bots{"127.0.0.1:port"}, 2, "port");
  EXPECT_EQ(read_file(folder.file("newer")), "walk seats 2\n");
}

TEST(Refusals, NameTheCause) {
  RunningServer server{{"--room-size", "1", "--modes", "state", "--password", "sesame"}};
  const Arguments welcome{"--mode", "state", "--password", "sesame"};
  Bots seated{server.address(), with(welcome, {"--room-password", "key"})};
  seated.next_line();

  expect_failure(Bots{server.address(), {"--mode", "state"}}, 1, "password");
  expect_failure(Bots{server.address(), welcome}, 1, "password");
  expect_failure(Bots{server.address(), with(welcome, {"--room-password", "key"})}, 1, "full");
  expect_failure(Bots{server.address(), {"--password", "sesame", "--room", "other"}}, 1, "only allows state sync");
  expect_failure(Bots{server.address(), with(welcome, {"--server-key", std::string(64, 'a')})}, 1, "key");
  EXPECT_EQ(seated.stop(), 0);
}

TEST(Server, IsAcceptedByTheKeyThatItLogs) {
  RunningServer server;
  const std::string line = server.wait_for_error("public_key");
  const auto is_hex = [](unsigned char digit, bool wanted) { return (std::isxdigit(digit) != 0) == wanted; };
  const auto key = std::search_n(line.begin(), line.end(), 64, true, is_hex);
  ASSERT_NE(key, line.end());

  Bots bots{server.address(), {"--server-key", std::string(key, key + 64)}};
  EXPECT_EQ(bots.next_line().room, "main");
}

TEST(Server, TellsItsClientsWhyItStops) {
  RunningServer server;
  Bots bots{server.address(), {"--count", "2"}};
  bots.await_players(2);
  EXPECT_EQ(server.stop(), 0);
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_THAT(bots.last_error_line(), testing::AllOf(HasSubstr("2 of 2 bots"), HasSubstr("stop")));
}

TEST(Server, IsJoinedByItsInviteAndWaitedForThroughACleanRestart) {
  const TempDir data;
  RunningServer before{{"--data-dir", data.path(), "--room-size", "1"}};
  const std::string invite = before.wait_for_output("invite ").substr(7);
  expect_failure(Bots{before.address() + '/' + std::string(64, 'a')}, 1, "wrong key");
  expect_failure(Bots{invite.substr(0, invite.size() - 1)}, 2, "key");
  Bots bots{invite};
  const std::string player = bots.next_line().player;

  EXPECT_EQ(before.stop(), 0);
  RunningServer after{{"--data-dir", data.path(), "--room-size", "1", "--port", before.port()}};
  after.wait_for_error("player_returned");
  bots.play(5);
  EXPECT_EQ(bots.next_line().player, player);
  EXPECT_EQ(bots.stop(), 0) << bots.errors();
}

TEST(Server, NamesABusyPortOrABrokenMap) {
  RunningServer server;
  const TempDir folder;
  const Arguments second{program("netcore-server"), "--bind", "127.0.0.1", "--port", server.port()};
  expect_failure(Process{second}, 1, "in use");
  expect_failure(Process{with(second, {"--map", folder.write("bad.map", "...\n.?.\n")})}, 2, "line 2, column 2");
}

TEST(Bots, HaveHelpAndAVersion) {
  for (const char* flag : {"--help", "--version"}) {
    Process bots{{program("walk-bots"), flag}};
    EXPECT_EQ(bots.wait(), 0);
    EXPECT_THAT(bots.output(), HasSubstr("walk-bots"));
  }
}

}  // namespace
