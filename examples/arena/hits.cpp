#include "arena/hits.hpp"

#include <chrono>
#include <iomanip>
#include <map>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "arena/arena.hpp"
#include "netcore/testing/match.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr int shots_of_each_kind = 400;
// From the target's edge to a shot beside it. The target runs as far in one tick.
constexpr Fixed near_miss = Fixed::ratio(1, 10);
constexpr int shooter_column = 17;
constexpr int target_column = 23;

// Runs up and down its column, and turns when the dice say so.
class Dodger {
 public:
  Dodger(int column, netcore::Dice dice) : column_{column}, dice_{dice} {}

  void steer(const Fighter& me, netcore::Tick tick, Arena::Input& input) {
    input.x = std::clamp((Fixed{column_} - me.position.x).round(), -1, 1);
    if (tick >= next_turn_) {
      next_turn_ = tick + dice_.between(tick_rate / 4, tick_rate);
      input.y = input.y > 0 ? -1 : 1;
    }
    const Fixed from_middle = me.position.y - field_size.y / 2;
    if (abs(from_middle) > Fixed{3}) input.y = from_middle > Fixed{} ? -1 : 1;
  }

 private:
  int column_;
  netcore::Dice dice_;
  netcore::Tick next_turn_;
};

// Fires in turn at the middle of the target that it sees, and just beside it.
class Marksman {
 public:
  explicit Marksman(netcore::Dice dice) : dice_{dice} {}

  void fire(const Fighter& me, const Fighter& target, netcore::Time now, Arena::Input& input) {
    if (is_done() || now < next_shot_) return;
    next_shot_ = now + dice_.between(50, 100) * 1ms;
    const bool beside = fired_++ % 2 == 1;
    const Vec2 ahead = normalized(target.position - me.position);
    const Vec2 aside = Vec2{-ahead.y, ahead.x} * (fighter_radius + near_miss);
    const Vec2 aim = beside ? target.position + (dice_.one_in(2) ? aside : -aside) : target.position;
    input.rifle.press(aim);
    in_flight_[key_of(aim)] = beside;
  }

  // A shot that the server never judges counts as a miss.
  void count(const Verdict& verdict) {
    const auto shot = in_flight_.extract(key_of(verdict.aim));
    if (shot && verdict.hit) ++(shot.mapped() ? hits_beside_ : hits_);
  }

  [[nodiscard]] bool is_done() const { return fired_ == 2 * shots_of_each_kind; }

  [[nodiscard]] std::string json() const {
    std::ostringstream out;
    out << std::fixed << std::setprecision(1) << R"({"shots": )" << shots_of_each_kind << R"(, "hit_percent": )"
        << 100.0 * hits_ / shots_of_each_kind << R"(, "near_miss_hit_percent": )"
        << 100.0 * hits_beside_ / shots_of_each_kind << '}';
    return out.str();
  }

 private:
  static std::pair<Fixed, Fixed> key_of(Vec2 aim) { return {aim.x, aim.y}; }

  netcore::Dice dice_;
  netcore::Time next_shot_;
  std::map<std::pair<Fixed, Fixed>, bool> in_flight_;  // by aim: whether it is beside the target
  int fired_ = 0;
  int hits_ = 0;
  int hits_beside_ = 0;
};

}  // namespace

std::string measure_hits(const HitTrial& trial) {
  netcore::testing::Match<Arena> match{
      {.mode = trial.mode, .link = trial.link, .lobby = lobby(trial.mode), .seed = trial.seed},
      {.players_to_start = 2, .practice = true, .compensates = trial.compensates}};
  if (!match.settle(60s)) throw std::runtime_error{"the bots could not join on this link"};
  for (std::size_t index = 0; index < match.size(); ++index) match.client(index).send(Order::ready);

  const netcore::Dice dice{trial.seed};
  std::array dodgers{Dodger{shooter_column, dice.keyed(0)}, Dodger{target_column, dice.keyed(1)}};
  std::array<Arena::Input, 2> inputs{};
  Marksman marksman{dice.keyed(2)};
  bool in_position = false;
  match.drive([&](std::size_t index, Client& client) {
    const World* view = client.view();
    const Fighter* me = view ? fighter_of(*view, client.player()) : nullptr;
    if (!me) return;
    dodgers.at(index).steer(*me, view->tick(), inputs.at(index));
    const Fighter* other = fighter_of(*view, match.client(1 - index).player());
    if (index == 0 && other && in_position) marksman.fire(*me, *other, match.now(), inputs[0]);
    client.set_input(inputs.at(index));
  });
  match.serve([&](netcore::Server& /*server*/) {
    for (auto room = match.room(); const auto fired = room.poll_event();) {
      if (const auto* verdict = std::get_if<Verdict>(&fired->event)) marksman.count(*verdict);
    }
  });

  match.run(5s);
  in_position = true;
  if (!match.run_until([&] { return marksman.is_done(); }, 10min)) {
    throw std::runtime_error{"the shooter could not see its target on this link"};
  }
  match.run(3s);
  return marksman.json();
}

}  // namespace arena
