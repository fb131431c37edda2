// A game with its types erased, so that the protocol compiles once and one server can host several games.
#pragma once

#include <cstdint>
#include <functional>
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
  struct Lag {
    PlayerId player;
    std::uint32_t value = 0;  // how far behind the tick they see others from now on, in 256ths of a tick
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
  std::vector<Lag> lags;
  std::vector<Command> commands;
  std::vector<PlayerId> leaves;

  void clear();
};

enum class Certainty : std::uint8_t { confirmed, predicted };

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
  bool predicts = false;
  bool can_be_hit = false;
  std::optional<Duration> max_rewind;
  bool send_turns = false;
  std::optional<double> snap_distance;
  bool engine = false;
  bool is_chat = false;
  bool other_secrets = false;    // it addresses events, or has `only_for` fields
  bool run_time_schema = false;  // no compiler has seen its types, so they are compared with the other end's at a join
};

// One world and the rules that step it, seen as parts that are sorted by id: Shared, each seat and each entity.
// A Simulation given as an argument must be of the same game.
//
// The order of a tick, the seats and what is saved around the game's values are the same for every game, and are
// compiled here. A game, in C++ or not, supplies the virtual functions: somewhere to keep its values, and its hooks.
class Simulation {
 public:
  explicit Simulation(const GameTraits& traits) : traits_{traits} {}
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  [[nodiscard]] virtual std::unique_ptr<Simulation> clone() const = 0;
  virtual void assign(const Simulation& other) = 0;

  [[nodiscard]] const WorldCore& core() const { return world_core(); }
  [[nodiscard]] WorldCore& core() { return const_cast<WorldCore&>(world_core()); }
  [[nodiscard]] Tick tick() const { return core().tick; }
  // The World<Game> inside, if the game has one.
  [[nodiscard]] virtual const void* typed_world() const { return nullptr; }

  [[nodiscard]] const GameTraits& traits() const { return traits_; }
  [[nodiscard]] bool can_coast() const { return traits_.coast; }
  [[nodiscard]] bool sends_turns() const { return traits_.send_turns; }
  [[nodiscard]] double snap_distance() const;

  void step(const FrameData& frame, Certainty certainty);
  // In place of `step`, for a tick whose result is known: `begin_tick`, then change the parts, then `end_tick`.
  void begin_tick(const FrameData& frame);
  void end_tick(const FrameData& frame);
  // A confirmed step makes the game's Engine if there is none. A clone has none, and `assign` destroys it too.
  virtual void stop_engine() {}
  // False also for bytes that are no command, and if the game's `allows` throws.
  [[nodiscard]] bool allows(PlayerId player, ByteView command) const;
  // Moves every entity as if nothing happened to it. The tick stays.
  virtual void coast(std::int64_t /*ticks*/) {}

  void list_parts(std::vector<EntityId>& sorted) const;
  [[nodiscard]] bool has_part(EntityId id) const { return value_of(id).value != nullptr; }
  // A quick test that may miss equal parts, and never takes different ones for equal.
  [[nodiscard]] bool surely_same(EntityId id, const Simulation& other) const;
  // If the sink checks ranges, a std::out_of_range names the part, the field, its value and its range.
  void save_part(EntityId id, FieldSink& sink) const;
  // Adds the part if it is new. After a DecodeError the world must be thrown away.
  void load_part(EntityId id, FieldSource& source);
  void copy_part(EntityId id, const Simulation& from);
  void erase_part(EntityId id);
  // Sets an entity by the game's `blend`; false if the game has none.
  virtual bool blend_part(EntityId /*id*/, const Simulation& /*from*/, const Simulation& /*to*/, float /*t*/) {
    return false;
  }

  // The same for two Entity values, of which `to` takes the result.
  virtual bool blend_values(const void* /*from*/, void* /*to*/, float /*t*/) const { return false; }
  // The game's `can_be_hit`; false if it has none, or if there is no such entity.
  [[nodiscard]] virtual bool can_be_hit(EntityId /*id*/) const { return false; }
  // All that can, sorted.
  [[nodiscard]] virtual std::vector<EntityId> targets() const;

