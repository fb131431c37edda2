#include "schema_simulation.hpp"

#include <algorithm>
#include <cstring>

#include "convert.hpp"

namespace netcore::c_api {
namespace {

struct RunningRules {
  SchemaSimulation* world;
  netcore_handle handle;
};

thread_local RunningRules running_rules;

template <class Items>
std::uint32_t count_of(const Items& items) {
  return static_cast<std::uint32_t>(items.size());
}

netcore_entity_id seat_key(PlayerId player) { return to_c(detail::seat_part(player)); }

}  // namespace

SchemaSimulation::SchemaSimulation(std::shared_ptr<const SchemaRules> rules, std::shared_ptr<const Value> settings)
    : Simulation{rules->traits()},
      rules_{std::move(rules)},
      settings_{std::move(settings)},
      shared_{rules_->shared},
      inputs_{rules_->input},
      entities_{rules_->entity},
      replaced_inputs_{rules_->input},
      spawned_{rules_->entity} {}

SchemaSimulation& SchemaSimulation::stepping(netcore_handle step) {
  const RunningRules running = running_rules;
  if (running.world && running.handle == step) return *running.world;
  throw Error{NETCORE_BAD_HANDLE, "a world can be changed only by the step or referee that was given it, as that runs"};
}

netcore_world SchemaSimulation::view() const {
  players_.clear();
  for (const Player& player : core_.roster.players()) {
    players_.push_back({player.name.c_str(), player.id.value, player.connected});
  }
  return {.struct_size = sizeof(netcore_world),
          .tick_rate = core_.tick_rate,
          .tick = core_.tick.value,
          .settings = settings_->data(),
          .shared = shared_.data(),
          .entities = entities_.view(),
          .players = players_.data(),
          .player_count = count_of(players_),
          .joinable = !core_.closed,
          .finished = core_.finished};
}

std::uint32_t SchemaSimulation::checksum() const {
  std::uint32_t sum = 2'166'136'261;
  const auto add = [&sum](const Bytes& bytes) {
    for (const std::byte byte : bytes) sum = (sum ^ std::to_integer<std::uint32_t>(byte)) * 16'777'619;
  };
  add(shared_.packed());
  for (const netcore_entity_id id : entities_.ids()) {
    add(to_bytes(entity_id_from(id)));
    add(detail::pack_bytes(entities_.ref(id)->saver()));
  }
  return sum;
}

const void* SchemaSimulation::input(PlayerId player, bool before) const {
  const std::byte* value = before ? replaced_inputs_.find(seat_key(player)) : nullptr;
  if (!value) value = inputs_.find(seat_key(player));
  return value ? value : rules_->input.blank();
}

netcore_entity_id SchemaSimulation::spawn(PlayerId player, const void* entity) {
  if (rules_->entity.size() > 0) required(entity, "entity");
  const netcore_entity_id id = to_c(core_.next_id(player));
  spawned_.put(id, entity);
  return id;
}

bool SchemaSimulation::despawn(netcore_entity_id id) {
  const auto place = std::lower_bound(despawned_.begin(), despawned_.end(), id);
  if (place != despawned_.end() && *place == id) return false;
  if (!entities_.find(id)) return spawned_.erase(id);
  despawned_.insert(place, id);
  return true;
}

void SchemaSimulation::despawn_all(PlayerId player) {
  std::vector<netcore_entity_id> theirs;
  for (const ValueTable* table : {&entities_, &spawned_}) {
    for (const netcore_entity_id id : table->ids()) {
      if (entity_id_from(id).spawner == player) theirs.push_back(id);
    }
  }
  for (const netcore_entity_id id : theirs) despawn(id);
}

netcore_entities SchemaSimulation::as_seen_by(PlayerId player) {
  if (!hooks().can_be_hit) throw std::logic_error{"as_seen_by needs a can_be_hit in the game's rules"};
  ValueTable& seen = *seen_.emplace_back(std::make_unique<ValueTable>(rules_->entity));
  Value entity{rules_->entity};
  Value spare{rules_->entity};
  for (const EntityId id : core_.targets()) {
    if (std::binary_search(despawned_.begin(), despawned_.end(), to_c(id))) continue;
    entity.copy_from(entities_.find(to_c(id)));
    if (core_.rewind(player, id, entity.slot(), spare.slot())) seen.put(to_c(id), entity.data());
  }
  return seen.view();
}

std::unique_ptr<detail::Simulation> SchemaSimulation::clone() const {
  auto copy = std::make_unique<SchemaSimulation>(rules_, settings_);
  copy->assign(*this);
  return copy;
}

void SchemaSimulation::assign(const Simulation& other) {
  const SchemaSimulation& from = of(other);
  settings_ = from.settings_;
  core_ = from.core_;
  shared_.copy_from(from.shared_.data());
  inputs_ = from.inputs_;
  entities_ = from.entities_;
}

void SchemaSimulation::coast(std::int64_t ticks) {
  const netcore_entities all = entities_.view();
  if (!hooks().coast || all.count == 0) return;
  for (; ticks > 0; --ticks) call_hook("coast", hooks().coast, hooks().user, &all, settings_->data());
}

bool SchemaSimulation::blend_part(EntityId id, const Simulation& from, const Simulation& to, float t) {
  if (!hooks().blend) return false;
  Value result{rules_->entity, of(to).entities_.find(to_c(id))};
  call_hook("blend", hooks().blend, hooks().user, of(from).entities_.find(to_c(id)), result.data(), t);
  entities_.put(to_c(id), result.data());
  return true;
}

bool SchemaSimulation::blend_values(const void* from, void* to, float t) const {
  if (!hooks().blend) return false;
  const auto data_of = [](const void* ref) { return static_cast<const ValueRef*>(ref)->data; };
  call_hook("blend", hooks().blend, hooks().user, data_of(from), data_of(to), t);
  return true;
}

bool SchemaSimulation::can_be_hit(EntityId id) const {
  const std::byte* entity = hooks().can_be_hit ? entities_.find(to_c(id)) : nullptr;
  bool answer = false;
  if (entity) call_hook("can_be_hit", hooks().can_be_hit, hooks().user, entity, &answer);
  return answer;
}

bool SchemaSimulation::ask(const char* name, netcore_ask_hook hook, PlayerId player, const void* value) const {
  const netcore_world world = view();
  bool answer = false;
  call_hook(name, hook, hooks().user, &world, player.value, value, &answer);
  return answer;
}

bool SchemaSimulation::predicts(PlayerId player, EntityId id) const {
  const std::byte* entity = hooks().predicts ? entities_.find(to_c(id)) : nullptr;
  return entity && ask("predicts", hooks().predicts, player, entity);
}

Visibility SchemaSimulation::visibility(const Viewer& viewer, const Subject& subject) const {
  if (!hooks().visibility) return Visibility::normal;
  viewer_players_.clear();
  eyes_.clear();
  for (const PlayerId player : viewer.players) viewer_players_.push_back(player.value);
  for (const Presence* eye : viewer.eyes) eyes_.push_back(to_c(*eye));
  const netcore_viewer who{viewer_players_.data(), eyes_.data(), count_of(viewer_players_), count_of(eyes_),
                           viewer.spectator};
  const netcore_world world = view();
  const netcore_presence where = to_c(subject.presence);
  netcore_visibility answer = NETCORE_VISIBILITY_NORMAL;
  call_hook("visibility", hooks().visibility, hooks().user, &world, &who, &where,
            to_c(subject.entity.value_or(EntityId{})), &answer);
  if (checked_enum(answer, NETCORE_VISIBILITY_REVEALED, "visibility") == NETCORE_VISIBILITY_NORMAL) {
    return Visibility::normal;
  }
  return answer == NETCORE_VISIBILITY_HIDDEN ? Visibility::hidden : Visibility::revealed;
}

void SchemaSimulation::list_entities(std::vector<EntityId>& ids) const {
  for (const netcore_entity_id id : entities_.ids()) ids.push_back(entity_id_from(id));
}

detail::Saver SchemaSimulation::value_of(EntityId part) const {
  if (part == detail::shared_part) return shared_.saver();
  const ValueRef* ref = table_of(part).ref(to_c(part));
  return ref ? ref->saver() : detail::Saver{};
}

detail::Loader SchemaSimulation::reset_value(EntityId part) {
  if (part == detail::shared_part) return shared_.loader();
  table_of(part).put(to_c(part), (detail::is_entity(part) ? rules_->entity : rules_->input).blank());
  return table_of(part).ref(to_c(part))->loader();
}

void SchemaSimulation::erase_value(EntityId part) { table_of(part).erase(to_c(part)); }

void SchemaSimulation::copy_value(EntityId part, const Simulation& from) {
  if (part == detail::shared_part) return shared_.copy_from(of(from).shared_.data());
  table_of(part).put(to_c(part), of(from).table_of(part).find(to_c(part)));
}

bool SchemaSimulation::surely_same_value(EntityId part, const Simulation& other) const {
  const std::byte* ours = table_of(part).find(to_c(part));
  const std::byte* theirs = of(other).table_of(part).find(to_c(part));
  const Layout& layout = detail::is_entity(part) ? rules_->entity : rules_->input;
  return ours && theirs && std::memcmp(ours, theirs, layout.size()) == 0;
}

void SchemaSimulation::begin_frame(const detail::FrameData& frame) {
  replaced_inputs_.clear();
  for (auto* players : {&frame_.joins, &frame_.leaves, &frame_.senders}) players->clear();
  frame_.profiles.clear();
  frame_.commands.clear();
  for (const PlayerId player : frame.leaves) frame_.leaves.push_back(player.value);
  for (const detail::FrameData::Join& join : frame.joins) {
    Value profile{rules_->profile};
    if (!join.profile.empty()) detail::unpack(join.profile, profile.loader());
    frame_.joins.push_back(join.player.value);
    profile.append_to(frame_.profiles);
  }
}

void SchemaSimulation::take_input(PlayerId player, const detail::Packed& packed) {
  Value next{rules_->input};
  if (!rules_->read_valid_input(packed, next)) return;
  replaced_inputs_.put(seat_key(player), inputs_.find(seat_key(player)));
  inputs_.put(seat_key(player), next.data());
}

bool SchemaSimulation::take_command(PlayerId player, ByteView bytes) {
  Value command{rules_->command};
  if (!detail::unpack_from_client(bytes, command.slot())) return false;
  frame_.senders.push_back(player.value);
  command.append_to(frame_.commands);
  return true;
}

void SchemaSimulation::run_rules(const char* name, netcore_step_hook hook) {
  const netcore_frame frame{sizeof(netcore_frame),    count_of(frame_.joins), count_of(frame_.leaves),
                            count_of(frame_.senders), frame_.joins.data(),    frame_.profiles.data(),
                            frame_.leaves.data(),     frame_.senders.data(),  frame_.commands.data()};
  netcore_world world = view();
  world.step = new_handle();
  spawned_.clear();
  despawned_.clear();
  seen_.clear();

  running_rules = {this, world.step};
  begin_hook();
  const netcore_result result = hook(hooks().user, &world, &frame);
  running_rules = {};
  end_hook(name, result);

  if (!despawned_.empty()) core_.note_despawns(despawned_.size(), entities_.ids().size());
  for (std::size_t row = 0; row < spawned_.ids().size(); ++row) entities_.put(spawned_.ids()[row], spawned_.at(row));
  entities_.erase_all(despawned_);
}

bool SchemaSimulation::run_allows(PlayerId player, ByteView bytes) const {
  Value command{rules_->command};
  if (!detail::unpack_from_client(bytes, command.slot())) return false;
  return !hooks().allows || ask("allows", hooks().allows, player, command.data());
}

Presence SchemaSimulation::run_presence(EntityId id) const {
  const std::byte* entity = hooks().presence ? entities_.find(to_c(id)) : nullptr;
  if (!entity) return {.audience = Audience::everyone};
  netcore_presence answer{};
  call_hook("presence", hooks().presence, hooks().user, entity, settings_->data(), &answer);
  return presence_from(answer);
}

}  // namespace netcore::c_api
