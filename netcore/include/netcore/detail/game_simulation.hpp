// The one place where a game's types meet the compiled library.
#pragma once

#include <cstring>
#include <limits>
#include <memory>
#include <type_traits>
#include <utility>

#include "netcore/detail/hooks.hpp"
#include "netcore/detail/simulation.hpp"
#include "netcore/world.hpp"

namespace netcore::detail {

template <class Hosted>
bool is_valid(const Hosted& game, const InputOf<Hosted>& input) {
  if constexpr (requires { &Hosted::valid; }) {
    return game.valid(input);
  } else {
    return true;
  }
}

template <class T>
bool same_bytes(const T* one, const T* other) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    return one && other && std::memcmp(static_cast<const void*>(one), static_cast<const void*>(other), sizeof(T)) == 0;
  } else {
    return false;
  }
}

// A hook is looked for by its name alone, so that one with a wrong signature is an error and not ignored.
template <class Hosted>
class GameSimulation final : public Simulation {
 public:
  using Game = GameOf<Hosted>;
  using Entity = EntityOf<Game>;
  using Input = InputOf<Game>;

  GameSimulation(std::shared_ptr<const Hosted> game, std::shared_ptr<const SettingsOf<Game>> settings)
      : game_{std::move(game)} {
    world_.settings_ = std::move(settings);
    frame_.world_ = &world_;
  }

  [[nodiscard]] std::unique_ptr<Simulation> clone() const override {
    std::unique_ptr<Simulation> copy{new GameSimulation{game_, world_.settings_}};
    copy->assign(*this);
    return copy;
  }

  void assign(const Simulation& other) override { world_ = world_of(other); }

  [[nodiscard]] WorldCore& core() override { return world_.core_; }
  [[nodiscard]] const WorldCore& core() const override { return world_.core_; }
  [[nodiscard]] const void* typed_world() const override { return &world_; }

  void step(const FrameData& frame, [[maybe_unused]] Certainty certainty) override {
    world_.core_.tick = world_.core_.tick + 1;
    world_.core_.events.clear();
    take_joins(frame);
    take_inputs(frame);
    take_commands(frame);
    frame_.leaves_ = frame.leaves;

    game_->step(world_, frame_);
    world_.settle();
    if constexpr (requires { &Hosted::referee; }) {
      if (certainty == Certainty::confirmed) {
        world_.core_.refereeing = true;
        game_->referee(world_, frame_);
        world_.core_.refereeing = false;
        world_.settle();
      }
    }

    for (const PlayerId player : frame.leaves) {
      world_.core_.roster.erase(player);
      world_.seats_.erase(seat_part(player));
    }
  }

  void coast([[maybe_unused]] std::int64_t ticks) override {
    if constexpr (coasts) {
      for (WithId<Entity>& row : world_.entities()) {
        for (std::int64_t tick = 0; tick < ticks; ++tick) {
          if constexpr (requires { game_->coast(row.value, world_.settings()); }) {
            game_->coast(row.value, world_.settings());
          } else {
            game_->coast(row.value);
          }
        }
      }
    }
  }

  [[nodiscard]] bool can_coast() const override { return coasts; }

  [[nodiscard]] bool sends_turns() const override {
    if constexpr (requires { Hosted::send_turns; }) {
      return coasts && Hosted::send_turns;
    } else {
      return false;
    }
  }

  [[nodiscard]] bool allows([[maybe_unused]] PlayerId player, ByteView bytes) const override {
    CommandOf<Game> command{};
    if (!try_unpack(bytes, loader(command))) return false;
    if constexpr (requires { &Hosted::allows; }) {
      return game_->allows(world_, player, command);
    } else {
      return true;
    }
  }

  void list_parts(std::vector<EntityId>& sorted) const override {
    sorted.assign(1, shared_part);
    auto seats = world_.seats_.rows();
    for (const WithId<Entity>& row : world_.entities()) {
      for (; !seats.empty() && seats.front().id < row.id; seats = seats.subspan(1)) sorted.push_back(seats.front().id);
      sorted.push_back(row.id);
    }
    for (const auto& seat : seats) sorted.push_back(seat.id);
  }

  [[nodiscard]] bool has_part(EntityId id) const override {
    return is_entity(id) ? world_.find(id) != nullptr : id == shared_part || world_.seats_.find(id) != nullptr;
  }

