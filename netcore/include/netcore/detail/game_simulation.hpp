// The one place where a game's types meet the compiled library.
#pragma once

#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include "netcore/detail/hooks.hpp"
#include "netcore/detail/simulation.hpp"
#include "netcore/world.hpp"

namespace netcore::detail {

// Reads an input that a client sent, and asks the game's `valid`.
template <class Hosted>
bool read_valid_input([[maybe_unused]] const Hosted& game, const Packed& packed, InputOf<Hosted>& input) {
  if (!unpack_from_client(packed, slot(input))) return false;
  if constexpr (Hooks<Hosted>::valid) return game.valid(input);
  return true;
}

template <class T>
bool same_bytes(const T* one, const T* other) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    return one && other && std::memcmp(static_cast<const void*>(one), static_cast<const void*>(other), sizeof(T)) == 0;
  } else {
    return false;
  }
}

template <class Game>
const World<Game>* world_in(const Simulation* simulation) {
  return simulation ? static_cast<const World<Game>*>(simulation->typed_world()) : nullptr;
}

template <class Hosted>
class GameSimulation final : public Simulation {
 public:
  using Game = GameOf<Hosted>;
  using Entity = EntityOf<Game>;
  using Input = InputOf<Game>;

  GameSimulation(const GameTraits& traits, std::shared_ptr<const Hosted> game,
                 std::shared_ptr<const SettingsOf<Game>> settings)
      : Simulation{traits}, game_{std::move(game)} {
    world_.settings_ = std::move(settings);
    frame_.world_ = &world_;
  }

  [[nodiscard]] std::unique_ptr<Simulation> clone() const override {
    std::unique_ptr<Simulation> copy{new GameSimulation{traits(), game_, world_.settings_}};
    copy->assign(*this);
    return copy;
  }

  void assign(const Simulation& other) override {
    stop_engine();
    world_ = world_of(other);
  }

  void stop_engine() override { engine_.reset(); }
  [[nodiscard]] const void* typed_world() const override { return &world_; }

