// What a game author writes. Only `id` and `step` are required.
//
//   struct Game {
//     static constexpr netcore::GameId id{"name", 1};
//
//     struct Input;     // what one player holds during one tick; Input{} means "hands off"
//     struct Entity;    // one thing in the world; a std::variant for several kinds
//     struct Shared;    // what everyone always sees
//     struct Settings;  // fixed when the room opens; sent at join and kept in replays
//     struct Command;   // reliable, applied exactly once, inside a frame
//     struct Event;     // an effect that must fire once
//     struct Profile;   // what the server's program attaches to a player who joins
//
//     // Runs everywhere, also in prediction and on the part of the world that a state client sees.
//     void step(World<Game>&, const Frame<Game>&) const;
//     // Runs after `step`, only where the whole world is confirmed: on the server and on frame clients.
//     void referee(World<Game>&, const Frame<Game>&) const;
//
//     bool valid(const Input&) const;                                   // an input that fails is never applied
//     bool allows(const World<Game>&, PlayerId, const Command&) const;  // prediction asks too; see below
//     bool is_chat(const Command&) const;                               // what a muted player may not send
//     Presence presence(const Entity&) const;                           // without it, everyone sees everything
//     Visibility visibility(const World<Game>&, const Viewer&, const Subject&) const;  // line of sight, zones
//     void coast(Entity&) const;                                        // one tick of motion with no news
//     Entity blend(const Entity& from, const Entity& to, float t) const;  // default: blends each field by its kind
//     bool predicts(const World<Game>&, PlayerId me, const Entity&) const;  // to draw in the present, as mine are
//     bool can_be_hit(const Entity&) const;       // what `World::as_seen_by` rewinds
//     static constexpr std::chrono::milliseconds max_rewind{500};  // how far at most; up to a second
//     static constexpr double snap_distance = 3;  // a longer jump in `presence`, or correction, is not smoothed
//     static constexpr bool send_turns = true;    // see below
//     std::uint64_t assets_hash() const;          // of what each machine loads for itself; checked at join
//   };
//
// Each is one public function of just that type, and may be static; anything else is a compile error. `presence` and
// `coast` may take `const Settings&` as a second argument. A `valid` or `allows` that throws has said no. The server
// and the sync test list the hooks that they found. All that changes must live in the World. A game is not `final`.
//
// `allows` sees the world as it was before the tick, and several commands can land in one. If a command spends
// something, look at the price again where it is applied.
//
// A server may host a type derived from the game, to keep `referee`, `allows` and `visibility` out of its clients.
// With a `referee` or `step` of its own, its lobby must forbid the frame feed; `host` checks that while both have the
// same `id`. Its `coast` and `can_be_hit` must be the clients'. A relay's server has no rules, and asks neither `valid`
// nor `allows`.
//
// A game may name a type `Engine`, such as a physics world, and its `referee` then takes an `Engine&` third. Each room
// on the server makes its own before its first tick, also after a crash, by `Engine(const World<Game>& [, const
// Game&])`. It is never copied, saved or sent, and need not be deterministic. Such a game has the state feed alone.
//
// With `send_turns`, the state feed sends a change of course without the position that follows from it. To find one it
// tries `coast` on mixes of an entity's old and new fields, so `coast` must be safe on any such mix.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include "netcore/types.hpp"