  [[nodiscard]] bool surely_same(EntityId id, const Simulation& other) const override {
    if (is_entity(id)) return same_bytes(world_.find(id), world_of(other).find(id));
    return same_bytes(world_.seats_.find(id), world_of(other).seats_.find(id));
  }

  void save_part(EntityId id, FieldSink& sink) const override {
    Writer writer{sink};
    if (is_entity(id)) {
      writer(*world_.find(id));
    } else if (id == shared_part) {
      transfer_shared(writer, world_);
    } else {
      writer(*world_.seats_.find(id));
    }
  }

  void load_part(EntityId id, FieldSource& source) override {
    Reader reader{source};
    if (is_entity(id)) {
      reader(world_.entities_.find_or_add(id) = Entity{});
    } else if (id == shared_part) {
      transfer_shared(reader, world_);
    } else {
      reader(world_.seats_.find_or_add(id));
    }
  }

  void copy_part(EntityId id, const Simulation& from) override {
    const World<Game>& other = world_of(from);
    if (is_entity(id)) {
      world_.entities_.find_or_add(id) = *other.find(id);
    } else if (id == shared_part) {
      world_.shared = other.shared;
      world_.core_.server = other.core_.server;
      world_.core_.closed = other.core_.closed;
      world_.core_.finished = other.core_.finished;
    } else {
      world_.seats_.find_or_add(id) = *other.seats_.find(id);
    }
  }

  void erase_part(EntityId id) override {
    if (is_entity(id)) {
      world_.entities_.erase(id);
    } else {
      world_.seats_.erase(id);
    }
  }

  [[nodiscard]] Presence presence(EntityId id) const override {
    Presence result{.audience = is_entity(id) || id == shared_part ? Audience::everyone : Audience::owner};
    if constexpr (requires { &Hosted::presence; }) {
      if (const Entity* entity = is_entity(id) ? world_.find(id) : nullptr) {
        if constexpr (requires { game_->presence(*entity, world_.settings()); }) {
          result = game_->presence(*entity, world_.settings());
        } else {
          result = game_->presence(*entity);
        }
      }
    }
    fill_in_defaults(result, id);
    return result;
  }

  bool blend_part([[maybe_unused]] EntityId id, [[maybe_unused]] const Simulation& from,
                  [[maybe_unused]] const Simulation& to, [[maybe_unused]] float t) override {
    constexpr bool blends = requires { &Hosted::blend; };
    if constexpr (blends) {
      world_.entities_.find_or_add(id) = game_->blend(*world_of(from).find(id), *world_of(to).find(id), t);
    }
    return blends;
  }

  [[nodiscard]] double snap_distance() const override {
    if constexpr (requires { Hosted::snap_distance; }) {
      return Hosted::snap_distance;
    } else {
      return std::numeric_limits<double>::infinity();
    }
  }

  [[nodiscard]] const SeatLedger* ledger(PlayerId player) const override {
    const auto* seat = world_.seats_.find(seat_part(player));
    return seat ? &seat->ledger : nullptr;
  }

  [[nodiscard]] Packed held_input(PlayerId player) const override { return pack_bits(saver(frame_.input(player))); }

 private:
  static constexpr bool coasts = requires { &Hosted::coast; };

  static const World<Game>& world_of(const Simulation& other) {
    return *static_cast<const World<Game>*>(other.typed_world());
  }

  template <class Archive, class AnyWorld>
  static void transfer_shared(Archive& archive, AnyWorld& world) {
    archive(world.shared, field("server", world.core_.server), field("closed", world.core_.closed),
            field("finished", world.core_.finished));
  }

  void take_joins(const FrameData& frame) {
    update_roster(world_.core_, frame);
    frame_.joins_.clear();
    for (const FrameData::Join& join : frame.joins) {
      world_.seats_.find_or_add(seat_part(join.player)).ledger.salt = join.salt;
      frame_.joins_.push_back({join.player});
      if (!join.profile.empty()) unpack(join.profile, loader(frame_.joins_.back().profile));
    }
  }