  void coast([[maybe_unused]] std::int64_t ticks) override {
    if constexpr (Has::coast) {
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

  bool blend_part([[maybe_unused]] EntityId id, [[maybe_unused]] const Simulation& from,
                  [[maybe_unused]] const Simulation& to, [[maybe_unused]] float t) override {
    if constexpr (Has::blend) {
      world_.entities_.find_or_add(id) = game_->blend(*world_of(from).find(id), *world_of(to).find(id), t);
    }
    return Has::blend;
  }

  bool blend_values([[maybe_unused]] const void* from, [[maybe_unused]] void* to,
                    [[maybe_unused]] float t) const override {
    if constexpr (Has::blend) {
      Entity& result = *static_cast<Entity*>(to);
      result = game_->blend(*static_cast<const Entity*>(from), result, t);
    }
    return Has::blend;
  }

  [[nodiscard]] bool can_be_hit([[maybe_unused]] EntityId id) const override {
    if constexpr (Has::can_be_hit) {
      if (const Entity* entity = world_.entities_.find(id, next_row_)) return game_->can_be_hit(*entity);
    }
    return false;
  }

  [[nodiscard]] std::vector<EntityId> targets() const override {
    std::vector<EntityId> ids;
    if constexpr (Has::can_be_hit) {
      ids.reserve(world_.entities().size());
      for (const WithId<Entity>& row : world_.entities()) {
        if (game_->can_be_hit(row.value)) ids.push_back(row.id);
      }
    }
    return ids;
  }

  [[nodiscard]] bool predicts([[maybe_unused]] PlayerId player, [[maybe_unused]] EntityId id) const override {
    if constexpr (Has::predicts) {
      if (const Entity* entity = world_.find(id)) return game_->predicts(world_, player, *entity);
    }
    return false;
  }

  [[nodiscard]] Visibility visibility([[maybe_unused]] const Viewer& viewer,
                                      [[maybe_unused]] const Subject& subject) const override {
    if constexpr (Has::visibility) return game_->visibility(world_, viewer, subject);
    return Visibility::normal;
  }

 private:
  using Has = Hooks<Hosted>;

  static const World<Game>& world_of(const Simulation& other) { return *world_in<Game>(&other); }

  [[nodiscard]] const WorldCore& world_core() const override { return world_.core_; }

  void list_entities(std::vector<EntityId>& ids) const override {
    for (const WithId<Entity>& row : world_.entities()) ids.push_back(row.id);
  }

  [[nodiscard]] Saver value_of(EntityId part) const override {
    if (part == shared_part) return saver(world_.shared);
    return is_entity(part) ? saver_at(world_.find(part)) : saver_at(world_.inputs_.find(part));
  }

  Loader reset_value(EntityId part) override {
    if (part == shared_part) return loader(world_.shared);
    if (is_entity(part)) return loader(world_.entities_.find_or_add(part) = Entity{});
    return loader(world_.inputs_.find_or_add(part) = Input{});
  }

  void erase_value(EntityId part) override {
    is_entity(part) ? world_.entities_.erase(part) : world_.inputs_.erase(part);
  }

  void copy_value(EntityId part, const Simulation& from) override {
    const World<Game>& other = world_of(from);
    if (is_entity(part)) {
      world_.entities_.find_or_add(part) = *other.find(part);
    } else if (part == shared_part) {
      world_.shared = other.shared;
    } else {
      world_.inputs_.find_or_add(part) = *other.inputs_.find(part);
    }
  }

  [[nodiscard]] bool surely_same_value(EntityId part, const Simulation& other) const override {
    const World<Game>& theirs = world_of(other);
    std::size_t row = next_row_;
    if (is_entity(part)) return same_bytes(world_.entities_.find(part, next_row_), theirs.entities_.find(part, row));
    return same_bytes(world_.inputs_.find(part, next_row_), theirs.inputs_.find(part, row));
  }

  void start_engine() override {
    if (engine_) return;
    if constexpr (Has::engine_takes_game) {
      engine_ = std::make_shared<typename Hosted::Engine>(std::as_const(world_), *game_);
    } else if constexpr (Has::engine) {
      engine_ = std::make_shared<typename Hosted::Engine>(std::as_const(world_));
    }
  }

  void begin_frame(const FrameData& frame) override {
    frame_.replaced_.clear();
    frame_.commands_.clear();
    frame_.leaves_ = frame.leaves;
    frame_.joins_.clear();
    for (const FrameData::Join& join : frame.joins) {
      frame_.joins_.push_back({join.player});
      if (!join.profile.empty()) unpack(join.profile, loader(frame_.joins_.back().profile));
    }
  }

  void take_input(PlayerId player, const Packed& packed) override {
    Input input{};
    if (!read_valid_input(*game_, packed, input)) return;
    Input& held = *world_.inputs_.find(seat_part(player));
    frame_.replaced_.find_or_add(seat_part(player)) = std::exchange(held, std::move(input));
  }

  bool take_command(PlayerId player, ByteView bytes) override {
    typename Frame<Game>::SentCommand sent{player};
    if (!unpack_from_client(bytes, slot(sent.command))) return false;
    frame_.commands_.push_back(std::move(sent));
    return true;
  }

  void run_step() override {
    game_->step(world_, frame_);
    world_.settle();
  }

  void run_referee() override {
    if constexpr (Has::engine) {
      game_->referee(world_, frame_, *static_cast<typename Hosted::Engine*>(engine_.get()));
    } else if constexpr (Has::referee) {
      game_->referee(world_, frame_);
    }
    world_.settle();
  }

  [[nodiscard]] bool run_allows([[maybe_unused]] PlayerId player, ByteView bytes) const override {
    CommandOf<Game> command{};
    if (!unpack_from_client(bytes, slot(command))) return false;
    if constexpr (Has::allows) return game_->allows(world_, player, command);
    return true;
  }

  [[nodiscard]] Presence run_presence([[maybe_unused]] EntityId id) const override {
    if constexpr (Has::presence) {
      if (const Entity* entity = world_.entities_.find(id, next_row_)) {
        if constexpr (requires { game_->presence(*entity, world_.settings()); }) {
          return game_->presence(*entity, world_.settings());
        } else {
          return game_->presence(*entity);
        }
      }
    }
    return {.audience = Audience::everyone};
  }

  std::shared_ptr<const Hosted> game_;
  World<Game> world_;
  mutable std::size_t next_row_ = 0;  // only a guess, for the loops over all parts
  Frame<Game> frame_;
  std::shared_ptr<void> engine_;  // last, as it may refer to the game and the world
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
    GameTraits traits{Has::referee,    Has::valid, Has::allows, Has::presence,
                      Has::visibility, Has::coast, Has::blend,  Has::assets_hash};
    traits.engine = Has::engine;
    traits.is_chat = Has::is_chat;
    traits.predicts = Has::predicts;
    traits.can_be_hit = Has::can_be_hit;
    if constexpr (Has::max_rewind) traits.max_rewind = Hosted::max_rewind;
    if constexpr (Has::send_turns) traits.send_turns = Hosted::send_turns;
    if constexpr (Has::snap_distance) traits.snap_distance = Hosted::snap_distance;
    // A game with `presence` has secrets anyway, and is spared the time that the search takes to compile.
    if constexpr (!Has::presence) {
      SecretFinder<Game>::template search<EntityOf<Game>, SharedOf<Game>, InputOf<Game>, CommandOf<Game>,
                                          ProfileOf<Game>, EventOf<Game>>();
    }
    traits.other_secrets = SecretMark<Game>::is_set();
    return traits;
  }

  [[nodiscard]] std::uint64_t assets_hash() const override {
    if constexpr (Has::assets_hash) return game_->assets_hash();
    return 0;
  }

  [[nodiscard]] bool differs_from_clients() const override {
    if constexpr (std::is_same_v<Hosted, Game> || !HasGameId<Game> || !HasStep<Game>) {
      return false;
    } else {
      bool same = is_same_function(&Hosted::step, &Game::step);
      if constexpr (requires { &Game::referee; }) {
        same = same && is_same_function(&Hosted::referee, &Game::referee);
      } else {
        same = same && !Has::referee;
      }
      return Hosted::id == Game::id && !same;
    }
  }

  [[nodiscard]] std::unique_ptr<Simulation> make_world(ByteView bytes) const override {
    auto settings = std::make_shared<SettingsOf<Game>>();
    unpack_settings(bytes, slot(*settings));
    return std::unique_ptr<Simulation>{new GameSimulation<Hosted>{traits(), game_, std::move(settings)}};
  }

  void for_each_type(const std::function<void(const char*, Slot)>& visit) const override {
    visit("Input", slot(*std::make_unique<InputOf<Game>>()));
    visit("Entity", slot(*std::make_unique<EntityOf<Game>>()));
    visit("Shared", slot(*std::make_unique<SharedOf<Game>>()));
    visit("Settings", slot(*std::make_unique<SettingsOf<Game>>()));
    visit("Command", slot(*std::make_unique<CommandOf<Game>>()));
    visit("Event", slot(*std::make_unique<EventOf<Game>>()));
    visit("Profile", slot(*std::make_unique<ProfileOf<Game>>()));
  }

  [[nodiscard]] Packed idle_input() const override { return pack_bits(saver(InputOf<Game>{})); }
  [[nodiscard]] const std::type_info& profile_type() const override { return typeid(ProfileOf<Game>); }

  [[nodiscard]] bool is_chat([[maybe_unused]] ByteView bytes) const override {
    if constexpr (Has::is_chat) {
      CommandOf<Game> command{};
      return unpack_from_client(bytes, slot(command)) && game_->is_chat(command);
    }
    return false;
  }

  void read_input(const Packed& packed, FieldSink& sink) const override {
    InputOf<Game> input{};
    unpack(packed, loader(input));
    saver(input)(sink);
  }

 private:
  using Game = GameOf<Hosted>;
  using Has = Hooks<Hosted>;

  [[nodiscard]] bool run_valid(const Packed& packed) const override {
    InputOf<Game> input{};
    return read_valid_input(*game_, packed, input);
  }

  std::shared_ptr<const Hosted> game_;
};

template <class... T>
inline constexpr bool all_serializable = (... && (check_serialize<T, Writer>() && check_serialize<T, Reader>()));

}  // namespace netcore::detail
