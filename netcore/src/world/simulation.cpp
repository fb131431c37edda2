#include "netcore/detail/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "wire/record.hpp"
#include "world/hit_history.hpp"
#include "world/presses.hpp"
#include "world/untrusted.hpp"

namespace netcore::detail {
namespace {

constexpr double lowest_priority = 0.001;
constexpr double highest_priority = 1000;

// What the library saves after the game's Shared.
template <class Archive, class Core>
void transfer_room_fields(Archive&& archive, Core& core) {
  archive(field("server", core.server), field("closed", core.closed), field("finished", core.finished));
}

// Also if the rules throw, no copy of the world may be left pointing at this one.
class SteppingMark {
 public:
  explicit SteppingMark(Simulation& world) : core_{&world.core()} { core_->stepping = &world; }
  SteppingMark(const SteppingMark&) = delete;
  SteppingMark& operator=(const SteppingMark&) = delete;
  ~SteppingMark() { core_->stepping = nullptr; }

 private:
  WorldCore* core_;
};

}  // namespace

void Simulation::step(const FrameData& frame, Certainty certainty) {
  if (certainty == Certainty::confirmed && traits_.engine) start_engine();
  const SteppingMark mark{*this};
  begin_tick(frame);
  WorldCore& world = core();
  begin_frame(frame);
  apply_joins(frame);
  apply_inputs(frame);
  apply_commands(frame);

  world.refereeing = false;
  run_step();
  if (certainty == Certainty::confirmed && traits_.referee) {
    world.refereeing = true;
    run_referee();
    world.refereeing = false;
  }
  end_tick(frame);
}

void Simulation::begin_tick(const FrameData& frame) {
  HitHistory::begin_tick(*this, frame);
  WorldCore& world = core();
  world.tick = world.tick + 1;
  world.events.clear();
  world.messages.clear();
  world.first_spawns.clear();
}

void Simulation::end_tick(const FrameData& frame) {
  for (const PlayerId player : frame.leaves) {
    core().roster.erase(player);
    erase_part(seat_part(player));
  }
  HitHistory::end_tick(*this);
}

void Simulation::apply_joins(const FrameData& frame) {
  update_roster(core(), frame);
  for (const FrameData::Join& join : frame.joins) {
    if (!ledger(join.player)) reset_value(seat_part(join.player));
    core().ledgers.find_or_add(seat_part(join.player)).salt = join.salt;
  }
}

// A relay room passes inputs on unread, so every machine skips the bad ones by the same rule.
void Simulation::apply_inputs(const FrameData& frame) {
  for (const PlayerId player : frame.silences) {
    if (ledger(player)) release_input(seat_part(player));
  }
  for (const FrameData::Input& input : frame.inputs) {
    if (!ledger(input.player)) continue;
    false_if_it_throws([&] {
      take_input(input.player, input.value);
      return true;
    });
  }
}

void Simulation::release_input(EntityId seat) {
  const LastingFields lasting = lasting_fields(value_of(seat));
  const Loader input = reset_value(seat);
  unpack(with_lasting_fields(value_of(seat), lasting), input);
}

void Simulation::apply_commands(const FrameData& frame) {
  for (const FrameData::Command& command : frame.commands) {
    const bool taken = command.payload && take_command(command.player, *command.payload);
    if (SeatLedger* seat = core().ledgers.find(seat_part(command.player))) {
      ++seat->last_command;
      seat->refusals = seat->refusals << 1U | (taken ? 0U : 1U);
    }
  }
}

bool Simulation::allows(PlayerId player, ByteView command) const {
  return false_if_it_throws([&] { return run_allows(player, command); });
}

void Simulation::list_parts(std::vector<EntityId>& sorted) const {
  sorted.assign(1, shared_part);
  list_entities(sorted);

  // The seats are merged in from the back, which needs no second list.
  auto seats = core().ledgers.rows();
  std::size_t unmoved = sorted.size();
  sorted.resize(unmoved + seats.size());
  for (; !seats.empty(); seats = seats.first(seats.size() - 1)) {
    for (; sorted[unmoved - 1] > seats.back().id; --unmoved) sorted[unmoved - 1 + seats.size()] = sorted[unmoved - 1];
    sorted[unmoved - 1 + seats.size()] = seats.back().id;
  }
}

std::vector<EntityId> Simulation::targets() const {
  std::vector<EntityId> ids;
  list_entities(ids);
  std::erase_if(ids, [this](EntityId id) { return !can_be_hit(id); });
  return ids;
}

bool Simulation::surely_same(EntityId id, const Simulation& other) const {
  if (id == shared_part || !surely_same_value(id, other)) return false;
  return is_entity(id) || *ledger(id.spawner) == *other.ledger(id.spawner);
}

void Simulation::save_part(EntityId id, FieldSink& sink) const {
  try {
    if (is_entity(id)) return value_of(id)(sink);
    if (id == shared_part) {
      value_of(id)(sink);
      return transfer_room_fields(Writer{sink}, core());
    }
    sink.enter("input");
    value_of(id)(sink);
    sink.leave();
    Writer{sink}(*ledger(id.spawner));
  } catch (const std::out_of_range& error) {
    throw std::out_of_range{name_of_part(id) + ' ' + error.what()};
  } catch (const std::length_error& error) {
    throw std::length_error{name_of_part(id) + ": " + error.what()};
  }
}

void Simulation::load_part(EntityId id, FieldSource& source) {
  if (is_entity(id)) return reset_value(id)(source);
  if (id == shared_part) {
    reset_value(id)(source);
    return transfer_room_fields(Reader{source}, core());
  }
  SeatLedger& seat = core().ledgers.find_or_add(id);
  reset_value(id)(source);
  Reader{source}(seat);
}

void Simulation::copy_part(EntityId id, const Simulation& from) {
  copy_value(id, from);
  if (id == shared_part) {
    core().server = from.core().server;
    core().closed = from.core().closed;
    core().finished = from.core().finished;
  } else if (!is_entity(id)) {
    core().ledgers.find_or_add(id) = *from.ledger(id.spawner);
  }
}

void Simulation::copy_value(EntityId part, const Simulation& from) {
  Record fields;
  RecordSink sink{fields};
  from.value_of(part)(sink);
  RecordSource source{fields};
  reset_value(part)(source);
}

void Simulation::erase_part(EntityId id) {
  if (id == shared_part) return;
  erase_value(id);
  if (!is_entity(id)) core().ledgers.erase(id);
}

Presence Simulation::presence(EntityId id) const {
  if (!is_entity(id))
    return {.audience = id == shared_part ? Audience::everyone : Audience::owner, .owner = id.spawner};
  Presence presence = run_presence(id);
  if (!presence.owner) presence.owner = id.spawner;
  if (presence.audience == Audience::automatic) presence.audience = Audience::nearby;
  presence.priority =
      std::isnan(presence.priority) ? 1 : std::clamp(presence.priority, lowest_priority, highest_priority);
  return presence;
}

double Simulation::snap_distance() const { return traits_.snap_distance.value_or(HUGE_VAL); }

Packed Simulation::held_input(PlayerId player) const {
  return ledger(player) ? pack_bits(value_of(seat_part(player))) : Packed{};
}

void FrameData::clear() {
  hash.reset();
  joins.clear();
  connections.clear();
  silences.clear();
  inputs.clear();
  lags.clear();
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

}  // namespace netcore::detail
