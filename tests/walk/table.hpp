#pragma once

#include <vector>

#include "rules/bot.hpp"
#include "rules/walk.hpp"
#include "world/keyframe.hpp"

namespace walk {

namespace detail = netcore::detail;

inline constexpr PlayerId ann{1};
inline constexpr PlayerId bob{2};
inline constexpr PlayerId host{};

inline Vec2 at(double x, double y) { return {Fixed::from_double(x), Fixed::from_double(y)}; }

// The rules with no network: a test fills in the next frame, and runs it.
class Table {
 public:
  explicit Table(const Walk::Settings& settings, int tick_rate = 20, int players = 1)
      : simulation_{detail::first_world(*netcore::make_rules(Walk{}),
                                        {.tick_rate = tick_rate, .settings = netcore::to_bytes(settings)})} {
    for (int player = 0; player < players; ++player) next.joins.push_back({PlayerId{++last_player_}, "player"});
    run();
  }

  void run(int ticks = 1, detail::Certainty certainty = detail::Certainty::confirmed) {
    for (int tick = 0; tick < ticks; ++tick) {
      simulation_->step(next, certainty);
      next.clear();
      for (const auto& event : simulation_->core().events)
        events_.push_back(netcore::from_bytes<Walk::Event>(event.payload));
    }
  }

  void hold(PlayerId player, const Walk::Input& input) {
    next.inputs.push_back({player, detail::pack_bits(detail::saver(input))});
  }
  void say(PlayerId player, const std::string& text) {
    next.commands.push_back({player, netcore::to_bytes(Walk::Command{text})});
  }
  void give(PlayerId player, const Order& order) {
    next.commands.push_back({player, netcore::to_bytes(Walk::Command{.order = order})});
  }

  void let_bots_choose() {
    while (bots_.size() < last_player_) bots_.emplace_back(bots_.size());
    std::uint32_t player = 0;
    for (Bot& bot : bots_) hold(PlayerId{++player}, bot.input_at(world().tick(), world().tick_rate()));
  }

  [[nodiscard]] detail::Simulation& simulation() { return *simulation_; }
  [[nodiscard]] World& world() { return const_cast<World&>(*detail::world_in<Walk>(simulation_.get())); }
  [[nodiscard]] Evening& evening() { return world().shared.evening.value(); }
  [[nodiscard]] Walker& walker(PlayerId player) { return std::get<Walker>(*world().find(walker_id(player))); }

  [[nodiscard]] std::vector<Tile> gems() {
    std::vector<Tile> tiles;
    for (const auto& [id, entity] : world().entities()) {
      if (const Gem* gem = std::get_if<Gem>(&entity)) tiles.push_back(gem->tile);
    }
    return tiles;
  }

  // Moves the first gem, and removes the others.
  void leave_one_gem(Tile tile) {
    while (gems().size() > 1) simulation_->erase_part(world().entities().front().id);
    std::get<Gem>(world().entities().front().value).tile = tile;
  }

  template <class Event>
  [[nodiscard]] std::vector<Event> fired() const {
    std::vector<Event> found;
    for (const Walk::Event& event : events_) {
      if (const Event* wanted = std::get_if<Event>(&event)) found.push_back(*wanted);
    }
    return found;
  }

  detail::FrameData next;

 private:
  std::unique_ptr<detail::Simulation> simulation_;
  std::uint32_t last_player_ = 0;
  std::vector<Bot> bots_;
  std::vector<Walk::Event> events_;
};

inline Walk::Settings open_field(int side) { return {.map = Map{side, side}}; }

inline Walk::Input dashing(Direction direction, int presses = 1) {
  Walk::Input input{.move = direction};
  for (int press = 0; press < presses; ++press) input.dash.press();
  return input;
}

}  // namespace walk
