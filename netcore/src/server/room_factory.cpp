#include "server/room_factory.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "netcore/text.hpp"
#include "server/option_checks.hpp"
#include "server/relay_simulation.hpp"
#include "server/rules_simulation.hpp"
#include "server/saved_world.hpp"
#include "transport/random.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

// Rooms tick in groups this far apart: spread out, so that none waits long for the others, yet sharing wake-ups.
constexpr Duration phase_step = std::chrono::milliseconds{10};

void require_same_key(const RecoveredRoom& found, const SecretKey& key) {
  std::optional<Digest> stored;
  try {
    stored = unpack_room(found.server_data).key_fingerprint;
  } catch (const DecodeError&) {
    return;  // Resuming it says so.
  }
  if (!stored || *stored == RoomKeys{key, found.info.id}.fingerprint()) return;
  throw std::runtime_error{"the room " + in_quotes(found.info.name) +
                           " was played under another server key, and this one would void its seats; restore that "
                           "key, or give up the open matches by moving their journals elsewhere"};
}

}  // namespace

RoomFactory::RoomFactory(const ServerOptions& options, const SecretKey& key, JournalStore* journals, Reporter& reporter)
    : limits_{&options.limits}, key_{key}, journals_{journals}, reporter_{&reporter} {
  if (options.seed) dice_.emplace(*options.seed);
}

std::uint64_t RoomFactory::random() { return dice_ ? dice_->next() : random_number(); }

std::shared_ptr<Room> RoomFactory::open(const RoomTemplate& lobby, const std::string& name, const Opening& opening) {
  const RoomInfo info{.name = name, .id = random(), .tick_rate = opening.config.options.tick_rate};
  Room::Start start{.simulation = lobby.rules ? start_rules(lobby, info, opening) : start_relay(info, opening),
                    .config = opening.config,
                    .keys = {key_.bytes, info.id}};
  start.config.set_options(opening.config.options, start.keys);
  if (journals_) {
    start.journal = journals_->create(start.simulation->info(), pack_room({start.config}, lobby.policy, start.keys),
                                      start.simulation->world());
  }
  return assemble(lobby, std::move(start));
}

std::unique_ptr<RoomSimulation> RoomFactory::start_rules(const RoomTemplate& lobby, RoomInfo info,
                                                         const Opening& opening) {
  const Rules& rules = *lobby.rules;
  const auto saved = opening.saved_world ? std::optional{import_world(rules.id(), *opening.saved_world)} : std::nullopt;
  info.game = rules.id().name;
  info.game_version = rules.id().version;
  info.assets_hash = rules.assets_hash();
  info.settings = opening.settings.value_or(saved ? saved->settings : lobby.settings);

  std::unique_ptr<Simulation> world = saved ? load_world(rules, info, saved->keyframe) : first_world(rules, info);
  // Every client learns the room's id, so the referee's dice must not follow from it.
  world->core().referee_key = {random(), random()};
  world->core().finished = world->core().closed = false;
  return std::make_unique<RulesSimulation>(std::move(info), lobby.rules, std::move(world), limits_->log_memory);
}

std::unique_ptr<RoomSimulation> RoomFactory::start_relay(RoomInfo info, const Opening& opening) const {
  info.relay = true;
  info.game = opening.opener->game;
  info.game_version = opening.opener->game_version;
  info.assets_hash = opening.opener->assets_hash;
  info.settings = opening.settings.value_or(Bytes{});
  return std::make_unique<RelaySimulation>(std::move(info), *limits_);
}

std::vector<std::shared_ptr<Room>> RoomFactory::resume_all(const RoomTemplate& lobby, const std::string& lobby_name) {
  std::vector<std::shared_ptr<Room>> rooms;
  if (!journals_) return rooms;
  std::vector<RecoveredRoom> recovered = journals_->recover(lobby_name, lobby.rules.get());
  for (const RecoveredRoom& found : recovered) require_same_key(found, key_.bytes);
  for (RecoveredRoom& found : recovered) {
    const std::string name = found.info.name;
    try {
      rooms.push_back(resume(lobby, std::move(found)));
    } catch (const std::exception& error) {
      reporter_->warn(std::string{"the room cannot be resumed: "} + error.what(), name);
    }
  }
  return rooms;
}

