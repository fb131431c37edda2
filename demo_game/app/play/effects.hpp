// What the game's events leave on the screen for a while. None of it feeds back into a world.
#pragma once

#include <imgui.h>

#include <chrono>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "app/platform/sounds.hpp"
#include "netcore/client.hpp"
#include "rules/walk.hpp"

namespace walk {

class Effects {
 public:
  static constexpr netcore::Duration particle_life = std::chrono::milliseconds{550};

  struct Particle {
    PlayerId player;
    ImVec2 position;  ///< In tiles.
    netcore::Time born;
  };

  struct Line {
    PlayerId player;  ///< `PlayerId{}` for news that nobody said.
    std::string name;
    std::string text;
    netcore::Time born;
  };

  /// Of dashes, bumps and gems, only those of `heard` make a sound.
  void add(const netcore::Fired<Walk::Event>& fired, const World& world, std::span<const PlayerId> heard);
  void announce(std::string text);
  void update(const World* world, netcore::Time now);
  std::vector<Sound> take_sounds() { return std::exchange(sounds_, {}); }

  [[nodiscard]] const std::vector<Particle>& sparkles() const { return sparkles_; }
  [[nodiscard]] const std::vector<Particle>& bumps() const { return bumps_; }
  [[nodiscard]] const std::vector<Particle>& puffs() const { return puffs_; }
  [[nodiscard]] const std::deque<Line>& lines() const { return lines_; }
  /// In a classic room, the last round's result, for a few seconds. Empty otherwise.
  [[nodiscard]] const std::string& banner() const { return banner_; }
  [[nodiscard]] netcore::Time now() const { return now_; }

 private:
  void cancel(const Walk::Event& event);
  void add_line(Line line);
  void lay_trail(Particle& dash, const World& world);

  netcore::Time now_ = netcore::now();
  std::vector<Particle> dashes_;  // each where its trail ends so far
  std::vector<Particle> puffs_;
  std::vector<Particle> sparkles_;
  std::vector<Particle> bumps_;
  std::deque<Line> lines_;
  std::string banner_;
  netcore::Time banner_end_;
  std::vector<Sound> sounds_;
};

inline ImVec2 point_of(Vec2 position) { return {position.x.to_float(), position.y.to_float()}; }
std::string name_of(const World& world, PlayerId player);

}  // namespace walk
