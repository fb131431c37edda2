// What a client can send, and what a game can do to its own fields.
#include <gmock/gmock.h>

#include "netcore/rules.hpp"
#include "netcore/text.hpp"
#include "server/rules_simulation.hpp"
#include "world/keyframe.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;
using ::testing::StrEq;
using ::testing::ThrowsMessage;

// Each value is a way for a type's own code to go wrong.
enum Trap : std::uint8_t { harmless, load_throws, load_throws_int, save_throws, saves_a_bad_one, hook_throws };

struct Nest {
  std::vector<Nest> inner;

  void serialize(auto& archive) { archive(inner); }
};

struct Order {
  Trap trap = harmless;
  std::bitset<8> buttons;
  Nest nest;
  std::string note;

  void save(auto& archive) const {
    if (trap == save_throws) throw std::logic_error{"no"};
    archive(trap == saves_a_bad_one ? load_throws : trap, buttons, nest, note);
  }
  void load(auto& archive) {
    archive(trap, buttons, nest, note);
    if (trap == load_throws) throw std::bad_alloc{};
    if (trap == load_throws_int) throw 1;
  }
};

struct Item {
  int count = 0;

  void serialize(auto& archive) { archive(field("count", count, 0, 9)); }
};

struct Depot {
  static constexpr GameId id{"depot", 1};
  using Input = Order;
  using Command = Order;
  using Settings = Order;
  using Event = Item;
  using Shared = std::vector<std::optional<Order>>;

  struct Entity {
    std::vector<Item> items;

    void serialize(auto& archive) { archive(field("items", items)); }
  };

  static void step(World<Depot>& world, const Frame<Depot>& frame) {
    for (const auto& sent : frame.commands()) {
      world.shared.emplace_back(sent.command);
      if (sent.command.buttons[0]) world.spawn(sent.player, {{{1}, {12}}});
      if (sent.command.buttons[1]) world.emit({-1});
    }
  }

  static bool valid(const Order& order) { return order.trap == hook_throws ? throw std::runtime_error{"no"} : true; }
  static bool allows(const World<Depot>& /*world*/, PlayerId /*player*/, const Order& order) { return valid(order); }
};

// The fields of an Order, with none of its checks.
struct Forgery {
  std::uint8_t trap = harmless;
  std::uint8_t bitset_form = 0;
  std::uint64_t buttons = 0;
  Nest nest;
  std::string note;

  void serialize(auto& archive) { archive(trap, bitset_form, buttons, nest, note); }
};

// Each level is a struct and a vector.
Nest nest_of(int levels) { return levels == 1 ? Nest{} : Nest{{nest_of(levels - 1)}}; }

class BadValues : public ::testing::Test {
 protected:
  static constexpr PlayerId player{1};

  BadValues() { world_->step({.joins = {{player, "Ada"}}}, Certainty::confirmed); }

  // As a relay passes it on, unchecked.
  void deliver(const Forgery& sent) {
    world_->step({.inputs = {{player, pack_bits(saver(sent))}}, .commands = {{player, to_bytes(sent)}}},
                 Certainty::confirmed);
  }

  CompiledRules rules_ = make_rules(Depot{});
  RoomInfo room_{.settings = to_bytes(Order{})};
  std::unique_ptr<Simulation> world_ = first_world(*rules_, room_);
};

TEST_F(BadValues, AreRefusedAndSkipped) {
  for (const Forgery& bad : {Forgery{load_throws}, Forgery{load_throws_int}, Forgery{save_throws},
                             Forgery{saves_a_bad_one}, Forgery{.bitset_form = 7}, Forgery{.nest = nest_of(16)}}) {
    SCOPED_TRACE(to_hex(to_bytes(bad)));
    EXPECT_FALSE(rules_->valid(pack_bits(saver(bad))));
    EXPECT_FALSE(world_->allows(player, to_bytes(bad)));
    EXPECT_THROW(static_cast<void>(rules_->make_world(to_bytes(bad))), DecodeError);
    deliver(bad);
    EXPECT_EQ(world_->held_input(player), rules_->idle_input());
    EXPECT_EQ(world_->ledger(player)->refusals & 1U, 1U);
  }
  EXPECT_TRUE(world_in<Depot>(world_.get())->shared.empty());
}

TEST_F(BadValues, AHookThatThrowsHasSaidNo) {
  const Forgery sent{hook_throws};
  EXPECT_FALSE(rules_->valid(pack_bits(saver(sent))));
  EXPECT_FALSE(world_->allows(player, to_bytes(sent)));
  deliver(sent);
  EXPECT_EQ(world_->held_input(player), rules_->idle_input());
}

TEST_F(BadValues, WhateverLoadingThrowsIsADecodeError) {
  EXPECT_THROW(from_bytes<Order>(to_bytes(Forgery{load_throws})), DecodeError);
  EXPECT_THROW(from_bytes<Order>(to_bytes(Forgery{load_throws_int})), DecodeError);
}

TEST_F(BadValues, TheDeepestCommandStillFitsInsideTheWorld) {
  const Forgery deep{.nest = nest_of(15)};
  ASSERT_TRUE(world_->allows(player, to_bytes(deep)));
  ASSERT_TRUE(rules_->valid(pack_bits(saver(deep))));
  deliver(deep);
  const auto loaded = load_world(*rules_, room_, save_world(*world_));
  EXPECT_EQ(world_in<Depot>(loaded.get())->shared.size(), 1U);
}

TEST_F(BadValues, CommandsThatTheRulesKeepCannotOverfillTheWorld) {
  room_.tick_rate = 20;
  RulesSimulation room{room_, rules_, std::move(world_), 1 << 20};
  const Bytes command = to_bytes(Forgery{.note = std::string(8000, 'x')});
  for (int tick = 0; tick < 30; ++tick) {
    FrameData frame;
    if (room.allows(player, command)) frame.commands.assign(100, {player, command});
    room.step(frame);
  }
  EXPECT_GT(room.latest().bytes.size(), max_world_size * 7 / 8);
  EXPECT_FALSE(room.allows(player, command));
}

TEST_F(BadValues, AValueOutsideItsRangeIsNamed) {
  deliver({.buttons = 1});
  EXPECT_THAT([&] { hash_world(*world_); },
              ThrowsMessage<std::out_of_range>(
                  StrEq("entity 1.1 items[1].count holds 12, outside its declared range of 0 to 9")));
  EXPECT_THAT([&] { deliver({.buttons = 2}); },
              ThrowsMessage<std::out_of_range>(StrEq("event count holds -1, outside its declared range of 0 to 9")));
  EXPECT_THAT([] { pack_bits(saver(Item{10})); },
              ThrowsMessage<std::out_of_range>(StrEq("count holds 10, outside its declared range of 0 to 9")));
}

}  // namespace
