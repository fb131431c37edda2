// A game made to be measured: dots on a line that count all that happens to them.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <string>

#include "netcore/fixed.hpp"
#include "netcore/testing/match.hpp"

namespace scenario {

using namespace netcore;
using namespace netcore::testing;
using namespace std::chrono_literals;

struct Dot {
  Fixed x;
  Fixed step;  // per tick
  std::uint32_t taps = 0;
  std::uint32_t colour = 0;
  bool has_eyes = false;
  bool numb = false;      // its taps do nothing
  bool restless = false;  // it takes a colour that nobody can foresee on every tick

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("x", x), field("step", step), field("taps", taps), field("colour", colour),
            field("has_eyes", has_eyes), field("numb", numb), field("restless", restless));
  }
};

struct Dots {
  static constexpr GameId id{"dots", 3};
  static constexpr double snap_distance = 3;
  static constexpr bool send_turns = true;
  static constexpr int speed = 5;  // a second
  static constexpr int sight = 10;

  struct Input {
    int move = 0;  // valid from -1 to 1
    Presses tap;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("move", move, -2, 2), field("tap", tap));
    }
  };

  using Entity = Dot;

  struct Command {
    // Players may only `note`, and nothing below zero.
    enum class Kind : std::uint8_t { note, spawn, spawn_crowd, remove, place, paint, push, turn, numb };

    Kind kind = Kind::note;
    EntityId target;
    int amount = 0;
    std::string ballast;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("kind", kind, Kind::note, Kind::numb), target, amount, ballast);
    }
  };

  struct Event {
    enum class Kind : std::uint8_t { tapped, noted };  // predicted, and confirmed

    Kind kind = Kind::tapped;
    PlayerId player;
    int amount = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("kind", kind, Kind::tapped, Kind::noted), player, amount);
    }
  };

  static void step(World<Dots>& world, const Frame<Dots>& frame);
  static void referee(World<Dots>& world, const Frame<Dots>& frame);
  static bool valid(const Input& input) { return input.move >= -1 && input.move <= 1; }
  static bool allows(const World<Dots>& /*world*/, PlayerId /*player*/, const Command& command) {
    return command.kind == Command::Kind::note && command.amount >= 0;
  }
  static Presence presence(const Dot& dot) { return {.x = dot.x.to_double(), .sight = dot.has_eyes ? sight : 0.0}; }
  static void coast(Dot& dot) { dot.x += dot.step; }
};

using Order = Dots::Command::Kind;

constexpr EntityId dot_of(PlayerId player) { return {player, 1}; }
// The server's dots count from 1, in the order of their spawning.
constexpr EntityId stray(std::uint32_t serial) { return {{}, serial}; }
constexpr LinkConditions fair_link = LinkConditions::even(100ms);

class DotMatch : public Match<Dots> {
 public:
  // It has settled when this returns.
  explicit DotMatch(MatchOptions options);

  // What a client's first seat holds.
  Dots::Input& keys(std::size_t index);
  void order(Order kind, EntityId target, int amount = 0) { room().submit({kind, target, amount}); }
  // Makes the room's history this much longer.
  void add_history(std::size_t bytes);

  // On the server.
  [[nodiscard]] const Dot& dot(std::size_t index) const;
  // In a client's confirmed world; null if it is not there.
  [[nodiscard]] const Dot* seen_by(std::size_t index, EntityId id) const;

 private:
  std::deque<Dots::Input> keys_;
};

::testing::AssertionResult holds(const Verdict& verdict);

// Each test of a suite that derives from this runs once in each feed.
using InEachFeed = ::testing::TestWithParam<Mode>;
std::string mode_name(const ::testing::TestParamInfo<Mode>& info);

#define IN_EACH_FEED(suite)           \
  class suite : public InEachFeed {}; \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values(Mode::frame, Mode::state), mode_name)

}  // namespace scenario

extern template netcore::CompiledRules netcore::make_rules(scenario::Dots);