namespace netcore {

template <class Game>
class World;
template <class Game>
class Frame;

/// Who is sent an entity, an event or a field. The frame feed carries the whole world, so a game that uses any of this
/// has that feed only if its host names it.
enum class Audience : std::uint8_t {
  nearby,  ///< Its owner and team, and those who have it in sight.
  everyone,
  team,   ///< Its owner and its team. No spectator.
  owner,  ///< No spectator, not even one who follows the owner.
  nobody,
  /// `nearby`, except for an event: one with a team is for that team, and else one with an owner is for that owner.
  automatic,
};

/// Where something is, and who may see it. It never feeds back into a world, so it need not be deterministic.
struct Presence {
  double x = 0;
  double y = 0;
  /// How far the entity sees for its owner and its team. Others come into sight at this distance, and leave it at
  /// 1.15 times as far.
  double sight = 0;
  Audience audience = Audience::automatic;
  std::optional<PlayerId> owner;  ///< By default, the player that the entity was spawned for.
  std::uint32_t team = 0;         ///< 0 for none. A player is in the teams of the entities that they own.
  double z = 0;                   ///< Distances are measured in all three dimensions.
  /// When a link cannot carry every change, an entity of priority 2 is sent about twice as often as one of 1. What is
  /// not from 0.001 to 1,000 counts as the nearer of the two, and NaN as 1.
  double priority = 1;
  /// A state client is never shown this entity without that one. If its audience is `nearby`, it is in sight whenever
  /// its parent is, wherever it lies itself. Its owner has its parent in sight at any distance.
  std::optional<EntityId> parent;
};

/// One state client, as a game's `visibility` sees it.
struct Viewer {
  std::span<const PlayerId> players;  ///< Its seats, or the player that a spectator follows.
  bool spectator = false;
  std::span<const Presence* const> eyes;  ///< Of the entities that see for it.
};

/// What a game's `visibility` is asked about. For a player, that is each entity and event that they would be sent and
/// do not own. For a spectator, it is all of them.
struct Subject {
  const Presence& presence;
  std::optional<EntityId> entity;  ///< None for an event.
};

/// What a game's `visibility` answers.
enum class Visibility : std::uint8_t {
  hidden,
  normal,    ///< As its `Presence` says.
  revealed,  ///< A spectator is sent all of it, whatever its audience and place. For a player it means `normal`.
};

/// One of a game's events, as a client or the server's program gets it.
template <class Event>
struct Fired {
  Tick tick;
  Event event{};
  bool cancelled = false;  ///< It fired earlier, from a client's prediction that turned out wrong.
};

/// Stands in for each type that a game leaves out.
struct None {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
};

namespace detail {

template <class Game>
auto input_of(int) -> typename Game::Input;
template <class Game>
auto entity_of(int) -> typename Game::Entity;
template <class Game>
auto shared_of(int) -> typename Game::Shared;
template <class Game>
auto settings_of(int) -> typename Game::Settings;
template <class Game>
auto command_of(int) -> typename Game::Command;
template <class Game>
auto event_of(int) -> typename Game::Event;
template <class Game>
auto profile_of(int) -> typename Game::Profile;

template <class>
None input_of(long);
template <class>
None entity_of(long);
template <class>
None shared_of(long);
template <class>
None settings_of(long);
template <class>
None command_of(long);
template <class>
None event_of(long);
template <class>
None profile_of(long);

// The game that `step` was written for: a base of the hosted type, when the server adds rules of its own.
template <class Owner, class Game>
Game* stepped_game(void (Owner::*step)(World<Game>&, const Frame<Game>&) const);
template <class Game>
Game* stepped_game(void (*step)(World<Game>&, const Frame<Game>&));

template <class T>
concept HasGameId = requires {
  GameId{T::id};
};

template <class T>
concept HasStep = requires {
  stepped_game(&T::step);
};

// Without a proper `step` it is the type itself, so that the only error is the one that names the fix.
template <class Hosted>
auto game_of(int) -> decltype(stepped_game(&Hosted::step));
template <class Hosted>
Hosted* game_of(long);

}  // namespace detail

/// A game's own types, or `None` for those that it leaves out.
template <class Game>
using InputOf = decltype(detail::input_of<Game>(0));
template <class Game>
using EntityOf = decltype(detail::entity_of<Game>(0));
template <class Game>
using SharedOf = decltype(detail::shared_of<Game>(0));
template <class Game>
using SettingsOf = decltype(detail::settings_of<Game>(0));
template <class Game>
using CommandOf = decltype(detail::command_of<Game>(0));
template <class Game>
using EventOf = decltype(detail::event_of<Game>(0));
template <class Game>
using ProfileOf = decltype(detail::profile_of<Game>(0));
/// The game that `step` was written for: the type itself, or the game that it is derived from.
template <class Game>
using GameOf = std::remove_pointer_t<decltype(detail::game_of<Game>(0))>;
template <class Game>
using WorldOf = World<GameOf<Game>>;

}  // namespace netcore
