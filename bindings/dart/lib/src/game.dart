part of '../netcore.dart';

/// A game's rules, with its input [I], entities [E] and shared state [S]. The optional hooks are mixins, such as
/// [HasReferee]. What a hook throws is thrown again, with its stack, by the call that ran the hook.
abstract base class Game<I extends Value, E extends Value, S extends Value> {
  /// Each type is given by its constructors, one for each kind. They make the blank values: an input is hands off.
  Game(
    this.name, {
    this.version = 1,
    required I Function() input,
    required List<E Function()> entities,
    required S Function() shared,
    Value Function() settings = None.new,
    List<Value Function()> commands = const [None.new],
    List<Value Function()> events = const [None.new],
    Value Function() profile = None.new,
  }) : _input = _ValueType('input', [input]),
       _entity = _ValueType('entities', entities),
       _shared = _ValueType('shared state', [shared]),
       _settings = _ValueType('settings', [settings]),
       _command = _ValueType('commands', commands),
       _event = _ValueType('events', events),
       _profile = _ValueType('profile', [profile]);

  final String name;
  final int version;
  final _ValueType<I> _input;
  final _ValueType<E> _entity;
  final _ValueType<S> _shared;
  final _ValueType<Value> _settings, _command, _event, _profile;

  /// Of what each machine loads for itself. A client with another is refused.
  int get assetsHash => 0;

  /// A longer jump in presence is not smoothed; 0 for no limit.
  double get snapDistance => 0;

  /// Whether the rules emit an event with a presence.
  bool get privateEvents => false;

  /// Runs everywhere, also in prediction. It must be deterministic, and keep all that changes in the world.
  void step(World<E, S> world, Frame<I> frame);

  void _runStep(_RawWorld raw, _RawFrame frame, {required bool refereeing}) {
    final world = World._(this, raw);
    world._during(() {
      (refereeing ? (this as HasReferee<I, E, S>).referee : step)(world, Frame._(this, world, frame));
      world._store();
    });
  }

  T _look<T>(_RawWorld raw, T Function(WorldView<E, S> world) work) {
    final world = WorldView._(this, raw);
    return world._during(() => work(world));
  }

  void _runCoast(_RawEntities raw, Value settings) {
    final entities = _entity.readAll(raw).values;
    for (final entity in entities) {
      (this as HasCoast<I, E, S>).coast(entity, settings);
    }
    _entity.writeAll(entities, raw);
  }

  /// Runs [work] with a handle of these rules. What it makes from that keeps them alive.
  T _compiled<T>(T Function(int game) work) {
    final key = ++_lastKey;
    final id = _create((memory, id) => _c.gameCreate(_toRaw(memory)..ref.user = Pointer.fromAddress(key), id));
    _games[key] = this;
    try {
      return work(id);
    } finally {
      _c.destroy(id);
    }
  }

  Pointer<_RawRules> _toRaw(_Arena memory) {
    final rules = _RawRules.empty(memory);
    final raw =
        rules.ref
          ..name = memory.text(name)
          ..version = _uint32(version)
          ..assetsHash = assetsHash
          ..snapDistance = snapDistance
          ..privateEvents = privateEvents
          ..step = Pointer.fromFunction(_onStep, _failed)
          ..release = Pointer.fromFunction(_onRelease);
    _input.describe(raw.input, memory);
    _entity.describe(raw.entity, memory);
    _shared.describe(raw.shared, memory);
    _settings.describe(raw.settings, memory);
    _command.describe(raw.command, memory);
    _event.describe(raw.event, memory);
    _profile.describe(raw.profile, memory);
    if (this is HasReferee) raw.referee = Pointer.fromFunction(_onReferee, _failed);
    if (this is HasValid) raw.valid = Pointer.fromFunction(_onValid, _failed);
    if (this is HasAllows) raw.allows = Pointer.fromFunction(_onAllows, _failed);
    if (this is HasPresence) raw.presence = Pointer.fromFunction(_onPresence, _failed);
    if (this is HasVisibility) raw.visibility = Pointer.fromFunction(_onVisibility, _failed);
    if (this is HasBlend) raw.blend = Pointer.fromFunction(_onBlend, _failed);
    if (this is HasPredicts) raw.predicts = Pointer.fromFunction(_onPredicts, _failed);
    if (this case HasCoast(:final sendTurns)) {
      raw
        ..coast = Pointer.fromFunction(_onCoast, _failed)
        ..sendTurns = sendTurns;
    }
    if (this case HasTargets(:final maxRewind)) {
      raw
        ..canBeHit = Pointer.fromFunction(_onCanBeHit, _failed)
        ..maxRewind = maxRewind;
    }
    return rules;
  }
}

base mixin HasReferee<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  /// Runs after [step], only where the whole world is confirmed.
  void referee(World<E, S> world, Frame<I> frame);
}

