// A game that declares all that a game can. Miners walk a shaft, dig for ore and drop it in piles.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include <netcore/netcore.hpp>
#include <netcore/testing/match.hpp>

namespace release {

using namespace netcore;
using namespace netcore::testing;
using namespace std::chrono_literals;

struct Mine {
  static constexpr GameId id{.name = "mine", .version = 2};
  static constexpr double snap_distance = 5;
  static constexpr bool send_turns = true;

  struct Input {
    int move = 0;
    Presses dig;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("move", move, -2, 2), field("dig", dig));
    }
  };

  struct Entity {
    Fixed x;
    Fixed pace;
    std::int32_t ore = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("x", x), field("pace", pace), field("ore", ore));
    }
  };

  struct Shared {
    std::string news;
    std::int32_t luck = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("news", news), field("luck", luck));
    }
  };

  using Settings = std::int32_t;  // how far a miner sees
  using Command = std::string;
  using Event = std::string;
  using Profile = std::int32_t;  // the ore that a miner arrives with

  std::uint64_t assets = 7;

  void step(World<Mine>& world, const Frame<Mine>& frame) const;
  static void referee(World<Mine>& world, const Frame<Mine>& frame);
  static bool valid(const Input& input) { return input.move != 2; }
  static bool allows(const World<Mine>& world, PlayerId player, const Command& command);
  static Presence presence(const Entity& entity, const Settings& range);
  static void coast(Entity& entity) { entity.x += entity.pace; }
  static Entity blend(const Entity& from, const Entity& to, float t);
  [[nodiscard]] std::uint64_t assets_hash() const { return assets; }
};

inline constexpr Mine::Settings sight = 10;
// Mine has a `presence`, so its host must name the frame feed.
inline const LobbyOptions both_feeds{.rooms = {.modes = Mode::both}};
constexpr EntityId miner_of(PlayerId player) { return {.spawner = player, .serial = 1}; }

}  // namespace release

extern template netcore::CompiledRules netcore::make_rules(release::Mine);
