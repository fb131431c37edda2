// What a game's rules work on: the world, and the frame that moves it one tick on.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "netcore/detail/secrets.hpp"
#include "netcore/detail/world_core.hpp"

namespace netcore {

namespace detail {

template <class Hosted>
class GameSimulation;

}  // namespace detail

/// All that changes in a room. On a state client it holds only the entities in sight.
///
/// Spawns and despawns take effect when `step` or `referee` returns, so both are safe inside a loop over `entities`.
template <class Game>
class World {
 public:
  using Entity = EntityOf<Game>;

  SharedOf<Game> shared{};

  /// Inside `step` and `referee`, the tick that is being made.
  [[nodiscard]] Tick tick() const { return core_.tick; }
  [[nodiscard]] int tick_rate() const { return core_.tick_rate; }
  [[nodiscard]] const SettingsOf<Game>& settings() const { return *settings_; }

  /// Sorted by id. It has the frame's joiners already, and its leavers until the tick ends.
  [[nodiscard]] std::span<const Player> players() const { return core_.roster.players(); }
  [[nodiscard]] const Player* player(PlayerId id) const { return core_.roster.find(id); }

  /// Sorted by id. Change the values, never the ids.
  [[nodiscard]] std::span<WithId<Entity>> entities() { return entities_.rows(); }
  [[nodiscard]] std::span<const WithId<Entity>> entities() const { return entities_.rows(); }
  [[nodiscard]] Entity* find(EntityId id) { return entities_.find(id); }
  [[nodiscard]] const Entity* find(EntityId id) const { return entities_.find(id); }

  /// Lag compensation: copies of the entities that `can_be_hit`, as this player saw them when they gave their input,
  /// and at most `max_rewind` ago. What has spawned, died or teleported since is left out. Their own entities, and
  /// those that they predict, are as they are now. Throws std::logic_error outside `step` and `referee`.
  [[nodiscard]] std::vector<WithId<Entity>> as_seen_by(PlayerId player) const {
    std::vector<WithId<Entity>> seen;
    for (const EntityId id : core_.targets()) {
      if (std::optional<Entity> entity = as_seen_by(player, id)) seen.push_back({id, std::move(*entity)});
    }
    return seen;
  }

  /// The same for one entity, which is cheaper where most are far out of reach.
  [[nodiscard]] std::optional<Entity> as_seen_by(PlayerId player, EntityId id) const {
    constexpr bool has_targets = requires { &Game::can_be_hit; };
    static_assert(has_targets, "as_seen_by needs, in the clients' game: bool can_be_hit(const Entity&) const;");
    const Entity* now = find(id);
    if (!now || std::binary_search(despawned_.begin(), despawned_.end(), id)) return std::nullopt;
    Entity seen = *now;
    Entity spare{};
    if (!core_.rewind(player, id, detail::slot(seen), detail::slot(spare))) return std::nullopt;
    return seen;
  }

  /// Spawns an entity for a player, who owns it unless `presence` says otherwise. Their first is `{player, 1}`.
  /// If the player has no seat, it belongs to nobody. After the tick of that first one, what `referee` spawns for them
  /// is numbered from 2^31, so that it never takes an id which their client has predicted.
  EntityId spawn(PlayerId player, Entity entity) {
    const EntityId id = core_.next_id(player);
    spawned_.push_back({id, std::move(entity)});
    return id;
  }

  /// Spawns an entity that belongs to nobody.
  EntityId spawn(Entity entity) { return spawn(PlayerId{}, std::move(entity)); }

  /// False if the entity is gone or going already, so that only the first to reach a prize gets it.
  bool despawn(EntityId id) {
    const auto place = std::lower_bound(despawned_.begin(), despawned_.end(), id);
    if (place != despawned_.end() && *place == id) return false;
    if (!find(id)) return std::erase_if(spawned_, [id](const WithId<Entity>& row) { return row.id == id; }) > 0;
    despawned_.insert(place, id);
    return true;
  }

  /// Despawns all that was spawned for a player.
  void despawn_all(PlayerId player) {
    for (const WithId<Entity>& row : entities()) {
      if (row.id.spawner == player) despawn(row.id);
    }
    std::erase_if(spawned_, [player](const WithId<Entity>& row) { return row.id.spawner == player; });
  }

  /// Dice keyed by the room's seed, this tick and `key`, so they do not depend on who else rolls. Two calls with one
  /// key give the same rolls. Every client can foresee those of `step`, as it must to predict them. Roll secrets in
  /// `referee`: there no state client can work out one key's rolls from another's, or from those of another tick.
  [[nodiscard]] Dice dice(EntityId key = {}) const { return core_.dice(key); }

  /// Fires on every client once, in step with its picture. What another player did fires when the view shows its tick.
  /// The rest fires as soon as it is predicted, and is reported as cancelled if that was wrong.
  void emit(const EventOf<Game>& event) { fire(event, {.audience = Audience::everyone}, false); }
  /// The same, for the audience of `where`. A game that calls this anywhere is a game with secrets.
  void emit(const EventOf<Game>& event, const Presence& where) { fire_for_some(event, where, false); }

