#pragma once

#include <map>
#include <optional>
#include <vector>

#include "server/room_simulation.hpp"

namespace netcore::detail {

// One attempt to get a relay room's world from its players. All of them offer a digest of it, and one of the majority
// uploads it, so that a minority cannot choose the world that later players start from.
class KeyframeCollector {
 public:
  using Witness = RoomSimulation::Witness;
  using Outgoing = RoomSimulation::Outgoing;

  struct Bounds {
    std::size_t keyframe_size = 0;
    std::size_t piece_size = 0;
  };

  // The world is that of a second after `now`. A majority has more than half of `seats`, or with none given, of those
  // who answer.
  KeyframeCollector(Tick now, int tick_rate, Bounds bounds, std::optional<int> seats);

  [[nodiscard]] Outgoing request() const { return {std::nullopt, msg::KeyframeRequest{keyframe_.tick}}; }
  void receive(const Witness& from, const msg::KeyframeOffer& offer);
  void receive(const Witness& from, const msg::KeyframePiece& piece);
  // Call once a tick.
  std::optional<Outgoing> advance_to(Tick now);

  [[nodiscard]] bool is_over() const { return state_ == State::failed || state_ == State::complete; }
  std::optional<Keyframe> take_keyframe();

 private:
  enum class State : std::uint8_t { voting, ready_to_fetch, fetching, complete, failed };

  struct Vote {
    msg::KeyframeOffer offer;
    int seats = 0;
  };

  void count_votes();
  void try_next_donor();
  [[nodiscard]] std::uint32_t next_piece_size() const;

  int tick_rate_;
  Bounds bounds_;
  std::optional<int> seats_;
  State state_ = State::voting;
  Keyframe keyframe_;
  std::map<LinkId, Vote> votes_;
  msg::KeyframeOffer chosen_;
  std::vector<LinkId> donors_;  // the last is being asked
  Tick asked_at_;
};

}  // namespace netcore::detail
