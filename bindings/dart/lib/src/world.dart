part of '../netcore.dart';

/// Each spawner numbers its own entities from 1.
extension type const EntityId._(int _bits) {
  const EntityId(int spawner, int serial) : this._(spawner << 32 | serial);

  static const none = EntityId._(0);

  /// The player that it was spawned for, or 0.
  int get spawner => _bits >>> 32;
  int get serial => _bits & 0xffffffff;
}

/// Random numbers that are the same on every machine.
final class Dice {
  Dice(this._state);

  int _state;

  /// Both ends are included.
  int between(int low, int high) => _using((memory) {
    final (state, roll) = (memory<Uint64>()..value = _state, memory<Int32>());
    _check(_c.roll(state, _int32(low), _int32(high), roll));
    _state = state.value;
    return roll.value;
  });
}

/// A world to look at. One that a hook is given lasts until the hook returns; any other is a copy.
final class WorldView<E extends Value, S extends Value> {
  WorldView._(this._game, _RawWorld raw)
    : _source = raw,
      tick = raw.tick,
      tickRate = raw.tickRate,
      finished = raw.finished;

  final Game<Value, E, S> _game;
  _RawWorld? _source;
  // Each is read when it is first asked for.
  Map<EntityId, E>? _entities;
  S? _shared;
  Value? _settings;
  List<Player>? _players;

  final int tick;
  final int tickRate;
  final bool finished;

  /// Sorted by id. On a state client it has only those in sight.
  Map<EntityId, E> get entities => _entities ??= _game._entity.readAll(_raw.entities);
  S get shared => _shared ??= _game._shared.read(_raw.shared);
  Value get settings => _settings ??= _game._settings.read(_raw.settings);

  /// Sorted by id.
  List<Player> get players =>
      _players ??= [for (var index = 0; index < _raw.playerCount; index++) Player._(_raw.players[index])];

  _RawWorld get _raw => _source ?? (throw StateError('This world lasted only until its hook returned'));

  T _during<T>(T Function() work) {
    try {
      return work();
    } finally {
      _source = null;
    }
  }

  void _copyAll() => _during(() => (entities, shared, settings, players));
}

/// What the rules change. Spawns and despawns take effect when the hook returns.
final class World<E extends Value, S extends Value> extends WorldView<E, S> {
  World._(super.game, super.raw) : super._();

  /// A room that is not joinable refuses new players.
  bool get joinable => _raw.joinable;
  set joinable(bool joinable) => _check(_c.setJoinable(_raw.step, _raw.joinable = joinable));

  /// For a player, who then owns it, or for nobody. The entity is copied now.
  EntityId spawn(E entity, {int player = 0}) =>
      EntityId._(_create((memory, id) => _c.spawn(_raw.step, _uint32(player), _game._entity.put(entity, memory), id)));

  /// False if the entity is gone or going already.
  bool despawn(EntityId id) => _check(_c.despawn(_raw.step, id._bits));
  void despawnAll(int player) => _check(_c.despawnAll(_raw.step, _uint32(player)));

  /// [where] needs [Game.privateEvents]. A [source] puts the event in step with that entity's picture.
  void emit(Value event, {Delivery delivery = Delivery.predicted, Presence? where, EntityId source = EntityId.none}) =>
      _using((memory) {
        final place = where?._toRaw(memory) ?? nullptr;
        _check(_c.emit(_raw.step, _game._event.put(event, memory), delivery._code, place, source._bits));
      });

  /// For this room, tick and key. Clients can foresee those of [Game.step].
  Dice dice([EntityId key = EntityId.none]) => Dice(_create((_, state) => _c.dice(_raw.step, key._bits, state)));

  /// Lag compensation: copies of the entities that can be hit, as the player saw them.
  Map<EntityId, E> asSeenBy(int player) => _using((memory) {
    final seen = _RawEntities.empty(memory);
    _store();
    _check(_c.asSeenBy(_raw.step, _uint32(player), seen));
    return _game._entity.readAll(seen.ref);
  });

  /// Makes clients show what this tick changes in one step.
  void changeLevel() => _check(_c.changeLevel(_raw.step));

  /// Makes this tick the room's last.
  void finish() => _check(_c.finish(_raw.step));

  void _store() {
    if (_entities case final changed?) _game._entity.writeAll(changed.values, _raw.entities);
    if (_shared case final changed?) _game._shared.write(changed, _raw.shared);
  }
}

/// What the players did in one tick.
final class Frame<I extends Value> {
  Frame._(this._game, this._world, _RawFrame raw)
    : joins = [
        for (var index = 0; index < raw.joinCount; index++)
          (player: raw.joins[index], profile: _game._profile.read(raw.profiles, index)),
      ],
      leaves = [for (var index = 0; index < raw.leaveCount; index++) raw.leaves[index]],
      commands = [
        for (var index = 0; index < raw.commandCount; index++)
          (player: raw.senders[index], command: _game._command.read(raw.commands, index)),
      ];

  final Game<I, Value, Value> _game;
  final World<Value, Value> _world;
  final _inputs = <int, (I, I)>{};

  final List<({int player, Value profile})> joins;
  final List<int> leaves;

  /// Player 0 is the server's program.
  final List<({int player, Value command})> commands;

  I input(int player) => _nowAndBefore(player).$1;

  /// How often a button was pressed since the last tick: `frame.presses(player, (input) => input.jump)`.
  int presses(int player, int Function(I input) button) {
    final (held, before) = _nowAndBefore(player);
    return (button(held) - button(before)) & 15;
  }

  (I, I) _nowAndBefore(int player) =>
      _inputs[player] ??= _using((memory) {
        final places = memory<Pointer<Void>>(2);
        _check(_c.input(_world._raw.step, _uint32(player), places, places + 1));
        return (_game._input.read(places[0]), _game._input.read(places[1]));
      });
}
