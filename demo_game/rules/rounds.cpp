#include "rules/rounds.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "rules/gems.hpp"

namespace walk {
namespace {

constexpr int seconds_to_regrow_a_gem = 3;  // on average
constexpr netcore::Tick never{std::int64_t{1} << 40U};

// Those who have scored and are staying, best first. Of equal scores, the earlier player's leads.
std::vector<Standing> ranking(const World& world, const Frame& frame) {
  std::vector<Standing> all;
  for (const auto& [id, entity] : world.entities()) {
    const Walker* walker = std::get_if<Walker>(&entity);
    if (walker == nullptr || walker->score == 0 || std::ranges::count(frame.leaves(), id.spawner) > 0) continue;
    all.push_back({id.spawner, walker->score});
  }
  std::ranges::stable_sort(all, std::greater{}, &Standing::score);
  return all;
}

void name_leaders(World& world, const Frame& frame) {
  std::vector<Standing> best = ranking(world, frame);
  best.resize(world.shared.leaders.size());
  std::ranges::copy(best, world.shared.leaders.begin());
}

void start_round(World& world, int seconds) {
  ++world.shared.round;
  world.shared.round_end = world.tick() + std::int64_t{seconds} * world.tick_rate();
  world.shared.leaders = {};
  for (auto& [id, entity] : world.entities()) {
    if (Walker* walker = std::get_if<Walker>(&entity)) walker->score = 0;
  }
}

void start_round(World& world, Evening& evening) {
  start_round(world, evening.round_seconds);
  evening.between_rounds = false;
  evening.results.clear();
  evening.ready.clear();
  GemPlots{world}.sow(1);
}

// All who tie for the best score win.
void end_round(World& world, const Frame& frame, Evening& evening) {
  evening.between_rounds = true;
  world.shared.round_end = world.tick() + std::int64_t{results_seconds} * world.tick_rate();
  if (world.settings().waiting_room) world.shared.round_end = never;
  evening.results = ranking(world, frame);
  for (const auto& [player, score] : evening.results) {
    if (score < evening.results.front().score) break;
    const auto tally = std::ranges::find(evening.wins, player, &Standing::player);
    ++(tally == evening.wins.end() ? evening.wins.emplace_back(Standing{player}) : *tally).score;
  }
  evening.results.resize(std::min(evening.results.size(), max_results));
  for (const auto& [id, entity] : world.entities()) {
    if (std::holds_alternative<Gem>(entity)) world.despawn(id);
  }
}

void change_map(World& world, Evening& evening) {
  const bool is_first = *evening.next_map == world.settings().map;
  evening.map = std::exchange(evening.next_map, std::nullopt);
  if (is_first) evening.map.reset();
  for (auto& [id, entity] : world.entities()) {
    Walker* walker = std::get_if<Walker>(&entity);
    if (walker == nullptr) continue;
    walker->position = centre_of(find_start(map_of(world), world.dice(id)));
    walker->on_first_map = is_first;
  }
  world.change_level();
}

void forget(Evening& evening, PlayerId player) {
  std::erase_if(evening.wins, [player](Standing tally) { return tally.player == player; });
  std::erase(evening.ready, player);
  std::erase(evening.bots, player);
}

bool is_new_second(const World& world) { return world.tick().value % world.tick_rate() == 0; }

// Each round runs into the next, and the gems stay.
void keep_classic_time(World& world, const Frame& frame) {
  const bool opening = world.shared.round == 0;
  const bool round_over = !opening && world.tick() >= world.shared.round_end;
  if (opening || is_new_second(world)) GemPlots{world}.sow(opening ? 1 : seconds_to_regrow_a_gem);
  if (is_new_second(world) || round_over || !frame.leaves().empty()) name_leaders(world, frame);
  if (round_over) world.emit_confirmed(event::RoundEnded{world.shared.leaders.front()});
  if (opening || round_over) start_round(world, world.settings().round_seconds);
}

Evening& evening_of(World& world) {
  std::optional<Evening>& evening = world.shared.evening;
  if (evening) return *evening;
  world.shared.round_end = world.settings().waiting_room ? never : world.tick();
  return evening.emplace(Evening{.round_seconds = world.settings().round_seconds});
}

void obey_host(World& world, const Order& order) {
  Evening& evening = evening_of(world);
  if (std::holds_alternative<order::Start>(order) && evening.between_rounds) {
    world.shared.round_end = world.tick();
  } else if (const auto* next = std::get_if<order::NextRound>(&order)) {
    evening.round_seconds = next->seconds;
    if (next->map) evening.next_map = next->map == map_of(world) ? std::nullopt : next->map;
  } else if (const auto* bot = std::get_if<order::MarkBot>(&order)) {
    if (world.player(bot->player) != nullptr && !evening.is_bot(bot->player)) evening.bots.push_back(bot->player);
  }
}

void obey_player(World& world, PlayerId player, const Order& order) {
  Evening& evening = evening_of(world);
  if (const auto* ready = std::get_if<order::Ready>(&order)) {
    std::erase(evening.ready, player);
    if (ready->ready && evening.between_rounds) evening.ready.push_back(player);
  } else if (const auto* rewind = std::get_if<order::Rewind>(&order)) {
    if (Walker* walker = find_walker(world, player)) walker->rewinds = rewind->on;
  }
}

}  // namespace

void obey(World& world, PlayerId from, const Order& order) {
  if (world.settings().classic) return;
  from ? obey_player(world, from, order) : obey_host(world, order);
}

void keep_time(World& world, const Frame& frame) {
  if (world.settings().classic) return keep_classic_time(world, frame);
  Evening& evening = evening_of(world);
  for (const PlayerId player : frame.leaves()) forget(evening, player);

  const bool time_is_up = world.tick() >= world.shared.round_end;
  if (is_new_second(world) || time_is_up || !frame.leaves().empty()) name_leaders(world, frame);
  if (evening.between_rounds) {
    if (evening.next_map) change_map(world, evening);
    if (time_is_up) start_round(world, evening);
  } else if (time_is_up) {
    world.emit_confirmed(event::RoundEnded{world.shared.leaders.front()});
    end_round(world, frame, evening);
  } else if (is_new_second(world)) {
    GemPlots{world}.sow(seconds_to_regrow_a_gem);
  }
}

}  // namespace walk
