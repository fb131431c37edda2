// The small value types that all of netcore speaks in.
#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace netcore {

/// Time is passed in, so tests can make it up. The library reads the clock only to wait and to bound its own work.
using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::nanoseconds;

/// The time to pass to `update` in a real program.
inline Time now() { return std::chrono::steady_clock::now(); }

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

/// A step of a room's simulation. A room opens at tick 0, and frame N takes its world to tick N.
struct Tick {
  std::int64_t value = 0;

  friend constexpr auto operator<=>(Tick, Tick) = default;
  friend constexpr Tick operator+(Tick tick, std::int64_t ticks) { return {tick.value + ticks}; }
  friend constexpr Tick operator-(Tick tick, std::int64_t ticks) { return {tick.value - ticks}; }
  friend constexpr std::int64_t operator-(Tick later, Tick earlier) { return later.value - earlier.value; }
};

/// Counts from 1 and is never reused in a room. The default value stands for the server, or for nobody.
struct PlayerId {
  std::uint32_t value = 0;

  constexpr explicit operator bool() const { return value != 0; }
  friend constexpr auto operator<=>(PlayerId, PlayerId) = default;
};

/// Each spawner numbers its own entities from 1, so a client that sees part of the world predicts the right ids.
struct EntityId {
  PlayerId spawner;
  std::uint32_t serial = 0;

  friend constexpr auto operator<=>(EntityId, EntityId) = default;
};

/// A thing and its id: `for (auto& [id, entity] : world.entities())`.
template <class T>
struct WithId {
  EntityId id;
  T value;
};

/// A client whose game has another name or rules version is refused.
struct GameId {
  std::string_view name;
  std::uint32_t version = 1;

  friend constexpr bool operator==(const GameId&, const GameId&) = default;
};

/// What a client is sent: everyone's inputs, or the state near it.
enum class Feed : std::uint8_t { frame, state };

/// The feeds that a client takes, or that a room allows.
enum class Mode : std::uint8_t {
  frame,
  state,
  both,
  /// Only for options. A room allows both feeds, or the state feed alone if its game has secrets. A client takes the
  /// frame feed where that is allowed, and else the state feed.
  automatic,
};

constexpr Mode mode_of(Feed feed) { return feed == Feed::frame ? Mode::frame : Mode::state; }
constexpr bool includes(Mode mode, Feed feed) { return mode == Mode::both || mode == mode_of(feed); }

constexpr std::string_view name_of(Feed feed) { return feed == Feed::frame ? "frame" : "state"; }
constexpr std::string_view name_of(Mode mode) {
  if (mode == Mode::automatic) return "automatic";
  return mode == Mode::both ? "both" : name_of(mode == Mode::frame ? Feed::frame : Feed::state);
}

}  // namespace netcore
