#include "crates/crates.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "crates/physics.hpp"

namespace crates {
namespace {

// A crate takes a moment to pass from the past to the present, so it starts well before it is touched.
constexpr double predicted_within = 4;
constexpr double simulated_within = 5;

// Eight stacks of five by five.
void stack_crates(World& world) {
  for (const auto& [x, y] : {std::pair{7.0, 6.0}, std::pair{15.0, 2.4}}) {
    for (int corner = 0; corner < 4; ++corner) {
      for (int crate = 0; crate < 25; ++crate) {
        const int row = crate / 5 - 2;
        const int column = crate % 5 - 2;
        world.spawn({.x = (corner % 2 == 0 ? x : -x) + column * 0.85, .y = (corner < 2 ? y : -y) + row * 0.85});
      }
    }
  }
}

void kick_off(World& world, std::size_t toward_team) {
  world.spawn({.kind = Kind::ball, .speed_x = toward_team == 0 ? -8.0 : 8.0, .speed_y = 7.0});
}

// A ball that comes to rest at a wall is out of play, as nobody could get behind it.
void judge_ball(World& world, EntityId id, const Body& ball) {
  const bool is_at_end = std::abs(double{ball.x}) > half_length - radius - 0.1;
  const bool is_at_wall = std::abs(double{ball.x}) > half_length - 2 || std::abs(double{ball.y}) > half_width - 2;
  const std::size_t attackers = ball.x > 0.0 ? 0 : 1;
  if (is_at_end && std::abs(double{ball.y}) < half_goal) {
    ++world.shared.at(attackers);
    world.emit_reliable(static_cast<int>(attackers));  // also for whoever has dropped out just now
  } else if (!is_at_wall || std::hypot(double{ball.speed_x}, double{ball.speed_y}) > 0.5) {
    return;
  }
  world.despawn(id);
  kick_off(world, 1 - attackers);
}

int direction_of(double way) { return std::abs(way) < 0.3 ? 0 : (way > 0 ? 1 : -1); }

}  // namespace

double distance(const Body& one, const Body& other) {
  const double x = double{one.x} - double{other.x};
  const double y = double{one.y} - double{other.y};
  return std::sqrt(x * x + y * y);
}

void Crates::step(World& world, const Frame& frame) {
  std::vector<Body> movers;
  for (const auto& [entity, body] : world.entities()) {
    if (body.kind != Kind::crate) movers.push_back(body);
  }
  Physics nearby{world, [&movers](const Body& body) {
                   return std::ranges::any_of(
                       movers, [&](const Body& mover) { return distance(body, mover) < simulated_within; });
                 }};
  nearby.step(world, frame);
  for (auto& [entity, body] : world.entities()) {
    if (!nearby.has(entity)) coast(body);
  }
}

void Crates::coast(Body& body) {
  body.x += double{body.speed_x} / tick_rate;
  body.y += double{body.speed_y} / tick_rate;
  body.angle += netcore::Angle::from_radians(double{body.spin} / tick_rate);
}

bool Crates::predicts(const World& world, PlayerId me, const Body& body) {
  const Body* mine = pusher_of(world, me);
  return body.kind == Kind::ball || (body.kind == Kind::crate && mine && distance(body, *mine) < predicted_within);
}

void ServerRules::referee(World& world, const Frame& frame, Physics& physics) {
  if (world.tick().value == 1) {
    stack_crates(world);
    kick_off(world, 1);
  }
  for (const auto& join : frame.joins()) {
    const double x = team_of(join.player) == 0 ? -20 : 20;
    world.spawn(join.player, {.kind = Kind::pusher, .x = x, .y = join.player.value % 8 * 2.0 - 7});
  }
  for (const PlayerId player : frame.leaves()) world.despawn_all(player);
  physics.step(world, frame);
  for (const auto& [entity, body] : world.entities()) {
    if (body.kind == Kind::ball) judge_ball(world, entity, body);
  }
}

netcore::LobbyOptions lobby() { return {.rooms = {.tick_rate = tick_rate, .size = 8}}; }
void host(netcore::Server& server) { server.host(ServerRules{}, {}, lobby()); }

void play_as_bot(Client& client) {
  while (client.poll_event()) continue;  // the server keeps each goal until it has been read
  const World* world = client.view();
  const Body* me = world ? pusher_of(*world, client.player()) : nullptr;
  if (!me) return;
  for (const auto& [id, ball] : world->entities()) {
    if (ball.kind != Kind::ball) continue;
    const double to_goal_x = (team_of(client.player()) == 0 ? half_length : -half_length) - double{ball.x};
    const double behind = (distance(*me, ball) > 2 ? 1.5 : 0.8) / std::hypot(to_goal_x, double{ball.y});
    // It weaves, or two bots would hold the ball between them for ever.
    const double phase = static_cast<double>(world->tick().value) / (25 + 7 * client.player().value);
    client.set_input({direction_of(double{ball.x} - to_goal_x * behind + 0.7 * std::cos(phase) - double{me->x}),
                      direction_of(double{ball.y} * (1 + behind) + 0.7 * std::sin(phase) - double{me->y})});
  }
}

}  // namespace crates

template netcore::CompiledRules netcore::make_rules(crates::Crates);
template netcore::CompiledRules netcore::make_rules(crates::ServerRules);
