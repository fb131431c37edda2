// One game twice: in C++, and as a schema and callbacks. It has every type of field and most hooks.
#pragma once

#include <netcore/netcore.h>

#include <functional>
#include <netcore/netcore.hpp>
#include <netcore/values.hpp>

namespace c_api_test {

using netcore::field;

struct Card {
  int value = 0;

  void serialize(auto& archive) { archive(field("value", value, 0, 100)); }
};

struct Sample {
  bool flag = true;
  int ranged = -3;
  std::int32_t int32 = -70000;
  std::uint32_t uint32 = 4'000'000'000;
  std::int64_t int64 = -5'000'000'000'000;
  netcore::Fixed fixed = netcore::Fixed::ratio(-3, 2);
  netcore::Quantized<-10, 10, 100> quantized = 2.25;
  netcore::Angle angle = netcore::Angle::from_steps(-16384);
  float float32 = 0.5;
  double float64 = 0.1;
  std::string text = "h\xc3\xa9llo";
  std::vector<Card> cards{{7}, {9}};

  void serialize(auto& archive) {
    archive(field("flag", flag), field("ranged", ranged, -5, 5), field("int32", int32), field("uint32", uint32),
            field("int64", int64), field("fixed", fixed), field("quantized", quantized), field("angle", angle),
            field("float32", float32), field("float64", float64), field("text", text), field("cards", cards));
  }
};

// Hunters walk along a line. A command is a shot, which reports what it saw and drops a gem that lasts a while.
struct Hunt {
  static constexpr netcore::GameId id{"hunt", 1};

  struct Input {
    int pace = 0;
    netcore::Presses jump;

    void serialize(auto& archive) { archive(field("pace", pace, -9, 9), field("jump", jump)); }
  };

  struct Hunter {
    netcore::Fixed x;
    int gold = 0;
    netcore::Teleports jumps;

    void serialize(auto& archive) {
      archive(field("x", x), only_for(netcore::Audience::owner, field("gold", gold)), field("jumps", jumps));
    }
  };

  struct Gem {
    netcore::Fixed x;

    void serialize(auto& archive) { archive(field("x", x)); }
  };

  using Entity = std::variant<Hunter, Gem>;
  using Shared = Sample;
  using Settings = Card;
  using Command = Card;
  using Profile = Card;
  using Event = std::int32_t;

  static void step(netcore::World<Hunt>& world, const netcore::Frame<Hunt>& frame);
  static void referee(netcore::World<Hunt>& world, const netcore::Frame<Hunt>& frame);
  static bool valid(const Input& input) { return input.pace != 7; }
  static bool allows(const netcore::World<Hunt>&, netcore::PlayerId, const Card& shot) { return shot.value != 13; }
  static bool can_be_hit(const Entity& entity) { return entity.index() == 0; }
  static netcore::Presence presence(const Entity& entity);
};

struct PlainInput {
  std::int8_t pace;
  std::uint8_t jump;
};

struct PlainEntity {
  std::uint8_t kind;
  std::uint8_t jumps;
  std::int32_t x;
  std::int32_t gold;
};

struct PlainSample {
  bool flag;
  std::int16_t ranged, angle;
  std::int32_t int32, fixed, quantized;
  std::uint32_t uint32;
  std::int64_t int64;
  float float32;
  double float64;
  char text[8];
  std::uint8_t count;
  Card cards[3];
};

// What its callbacks are given as `user`.
struct PlainHunt {
  netcore_rules rules();

  std::string broken;  // the hook that fails
  std::function<void()> in_referee;
  netcore_handle last_step = 0;
  int releases = 0;
};

}  // namespace c_api_test
