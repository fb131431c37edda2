#include "mine.hpp"

#include <type_traits>

namespace release {

static_assert(std::is_same_v<InputOf<Mine>, Mine::Input> && std::is_same_v<EntityOf<Mine>, Mine::Entity> &&
              std::is_same_v<SharedOf<Mine>, Mine::Shared> && std::is_same_v<SettingsOf<Mine>, Mine::Settings> &&
              std::is_same_v<CommandOf<Mine>, Mine::Command> && std::is_same_v<EventOf<Mine>, Mine::Event> &&
              std::is_same_v<ProfileOf<Mine>, Mine::Profile> && std::is_same_v<WorldOf<Mine>, World<Mine>> &&
              std::is_same_v<InputOf<int>, None>);

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): both forms are offered.
void Mine::step(World<Mine>& world, const Frame<Mine>& frame) const {
  for (const Frame<Mine>::Join& join : frame.joins()) world.spawn(join.player, {.ore = join.profile});
  for (const PlayerId player : frame.leaves()) world.despawn_all(player);

  for (WithId<Entity>& row : world.entities()) {
    const PlayerId player = row.id.spawner;
    row.value.pace = Fixed::ratio(frame.input(player).move, world.tick_rate());
    coast(row.value);
    if (const int digs = frame.presses(player, &Input::dig)) {
      row.value.ore += digs;
      world.emit("clang", presence(row.value, world.settings()));
    }
  }
}

void Mine::referee(World<Mine>& world, const Frame<Mine>& frame) {
  for (const Frame<Mine>::SentCommand& sent : frame.commands()) {
    if (sent.command == "pile") world.spawn({.x = Fixed{3}, .ore = 5});
    if (sent.command == "sweep") world.despawn({PlayerId{}, 1});
    if (sent.command == "roll") world.shared.luck = world.dice(miner_of(sent.player)).between(1, 6);
    if (sent.command == "close") world.set_joinable(false);
    if (sent.command == "finish") world.finish();
    const Player* sender = world.player(sent.player);
    world.shared.news = (sender ? sender->name : "server") + ": " + sent.command;
    world.emit_confirmed(sent.command);
  }
}

bool Mine::allows(const World<Mine>& /*world*/, PlayerId /*player*/, const Command& command) {
  return command != "finish";
}

Presence Mine::presence(const Entity& entity, const Settings& range) {
  return {.x = entity.x.to_double(),
          .y = 0,
          .sight = static_cast<double>(range),
          .audience = Audience::nearby,
          .owner = std::nullopt,
          .team = 0};
}

Mine::Entity Mine::blend(const Entity& from, const Entity& to, float t) {
  return {.x = from.x + (to.x - from.x) * Fixed::from_double(t), .pace = to.pace, .ore = to.ore};
}

}  // namespace release

template netcore::CompiledRules netcore::make_rules(release::Mine);