  // The game's `predicts`; false if it has none, or if there is no such entity.
  [[nodiscard]] virtual bool predicts(PlayerId /*player*/, EntityId /*id*/) const { return false; }

  // With its owner and audience filled in, and its priority in range.
  [[nodiscard]] Presence presence(EntityId id) const;
  [[nodiscard]] virtual Visibility visibility(const Viewer& /*viewer*/, const Subject& /*subject*/) const {
    return Visibility::normal;
  }

  // Null for a player with no seat.
  [[nodiscard]] const SeatLedger* ledger(PlayerId player) const { return core().ledgers.find(seat_part(player)); }
  // Empty for a player with no seat.
  [[nodiscard]] Packed held_input(PlayerId player) const;

 private:
  [[nodiscard]] virtual const WorldCore& world_core() const = 0;

  // Each part has one value of the game's: its Shared, the Input that a seat holds, or an Entity.
  virtual void list_entities(std::vector<EntityId>& ids) const = 0;  // appends them, sorted
  [[nodiscard]] virtual Saver value_of(EntityId part) const = 0;     // its `value` is null if there is none
  virtual Loader reset_value(EntityId part) = 0;                     // adds it if it is new; Shared may stay as it is
  virtual void erase_value(EntityId part) = 0;
  // These two are only for speed.
  virtual void copy_value(EntityId part, const Simulation& from);
  [[nodiscard]] virtual bool surely_same_value(EntityId /*part*/, const Simulation& /*other*/) const { return false; }

  // A tick calls these in this order. Read what clients sent with `unpack_from_client`.
  virtual void start_engine() {}
  virtual void begin_frame(const FrameData& frame) = 0;               // for its joins and leaves; it outlives the tick
  virtual void take_input(PlayerId player, const Packed& input) = 0;  // a bad one changes nothing, and may throw
  virtual bool take_command(PlayerId /*player*/, ByteView /*command*/) { return false; }  // false for a bad one
  virtual void run_step() = 0;
  virtual void run_referee() {}

  [[nodiscard]] virtual bool run_allows(PlayerId /*player*/, ByteView /*command*/) const { return true; }
  [[nodiscard]] virtual Presence run_presence(EntityId /*entity*/) const { return {.audience = Audience::everyone}; }

  void apply_joins(const FrameData& frame);
  void apply_inputs(const FrameData& frame);
  void release_input(EntityId seat);
  void apply_commands(const FrameData& frame);

  GameTraits traits_;
};

// What is true of a game in every room.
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
  [[nodiscard]] virtual std::uint64_t assets_hash() const { return 0; }
  // Whether clients of the same id would step their worlds with another `step` or `referee`.
  [[nodiscard]] virtual bool differs_from_clients() const { return false; }
  [[nodiscard]] virtual const std::type_info& profile_type() const { return typeid(None); }
  // A world with nothing in it. Throws DecodeError.
  [[nodiscard]] virtual std::unique_ptr<Simulation> make_world(ByteView settings) const = 0;

  // Shows a new value of its Input, Entity, Shared, Settings, Command, Event and Profile, in that order.
  virtual void for_each_type(const std::function<void(const char* name, Slot blank)>& /*visit*/) const {}

  [[nodiscard]] virtual Packed idle_input() const = 0;
  // False also for bits that are no input, and if the game's `valid` throws.
  [[nodiscard]] bool valid(const Packed& input) const;
  // The game's `is_chat`; false if it has none. It may throw.
  [[nodiscard]] virtual bool is_chat(ByteView /*command*/) const { return false; }
  // Throws DecodeError.
  virtual void read_input(const Packed& input, FieldSink& sink) const = 0;

 private:
  [[nodiscard]] virtual bool run_valid(const Packed& input) const = 0;
};

// Joins and changes of connection.
void update_roster(WorldCore& core, const FrameData& frame);

// False unless the data is exactly one value, which a world can hold and still be saved and loaded.
bool unpack_from_client(ByteView bytes, Slot value);
bool unpack_from_client(const Packed& packed, Slot value);
// The same for settings, which a client that opens a room sends. Throws DecodeError.
void unpack_settings(ByteView bytes, Slot settings);

}  // namespace netcore::detail
