// A game with its types erased, so that the protocol compiles once and one server can host several games.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include "netcore/detail/fields.hpp"
#include "netcore/detail/world_core.hpp"

namespace netcore::detail {

// What changed in one tick. A world applies the lists in this order.
struct FrameData {
  struct Join {
    PlayerId player;
    std::string name;
    Bytes profile;
    std::uint32_t salt = 0;  // see SeatLedger
  };
  struct Connection {
    PlayerId player;
    bool connected = false;
  };
  struct Input {
    PlayerId player;
    Packed value;
  };
  struct Command {
    PlayerId player;
    std::optional<Bytes> payload;  // none: the server refused it, and only its number is used up
  };

  std::optional<std::uint32_t> hash;  // of the server's world before this frame
  std::vector<Join> joins;
  std::vector<Connection> connections;
  std::vector<PlayerId> silences;  // their inputs turn neutral
  std::vector<Input> inputs;       // sorted by player
  std::vector<Command> commands;
  std::vector<PlayerId> leaves;

  void clear();
};

enum class Certainty : std::uint8_t { confirmed, predicted };

// One world and the rules that step it. A Simulation given as an argument must be of the same game.
class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  [[nodiscard]] virtual std::unique_ptr<Simulation> clone() const = 0;
  virtual void assign(const Simulation& other) = 0;

  [[nodiscard]] virtual WorldCore& core() = 0;
  [[nodiscard]] virtual const WorldCore& core() const = 0;
  [[nodiscard]] Tick tick() const { return core().tick; }
  // The World<Game> inside.
  [[nodiscard]] virtual const void* typed_world() const = 0;

  virtual void step(const FrameData& frame, Certainty certainty) = 0;
  // Moves every entity as if nothing happened to it. The tick stays.
  virtual void coast(std::int64_t ticks) = 0;
  [[nodiscard]] virtual bool can_coast() const = 0;
  [[nodiscard]] virtual bool sends_turns() const = 0;
  // False also for bytes that are no command.
  [[nodiscard]] virtual bool allows(PlayerId player, ByteView command) const = 0;

  virtual void list_parts(std::vector<EntityId>& sorted) const = 0;
  [[nodiscard]] virtual bool has_part(EntityId id) const = 0;
  // A quick test that may miss equal parts, and never takes different ones for equal.
  [[nodiscard]] virtual bool surely_same(EntityId id, const Simulation& other) const = 0;
  virtual void save_part(EntityId id, FieldSink& sink) const = 0;
  // Adds the part if it is new. After a DecodeError the world must be thrown away.
  virtual void load_part(EntityId id, FieldSource& source) = 0;
  virtual void copy_part(EntityId id, const Simulation& from) = 0;
  virtual void erase_part(EntityId id) = 0;
  // With its owner filled in.
  [[nodiscard]] virtual Presence presence(EntityId id) const = 0;
  // Sets an entity by the game's `blend`; false if the game has none.
  virtual bool blend_part(EntityId id, const Simulation& from, const Simulation& to, float t) = 0;
  [[nodiscard]] virtual double snap_distance() const = 0;

  [[nodiscard]] virtual const SeatLedger* ledger(PlayerId player) const = 0;
  [[nodiscard]] virtual Packed held_input(PlayerId player) const = 0;
};

// Which of the optional hooks a game has.
struct GameTraits {
  bool referee = false;
  bool valid = false;
  bool allows = false;
  bool presence = false;
  bool visibility = false;
  bool coast = false;
  bool blend = false;
  bool assets_hash = false;
  bool send_turns = false;
  std::optional<double> snap_distance;
  bool other_secrets = false;  // it addresses events, or has `only_for` fields
};

class Rules {
 public:
  Rules() = default;
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;
  virtual ~Rules() = default;

  [[nodiscard]] virtual GameId id() const = 0;
  [[nodiscard]] virtual GameTraits traits() const = 0;
  // For people, who can see from it that a name is misspelt: "step, presence; not found: referee, valid, ...".
  [[nodiscard]] std::string hooks() const;
  // Whether the frame feed could tell a client more than the game wants it to know.
  [[nodiscard]] bool has_secrets() const;
  [[nodiscard]] virtual std::uint64_t assets_hash() const = 0;
  // Whether clients of the same id would step their worlds with another `step` or `referee`.
  [[nodiscard]] virtual bool differs_from_clients() const = 0;
  // A world with nothing in it. Throws DecodeError.
  [[nodiscard]] virtual std::unique_ptr<Simulation> make_world(ByteView settings) const = 0;

  [[nodiscard]] virtual Packed idle_input() const = 0;
  [[nodiscard]] virtual bool valid(const Packed& input) const = 0;
  [[nodiscard]] virtual const std::type_info& profile_type() const = 0;
  // Throws DecodeError.
  virtual void read_input(const Packed& input, FieldSink& sink) const = 0;
};

void fill_in_defaults(Presence& presence, EntityId id);
// Joins and changes of connection.
void update_roster(WorldCore& core, const FrameData& frame);
void note_command(SeatLedger& ledger, bool refused);
// Loads `idle` into `result`, but with the press counters of `held`: counters that fell back would count as presses.
void load_neutral_input(Saver idle, Saver held, Loader result);

}  // namespace netcore::detail
