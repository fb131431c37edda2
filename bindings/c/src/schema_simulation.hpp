// The world of a game that is a schema and callbacks. It does what GameSimulation and World do for a C++ game.
#pragma once

#include <memory>
#include <vector>

#include "schema_rules.hpp"
#include "value_table.hpp"

namespace netcore::c_api {

class SchemaSimulation final : public detail::Simulation {
 public:
  SchemaSimulation(std::shared_ptr<const SchemaRules> rules, std::shared_ptr<const Value> settings);

  // The one whose `step` or `referee` is running on this thread. Throws Error unless that has this handle.
  static SchemaSimulation& stepping(netcore_handle step);
  static const SchemaSimulation& of(const Simulation& world) { return static_cast<const SchemaSimulation&>(world); }

  [[nodiscard]] const SchemaRules& rules() const { return *rules_; }
  [[nodiscard]] netcore_world view() const;
  [[nodiscard]] std::uint32_t checksum() const;

  // For the running rules.
  [[nodiscard]] const void* input(PlayerId player, bool before) const;
  netcore_entity_id spawn(PlayerId player, const void* entity);
  bool despawn(netcore_entity_id id);
  void despawn_all(PlayerId player);
  netcore_entities as_seen_by(PlayerId player);

  [[nodiscard]] std::unique_ptr<Simulation> clone() const override;
  void assign(const Simulation& other) override;
  void coast(std::int64_t ticks) override;
  bool blend_part(EntityId id, const Simulation& from, const Simulation& to, float t) override;
  bool blend_values(const void* from, void* to, float t) const override;
  [[nodiscard]] bool can_be_hit(EntityId id) const override;
  [[nodiscard]] bool predicts(PlayerId player, EntityId id) const override;
  [[nodiscard]] Visibility visibility(const Viewer& viewer, const Subject& subject) const override;

 private:
  // The arrays behind a netcore_frame.
  struct FrameArrays {
    std::vector<std::uint32_t> joins, leaves, senders;
    Bytes profiles, commands;
  };

  [[nodiscard]] const detail::WorldCore& world_core() const override { return core_; }
  void list_entities(std::vector<EntityId>& ids) const override;
  [[nodiscard]] detail::Saver value_of(EntityId part) const override;
  detail::Loader reset_value(EntityId part) override;
  void erase_value(EntityId part) override;
  void copy_value(EntityId part, const Simulation& from) override;
  [[nodiscard]] bool surely_same_value(EntityId part, const Simulation& other) const override;

  void begin_frame(const detail::FrameData& frame) override;
  void take_input(PlayerId player, const detail::Packed& packed) override;
  bool take_command(PlayerId player, ByteView bytes) override;
  void run_step() override { run_rules("step", hooks().step); }
  void run_referee() override { run_rules("referee", hooks().referee); }
  [[nodiscard]] bool run_allows(PlayerId player, ByteView bytes) const override;
  [[nodiscard]] Presence run_presence(EntityId id) const override;

  [[nodiscard]] const netcore_rules& hooks() const { return rules_->callbacks(); }
  [[nodiscard]] const ValueTable& table_of(EntityId part) const {
    return detail::is_entity(part) ? entities_ : inputs_;
  }
  ValueTable& table_of(EntityId part) { return detail::is_entity(part) ? entities_ : inputs_; }
  [[nodiscard]] bool ask(const char* name, netcore_ask_hook hook, PlayerId player, const void* value) const;
  void run_rules(const char* name, netcore_step_hook hook);

  std::shared_ptr<const SchemaRules> rules_;
  std::shared_ptr<const Value> settings_;
  detail::WorldCore core_;
  Value shared_;
  ValueTable inputs_;  // by `seat_part`
  ValueTable entities_;

  // These last for one tick.
  FrameArrays frame_;
  ValueTable replaced_inputs_;
  ValueTable spawned_;
  std::vector<netcore_entity_id> despawned_;  // sorted
  std::vector<std::unique_ptr<ValueTable>> seen_;

  // Only so that callbacks need no allocation.
  mutable std::vector<netcore_player> players_;
  mutable std::vector<std::uint32_t> viewer_players_;
  mutable std::vector<netcore_presence> eyes_;
};

}  // namespace netcore::c_api
