// What lasts from round to round, and the orders that change it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "rules/map.hpp"

namespace walk {

using netcore::PlayerId;

inline constexpr int max_round_seconds = 3600;
inline constexpr int results_seconds = 8;  ///< Between two rounds, where no host is waited for.
inline constexpr std::size_t max_results = 32;

struct Standing {
  PlayerId player;  ///< `PlayerId{}` while the place is empty.
  std::uint32_t score = 0;

  friend constexpr bool operator==(Standing, Standing) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("player", player), field("score", score));
  }
};

struct Evening {
  bool between_rounds = true;
  int round_seconds = 1;
  std::optional<Map> map;         ///< In place of the one in the room's settings.
  std::optional<Map> next_map;    ///< Until the round in play is over.
  std::vector<Standing> results;  ///< The last round's best `max_results`, best first. Some may have left.
  std::vector<Standing> wins;     ///< Of those who have any.
  std::vector<PlayerId> ready;
  std::vector<PlayerId> bots;

  [[nodiscard]] bool is_ready(PlayerId player) const { return std::ranges::count(ready, player) > 0; }
  [[nodiscard]] bool is_bot(PlayerId player) const { return std::ranges::count(bots, player) > 0; }
  [[nodiscard]] std::uint32_t wins_of(PlayerId player) const {
    const auto found = std::ranges::find(wins, player, &Standing::player);
    return found == wins.end() ? 0 : found->score;
  }

  friend bool operator==(const Evening&, const Evening&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("between_rounds", between_rounds), field("round_seconds", round_seconds, 1, max_round_seconds),
            field("map", map), field("next_map", next_map), field("results", results), field("wins", wins),
            field("ready", ready), field("bots", bots));
  }
};

namespace order {

/// The host's: ends the wait between two rounds.
struct Start {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
};

/// The host's: for all rounds from the next on.
struct NextRound {
  std::optional<Map> map;  ///< None to keep it.
  int seconds = 1;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("map", map), field("seconds", seconds, 1, max_round_seconds));
  }
};

/// The host's: this seat is played by its program, and nobody waits for it.
struct MarkBot {
  PlayerId player;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("player", player));
  }
};

/// A player's, in a waiting room.
struct Ready {
  bool ready = true;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("ready", ready));
  }
};

/// A player's: sets `Walker::rewinds`.
struct Rewind {
  bool on = true;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("on", on));
  }
};

}  // namespace order

/// A host's order counts only from the server's program, so no client can forge one.
using Order = std::variant<order::Start, order::NextRound, order::MarkBot, order::Ready, order::Rewind>;

}  // namespace walk
