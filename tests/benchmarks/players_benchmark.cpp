// The most players that one core holds with 99% of ticks on time.
//
// Bots cost more than the server, so on a small machine they would give out first. Here both take turns on one thread,
// over real sockets, and the clock runs only while the server works or sleeps.
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <string>

#include "netcore/netcore.hpp"
#include "rules/bot.hpp"

namespace {

using namespace netcore;
using namespace std::chrono_literals;

constexpr int room_size = 10;
constexpr int most_players = 4000;
constexpr int players_step = 200;
constexpr int joins_at_once = 10;
constexpr Duration nap = 10ms;  // as in Server::wait
constexpr Duration warm_up = 1s;
constexpr Duration trial = 2s;

struct Result {
  int players = 0;
  double on_time = 0;
  double core_share = 0;
};

class Stage {
 public:
  explicit Stage(Mode mode) : mode_{mode} {
    server_.host(walk::Walk{}, {}, {.rooms = {.size = room_size, .modes = Mode::both}});
  }

  // None if the server cannot keep up.
  std::optional<Result> hold(int players) {
    while (std::ssize(players_) < players) {
      for (int join = 0; join < joins_at_once; ++join) add_player();
      run(nap);
    }
    run(warm_up);
    const ServerStats before = server_.stats();
    const Time began = time_;
    busy_ = {};
    run(trial);
    const ServerStats after = server_.stats();

    const auto ticks = static_cast<double>(after.ticks - before.ticks);
    const double on_time = 1 - static_cast<double>(after.late_ticks - before.late_ticks) / ticks;
    // A server that does not get to read its inputs has an easy time.
    const auto inputs = static_cast<double>(after.traffic.datagrams_received - before.traffic.datagrams_received);
    if (after.players < players || on_time < 0.99 || inputs < 0.95 * ticks * room_size) return std::nullopt;
    return Result{players, on_time, std::chrono::duration<double>{busy_} / (time_ - began)};
  }

 private:
  struct Player {
    Client<walk::Walk> client;
    walk::Bot bot;
    Time due;
  };

  void add_player() {
    const ClientOptions options{.address = to_string(server_.address()),
                                .mode = mode_,
                                .join = JoinOptions{.room = std::to_string(players_.size() / room_size)},
                                .tuning = {.predict = false, .interpolate = false}};
    players_.push_back({Client<walk::Walk>{options}, walk::Bot{players_.size()}, time_});
  }

  void run(Duration length) {
    for (const Time end = time_ + length; time_ < end;) {
      for (Player& player : players_) {
        if (player.due <= time_) play(player);
      }

      const Time began = now();
      server_.update(time_);
      while (server_.poll()) continue;
      const Duration spent = now() - began;
      busy_ += spent;
      time_ = std::max(time_ + spent, Time{(time_.time_since_epoch() / nap + 1) * nap});
    }
  }

  void play(Player& player) const {
    player.client.set_input(player.bot.input_at(time_.time_since_epoch()));
    player.client.update(time_);
    while (player.client.poll_event()) continue;
    player.due = player.client.status() == Status::playing ? player.client.next_update() : time_;
  }

  Mode mode_;
  Server server_{{.bind = "127.0.0.1", .port = 0, .limits = {.players = most_players}}};
  std::deque<Player> players_;
  Time time_;
  Duration busy_{};
};

Result most_that_hold(Mode mode) {
  Stage stage{mode};
  Result best;
  // In long strides at first, to save time.
  for (int players = players_step; players <= most_players;
       players += players < 2000 ? 3 * players_step : players_step) {
    std::optional<Result> result = stage.hold(players);
    if (!result) result = stage.hold(players);  // The machine may have hiccuped.
    if (!result) break;
    best = *result;
  }
  return best;
}

bool allow_a_socket_for_each_player() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return false;
  files.rlim_cur = std::max<rlim_t>(files.rlim_cur, most_players + 32);
  return setrlimit(RLIMIT_NOFILE, &files) == 0;
}

}  // namespace

int main() {
  if (!allow_a_socket_for_each_player()) {
    std::fprintf(stderr, "players-benchmark needs %d open files\n", most_players + 32);
    return 1;
  }
  for (const Mode mode : {Mode::frame, Mode::state}) {
    const Result most = most_that_hold(mode);
    std::printf("%s feed: %d%s, %.1f%% on time, %.0f%% of a core\n", std::string{name_of(mode)}.c_str(), most.players,
                most.players == most_players ? " (the cap)" : "", 100 * most.on_time, 100 * most.core_share);
  }
}
