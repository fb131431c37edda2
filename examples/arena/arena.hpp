// Arena, a shooter for two teams. One set of rules serves frame sync and state sync.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "netcore/netcore.hpp"
#include "netcore/values.hpp"

namespace arena {

using netcore::field;
using netcore::Fixed;
using netcore::PlayerId;
using netcore::Vec2;

inline constexpr int tick_rate = 60;
inline constexpr Vec2 field_size{Fixed{40}, Fixed{24}};
inline constexpr Fixed fighter_radius = Fixed::ratio(1, 2);
inline constexpr double sight = 10;
inline constexpr Fixed rifle_range = Fixed::from_double(sight);
inline constexpr int full_health = 3;
inline constexpr int most_rounds = 60;
inline constexpr int shield_cycle = 5 * tick_rate;  ///< The shield is up for the first second of it.

enum class Team : std::uint8_t { red, blue };
enum class Phase : std::uint8_t { gathering, fighting, over };
enum class Order : std::uint8_t { ready, shield, surrender };

struct Fighter {
  Team team = Team::red;
  Vec2 position;
  Vec2 velocity;
  int health = full_health;
  int recharge = 0;  ///< Ticks until the shield can be raised again.
  netcore::Teleports respawns;

  [[nodiscard]] bool shielded() const { return recharge > shield_cycle - tick_rate; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("team", team, Team::red, Team::blue), field("position", position), field("velocity", velocity),
            field("health", health, 0, full_health), field("recharge", recharge, 0, shield_cycle),
            field("respawns", respawns));
  }
};

/// An entity has one audience, so what only its owner may know is an entity of its own.
struct Pouch {
  int rounds = 20;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("rounds", rounds, 0, most_rounds));
  }
};

struct Bullet {
  Team team = Team::red;
  Vec2 position;
  Vec2 velocity;
  netcore::Tick spent_at;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("team", team, Team::red, Team::blue), field("position", position), field("velocity", velocity),
            field("spent_at", spent_at));
  }
};

/// Ten more rounds for whoever gets there first.
struct Crate {
  Vec2 position;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("position", position));
  }
};

/// Something struck a fighter here.
using Spark = Vec2;

/// The path of a rifle shot.
struct Tracer {
  Vec2 from;
  Vec2 to;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("from", from), field("to", to));
  }
};

/// How the server judged a rifle shot. Only its shooter is told.
struct Verdict {
  Vec2 muzzle;
  Vec2 aim;
  bool hit = false;
  PlayerId target;  ///< Who was hit, or else most narrowly missed. Nobody if no enemy was in range.
  Vec2 judged_at;   ///< Where the server took the target to be,
  Vec2 present_at;  ///< and where it had got to by then.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("muzzle", muzzle), field("aim", aim), field("hit", hit), field("target", target),
            field("judged_at", judged_at), field("present_at", present_at));
  }
};

struct Slot {
  PlayerId player;
  Team team = Team::red;
  bool ready = false;

  friend bool operator==(Slot, Slot) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("player", player), field("team", team, Team::red, Team::blue), field("ready", ready));
  }
};

struct Arena {
  static constexpr netcore::GameId id{"arena", 2};
  static constexpr double snap_distance = 3;

  struct Input {
    int x = 0;
    int y = 0;
    std::uint8_t aim = 0;                 ///< In 256ths of a turn.
    netcore::Presses fire;                ///< A bullet, along `aim`.
    netcore::PressesWith<Vec2, 1> rifle;  ///< A shot that hits at once, through this point.

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("x", x, -1, 1), field("y", y, -1, 1), field("aim", aim), field("fire", fire),
              field("rifle", rifle));
    }
  };

  struct Shared {
    Phase phase = Phase::gathering;
    std::vector<Slot> slots;
    std::array<int, 2> score{};  ///< By team.
    Team winner = Team::red;     ///< Once it is over.

    friend bool operator==(const Shared&, const Shared&) = default;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("phase", phase, Phase::gathering, Phase::over), field("slots", slots), field("score", score),
              field("winner", winner, Team::red, Team::blue));
    }
  };

  struct Settings {
    int players_to_start = 4;
    int winning_score = 10;
    bool practice = false;    ///< The rifle takes no rounds and no health.
    bool compensates = true;  ///< Off, the rifle is judged against the server's present.

    template <class Archive>
    void serialize(Archive& archive) {
      archive(field("players_to_start", players_to_start), field("winning_score", winning_score),
              field("practice", practice), field("compensates", compensates));
    }
  };

  using Entity = std::variant<Fighter, Pouch, Bullet, Crate>;
  using Command = Order;
  using Event = std::variant<Spark, Tracer, Verdict>;
  using Profile = Pouch;  ///< What a player starts with.

  /// Moving, shoving, shooting, and the orders that a player should feel at once.
  static void step(netcore::World<Arena>& world, const netcore::Frame<Arena>& frame);
  /// Teams, the start, deaths, crates and the end.
  static void referee(netcore::World<Arena>& world, const netcore::Frame<Arena>& frame);
  static bool allows(const netcore::World<Arena>& world, PlayerId player, Order order);
  static netcore::Presence presence(const Entity& entity);
  static void coast(Entity& entity);
  static bool can_be_hit(const Entity& entity) { return std::holds_alternative<Fighter>(entity); }
};

using World = netcore::World<Arena>;
using Frame = netcore::Frame<Arena>;
using Client = netcore::Client<Arena>;

/// Null if the player has left, or this world may not see it.
const Fighter* fighter_of(const World& world, PlayerId player);
const Pouch* pouch_of(const World& world, PlayerId player);
const Slot* slot_of(const World& world, PlayerId player);
std::string name_of(Team team);
/// "red wins 10 to 7"
std::string result_of(const Arena::Shared& shared);
/// For `Input::aim`.
std::uint8_t aim_along(Vec2 direction);

/// A room whose `modes` name the frame feed keeps no secrets.
netcore::LobbyOptions lobby(netcore::Mode modes);

/// Readies up, roams, and shoots at the enemies that it sees.
class Bot {
 public:
  explicit Bot(std::uint64_t seed) : dice_{seed} {}
  void play(Client& client);

 private:
  netcore::Dice dice_;
  Arena::Input input_;
  netcore::Tick next_thought_;
};

}  // namespace arena

extern template netcore::CompiledRules netcore::make_rules(arena::Arena);
