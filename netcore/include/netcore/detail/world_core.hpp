// The side of a world that does not depend on the game.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "netcore/dice.hpp"
#include "netcore/game.hpp"
#include "netcore/player.hpp"
#include "netcore/serialize.hpp"
#include "netcore/types.hpp"

namespace netcore::detail {

class HitHistory;
class Simulation;

// A world is a list of parts, sorted by id. No entity has serial 0, which leaves those ids for Shared and the seats.
inline constexpr EntityId shared_part{};
constexpr EntityId seat_part(PlayerId player) { return {player, 0}; }
constexpr bool is_entity(EntityId part) { return part.serial != 0; }
// "shared", "seat 3" or "entity 3.1".
std::string name_of_part(EntityId part);

// What `referee` spawns for a player is numbered apart, so that it cannot take an id that their client has predicted.
inline constexpr std::uint32_t first_referee_serial = 0x8000'0000;

// What only the server and a seat's own player need to know. The server has one too, for its spawns.
struct SeatLedger {
  // The high half counts the spawns that are numbered from `first_referee_serial`, and the low half the others.
  std::uint64_t last_serial = 0;
  std::uint32_t last_command = 0;
  std::uint64_t refusals = 0;  // bit N: the command N before the last was refused
  // Random, and part of the seat's token. If a crash loses a join, its player id is given out again; this is not.
  std::uint32_t salt = 0;

  friend bool operator==(const SeatLedger&, const SeatLedger&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("last_serial", last_serial), field("last_command", last_command), field("refusals", refusals),
            field("salt", salt));
  }
};

// Whether it is for an owner, a team or nobody.
constexpr bool is_private(const Presence& presence) { return is_private(presence.audience); }

struct EmittedEvent {
  Bytes payload;
  Presence presence;  // its audience is never `automatic`
  bool when_confirmed = false;
  std::optional<EntityId> source;
};

// `blank` is a new value of the event's type. Throws std::length_error past `max_reliable_event_size`.
EmittedEvent make_message(Saver event, Slot blank, const Presence& where);

// Sorted by id. Copies share their players, so copying a world does not cost a name per player.
class Roster {
 public:
  [[nodiscard]] std::span<const Player> players() const;
  [[nodiscard]] const Player* find(PlayerId id) const;
  void put(Player player);
  void erase(PlayerId id);

 private:
  std::vector<Player>& edit();

  std::shared_ptr<std::vector<Player>> players_;
};

// Values sorted by id, in one run of memory.
template <class T>
class Table {
 public:
  [[nodiscard]] std::span<WithId<T>> rows() { return rows_; }
  [[nodiscard]] std::span<const WithId<T>> rows() const { return rows_; }

  [[nodiscard]] const T* find(EntityId id) const {
    const std::size_t row = place(id);
    return holds(row, id) ? &rows_[row].value : nullptr;
  }

  [[nodiscard]] T* find(EntityId id) { return const_cast<T*>(std::as_const(*this).find(id)); }

  // For a caller that goes through the rows in order. It tries `next` first, and leaves it at the row after.
  [[nodiscard]] const T* find(EntityId id, std::size_t& next) const {
    const std::size_t row = holds(next, id) ? next : place(id);
    next = row + 1;
    return holds(row, id) ? &rows_[row].value : nullptr;
  }

  T& find_or_add(EntityId id) {
    const std::size_t row = place(id);
    if (!holds(row, id)) rows_.insert(rows_.begin() + static_cast<std::ptrdiff_t>(row), WithId<T>{id, T{}});
    return rows_[row].value;
  }

  void erase(EntityId id) {
    const std::size_t row = place(id);
    if (holds(row, id)) rows_.erase(rows_.begin() + static_cast<std::ptrdiff_t>(row));
  }

  void erase_all(std::span<const EntityId> sorted) {
    std::erase_if(rows_,
                  [&](const WithId<T>& row) { return std::binary_search(sorted.begin(), sorted.end(), row.id); });
  }

  void clear() { rows_.clear(); }

 private:
  static std::uint64_t key_of(EntityId id) { return std::uint64_t{id.spawner.value} << 32U | id.serial; }

  // A binary search whose steps need no branch, as a processor would guess half of them wrong.
  [[nodiscard]] std::size_t place(EntityId id) const {
    if (rows_.empty()) return 0;
    const std::uint64_t key = key_of(id);
    std::size_t row = 0;
    for (std::size_t left = rows_.size(); left > 1; left -= left / 2) {
      row = key_of(rows_[row + left / 2].id) < key ? row + left / 2 : row;
    }
    return key_of(rows_[row].id) < key ? row + 1 : row;
  }

  [[nodiscard]] bool holds(std::size_t row, EntityId id) const { return row < rows_.size() && rows_[row].id == id; }

  std::vector<WithId<T>> rows_;
};

struct WorldCore {
  Tick tick;
  int tick_rate = 0;
  bool relayed = false;  // no server runs the rules
  std::uint64_t seed = 0;
  // The referee's dice come from the key, or from the seed in a world that has none. Neither is in the state feed.
  std::uint64_t referee_seed = 0;
  std::optional<std::array<std::uint64_t, 2>> referee_key;
  PlayerId last_player;
  Roster roster;
  Table<SeatLedger> ledgers;  // by `seat_part`

  std::shared_ptr<HitHistory> history;  // from a game's first target, or first lag

  // These travel with Shared.
  SeatLedger server;
  bool closed = false;
  bool finished = false;

  Tick cut_at;  // the last tick that changed the level; not saved

  // These last for one tick, and are not saved.
  const Simulation* stepping = nullptr;  // its own, while the rules run
  bool refereeing = false;
  std::vector<EmittedEvent> events;
  std::vector<EmittedEvent> messages;  // from `emit_reliable`; only the server's count
  std::vector<PlayerId> first_spawns;  // the players who got their first entity

  [[nodiscard]] Dice dice(EntityId key) const;
  // For an entity that is spawned for the player, or for nobody if they have no seat.
  EntityId next_id(PlayerId player);
  // `blank` is a new value of the event's type.
  void emit(Saver event, Slot blank, Presence where, bool when_confirmed);
  // The two halves of `World::as_seen_by`: see HitHistory.
  [[nodiscard]] std::vector<EntityId> targets() const;
  [[nodiscard]] bool rewind(PlayerId player, EntityId id, Slot entity, Slot spare) const;
  // Losing most of the entities at once counts as a change of level.
  void note_despawns(std::size_t despawned, std::size_t entities);
};

}  // namespace netcore::detail
