#include "app/play/house_bots.hpp"

#include <array>

namespace walk {
namespace {

constexpr netcore::Duration bot_period = std::chrono::milliseconds{10};
constexpr std::array bot_names{"Acorn", "Basil", "Clover", "Daisy", "Elm",    "Fern",
                               "Gorse", "Hazel", "Ivy",    "Kelp",  "Laurel", "Moss"};

std::string bot_name(std::size_t index) {
  const std::size_t lap = index / bot_names.size();
  return bot_names[index % bot_names.size()] + (lap == 0 ? "" : " " + std::to_string(lap + 1)) + " (bot)";
}

}  // namespace

HouseBots::HouseBots(std::size_t count, netcore::ClientOptions options, netcore::MemoryNetwork* network,
                     netcore::Time now)
    : began_{now} {
  options.mode = netcore::Mode::state;
  options.tuning = {.predict = false, .interpolate = false};
  options.is_bot = true;
  for (std::size_t index = 0; index < count; ++index) {
    options.join->names = {bot_name(index)};
    bots_.push_back(
        {netcore::Client<Walk>{options, {}, network != nullptr ? network->open() : nullptr}, Chaser{index + 1}});
  }
}

std::vector<PlayerId> HouseBots::update(netcore::Time now) {
  std::vector<PlayerId> joined;
  if (now < due_) return joined;
  due_ = now + bot_period;
  for (BotPlayer& bot : bots_) {
    bot.client.set_input(bot.brain.input_at(now - began_, bot.client.view(), bot.client.player()));
    bot.client.update(now);
    while (const auto notice = bot.client.poll()) {
      if (std::holds_alternative<netcore::notice::Joined>(*notice)) joined.push_back(bot.client.player());
    }
  }
  return joined;
}

}  // namespace walk