base mixin HasValid<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  /// An input that fails is never applied.
  bool valid(I input);
}

base mixin HasAllows<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  bool allows(WorldView<E, S> world, int player, Value command);
}

base mixin HasPresence<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  /// Without it, everyone sees everything.
  Presence presence(E entity, Value settings);
}

base mixin HasVisibility<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  /// For line of sight. An event has [EntityId.none].
  Visibility visibility(WorldView<E, S> world, Viewer viewer, Presence subject, EntityId entity);
}

base mixin HasCoast<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  /// One tick of motion that needs no news.
  void coast(E entity, Value settings);

  /// Whether to send a change of course without the position that follows.
  bool get sendTurns => false;
}

base mixin HasBlend<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  /// Without it, the view blends each field by its type.
  E blend(E from, E to, double share);
}

base mixin HasPredicts<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  /// Whether to draw an entity in the present, as that player's own are.
  bool predicts(WorldView<E, S> world, int player, E entity);
}

base mixin HasTargets<I extends Value, E extends Value, S extends Value> on Game<I, E, S> {
  /// What [World.asSeenBy] rewinds.
  bool canBeHit(E entity);

  /// In seconds, up to 1.
  double get maxRewind => 0.5;
}

/// One state client, as [HasVisibility.visibility] sees it.
typedef Viewer = ({List<int> players, bool spectator, List<Presence> eyes});

typedef _Address = Pointer<Void>;

const _failed = -4;
final _games = <int, Game>{};
var _lastKey = 0;

/// Keeps what a hook throws until netcore has returned.
int _hook<G extends Game>(_Address user, void Function(G game) work) {
  try {
    work(_games[user.address]! as G);
    return 0;
  } on Object catch (error, stack) {
    _thrownByHook ??= (error, stack);
    return _using((memory) => _c.fail(memory.bytes(utf8.encode('$error'))));
  }
}

void _onRelease(_Address user) => _games.remove(user.address);

int _onStep(_Address user, Pointer<_RawWorld> world, Pointer<_RawFrame> frame) =>
    _hook<Game>(user, (game) => game._runStep(world.ref, frame.ref, refereeing: false));

int _onReferee(_Address user, Pointer<_RawWorld> world, Pointer<_RawFrame> frame) =>
    _hook<Game>(user, (game) => game._runStep(world.ref, frame.ref, refereeing: true));

int _onValid(_Address user, _Address input, Pointer<Bool> answer) =>
    _hook<HasValid>(user, (game) => answer.value = game.valid(game._input.read(input)));

int _onCanBeHit(_Address user, _Address entity, Pointer<Bool> answer) =>
    _hook<HasTargets>(user, (game) => answer.value = game.canBeHit(game._entity.read(entity)));

int _onAllows(_Address user, Pointer<_RawWorld> raw, int player, _Address command, Pointer<Bool> answer) =>
    _hook<HasAllows>(user, (game) {
      answer.value = game._look(raw.ref, (world) => game.allows(world, player, game._command.read(command)));
    });

int _onPredicts(_Address user, Pointer<_RawWorld> raw, int player, _Address entity, Pointer<Bool> answer) =>
    _hook<HasPredicts>(user, (game) {
      answer.value = game._look(raw.ref, (world) => game.predicts(world, player, game._entity.read(entity)));
    });

int _onPresence(_Address user, _Address entity, _Address settings, Pointer<_RawPresence> answer) =>
    _hook<HasPresence>(user, (game) {
      final presence = game.presence(game._entity.read(entity), game._settings.read(settings));
      _using((memory) => answer.ref = presence._toRaw(memory).ref);
    });

int _onVisibility(
  _Address user,
  Pointer<_RawWorld> raw,
  Pointer<_RawViewer> who,
  Pointer<_RawPresence> subject,
  int entity,
  Pointer<Int32> answer,
) => _hook<HasVisibility>(user, (game) {
  final viewer = (
    players: [for (var index = 0; index < who.ref.playerCount; index++) who.ref.players[index]],
    spectator: who.ref.spectator,
    eyes: [for (var index = 0; index < who.ref.eyeCount; index++) Presence._(who.ref.eyes[index])],
  );
  final where = Presence._(subject.ref);
  answer.value = game._look(raw.ref, (world) => game.visibility(world, viewer, where, EntityId._(entity)))._code;
});

int _onCoast(_Address user, Pointer<_RawEntities> entities, _Address settings) =>
    _hook<Game>(user, (game) => game._runCoast(entities.ref, game._settings.read(settings)));

int _onBlend(_Address user, _Address from, _Address to, double share) => _hook<HasBlend>(user, (game) {
  game._entity.write(game.blend(game._entity.read(from), game._entity.read(to), share), to);
});