  // A relay room passes inputs on unread, so every machine skips the bad ones by the same rule.
  void take_inputs(const FrameData& frame) {
    frame_.replaced_.clear();
    for (const PlayerId player : frame.silences) {
      if (auto* seat = world_.seats_.find(seat_part(player))) {
        load_neutral_input(saver(frame_.idle_), saver(seat->input), loader(seat->input));
      }
    }
    for (const FrameData::Input& change : frame.inputs) {
      auto* seat = world_.seats_.find(seat_part(change.player));
      Input input{};
      if (!seat || !try_unpack(change.value, loader(input)) || !is_valid(*game_, input)) continue;
      frame_.replaced_.find_or_add(seat_part(change.player)) = std::exchange(seat->input, std::move(input));
    }
  }

  void take_commands(const FrameData& frame) {
    frame_.commands_.clear();
    for (const FrameData::Command& sent : frame.commands) {
      typename Frame<Game>::SentCommand taken{sent.player};
      const bool applies = sent.payload && try_unpack(*sent.payload, loader(taken.command));
      if (auto* seat = world_.seats_.find(seat_part(sent.player))) note_command(seat->ledger, !applies);
      if (applies) frame_.commands_.push_back(std::move(taken));
    }
  }

  std::shared_ptr<const Hosted> game_;
  World<Game> world_;
  Frame<Game> frame_;
};

// An inherited member has the type of its base's, so a type that differs is another function.
template <class One, class Other>
bool is_same_function(One one, Other other) {
  if constexpr (std::is_same_v<One, Other>) return one == other;
  return false;
}

template <class Hosted>
class GameRules final : public Rules {
 public:
  explicit GameRules(Hosted game) : game_{std::make_shared<const Hosted>(std::move(game))} {}

  [[nodiscard]] GameId id() const override { return Hosted::id; }

  [[nodiscard]] GameTraits traits() const override {
    using Has = Hooks<Hosted>;
    GameTraits traits{Has::referee,    Has::valid, Has::allows, Has::presence,
                      Has::visibility, Has::coast, Has::blend,  Has::assets_hash};
    if constexpr (Has::send_turns) traits.send_turns = Hosted::send_turns;
    if constexpr (Has::snap_distance) traits.snap_distance = Hosted::snap_distance;
    traits.other_secrets = SecretMark<GameOf<Hosted>>::is_set();
    return traits;
  }

  [[nodiscard]] std::uint64_t assets_hash() const override {
    if constexpr (requires { &Hosted::assets_hash; }) {
      return game_->assets_hash();
    } else {
      return 0;
    }
  }

  [[nodiscard]] bool differs_from_clients() const override {
    using Base = GameOf<Hosted>;
    if constexpr (std::is_same_v<Hosted, Base> || !HasGameId<Base> || !HasStep<Base>) {
      return false;
    } else {
      bool same = is_same_function(&Hosted::step, &Base::step);
      if constexpr (requires { &Base::referee; }) {
        same = same && is_same_function(&Hosted::referee, &Base::referee);
      } else {
        same = same && !requires { &Hosted::referee; };
      }
      return Hosted::id == Base::id && !same;
    }
  }

  [[nodiscard]] std::unique_ptr<Simulation> make_world(ByteView settings) const override {
    auto shared = std::make_shared<const SettingsOf<Hosted>>(from_bytes<SettingsOf<Hosted>>(settings));
    return std::unique_ptr<Simulation>{new GameSimulation<Hosted>{game_, std::move(shared)}};
  }

  [[nodiscard]] Packed idle_input() const override { return pack_bits(saver(InputOf<Hosted>{})); }

  [[nodiscard]] bool valid(const Packed& packed) const override {
    InputOf<Hosted> input{};
    return try_unpack(packed, loader(input)) && is_valid(*game_, input);
  }

  [[nodiscard]] const std::type_info& profile_type() const override { return typeid(ProfileOf<Hosted>); }

  void read_input(const Packed& packed, FieldSink& sink) const override {
    InputOf<Hosted> input{};
    unpack(packed, loader(input));
    saver(input)(sink);
  }

 private:
  std::shared_ptr<const Hosted> game_;
};

template <class... T>
inline constexpr bool all_serializable = (... && (check_serialize<T, Writer>() && check_serialize<T, Reader>()));

template <class Game>
const World<Game>* world_in(const Simulation* simulation) {
  return simulation ? static_cast<const World<Game>*>(simulation->typed_world()) : nullptr;
}

}  // namespace netcore::detail
