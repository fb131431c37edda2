// Duel, a fighting game for two. The first half of this file is a game that was written with no network in mind.
// The second half is all that it takes to put it online.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "netcore/netcore.hpp"

namespace duel {

using Buttons = std::uint8_t;
inline constexpr Buttons left = 1;
inline constexpr Buttons right = 2;
inline constexpr Buttons guard = 4;
inline constexpr Buttons punch = 8;
inline constexpr Buttons kick = 16;

inline constexpr std::int32_t stage_width = 600;
inline constexpr std::int32_t full_health = 100;
inline constexpr std::size_t tape_length = 10'000;

struct Move {
  std::int32_t lead_in = 0;  ///< Buttons that were held one frame before...
  std::int32_t button = 0;   ///< ...this one went down.
  std::int32_t startup = 0;  ///< Frames until it strikes...
  std::int32_t length = 0;   ///< ...and until it ends.
  std::int32_t reach = 0;
  std::int32_t damage = 0;
};

/// The first move that fits is the one that comes out.
using MoveTable = std::array<Move, 3>;
inline constexpr MoveTable stock_moves{
    {{guard, punch, 9, 30, 70, 20}, {0, punch, 3, 12, 60, 5}, {0, kick, 7, 22, 90, 11}}};

struct Fighter {
  std::int32_t x = 0;
  std::int32_t health = 0;
  std::int32_t wins = 0;
  std::uint32_t move = 0;
  std::int32_t frames_left = 0;             ///< Of the move.
  std::array<Buttons, tape_length> tape{};  ///< A ring of all that the player pressed, by frame.
};

struct State {
  std::uint32_t frame = 0;
  std::array<Fighter, 2> fighters;
};

void advance(State& state, const MoveTable& moves, std::array<Buttons, 2> buttons);
/// The stage, as one line of text.
std::string draw(const State& state);
/// What a bot holds in the next frame.
Buttons mash(netcore::Dice& dice, const State& state, std::size_t side);

struct Duel {
  static constexpr netcore::GameId id{"duel", 1};

  using Input = Buttons;

  struct Shared : State {
    template <class Archive>
    void serialize(Archive& archive) {
      archive(netcore::raw_bytes(*this));
    }
  };

  /// An asset: each machine has its own copy, and none is ever sent.
  MoveTable moves = stock_moves;

  void step(netcore::World<Duel>& world, const netcore::Frame<Duel>& frame) const;
  [[nodiscard]] std::uint64_t assets_hash() const;
};

using Client = netcore::Client<Duel>;

/// A relay knows nothing of the game, so the first client to come says what kind of room it needs.
inline const netcore::RoomWishes room_wishes{.size = 2, .tick_rate = 60, .input_wait = std::chrono::seconds{1}};

/// Queues exactly one input for each tick that is due.
void play(Client& client, netcore::Dice& dice, netcore::Time now);

}  // namespace duel

extern template netcore::CompiledRules netcore::make_rules(duel::Duel);
