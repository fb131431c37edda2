#include "tools/bots/crowd.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <queue>
#include <stdexcept>
#include <thread>

#include "cli/platform/platform.hpp"
#include "cli/program.hpp"

namespace walk::bots {
namespace {

using netcore::Time;

class Crowd {
 public:
  explicit Crowd(Run& run) : end_{run.end} {
    players_.reserve(static_cast<std::size_t>(run.options.count));
    for (int number = 0; number < run.options.count; ++number) players_.emplace_back(run, number);
  }

  // Like real players: each waits on its own socket.
  void play_on_threads() {
    std::vector<std::future<void>> threads;
    abandon_on_failure([&] {
      for (Player& player : players_) {
        threads.push_back(std::async(std::launch::async, [&] { abandon_on_failure([&] { play_alone(player); }); }));
      }
    });
    for (std::future<void>& thread : threads) thread.get();
  }

  // The one thread that wakes all the bots cannot wait for the disk.
  void play_on_timer_and_save(SeatFile& seats) {
    auto playing = std::async(std::launch::async, [this] { play_on_timer(); });
    abandon_on_failure([&] {
      while (playing.wait_for(std::chrono::milliseconds{10}) == std::future_status::timeout) seats.save();
    });
    playing.get();
    seats.save();
  }

  // As cheaply as can be: on one thread, each once a tick, all that are due in one wake-up.
  void play_on_timer() {
    const auto later = [](const Player* a, const Player* b) { return a->wake_time() > b->wake_time(); };
    std::priority_queue<Player*, std::vector<Player*>, decltype(later)> queue;
    for (Player& player : players_) queue.push(&player);

    while (!queue.empty()) {
      Player& player = *queue.top();
      queue.pop();
      if (player.wake_time() > netcore::now()) {
        std::this_thread::sleep_until(std::chrono::ceil<std::chrono::milliseconds>(player.wake_time()));
      }
      wake(player);
      if (!player.gone()) queue.push(&player);
    }
  }

  [[nodiscard]] std::vector<Outcome> outcomes() const {
    std::vector<Outcome> all;
    for (const Player& player : players_) all.push_back(player.outcome());
    return all;
  }

 private:
  void wake(Player& player) const {
    const Time now = netcore::now();
    if (now >= end_ || netcore::cli::stop_requested() || abandoned_) player.quit(now);
    player.update(now);
  }

  void play_alone(Player& player) const {
    for (wake(player); !player.gone(); wake(player)) player.wait();
  }

  // The exception can only be reported once the other threads have ended.
  template <class Work>
  void abandon_on_failure(Work work) {
    try {
      work();
    } catch (...) {
      abandoned_ = true;
      throw;
    }
  }

  Time end_;
  std::vector<Player> players_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace

std::vector<Outcome> play_crowd(Run& run) {
  netcore::cli::platform::allow_sockets(run.options.count);
  Crowd crowd{run};
  if (run.options.load && run.seats) {
    crowd.play_on_timer_and_save(*run.seats);
  } else if (run.options.load) {
    crowd.play_on_timer();
  } else {
    crowd.play_on_threads();
  }
  return crowd.outcomes();
}

}  // namespace walk::bots
