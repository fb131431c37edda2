part of '../netcore.dart';

/// One of a game's events. A cancelled one fired earlier, from a prediction that turned out wrong.
typedef Fired = ({Value event, int tick, bool cancelled});

/// What clients, rooms and replays have in common.
abstract base class WorldSource<E extends Value, S extends Value> extends NativeObject {
  WorldSource._(this._game, super.id) : super._();

  final Game<Value, E, S> _game;

  /// Of the confirmed world's shared state and entities. It is the same in every language.
  int get checksum => _readNumber((_, checksum) => _c.checksum(_id, checksum));

  /// Takes the events and messages that have come, oldest first.
  List<Fired> pollEvents() => _using((memory) {
    final (event, fired) = (memory.allocate<Void>(_game._event.size), _RawFired.empty(memory));
    return [
      for (; _check(_c.pollEvent(_id, event, fired));)
        (event: _game._event.read(event), tick: fired.ref.tick, cancelled: fired.ref.cancelled),
    ];
  });

  WorldView<E, S>? _read(int which, [Mode feed = Mode.automatic]) => _using((memory) {
    final raw = _RawWorld.empty(memory);
    return _check(_c.readWorld(_id, which, feed._code, raw)) ? (WorldView._(_game, raw.ref).._copyAll()) : null;
  });
}

/// One player's, or one couch's, side of a match. [leave] before [close], or the seats stay taken.
final class Client<I extends Value, E extends Value, S extends Value> extends WorldSource<E, S> {
  /// Starts to connect. With a null [join] it enters no room, and can list them first.
  Client(Game<I, E, S> game, ClientOptions options, {JoinOptions? join = const JoinOptions()})
    : super._(
        game,
        game._compiled(
          (rules) => _create(
            (memory, id) => _c.clientCreate(rules, options._toRaw(memory), join?._toRaw(memory) ?? nullptr, id),
          ),
        ),
      );

  /// Receives, steps, predicts and sends. Call it once a picture.
  void update([int? time]) => _check(_c.update(_id, time ?? now()));

  /// For a program with no picture: blocks the isolate until [update] has work.
  void wait([Duration limit = const Duration(milliseconds: 250)]) => _check(_c.wait(_id, _int32(limit.inMilliseconds)));

  /// What to draw: my entities predicted, and others interpolated. Null while there is none.
  WorldView<E, S>? view([Mode feed = Mode.automatic]) => _read(_whichView, feed);
  WorldView<E, S>? predicted([Mode feed = Mode.automatic]) => _read(_whichPredicted, feed);
  WorldView<E, S>? confirmed([Mode feed = Mode.automatic]) => _read(_whichConfirmed, feed);

  /// What the player holds from now on. Keep one input and change it, so that its presses count on.
  void setInput(I input, {int seat = 0}) =>
      _using((memory) => _check(_c.clientSetInput(_id, _uint32(seat), _game._input.put(input, memory))));

  /// Applied once and in order. A notice follows with the number that this returns.
  int send(Value command, {int seat = 0}) =>
      _readNumber((memory, number) => _c.clientSend(_id, _uint32(seat), _game._command.put(command, memory), number));

  /// Takes the notices that have come, oldest first.
  List<Notice> poll() => _using((memory) {
    final raw = _RawNotice.empty(memory);
    return [for (; _check(_c.clientPoll(_id, raw));) Notice._(raw.ref)];
  });

  Status get status => stats.status;

  ClientStats get stats => _using((memory) {
    final raw = _RawClientStats.empty(memory);
    _check(_c.clientReadStats(_id, raw));
    return ClientStats._(raw.ref);
  });

  /// It is 0 until the client has joined.
  int player([int seat = 0]) => _readNumber((_, player) => _c.clientPlayer(_id, _uint32(seat), player));

  /// The secrets that give these seats back, for [JoinOptions.tokens].
  String get tokens => _readString((_, text) => _c.clientTokens(_id, text));

  /// Leaves the present room, if any. [settings] count if this opens a relay room.
  void join(JoinOptions join, {Value? settings}) =>
      _using((memory) => _check(_c.clientJoin(_id, join._toRaw(memory), _game._settings.put(settings, memory))));

  /// Switches feeds during play. Nothing resets.
  void setMode(Mode mode) => _check(_c.clientSetMode(_id, mode._code));
  void setTuning(Tuning tuning) => _using((memory) => _check(_c.clientSetTuning(_id, tuning._toRaw(memory))));

  /// Needs a network in memory, or [ClientOptions.simulatedLink].
  void setLink(LinkConditions link) => _using((memory) => _check(_c.clientSetLink(_id, link._toRaw(memory))));

  /// Frees the seats, and stays connected.
  void leave() => _check(_c.clientLeave(_id));

  /// Closes the connection, and keeps the seats for [rejoin].
  void disconnect() => _check(_c.clientDisconnect(_id));
  void rejoin([Base start = Base.cheapest]) => _check(_c.clientRejoin(_id, start._code));

  /// A notice says when [rooms] has the answer.
  void listLobbies() => _check(_c.clientListLobbies(_id));
  List<RoomListing> get rooms => _listRooms(_id);

  /// Whose sight a state spectator gets.
  void follow(int player) => _check(_c.clientFollow(_id, _uint32(player)));

  /// For the room's creator, as is [switchEveryone].
  void kick(int player) => _check(_c.kick(_id, _uint32(player), nullptr));
  void switchEveryone(Mode mode) => _check(_c.switchEveryone(_id, mode._code));

  /// Changes one field of the frame feed's world, to show a desync being repaired.
  void corruptWorld() => _check(_c.clientCorruptWorld(_id));
}

/// Plays what a server or a frame client recorded.
final class Replay<E extends Value, S extends Value> extends WorldSource<E, S> {
  Replay(Game<Value, E, S> game, String path)
    : super._(game, game._compiled((rules) => _create((memory, id) => _c.replayOpen(rules, memory.text(path), id))));

  WorldView<E, S> get world => _read(_whichConfirmed)!;

  ReplayInfo get info => _using((memory) {
    final raw = _RawReplayInfo.empty(memory);
    _check(_c.replayReadInfo(_id, raw));
    return ReplayInfo._(raw.ref);
  });

  /// False at the end.
  bool step() => _check(_c.replayStep(_id));
  void seek(int tick) => _check(_c.replaySeek(_id, tick));

  /// Plays the whole file aside, against each hash in it.
  Comparison verify() => _using((memory) {
    final raw = _RawComparison.empty(memory);
    _check(_c.replayVerify(_id, raw));
    return Comparison._(raw.ref);
  });
}
