// What it takes to join a match of eight players that is an hour old, on real ENet at 100 ms round trip and 5% loss
// each way, and to seek in its replay. The hour passes in virtual time; the joins take real time.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include "netcore/client.hpp"
#include "netcore/link_simulator.hpp"
#include "netcore/replay.hpp"
#include "netcore/server.hpp"
#include "rules/bot.hpp"
#include "support/files.hpp"

namespace {

using namespace netcore;
using namespace std::chrono_literals;
using walk::Walk;

constexpr int player_count = 8;
constexpr int tries = 15;
constexpr int seeks = 500;
constexpr Duration age = 1h;
constexpr Duration tick_period = 50ms;

double milliseconds(Duration duration) { return std::chrono::duration<double, std::milli>{duration}.count(); }

class Samples {
 public:
  void add(double value) { values_.insert(std::ranges::upper_bound(values_, value), value); }

  void print(const char* what, const char* unit) const {
    std::printf("  %-22s median %8.2f %-3s  worst %8.2f %s\n", what, values_[values_.size() / 2], unit, values_.back(),
                unit);
  }

 private:
  std::vector<double> values_;
};

class OldMatch {
 public:
  explicit OldMatch(const std::string& data_dir)
      : server_{{.bind = "127.0.0.1", .port = 0, .data_dir = data_dir, .seed = 1}} {
    server_.host(Walk{}, {}, {.rooms = {.modes = netcore::Mode::both}});
    while (players_.size() < player_count) {
      players_.push_back({Client<Walk>{{.address = to_string(server_.address())}}, walk::Bot{players_.size()}});
    }
    for (const Time end = time_ + age; time_ < end; time_ += tick_period / 2) update();
    if (server_.stats().players != player_count) throw std::runtime_error{"a player was lost during the hour"};
    ahead_ = time_ - now();
  }

  [[nodiscard]] Address address() const { return server_.address(); }

  // From here on the match keeps the pace of the clock.
  void keep_playing() {
    time_ = now() + ahead_;
    update();
  }

 private:
  struct Player {
    Client<Walk> client;
    walk::Bot bot;
  };

  void update() {
    for (Player& player : players_) {
      player.client.set_input(player.bot.input_at(time_.time_since_epoch()));
      player.client.update(time_);
    }
    server_.update(time_);
  }

  Server server_;
  std::deque<Player> players_;
  Time time_;
  Duration ahead_{};
};

struct JoinCosts {
  Samples from_handshake;
  Samples from_connect;
  Samples received;
  Samples feed_bytes;
};

void join_once(OldMatch& match, Base base, std::uint64_t seed, JoinCosts& costs) {
  LinkSimulator link{match.address(), LinkConditions::even(100ms, 0.05), seed};
  const Time connected_at = now();
  Client<Walk> client{{.address = to_string(link.address()), .base = base}};
  const auto run_until = [&](const auto& done) {
    while (!done()) {
      if (now() - connected_at > 30s) throw std::runtime_error{"a join did not finish"};
      std::this_thread::sleep_for(500us);
      link.update(now());
      match.keep_playing();
      link.update(now());
      client.update(now());
    }
  };

  run_until([&] { return client.status() != Status::connecting; });
  const Time accepted_at = now();
  run_until([&] { return client.status() == Status::playing; });
  costs.from_handshake.add(milliseconds(now() - accepted_at));
  costs.from_connect.add(milliseconds(now() - connected_at));
  costs.received.add(static_cast<double>(client.stats().traffic.bytes_received) / 1024);
  costs.feed_bytes.add(static_cast<double>(client.stats().frame.start_bytes) / 1024);

  const bool replayed_it_all = client.stats().frame.ticks_confirmed >= age / tick_period - 100;
  if (replayed_it_all != (base == Base::history)) throw std::runtime_error{"the join took another base"};
  const Time live_at = now();
  run_until([&] { return now() - live_at > 600ms; });  // long enough for a hash to come
  if (client.stats().desyncs > 0) throw std::runtime_error{"the joiner's world is not the server's"};
  client.leave();
  run_until([&] { return now() - live_at > 900ms; });
}

void measure_joins(OldMatch& match, Base base, const char* title) {
  JoinCosts costs;
  for (std::uint64_t seed = 1; seed <= tries; ++seed) join_once(match, base, seed, costs);
  std::printf("%s, %d tries\n", title, tries);
  costs.from_handshake.print("from the handshake", "ms");
  costs.from_connect.print("from the first packet", "ms");
  costs.feed_bytes.print("the base", "KiB");
  costs.received.print("all that was received", "KiB");
}

void measure_seeks(const std::string& path) {
  const Time opened_at = now();
  Replay<Walk> replay{path};
  std::printf("Replay of %lld ticks, %.0f KiB, opened in %.1f ms, %d seeks\n",
              static_cast<long long>(replay.info().frames), static_cast<double>(replay.info().bytes) / 1024,
              milliseconds(now() - opened_at), seeks);
  Samples times;
  Dice dice{1};
  for (int seek = 0; seek < seeks; ++seek) {
    const Tick goal{dice.between(0, static_cast<std::int32_t>(replay.last_tick().value))};
    const Time start = now();
    replay.seek(goal);
    times.add(milliseconds(now() - start));
  }
  times.print("seek", "ms");
}

}  // namespace

int main() {
  try {
    const test_support::TempDir data;
    OldMatch match{data.path()};
    measure_joins(match, Base::history, "Join by history");
    measure_joins(match, Base::keyframe, "Join by keyframe");
    for (const auto& entry : std::filesystem::directory_iterator{data.path()}) {
      if (entry.path().extension() == ".replay") measure_seeks(entry.path().string());
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "join-benchmark: %s\n", error.what());
    return 1;
  }
}
