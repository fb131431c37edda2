// A game with no template and no `serialize`, as a binding for another language would write it. It must play exactly as
// the same game does in C++.
#include <gtest/gtest.h>

#include <map>

#include "netcore/testing/sync_test.hpp"
#include "world/keyframe.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;

// Each player has a runner, who moves by their input. A command adds to the pot, which the referee doubles on odd
// ticks.
struct Race {
  static constexpr GameId id{"race", 1};
  using Input = std::int64_t;
  using Entity = std::int64_t;
  using Shared = std::int64_t;
  using Command = std::int64_t;

  static void step(World<Race>& world, const Frame<Race>& frame) {
    for (auto& [runner, place] : world.entities()) place += frame.input(runner.spawner);
    for (const auto& sent : frame.commands()) world.shared += sent.command;
    for (const auto& join : frame.joins()) world.spawn(join.player, 0);
    for (const PlayerId player : frame.leaves()) world.despawn_all(player);
  }
  static void referee(World<Race>& world, const Frame<Race>& /*frame*/) { world.shared *= 1 + world.tick().value % 2; }
  static bool valid(Input input) { return input != 3; }
};

Saver number_saver(const std::int64_t* number) {
  return {number, [](const void* value, FieldSink& sink) { sink.put({}, *static_cast<const std::int64_t*>(value)); }};
}

Loader number_loader(std::int64_t* number) {
  return {number, [](void* value, FieldSource& source) { *static_cast<std::int64_t*>(value) = source.get({}); }};
}

Slot number_slot(std::int64_t* number) {
  return {number_saver(number), number_loader(number), [](const Packed& /*saved*/) { return true; }};
}

bool read_stride(const Packed& input, std::int64_t& stride) {
  return unpack_from_client(input, number_slot(&stride)) && stride != 3;
}

constexpr GameTraits race_traits{.referee = true, .valid = true};

class PlainRace final : public Simulation {
 public:
  PlainRace() : Simulation{race_traits} {}

  [[nodiscard]] std::unique_ptr<Simulation> clone() const override {
    auto copy = std::make_unique<PlainRace>();
    copy->assign(*this);
    return copy;
  }

  void assign(const Simulation& other) override {
    core_ = other.core();
    values_ = static_cast<const PlainRace&>(other).values_;
  }

 private:
  [[nodiscard]] const WorldCore& world_core() const override { return core_; }

  void list_entities(std::vector<EntityId>& ids) const override {
    for (const auto& [part, value] : values_) {
      if (is_entity(part)) ids.push_back(part);
    }
  }

  [[nodiscard]] Saver value_of(EntityId part) const override {
    return number_saver(values_.contains(part) ? &values_.at(part) : nullptr);
  }
  Loader reset_value(EntityId part) override { return number_loader(&(values_[part] = 0)); }
  void erase_value(EntityId part) override { values_.erase(part); }

  void begin_frame(const FrameData& frame) override { frame_ = &frame; }

  void take_input(PlayerId player, const Packed& input) override {
    if (std::int64_t stride = 0; read_stride(input, stride)) values_[seat_part(player)] = stride;
  }

  bool take_command(PlayerId /*player*/, ByteView command) override {
    std::int64_t stake = 0;
    if (!unpack_from_client(command, number_slot(&stake))) return false;
    values_[shared_part] += stake;
    return true;
  }

  void run_step() override {
    for (auto& [part, value] : values_) {
      const auto input = values_.find(seat_part(part.spawner));
      if (is_entity(part) && input != values_.end()) value += input->second;
    }
    for (const FrameData::Join& join : frame_->joins) values_[core_.next_id(join.player)] = 0;
    for (const PlayerId player : frame_->leaves) values_.erase({player, 1});
  }

  void run_referee() override { values_[shared_part] *= 1 + core_.tick.value % 2; }

  WorldCore core_;
  std::map<EntityId, std::int64_t> values_{{shared_part, 0}};
  const FrameData* frame_ = nullptr;
};

class PlainRules final : public Rules {
 public:
  [[nodiscard]] GameId id() const override { return {"race", 1}; }
  [[nodiscard]] GameTraits traits() const override { return race_traits; }
  [[nodiscard]] std::unique_ptr<Simulation> make_world(ByteView /*settings*/) const override {
    return std::make_unique<PlainRace>();
  }

  [[nodiscard]] Packed idle_input() const override {
    const std::int64_t stride = 0;
    return pack_bits(number_saver(&stride));
  }

  void read_input(const Packed& input, FieldSink& sink) const override {
    std::int64_t stride = 0;
    unpack(input, number_loader(&stride));
    number_saver (&stride)(sink);
  }

 private:
  [[nodiscard]] bool run_valid(const Packed& input) const override {
    std::int64_t stride = 0;
    return read_stride(input, stride);
  }
};

Packed any_stride(Dice& dice, PlayerId /*player*/) { return pack_bits(saver(std::int64_t{dice.between(-4, 4)})); }

TEST(PlugIn, SavesTheSameBytesAsTheGameInCppOnEveryTick) {
  const auto plain = first_world(PlainRules{}, {.id = 1});
  const auto typed = first_world(*make_rules(Race{}), {.id = 1});
  Dice dice{1};
  for (std::uint32_t tick = 1; tick <= 40; ++tick) {
    FrameData frame{.joins = {{PlayerId{tick}, "runner", {}, tick}}};
    const auto anyone = [&] { return PlayerId{static_cast<std::uint32_t>(dice.between(1, 20))}; };
    frame.silences = {anyone()};
    frame.inputs = {{anyone(), any_stride(dice, {})}};
    frame.commands = {{anyone(), to_bytes(std::int64_t{tick})}, {anyone(), Bytes(9)}, {anyone(), std::nullopt}};
    if (tick % 9 == 0) frame.leaves = {PlayerId{tick - 4}};
    const Certainty certainty = tick % 7 == 0 ? Certainty::predicted : Certainty::confirmed;
    plain->step(frame, certainty);
    typed->step(frame, certainty);
    ASSERT_EQ(save_world(*plain), save_world(*typed)) << "tick " << tick;
  }
  EXPECT_GT(world_in<Race>(typed.get())->shared, 1000);
}

TEST(PlugIn, PassesTheSyncTest) {
  const auto no_command = [](Dice&, const Simulation&, PlayerId) { return std::optional<Bytes>{}; };
  const auto report = run_sync_test(PlainRules{}, {.input = any_stride, .command = no_command}, {.ticks = 50});
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_EQ(report.ticks, 50);
}

}  // namespace
