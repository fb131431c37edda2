// A model of the live packets of wire/live.hpp. Sizes are averages, in bits unless their names say bytes.
#include "netcore/planner.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "netcore/room.hpp"
#include "security/link_cipher.hpp"
#include "transport/link_rules.hpp"
#include "wire/live.hpp"

namespace netcore {
namespace {

using namespace detail;

constexpr double enet_header_bytes = 10;
constexpr double padding = 4;  // to a whole byte
constexpr double client_header = visit_bits + sequence_bits + tick_bits + 8;
constexpr double acknowledgement = epoch_bits + tick_bits;
constexpr double server_header = visit_bits + tick_bits + sequence_bits + 12;
constexpr double feed_header = epoch_bits + 4;
constexpr double empty_frame = 2;
constexpr double empty_snapshot = 6;
constexpr double reports_per_second = 2 * 60;
constexpr double hashes_per_second = 2 * 35;
// What players who come into sight add to the deltas, on a map that is much larger than sight. Fitted to the room of
// 1,000 in scripts/bench.
constexpr double turnover = 0.75;
constexpr double usual_slack_seconds = 0.01;
constexpr int most_rooms = 1'000'000;

void check(const char* name, double value, int low, int high) {
  if (value >= low && value <= high) return;
  throw std::invalid_argument{std::string{name} + " must be from " + std::to_string(low) + " to " +
                              std::to_string(high)};
}

double seconds(Duration duration) { return std::chrono::duration<double>{duration}.count(); }

void check(const Workload& workload) {
  check("the input's bytes", workload.input_bytes, 1, max_input_size);
  check("the players in a room", workload.players, 1, max_room_size);
  check("the tick rate", workload.tick_rate, min_tick_rate, max_tick_rate);
  check("the rooms in a lobby", workload.rooms, 1, most_rooms);
  check("the lobbies", workload.lobbies, 1, most_rooms);
  check("the round trip, in milliseconds,", seconds(workload.round_trip) * 1000, 0, 2000);
  check("the changes a second", workload.changes_per_second, 0, max_tick_rate);
  check("the players in sight", workload.in_sight, 1, max_room_size);
  check("a delta's bytes", workload.delta_bytes, 0, max_live_size);
}

class PacketModel {
 public:
  explicit PacketModel(const Workload& workload)
      : workload_{workload},
        input_{8.0 * workload.input_bytes},
        change_chance_{std::min(1.0, workload.changes_per_second / workload.tick_rate)},
        unacknowledged_{std::ceil((seconds(workload.round_trip) + usual_slack_seconds) * workload.tick_rate)} {}

  [[nodiscard]] Bandwidth up(Mode mode) const {
    const double whole_input = 2 * std::log2(input_ / 16 + 1) + 4 + input_;
    const double inputs = whole_input + (unacknowledged_ - 1) * (1 + change_chance_ * whole_input);
    return each_tick(client_header + acknowledgement * (mode == Mode::both ? 2 : 1) + inputs);
  }

  [[nodiscard]] Bandwidth down(Mode mode) const {
    return each_tick(server_header + reports_per_second / workload_.tick_rate +
                     (includes(mode, Feed::frame) ? frames() : 0) + (includes(mode, Feed::state) ? snapshot() : 0));
  }

 private:
  [[nodiscard]] double frames() const {
    const double changes = workload_.players * change_chance_;
    const double gap_between_players = std::min<double>(workload_.players, 1 / std::max(change_chance_, 1e-9));
    const double change = 3 + 2 * std::log2(gap_between_players) + input_;
    const double frame = empty_frame + hashes_per_second / workload_.tick_rate + changes * change;
    // What is too much for a live packet goes by the history channel, and so only once.
    return feed_header + (unacknowledged_ * frame <= feed_bits ? unacknowledged_ * frame : frame);
  }

  [[nodiscard]] double snapshot() const {
    const double off_course = 1 - std::pow(1 - change_chance_, unacknowledged_);
    const int seen = std::min(workload_.players, workload_.in_sight);
    const double unseen_share = 1 - static_cast<double>(seen) / workload_.players;
    const double delta = 8 * workload_.delta_bytes * (1 + turnover * unseen_share);
    const double parts = off_course * (seen * delta + input_);
    // Entities take turns in a snapshot that would be larger.
    return feed_header + std::min<double>(empty_snapshot + parts, feed_bits);
  }

  [[nodiscard]] Bandwidth each_tick(double payload) const {
    const double header_bytes =
        ip_and_udp_headers + enet_header_bytes + (workload_.encrypt ? LinkCipher::max_overhead : 0);
    const double payload_bytes = (payload + padding) / 8;
    const double datagrams = std::ceil(payload_bytes / max_live_size);
    return {(payload_bytes + datagrams * header_bytes) * workload_.tick_rate};
  }

  Workload workload_;
  double input_;
  double change_chance_;   // for one player on one tick
  double unacknowledged_;  // ticks that each packet covers
};

}  // namespace

CapacityPlan plan_capacity(const Workload& workload) {
  check(workload);
  const std::int64_t players = std::int64_t{workload.players} * workload.rooms * workload.lobbies;
  const auto for_all = [players](double each) { return Bandwidth{each * static_cast<double>(players)}; };
  const auto estimate = [&, model = PacketModel{workload}](Mode mode) {
    const Duplex player{model.up(mode), model.down(mode)};
    return Estimate{player, {for_all(player.up.bytes_per_second), for_all(player.down.bytes_per_second)}};
  };
  return {.players = players,
          .textbook = for_all(workload.input_bytes * workload.tick_rate),
          .frame = estimate(Mode::frame),
          .state = estimate(Mode::state),
          .both = estimate(Mode::both)};
}

}  // namespace netcore