std::shared_ptr<Room> RoomFactory::resume(const RoomTemplate& lobby, RecoveredRoom found) {
  StoredRoom stored = unpack_room(found.server_data);
  Room::Start start{.config = std::move(stored.config),
                    .keys = {key_.bytes, found.info.id},
                    .journal = std::move(found.journal),
                    .outbox = std::move(found.outbox),
                    .resumes = true};
  start.keys.inherit(start.config.inherited_tokens);
  start.config.follow(lobby.policy, start.keys);
  if (lobby.rules) {
    if (found.info.settings != lobby.settings) {
      reporter_->warn("the room resumes with the settings that it was opened with", found.info.name);
    }
    start.simulation =
        std::make_unique<RulesSimulation>(found.info, lobby.rules, std::move(found.world), limits_->log_memory);
  } else {
    start.simulation = resume_relay(found, std::move(stored.relay_keyframe));
  }
  return assemble(lobby, std::move(start));
}

std::unique_ptr<RoomSimulation> RoomFactory::resume_relay(const RecoveredRoom& found,
                                                          std::optional<Keyframe> keyframe) const {
  auto relay = std::make_unique<RelaySimulation>(found.info, *limits_, std::move(keyframe));
  found.for_each_frame([&](const FrameData& frame) { relay->restore(frame); });
  return relay;
}

std::shared_ptr<Room> RoomFactory::adopt(const RoomTemplate& lobby, RoomCopy copy, TransferId id, std::string from) {
  const RoomState& state = *copy.state;
  if (const std::string fault = fault_in(state.options); !fault.empty()) throw std::runtime_error{fault};
  Room::Start start{.config = {.options = state.options,
                               .has_creator = state.has_creator,
                               .host_named_modes = state.host_named_modes,
                               .muted = state.muted,
                               .arrived_by = id},
                    .keys = {key_.bytes, copy.info.id},
                    .outbox = std::move(copy.outbox),
                    .resumes = true,
                    .run = state.run,
                    .arrives = std::move(from)};
  RoomConfig& config = start.config;
  if (state.lock) config.lock = start.keys.lock_with_key(*state.lock);
  for (const SeatState& seat : state.seats)
    config.inherited_tokens.push_back(start.keys.wrap(seat.player.id, seat.token));
  start.keys.inherit(config.inherited_tokens);
  config.follow(lobby.policy, start.keys);
  config.options.room_expiry = state.options.room_expiry;

  if (lobby.rules) {
    start.simulation = std::make_unique<RulesSimulation>(copy);
  } else {
    start.simulation = std::make_unique<RelaySimulation>(copy, *limits_);
  }
  if (journals_) start.journal = journal_for_arrival(lobby, start);

  std::shared_ptr<Room> room = assemble(lobby, std::move(start));
  for (const SeatState& was : state.seats) {
    Seat* seat = room->seats().find(was.player.id);
    if (!seat) continue;
    seat->join_secret = was.join_secret;
    seat->join_attempt = was.join_attempt;
    seat->address = was.address;
    if (was.leaving) seat->leave();
  }
  return room;
}

std::unique_ptr<Journal> RoomFactory::journal_for_arrival(const RoomTemplate& lobby, const Room::Start& start) {
  const RoomSimulation& simulation = *start.simulation;
  if (!simulation.world() && !simulation.log().reaches(Tick{})) {
    reporter_->warn("the room has no journal here: that of a relay room needs frames that its old server had dropped",
                    simulation.info().name);
    return nullptr;
  }
  const Keyframe* keyframe = simulation.keyframe_to_store();
  Bytes stored =
      pack_room({start.config, keyframe ? std::optional{*keyframe} : std::nullopt}, lobby.policy, start.keys);
  std::unique_ptr<Journal> journal =
      journals_->create(simulation.info(), std::move(stored), simulation.world(), &start.outbox);
  if (!simulation.world()) journal->append_all(simulation.log());
  return journal;
}

std::shared_ptr<Room> RoomFactory::assemble(const RoomTemplate& lobby, Room::Start start) {
  const std::int64_t phases = std::max<std::int64_t>(1, start.simulation->info().tick_period() / phase_step);
  start.phase = phase_step * static_cast<std::int64_t>(rooms_made_++ % static_cast<std::uint64_t>(phases));
  if (!start.arrives) start.run = random();
  start.migrates = lobby.host_migration;
  return std::make_shared<Room>(std::move(start), lobby.policy, scratch_, *reporter_);
}

}  // namespace netcore::detail
