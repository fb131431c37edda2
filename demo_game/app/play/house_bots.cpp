#include "app/play/house_bots.hpp"

#include <array>

namespace walk {
namespace {

constexpr netcore::Duration bot_period = std::chrono::milliseconds{10};
constexpr std::string_view bot_mark = " (bot)";
constexpr std::array bot_names{"Acorn", "Basil", "Clover", "Daisy", "Elm",    "Fern",
                               "Gorse", "Hazel", "Ivy",    "Kelp",  "Laurel", "Moss"};

std::string bot_name(std::size_t index) {
  const std::size_t lap = index / bot_names.size();
  return bot_names[index % bot_names.size()] + (lap == 0 ? "" : " " + std::to_string(lap + 1)) + std::string{bot_mark};
}

}  // namespace

bool is_house_bot(std::string_view name) { return name.ends_with(bot_mark); }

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

void HouseBots::update(netcore::Time now) {
  if (now < due_) return;
  due_ = now + bot_period;
  for (BotPlayer& bot : bots_) {
    bot.client.set_input(bot.brain.input_at(now - began_, bot.client.view(), bot.client.player()));
    bot.client.update(now);
  }
}

}  // namespace walk
