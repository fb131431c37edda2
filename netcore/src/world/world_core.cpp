#include "netcore/detail/world_core.hpp"

#include <algorithm>

#include "netcore/detail/simulation.hpp"

namespace netcore::detail {
namespace {

template <class Players>
auto place_of(Players&& players, PlayerId id) {
  return std::ranges::lower_bound(players, id, {}, &Player::id);
}

}  // namespace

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

Dice WorldCore::dice(EntityId key) const {
  return Dice{refereeing ? referee_seed : seed}
      .keyed(static_cast<std::uint64_t>(tick.value))
      .keyed(std::uint64_t{key.spawner.value} << 32U | key.serial);
}

void WorldCore::emit(Bytes payload, Presence where, bool when_confirmed) {
  if (where.audience == Audience::automatic) {
    where.audience = where.owner ? Audience::owner : Audience::nearby;
    if (where.team != 0) where.audience = Audience::team;
  }
  events.push_back({std::move(payload), where, when_confirmed});
}

void FrameData::clear() {
  hash.reset();
  joins.clear();
  connections.clear();
  silences.clear();
  inputs.clear();
  commands.clear();
  leaves.clear();
}

void update_roster(WorldCore& core, const FrameData& frame) {
  for (const FrameData::Join& join : frame.joins) {
    core.roster.put({join.player, join.name});
    core.last_player = std::max(core.last_player, join.player);
  }
  for (const FrameData::Connection& change : frame.connections) {
    if (const Player* player = core.roster.find(change.player)) {
      core.roster.put({player->id, player->name, change.connected});
    }
  }
}

void note_command(SeatLedger& ledger, bool refused) {
  ++ledger.last_command;
  ledger.refusals = ledger.refusals << 1U | (refused ? 1U : 0U);
}

}  // namespace netcore::detail
