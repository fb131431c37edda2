#include "schema_rules.hpp"

#include "convert.hpp"
#include "schema_simulation.hpp"

namespace netcore::c_api {
namespace {

void check_rules(const netcore_rules& rules) {
  const auto refuse_if = [](bool wrong, const char* why) {
    if (wrong) throw std::invalid_argument{why};
  };
  refuse_if(text_of(rules.name).empty(), "a game needs a name");
  refuse_if(!rules.step, "a game needs a step");
  refuse_if(rules.send_turns && !rules.coast, "send_turns needs a coast");
  refuse_if(!(rules.max_rewind >= 0 && rules.max_rewind <= 1), "max_rewind must be from 0 to 1 second");
  refuse_if(rules.max_rewind > 0 && !rules.can_be_hit, "max_rewind needs a can_be_hit");
  refuse_if(!(rules.snap_distance >= 0), "snap_distance must be 0 or more");
}

detail::GameTraits traits_of(const netcore_rules& rules) {
  detail::GameTraits traits;
  traits.referee = rules.referee != nullptr;
  traits.valid = rules.valid != nullptr;
  traits.allows = rules.allows != nullptr;
  traits.presence = rules.presence != nullptr;
  traits.visibility = rules.visibility != nullptr;
  traits.coast = rules.coast != nullptr;
  traits.blend = rules.blend != nullptr;
  traits.predicts = rules.predicts != nullptr;
  traits.can_be_hit = rules.can_be_hit != nullptr;
  traits.assets_hash = rules.assets_hash != 0;
  traits.send_turns = rules.send_turns;
  traits.other_secrets = rules.private_events;
  traits.run_time_schema = true;
  if (rules.max_rewind > 0) traits.max_rewind = duration_from(rules.max_rewind, "max_rewind");
  if (rules.snap_distance > 0) traits.snap_distance = rules.snap_distance;
  return traits;
}

}  // namespace

SchemaRules::SchemaRules(const netcore_rules& given)
    : input{given.input, "Input"},
      entity{given.entity, "Entity"},
      shared{given.shared, "Shared"},
      settings{given.settings, "Settings"},
      command{given.command, "Command"},
      event{given.event, "Event"},
      profile{given.profile, "Profile"},
      name_{text_of(given.name)},
      hooks_{given} {
  check_rules(given);
  if (settings.has_secrets()) throw std::invalid_argument{"every client is sent Settings, so no field can be private"};
  traits_ = traits_of(given);
  for (const Layout* type : {&input, &entity, &shared, &command, &event, &profile}) {
    traits_.other_secrets = traits_.other_secrets || type->has_secrets();
  }
}

SchemaRules::~SchemaRules() {
  if (hooks_.release) hooks_.release(hooks_.user);
}

std::unique_ptr<detail::Simulation> SchemaRules::make_world(ByteView packed) const {
  auto value = std::make_shared<Value>(settings);
  detail::unpack_settings(packed, value->slot());
  return std::make_unique<SchemaSimulation>(shared_from_this(), std::move(value));
}

detail::Packed SchemaRules::idle_input() const { return detail::pack_bits(Value{input}.saver()); }

void SchemaRules::read_input(const detail::Packed& packed, detail::FieldSink& sink) const {
  Value value{input};
  detail::unpack(packed, value.loader());
  value.saver()(sink);
}

void SchemaRules::for_each_type(const std::function<void(const char*, detail::Slot)>& visit) const {
  for (const auto& [name, layout] : {std::pair{"Input", &input},
                                     {"Entity", &entity},
                                     {"Shared", &shared},
                                     {"Settings", &settings},
                                     {"Command", &command},
                                     {"Event", &event},
                                     {"Profile", &profile}}) {
    Value blank{*layout};
    visit(name, blank.slot());
  }
}

bool SchemaRules::read_valid_input(const detail::Packed& packed, Value& into) const {
  if (!detail::unpack_from_client(packed, into.slot())) return false;
  bool answer = !hooks_.valid;
  if (hooks_.valid) call_hook("valid", hooks_.valid, hooks_.user, into.data(), &answer);
  return answer;
}

bool SchemaRules::run_valid(const detail::Packed& packed) const {
  Value value{input};
  return read_valid_input(packed, value);
}

}  // namespace netcore::c_api

netcore_result netcore_game_create(const netcore_rules* rules, netcore_handle* game) {
  using namespace netcore::c_api;
  return create(game, [&] { return std::make_shared<SchemaRules>(read_sized(rules, "rules")); });
}
