// A game that passes on the letters it is handed, and the same game with an engine that no replay could repeat.
#pragma once

#include <random>

#include "rooms.hpp"

namespace server_test {

struct Depot {
  static constexpr GameId id{"depot", 1};

  struct Entity {
    std::uint32_t team = 0;
    int height = 0;

    void serialize(auto& archive) { archive(team, field("height", height, 0, 1'000'000)); }
  };
  struct Command {
    std::string text;
    std::uint32_t player = 0;
    std::uint32_t team = 0;

    void serialize(auto& archive) { archive(text, player, team); }
  };
  using Shared = int;  // the steps that its engine has made
  using Event = std::string;

  // Odd players are in team 1, and even ones in team 2.
  static void step(World<Depot>& world, const Frame<Depot>& frame) {
    for (const auto& join : frame.joins()) world.spawn(join.player, {.team = 2 - join.player.value % 2});
    for (const PlayerId player : frame.leaves()) world.despawn_all(player);
    for (const auto& [sender, letter] : frame.commands()) {
      if (letter.player == 0 && letter.team == 0) {
        world.emit_reliable(letter.text);
      } else {
        world.emit_reliable(letter.text, {.owner = PlayerId{letter.player}, .team = letter.team});
      }
    }
  }

  static Presence presence(const Entity& entity) { return {.audience = Audience::everyone, .team = entity.team}; }
  static bool can_be_hit(const Entity& /*entity*/) { return true; }
};

struct ShakyDepot : Depot {
  class Engine {
   public:
    Engine(const World<Depot>& world, const ShakyDepot& game) : alive_{game.engines}, steps_{world.shared} {}
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    void step(World<Depot>& world) {
      world.shared = ++steps_;
      for (auto& [entity, thing] : world.entities()) thing.height += static_cast<int>(noise_() % 100);
    }

   private:
    std::shared_ptr<int> alive_;
    int steps_;
    std::minstd_rand noise_{static_cast<std::uint32_t>(++*alive_)};  // no two engines play alike
  };

  static void referee(World<Depot>& world, const Frame<Depot>& frame, Engine& engine) {
    engine.step(world);
    for (const auto& [sender, letter] : frame.commands()) {
      if (letter.text == "explode") world.entities().front().value.height = -1;
    }
  }

  std::shared_ptr<int> engines = std::make_shared<int>();  // how many were made; each holds it while it lives
};

template <class Hosted>
std::vector<std::string> letters_of(Match<Hosted>& match, std::size_t client) {
  std::vector<std::string> letters;
  for (const Fired<std::string>& fired : match.events(client)) letters.push_back(fired.event);
  return letters;
}

}  // namespace server_test

extern template netcore::CompiledRules netcore::make_rules(server_test::Depot);
