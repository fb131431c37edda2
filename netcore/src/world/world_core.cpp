#include "netcore/detail/world_core.hpp"

#include <algorithm>
#include <stdexcept>

#include "netcore/room.hpp"
#include "wire/packing.hpp"
#include "world/hit_history.hpp"
#include "world/keyed_hash.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t fewest_in_a_level = 8;

// With default values in place of the fields that the audience may not see.
Bytes pack_for(Audience audience, Saver value, Slot blank) {
  if (!withholds(value, audience)) return pack_bytes(value);
  BitWriter bits;
  BitSink sink{bits};
  sink.clearance = audience;
  value(sink);
  BitReader in = bits.reader();
  BitSource source{in};
  source.clearance = audience;
  blank.load(source);
  return pack_bytes(blank.save);
}

EmittedEvent make_event(Saver event, Slot blank, Presence where, bool when_confirmed) {
  if (where.audience == Audience::automatic) {
    where.audience = where.owner ? Audience::owner : Audience::nearby;
    if (where.team != 0) where.audience = Audience::team;
  }
  try {
    return {pack_for(where.audience, event, blank), where, when_confirmed};
  } catch (const std::out_of_range& error) {
    throw std::out_of_range{std::string{"event "} + error.what()};
  }
}

const Simulation& stepped(const WorldCore& core) {
  if (!core.stepping) throw std::logic_error{"as_seen_by works only inside step and referee"};
  return *core.stepping;
}

template <class Players>
auto place_of(Players&& players, PlayerId id) {
  return std::ranges::lower_bound(players, id, {}, &Player::id);
}

}  // namespace

EmittedEvent make_message(Saver event, Slot blank, const Presence& where) {
  EmittedEvent message = make_event(event, blank, where, true);
  if (message.payload.size() <= max_reliable_event_size) return message;
  throw std::length_error{"a message of " + std::to_string(message.payload.size()) + " bytes is over the limit of " +
                          std::to_string(max_reliable_event_size)};
}

std::span<const Player> Roster::players() const { return players_ ? *players_ : std::span<const Player>{}; }

const Player* Roster::find(PlayerId id) const {
  const std::span<const Player> all = players();
  const auto place = place_of(all, id);
  return place != all.end() && place->id == id ? &*place : nullptr;
}

void Roster::put(Player player) {
  std::vector<Player>& all = edit();
  const auto place = place_of(all, player.id);
  if (place != all.end() && place->id == player.id) {
    *place = std::move(player);
  } else {
    all.insert(place, std::move(player));
  }
}

void Roster::erase(PlayerId id) {
  if (!find(id)) return;
  std::vector<Player>& all = edit();
  all.erase(place_of(all, id));
}

std::vector<Player>& Roster::edit() {
  if (players_.use_count() == 1) return *players_;
  auto copy = std::make_shared<std::vector<Player>>();
  copy->reserve(players().size() * 9 / 8 + 1);  // or a join would copy it all again
  copy->assign(players().begin(), players().end());
  players_ = std::move(copy);
  return *players_;
}

std::string name_of_part(EntityId part) {
  if (part == shared_part) return "shared";
  const std::string spawner = std::to_string(part.spawner.value);
  return is_entity(part) ? "entity " + spawner + '.' + std::to_string(part.serial) : "seat " + spawner;
}

Dice WorldCore::dice(EntityId key) const {
  const std::array place{static_cast<std::uint64_t>(tick.value), std::uint64_t{key.spawner.value} << 32U | key.serial};
  // Dice::keyed can be run backwards, so one roll that clients see would give the seed away.
  if (refereeing && referee_key) return Dice{keyed_hash(*referee_key, place)};
  return Dice{refereeing ? referee_seed : seed}.keyed(place[0]).keyed(place[1]);
}

EntityId WorldCore::next_id(PlayerId player) {
  SeatLedger* seat = ledgers.find(seat_part(player));
  if (!seat) return {{}, static_cast<std::uint32_t>(++server.last_serial)};
  if (seat->last_serial == 0) first_spawns.push_back(player);
  // A stored world without a key has one count for all of a player's spawns, and must replay so.
  const bool apart = refereeing && referee_key && std::ranges::find(first_spawns, player) == first_spawns.end();
  if (!apart) return {player, static_cast<std::uint32_t>(++seat->last_serial)};
  const auto earlier = static_cast<std::uint32_t>(seat->last_serial >> 32U);
  seat->last_serial += std::uint64_t{1} << 32U;
  return {player, first_referee_serial | earlier};
}

void WorldCore::emit(Saver event, Slot blank, Presence where, bool when_confirmed) {
  events.push_back(make_event(event, blank, where, when_confirmed));
}

std::vector<EntityId> WorldCore::targets() const { return stepped(*this).targets(); }

bool WorldCore::rewind(PlayerId player, EntityId id, Slot entity, Slot spare) const {
  const Simulation& world = stepped(*this);
  return world.can_be_hit(id) && (!history || history->rewind(world, player, id, entity, spare));
}

void WorldCore::note_despawns(std::size_t despawned, std::size_t entities) {
  if (despawned >= fewest_in_a_level && despawned > entities / 2) cut_at = tick;
}

}  // namespace netcore::detail
