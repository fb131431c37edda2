// Football among 200 crates, on Box2D. Lengths are in metres from the centre spot.
#pragma once

#include <array>
#include <cstdint>

#include "netcore/netcore.hpp"
#include "netcore/values.hpp"

namespace crates {

using netcore::EntityId;
using netcore::field;
using netcore::PlayerId;

inline constexpr int tick_rate = 60;
inline constexpr float half_length = 24;
inline constexpr float half_width = 14;
inline constexpr float half_goal = 4;
inline constexpr float half_crate = 0.4F;
inline constexpr float radius = 0.6F;  ///< Of the ball, and of a pusher.

enum class Kind : std::uint8_t { crate, ball, pusher };

struct Body {
  Kind kind = Kind::crate;
  netcore::Quantized<-30, 30, 1000> x, y;
  netcore::Angle angle;
  netcore::Quantized<-50, 50, 100> speed_x, speed_y, spin;

  void serialize(auto& archive) {
    archive(field("kind", kind, Kind::crate, Kind::pusher), field("x", x), field("y", y), field("angle", angle),
            field("speed_x", speed_x), field("speed_y", speed_y), field("spin", spin));
  }
};

class Physics;

/// What a client runs.
struct Crates {
  static constexpr netcore::GameId id{"crates", 1};

  struct Input {
    int x = 0;
    int y = 0;

    void serialize(auto& archive) { archive(field("x", x, -1, 1), field("y", y, -1, 1)); }
  };
  using Entity = Body;
  using Shared = std::array<int, 2>;  ///< Each team's goals.
  using Event = int;                  ///< The team that scored.

  /// A guess at the server's next tick, from a Box2D world of only what is near the pushers and the ball.
  static void step(netcore::World<Crates>& world, const netcore::Frame<Crates>& frame);
  static void coast(Body& body);
  /// The ball and the crates that I may touch are drawn in the present, as my pusher is.
  static bool predicts(const netcore::World<Crates>& world, PlayerId me, const Body& body);
};

using World = netcore::World<Crates>;
using Frame = netcore::Frame<Crates>;
using Client = netcore::Client<Crates>;

/// What the server runs.
struct ServerRules : Crates {
  using Engine = Physics;

  static void step(World& /*world*/, const Frame& /*frame*/) {}  // the server need not guess
  static void referee(World& world, const Frame& frame, Physics& physics);
};

/// Team 0 plays from left to right.
inline std::size_t team_of(PlayerId player) { return (player.value + 1) % 2; }
inline const Body* pusher_of(const World& world, PlayerId player) { return world.find({player, 1}); }
double distance(const Body& one, const Body& other);

void host(netcore::Server& server);
netcore::LobbyOptions lobby();
/// Gets behind the ball and pushes, through whatever is in the way.
void play_as_bot(Client& client);

}  // namespace crates

extern template netcore::CompiledRules netcore::make_rules(crates::Crates);
extern template netcore::CompiledRules netcore::make_rules(crates::ServerRules);
