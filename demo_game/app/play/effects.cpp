#include "app/play/effects.hpp"

#include <algorithm>
#include <cmath>

namespace walk {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kept_lines = 8;
constexpr float puff_spacing = 0.35F;

std::string result_of(const Standing& winner, const World& world) {
  if (!winner.player) return "Nobody scored this round";
  const std::string gems = std::to_string(winner.score) + (winner.score == 1 ? " gem" : " gems");
  return name_of(world, winner.player) + " wins the round with " + gems;
}

}  // namespace

std::string name_of(const World& world, PlayerId player) {
  const netcore::Player* found = world.player(player);
  return found != nullptr ? found->name : "Player " + std::to_string(player.value);
}

void Effects::add(const netcore::Fired<Walk::Event>& fired, const World& world, std::span<const PlayerId> heard) {
  if (fired.cancelled) return cancel(fired.event);

  const auto sound_for = [&](PlayerId player, Sound sound) {
    if (std::find(heard.begin(), heard.end(), player) != heard.end()) sounds_.push_back(sound);
  };
  if (const auto* dash = std::get_if<event::Dashed>(&fired.event)) {
    if (const Walker* walker = find_walker(world, dash->player)) {
      dashes_.push_back({dash->player, point_of(walker->position), now_});
    }
    sound_for(dash->player, Sound::dash);
  } else if (const auto* pickup = std::get_if<event::PickedUp>(&fired.event)) {
    sparkles_.push_back({pickup->player, point_of(centre_of(pickup->tile)), now_});
    sound_for(pickup->player, Sound::gem);
  } else if (const auto* bump = std::get_if<event::Bumped>(&fired.event)) {
    if (const Walker* victim = find_walker(world, bump->victim)) {
      bumps_.push_back({bump->player, point_of(victim->position), now_});
    }
    sound_for(bump->player, Sound::bump);
    sound_for(bump->victim, Sound::bump);
  } else if (const auto* said = std::get_if<event::Said>(&fired.event)) {
    add_line({said->player, said->player ? name_of(world, said->player) : "Server", said->text, now_});
    sounds_.push_back(Sound::chat);
  } else if (const auto* ended = std::get_if<event::RoundEnded>(&fired.event)) {
    if (world.settings().classic) banner_ = result_of(ended->winner, world);
    banner_end_ = now_ + 4s;
    sounds_.push_back(Sound::round);
  }
}

void Effects::cancel(const Walk::Event& event) {
  if (const auto* dash = std::get_if<event::Dashed>(&event)) {
    const auto is_theirs = [dash](const Particle& particle) { return particle.player == dash->player; };
    std::erase_if(dashes_, is_theirs);
    std::erase_if(puffs_, is_theirs);
  } else if (const auto* bump = std::get_if<event::Bumped>(&event)) {
    std::erase_if(bumps_, [bump](const Particle& particle) { return particle.player == bump->player; });
  } else if (const auto* pickup = std::get_if<event::PickedUp>(&event)) {
    std::erase_if(sparkles_, [pickup](const Particle& sparkle) {
      const Tile tile{static_cast<int>(sparkle.position.x), static_cast<int>(sparkle.position.y)};
      return sparkle.player == pickup->player && tile == pickup->tile;
    });
  }
}

void Effects::announce(std::string text) { add_line({.text = std::move(text), .born = now_}); }

void Effects::add_line(Line line) {
  lines_.push_back(std::move(line));
  if (lines_.size() > kept_lines) lines_.pop_front();
}

void Effects::update(const World* world, netcore::Time now) {
  now_ = now;
  for (std::vector<Particle>* particles : {&dashes_, &puffs_, &sparkles_, &bumps_}) {
    std::erase_if(*particles, [now](const Particle& particle) { return now - particle.born >= particle_life; });
  }
  if (now >= banner_end_) banner_.clear();
  if (world == nullptr) return;
  for (Particle& dash : dashes_) lay_trail(dash, *world);
}

// Puffs are spaced by distance, so that the trail looks the same at any number of pictures a second.
void Effects::lay_trail(Particle& dash, const World& world) {
  const Walker* walker = find_walker(world, dash.player);
  // A little longer than the dash, or a slow picture would miss its end.
  if (walker == nullptr || walker->cooldown < walker->cooldown_ticks() - walker->dash_ticks() * 3 / 2) return;
  const ImVec2 way{walker->position.x.to_float() - dash.position.x, walker->position.y.to_float() - dash.position.y};
  const float length = std::hypot(way.x, way.y);
  if (length > Walk::snap_distance) return;
  for (int puffs = static_cast<int>(length / puff_spacing); puffs > 0; --puffs) {
    puffs_.push_back({dash.player, dash.position, now_});
    dash.position.x += way.x / length * puff_spacing;
    dash.position.y += way.y / length * puff_spacing;
  }
}

}  // namespace walk
