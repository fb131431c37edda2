// Walk, the demo game: collect gems, and dash into others to knock theirs loose. These rules are all that either kind
// of sync needs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "netcore/game.hpp"
#include "netcore/rules.hpp"
#include "netcore/world.hpp"
#include "rules/evening.hpp"
#include "rules/map_file.hpp"
#include "rules/walker.hpp"

namespace walk {

inline constexpr int max_sight = 1000;
inline constexpr std::size_t max_chat_bytes = 200;

struct Gem {
  Tile tile;

  friend constexpr bool operator==(Gem, Gem) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("tile", tile));
  }
};

namespace event {

/// Predicted, and sent to those nearby.
struct Dashed {
  PlayerId player;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("player", player));
  }
};

/// Predicted, and sent to those nearby.
struct PickedUp {
  PlayerId player;
  Tile tile;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("player", player), field("tile", tile));
  }
};

/// Predicted for the dasher, and sent to those nearby.
struct Bumped {
  PlayerId player;
  PlayerId victim;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("player", player), field("victim", victim));
  }
};

/// Confirmed, and sent to everyone. `PlayerId{}` is the server speaking.
struct Said {
  PlayerId player;
  std::string text;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("player", player), field("text", text));
  }
};

/// Confirmed, and sent to everyone. The winner is nobody if nobody scored.
struct RoundEnded {
  Standing winner;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("winner", winner));
  }
};

}  // namespace event

struct Walk {
  static constexpr netcore::GameId id{"walk", 1};
  static constexpr double snap_distance = 2 * dash_length;
  static constexpr bool send_turns = true;

  struct Input {
    Direction move = Direction::none;
    netcore::Presses dash;

    friend constexpr bool operator==(Input, Input) = default;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("move", move, Direction::none, Direction::illegal), field("dash", dash));
    }
  };

  using Entity = std::variant<Walker, Gem>;

  struct Shared {
    std::uint32_t round = 0;  ///< From 1, once the first has begun.
    netcore::Tick round_end;  ///< Between two rounds, when the next begins: far off, if a host is waited for.
    /// Best first. Refreshed only once a second, as each change is news to the whole room.
    std::array<Standing, 3> leaders{};
    std::optional<Evening> evening;  ///< From the first tick on, unless the room is classic.

    friend bool operator==(const Shared&, const Shared&) = default;

    template <class Archive>
    void serialize(Archive& archive) {
      bool classic = !evening;
      if (!classic_field(archive, classic, "round", round, UINT32_MAX)) {
        archive(field("round", round), field("evening", evening));
      } else if constexpr (Archive::is_loading::value) {
        evening.reset();
      }
      archive(field("round_end", round_end), field("leaders", leaders));
    }
  };

  struct Settings {
    Map map = default_map();
    int sight = 12;  ///< In tiles.
    int round_seconds = 120;
    bool waiting_room = false;  ///< Each round waits for the host's `order::Start`.
    bool classic = false;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("map", map));
      if (!classic_field(archive, classic, "sight", sight, max_sight + 1, 1, max_sight + 1)) {
        archive(field("sight", sight, 1, max_sight), field("waiting_room", waiting_room));
      }
      archive(field("round_seconds", round_seconds, 1, max_round_seconds));
    }
  };

  /// A line of chat, or else an order.
  struct Command {
    std::string text;
    Order order;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("text", text));
      if (text.empty()) archive(field("order", order));
    }
  };

  using Event = std::variant<event::Dashed, event::PickedUp, event::Said, event::RoundEnded, event::Bumped>;

  /// Walking, dashing, bumping and picking up gems.
  static void step(netcore::World<Walk>& world, const netcore::Frame<Walk>& frame);
  /// Joins, leaves, commands, new gems and rounds.
  static void referee(netcore::World<Walk>& world, const netcore::Frame<Walk>& frame);

  static bool valid(const Input& input);
  static bool allows(const netcore::World<Walk>& world, PlayerId player, const Command& command);
  static bool is_chat(const Command& command) { return !command.text.empty(); }
  static bool can_be_hit(const Entity& entity);
  static netcore::Presence presence(const Entity& entity, const Settings& settings);
  static void coast(Entity& entity, const Settings& settings);
};

using World = netcore::World<Walk>;
using Frame = netcore::Frame<Walk>;

constexpr netcore::EntityId walker_id(PlayerId player) { return {player, 1}; }
/// Null if the player has left, or is out of this world's sight.
const Walker* find_walker(const World& world, PlayerId player);
inline Walker* find_walker(World& world, PlayerId player) { return std::get_if<Walker>(world.find(walker_id(player))); }
const Map& map_of(const World& world);
inline bool is_between_rounds(const World& world) {
  return world.shared.evening && world.shared.evening->between_rounds;
}
Vec2 position_of(const Walk::Entity& entity);
/// For an event that a player caused: it reaches them, and those who see the place.
netcore::Presence seen_at(Vec2 place, PlayerId player);

/// Whether a text may be said: 1 to `max_chat_bytes` of UTF-8, with no control characters.
bool is_chat(std::string_view text);

}  // namespace walk

// Compiled once, in walk.cpp, and not again in each file that makes a client or a server.
extern template netcore::CompiledRules netcore::make_rules(walk::Walk);
