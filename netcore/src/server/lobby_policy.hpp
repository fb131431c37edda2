#pragma once

#include <string>

#include "netcore/detail/simulation.hpp"
#include "netcore/room.hpp"

namespace netcore::detail {

// What a lobby gives its rooms by default, and what it lets them choose.
class LobbyPolicy {
 public:
  // `rules` is null in a relay lobby. Throws std::invalid_argument for options that cannot work.
  LobbyPolicy(RoomOptions defaults, const Rules* rules);

  [[nodiscard]] const RoomOptions& defaults() const { return defaults_; }
  // The feeds of a room whose options say `modes`. Never `automatic`.
  [[nodiscard]] Mode feeds(Mode modes = Mode::automatic) const { return modes == Mode::automatic ? usual_ : modes; }

  // For a room that a client opens. Throws a Refusal.
  [[nodiscard]] RoomOptions grant(const RoomWishes& wishes) const;
  // For a room of the server's program. Throws std::invalid_argument.
  [[nodiscard]] RoomOptions approve(RoomOptions options) const;
  [[nodiscard]] bool lets_host_name(Mode modes) const { return most_ == Mode::both || modes == most_; }

 private:
  RoomOptions defaults_;
  bool relay_;
  Mode usual_;
  Mode most_;  // a host may name the frame feed for one room of a game with secrets; a client may not
};

}  // namespace netcore::detail
