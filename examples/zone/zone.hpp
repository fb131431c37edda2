// Zone, a world that lasts. This is all of it that a client has. It runs only in state sync, so floats will do.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "netcore/netcore.hpp"

namespace zone {

using netcore::field;

inline constexpr int tick_rate = 20;
inline constexpr float half_width = 50;

struct Character {
  std::string account;
  float x = 0;
  float y = 0;
  std::uint32_t gold = 0;

  friend bool operator==(const Character&, const Character&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("account", account), field("x", x), field("y", y), field("gold", gold));
  }
};

struct Chest {
  float x = 0;
  float y = 0;
  std::uint32_t gold = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("x", x), field("y", y), field("gold", gold));
  }
};

struct Zone {
  static constexpr netcore::GameId id{"zone", 1};

  struct Input {
    float x = 0;
    float y = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("x", x), field("y", y));
    }
  };

  using Entity = std::variant<Character, Chest>;
  using Profile = Character;
  using Command = Chest;  ///< Puts one in the world.
  using Event = Chest;    ///< It was opened.

  static void step(netcore::World<Zone>& world, const netcore::Frame<Zone>& frame);
  static bool valid(const Input& input);
  static netcore::Presence presence(const Entity& entity);
};

using World = netcore::World<Zone>;
using Frame = netcore::Frame<Zone>;
using Client = netcore::Client<Zone>;

/// Null if the player has left, or is out of this world's sight.
const Character* character_of(const World& world, netcore::PlayerId player);
/// A bot: it walks to the nearest chest that it sees.
void seek_gold(Client& client);

}  // namespace zone

extern template netcore::CompiledRules netcore::make_rules(zone::Zone);
