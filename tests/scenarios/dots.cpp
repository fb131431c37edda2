#include "dots.hpp"

#include <stdexcept>

namespace scenario {
namespace {

void obey(World<Dots>& world, PlayerId player, const Dots::Command& command) {
  Dot nobody;
  Dot& target = world.find(command.target) ? *world.find(command.target) : nobody;
  switch (command.kind) {
    case Order::note: world.emit_confirmed({Dots::Event::Kind::noted, player, command.amount}); break;
    case Order::spawn: world.spawn({.x = Fixed{command.amount}}); break;
    case Order::spawn_crowd:
      for (int count = 0; count < command.amount; ++count) world.spawn({.restless = true});
      break;
    case Order::remove: world.despawn(command.target); break;
    case Order::place: target.x = Fixed{command.amount}; break;
    case Order::paint: target.colour = static_cast<std::uint32_t>(command.amount); break;
    case Order::push: target.step = Fixed::ratio(command.amount, world.tick_rate()); break;
    case Order::turn: break;  // in `step`
    case Order::numb: target.numb = true; break;
  }
}

MatchOptions with_both_feeds(MatchOptions options) {
  if (options.lobby.rooms.modes == Mode::automatic) options.lobby.rooms.modes = Mode::both;
  return options;
}

}  // namespace

void Dots::step(World<Dots>& world, const Frame<Dots>& frame) {
  // Unlike a push, a turn comes before the tick's motion, as an input does.
  for (const auto& [player, command] : frame.commands()) {
    Dot* target = command.kind == Order::turn ? world.find(command.target) : nullptr;
    if (target) target->step = Fixed::ratio(command.amount, world.tick_rate());
  }
  for (auto& [entity, dot] : world.entities()) {
    if (const PlayerId player = entity.spawner) {
      dot.step = Fixed::ratio(frame.input(player).move * speed, world.tick_rate());
      for (int press = 0; press < frame.presses(player, &Input::tap) && !dot.numb; ++press) {
        ++dot.taps;
        world.emit({Event::Kind::tapped, player});
      }
    }
    coast(dot);
  }
}

void Dots::referee(World<Dots>& world, const Frame<Dots>& frame) {
  for (const auto& join : frame.joins()) world.spawn(join.player, {.has_eyes = true});
  for (const auto& order : frame.commands()) obey(world, order.player, order.command);
  for (const PlayerId player : frame.leaves()) world.despawn_all(player);
  for (auto& [entity, dot] : world.entities()) {
    if (dot.restless) dot.colour = static_cast<std::uint32_t>(world.dice(entity).next());
  }
}

DotMatch::DotMatch(MatchOptions options) : Match{with_both_feeds(std::move(options))} {
  drive([this](std::size_t index, Client<Dots>& player) { player.set_input(keys(index)); });
  EXPECT_TRUE(holds(settle(30s)));
}

Dots::Input& DotMatch::keys(std::size_t index) {
  keys_.resize(size());
  return keys_.at(index);
}

void DotMatch::add_history(std::size_t bytes) {
  constexpr std::size_t piece = 1000;
  for (std::size_t added = 0; added < bytes; added += piece) {
    room().submit({.kind = Order::paint, .ballast = std::string(piece, '.')});
    if (added / piece % 8 == 0) run(50ms);
  }
  EXPECT_TRUE(holds(settle()));
  run(1s);
}

const Dot& DotMatch::dot(std::size_t index) const {
  const Dot* found = world().find(dot_of(client(index).player()));
  if (!found) throw std::logic_error{"client " + std::to_string(index) + " has no dot"};
  return *found;
}

const Dot* DotMatch::seen_by(std::size_t index, EntityId id) const {
  const World<Dots>* confirmed = client(index).confirmed();
  return confirmed ? confirmed->find(id) : nullptr;
}

::testing::AssertionResult holds(const Verdict& verdict) {
  return verdict ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << verdict;
}

std::string mode_name(const ::testing::TestParamInfo<Mode>& info) { return std::string{name_of(info.param)}; }

}  // namespace scenario

template netcore::CompiledRules netcore::make_rules(scenario::Dots);