  /// As `emit`, in step with the picture of one entity: at once where that is predicted, and else when it is seen.
  void emit_from(EntityId source, const EventOf<Game>& event) {
    emit(event);
    core_.events.back().source = source;
  }
  void emit_from(EntityId source, const EventOf<Game>& event, const Presence& where) {
    emit(event, where);
    core_.events.back().source = source;
  }

  /// Fires on every client once, when the server has confirmed it and the view shows its tick.
  void emit_confirmed(const EventOf<Game>& event) { fire(event, {.audience = Audience::everyone}, true); }
  void emit_confirmed(const EventOf<Game>& event, const Presence& where) { fire_for_some(event, where, true); }

  /// A reliable message: the server keeps it for each seat until that client has polled it. So it fires once and in
  /// order, across outages, rejoins and restarts, and as soon as it arrives. In a relay room it is `emit_confirmed`.
  /// Throws std::length_error past `max_reliable_event_size`.
  void emit_reliable(const EventOf<Game>& event) { send(event, {.audience = Audience::everyone}); }
  void emit_reliable(const EventOf<Game>& event, const Presence& where) {
    detail::SecretMark<Game>::set();
    send(event, where);
  }

  /// Makes clients show what this tick changes in one step, however long it takes to reach them. A tick that despawns
  /// at least eight entities, and more than half of all, does so by itself.
  void change_level() { core_.cut_at = core_.tick; }

  /// A room that is not joinable refuses new players. Spectators and those who hold a seat still get in.
  void set_joinable(bool joinable) { core_.closed = !joinable; }
  [[nodiscard]] bool joinable() const { return !core_.closed; }

  /// Makes this tick the room's last. Its clients are sent it, and then told that the room has finished.
  void finish() { core_.finished = true; }
  [[nodiscard]] bool finished() const { return core_.finished; }

 private:
  template <class>
  friend class detail::GameSimulation;
  friend class Frame<Game>;

  void fire_for_some(const EventOf<Game>& event, const Presence& where, bool when_confirmed) {
    detail::SecretMark<Game>::set();
    fire(event, where, when_confirmed);
  }

  void fire(const EventOf<Game>& event, const Presence& where, bool when_confirmed) {
    EventOf<Game> blank{};
    core_.emit(detail::saver(event), detail::slot(blank), where, when_confirmed);
  }

  void send(const EventOf<Game>& event, const Presence& where) {
    EventOf<Game> blank{};
    (core_.relayed ? core_.events : core_.messages)
        .push_back(detail::make_message(detail::saver(event), detail::slot(blank), where));
  }

  void settle() {
    if (!despawned_.empty()) core_.note_despawns(despawned_.size(), entities().size());
    for (WithId<Entity>& row : spawned_) entities_.find_or_add(row.id) = std::move(row.value);
    if (!despawned_.empty()) entities_.erase_all(despawned_);
    spawned_.clear();
    despawned_.clear();
  }

  detail::WorldCore core_;
  std::shared_ptr<const SettingsOf<Game>> settings_;
  detail::Table<InputOf<Game>> inputs_;  // by `seat_part`
  detail::Table<Entity> entities_;
  std::vector<WithId<Entity>> spawned_;
  std::vector<EntityId> despawned_;
};

/// What the players did in one tick. Every machine sees the same frame on the same tick.
template <class Game>
class Frame {
 public:
  using Input = InputOf<Game>;

  struct Join {
    PlayerId player;
    ProfileOf<Game> profile{};
  };

  struct SentCommand {
    PlayerId player;  ///< `PlayerId{}` if it came from the server's program, which no client can forge.
    CommandOf<Game> command{};
  };

  /// What a player holds. It is `Input{}` for nobody, and in a state client's prediction for everyone else.
  [[nodiscard]] const Input& input(PlayerId player) const {
    const Input* held = world_->inputs_.find(detail::seat_part(player));
    return held ? *held : idle_;
  }

  /// How often a button was pressed since the last tick: `frame.presses(player, &Input::jump)`.
  template <class Buttons>
  [[nodiscard]] int presses(PlayerId player, Presses Buttons::*button) const {
    const Input* before = replaced_.find(detail::seat_part(player));
    return before ? (input(player).*button).since(before->*button) : 0;
  }

  /// The data of each press since the last tick, oldest first: `for (Vec2 aim : frame.presses(player, &Input::fire))`.
  template <class Buttons, class Data, int kept>
  [[nodiscard]] std::span<const Data> presses(PlayerId player, PressesWith<Data, kept> Buttons::*button) const {
    const Input* before = replaced_.find(detail::seat_part(player));
    return before ? (input(player).*button).since(before->*button) : std::span<const Data>{};
  }

  [[nodiscard]] std::span<const Join> joins() const { return joins_; }
  [[nodiscard]] std::span<const PlayerId> leaves() const { return leaves_; }
  /// Each player's commands are in the order that they were sent.
  [[nodiscard]] std::span<const SentCommand> commands() const { return commands_; }

 private:
  template <class>
  friend class detail::GameSimulation;

  const World<Game>* world_ = nullptr;
  Input idle_{};
  detail::Table<Input> replaced_;
  std::vector<Join> joins_;
  std::span<const PlayerId> leaves_;
  std::vector<SentCommand> commands_;
};

}  // namespace netcore
