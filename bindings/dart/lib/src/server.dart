part of '../netcore.dart';

/// Has lobbies, which have rooms. [stop] it before [close], or to its clients it has crashed.
final class Server extends NativeObject {
  Server([ServerOptions options = const ServerOptions()])
    : super._(_create((memory, id) => _c.serverCreate(options._toRaw(memory), id)));

  /// Adds a lobby for a game.
  void host(
    Game game, {
    Value? settings,
    RoomOptions rooms = const RoomOptions(),
    LobbyOptions lobby = const LobbyOptions(),
  }) => game._compiled(
    (rules) => _using(
      (memory) => _check(
        _c.serverHost(_id, rules, game._settings.put(settings, memory), lobby._toRaw(memory), rooms._toRaw(memory)),
      ),
    ),
  );

  /// Adds a lobby that runs no rules, and passes on the inputs of any game.
  void hostRelay({RoomOptions rooms = const RoomOptions(), LobbyOptions lobby = const LobbyOptions()}) =>
      _using((memory) => _check(_c.serverHost(_id, 0, nullptr, lobby._toRaw(memory), rooms._toRaw(memory))));

  /// Receives, runs the ticks that are due, and sends.
  void update([int? time]) => _check(_c.update(_id, time ?? now()));

  /// Blocks the isolate until [update] has work.
  void wait([Duration limit = const Duration(milliseconds: 250)]) => _check(_c.wait(_id, _int32(limit.inMilliseconds)));

  /// Takes what has happened, oldest first.
  List<ServerEvent> poll() => _using((memory) {
    final raw = _RawServerEvent.empty(memory);
    return [for (; _check(_c.serverPoll(_id, raw));) ServerEvent._(raw.ref)];
  });

  ServerStats get stats => _using((memory) {
    final raw = _RawServerStats.empty(memory);
    _check(_c.serverReadStats(_id, raw));
    return ServerStats._(raw.ref);
  });

  List<RoomListing> get rooms => _listRooms(_id);

  /// The address and the key in one, for [ClientOptions.address].
  String invite([String? host]) => _readString((memory, text) => _c.serverInvite(_id, memory.text(host), text));

  /// Answers a request to join. Returns the player, or 0 if they have gone or got no seat.
  int admit(int request) => _readNumber((_, player) => _c.serverAdmit(_id, request, 0, nullptr, player));

  int admitWithProfile(int request, Game game, Value profile) => game._compiled(
    (rules) => _readNumber(
      (memory, player) => _c.serverAdmit(_id, request, rules, game._profile.put(profile, memory), player),
    ),
  );

  void refuse(int request, String why) => _using((memory) => _check(_c.serverRefuse(_id, request, memory.text(why))));

  /// Tells every client why. Go on updating until [ServerStats.stopped].
  void stop([String? why]) => _using((memory) => _check(_c.serverStop(_id, memory.text(why))));

  /// Opens a room before any client asks for it. What is left out comes from the lobby.
  Room<E, S> openRoom<E extends Value, S extends Value>(
    Game<Value, E, S> game,
    String name, {
    Value? settings,
    RoomOptions? options,
    Uint8List? saved,
  }) {
    int open(int rules) => _create(
      (memory, id) => _c.roomOpen(
        _id,
        rules,
        memory.text(name),
        game._settings.put(settings, memory),
        options?._toRaw(memory) ?? nullptr,
        saved == null ? nullptr : memory.bytes(saved).cast(),
        saved?.length ?? 0,
        id,
      ),
    );
    return Room._(game, game._compiled(open));
  }

  /// Null if no such room is open.
  Room<E, S>? findRoom<E extends Value, S extends Value>(Game<Value, E, S> game, String name) {
    final id = game._compiled((rules) => _create((memory, id) => _c.roomFind(_id, rules, memory.text(name), id)));
    return id == 0 ? null : Room._(game, id);
  }
}

/// A room, for the server's program. [close] frees only this object, and [end] closes the room.
final class Room<E extends Value, S extends Value> extends WorldSource<E, S> {
  Room._(super.game, super.id) : super._();

  WorldView<E, S> get world => _read(_whichConfirmed)!;

  /// Puts a command in the next frame, from player 0.
  void submit(Value command) => _using((memory) => _check(_c.roomSubmit(_id, _game._command.put(command, memory))));

  /// Sends a reliable message that enters no frame; by default, to everyone.
  void emit(Value message, {Presence? where}) => _using(
    (memory) => _check(_c.roomEmitReliable(_id, _game._event.put(message, memory), where?._toRaw(memory) ?? nullptr)),
  );

  /// Takes the players who have left, with what they owned.
  List<({Player player, Map<EntityId, E> owned})> pollLeavers() => _using((memory) {
    final (player, owned) = (_RawPlayer.empty(memory), _RawEntities.empty(memory));
    return [
      for (; _check(_c.roomPollLeaver(_id, player, owned));)
        (player: Player._(player.ref), owned: _game._entity.readAll(owned.ref)),
    ];
  });

  /// The world and its settings, for [Server.openRoom].
  Uint8List save() => _using((memory) {
    final (bytes, size) = (memory<Pointer<Void>>(), memory<Uint32>());
    _check(_c.roomSave(_id, bytes, size));
    return Uint8List.fromList(bytes.value.cast<Uint8>().asTypedList(size.value));
  });

  void kick(int player, String why) => _using((memory) => _check(_c.kick(_id, _uint32(player), memory.text(why))));
  void switchEveryone(Mode mode) => _check(_c.switchEveryone(_id, mode._code));
  void end(String why) => _using((memory) => _check(_c.roomClose(_id, memory.text(why))));
}
