class_name NetcoreServer
extends Node
## Has lobbies, which have rooms. In the tree it updates itself. Call [method stop] before it is freed, or to its
## clients it has crashed.

signal happened(event: NetcoreServerEvent)
## An update failed, such as for an error in a hook. That closes one room, and the others play on.
signal failed(text: String)

var _handle: NetcoreHandle = NetcoreHandle.new()
var _games: Array[NetcoreGame] = []


func _init() -> void:
	process_priority = -2


func _process(_delta: float) -> void:
	if _handle._id != 0:
		update()


## Starts to listen. False after an error, as are the others here that give a bool.
func start(options: NetcoreServerOptions = NetcoreServerOptions.new()) -> bool:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	_handle = NetcoreHandle.new()
	return _handle._adopt(NetcoreRaw.server_create(options._put(memory), out), out)


## Adds a lobby for a game.
func host(
	game: NetcoreGame,
	rooms: NetcoreRoomOptions = null,
	settings: NetcoreValue = null,
	lobby: NetcoreLobbyOptions = null
) -> bool:
	if not game._compile():
		return false
	_games.append(game)
	var memory: NetcoreArena = NetcoreArena.new()
	var value: int = game._settings.put(settings, memory) if settings else 0
	return (value != 0 or not settings) and _add_lobby(game._handle._id, value, rooms, lobby)


## Adds a lobby that runs no rules, and passes on the inputs of any game.
func host_relay(rooms: NetcoreRoomOptions = null, lobby: NetcoreLobbyOptions = null) -> bool:
	return _add_lobby(0, 0, rooms, lobby)


## Receives, runs the ticks that are due, sends, and emits the signals. The time is in nanoseconds.
func update(now: int = NetcoreRaw.now()) -> void:
	if NetcoreRaw.update(_handle._id, now) < 0:
		failed.emit(NetcoreRaw.report_error())
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreServerEvent.new()._put(memory)
	while _handle._id != 0 and NetcoreRaw.check(NetcoreRaw.server_poll(_handle._id, out)):
		happened.emit(NetcoreServerEvent._read(out))


func stats() -> NetcoreServerStats:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreServerStats.new()._put(memory)
	NetcoreRaw.report(NetcoreRaw.server_read_stats(_handle._id, out))
	return NetcoreServerStats._read(out)


func list_rooms() -> Array[NetcoreRoomListing]:
	return _handle._list_rooms()


## The address and the key in one, for [member NetcoreClientOptions.address].
func invite(host_name: String = "") -> String:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	NetcoreRaw.report(NetcoreRaw.server_invite(_handle._id, memory.text(host_name), out))
	return NetcoreNative.text(NetcoreArena.int64_at(out))


## Answers a request to join, with a profile of that game or none. Returns the player, or 0 if they got no seat.
func admit(request: int, game: NetcoreGame = null, profile: NetcoreValue = null) -> int:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var value: int = game._profile.put(profile, memory) if game and game._compile() else 0
	if value != 0 or not game:
		NetcoreRaw.report(NetcoreRaw.server_admit(_handle._id, request, game._handle._id if game else 0, value, out))
	return NetcoreArena.int64_at(out)


func refuse(request: int, why: String) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	NetcoreRaw.report(NetcoreRaw.server_refuse(_handle._id, request, memory.text(why)))


## Tells every client why. Let it update until [member NetcoreServerStats.stopped].
func stop(why: String = "the server was stopped") -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	NetcoreRaw.report(NetcoreRaw.server_stop(_handle._id, memory.text(why)))


## Opens a room before any client asks for it. What is left out comes from the lobby. Null after an error.
func open_room(
	game: NetcoreGame,
	room_name: String,
	options: NetcoreRoomOptions = null,
	settings: NetcoreValue = null,
	saved: PackedByteArray = []
) -> NetcoreRoom:
	if not game._compile():
		return null
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var value: int = game._settings.put(settings, memory) if settings else 0
	if settings and value == 0:
		return null
	var chosen: int = options._put(memory) if options else 0
	var world: int = memory.put(saved) if saved else 0
	var result: int = NetcoreRaw.room_open(
		_handle._id, game._handle._id, memory.text(room_name), value, chosen, world, saved.size(), out
	)
	var room: NetcoreRoom = NetcoreRoom.new(game)
	return room if room._adopt(result, out) else null


## Null if no such room is open.
func find_room(game: NetcoreGame, room_name: String) -> NetcoreRoom:
	if not game._compile():
		return null
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var room: NetcoreRoom = NetcoreRoom.new(game)
	var result: int = NetcoreRaw.room_find(_handle._id, game._handle._id, memory.text(room_name), out)
	return room if room._adopt(result, out) else null


func _add_lobby(game: int, settings: int, rooms: NetcoreRoomOptions, lobby: NetcoreLobbyOptions) -> bool:
	var memory: NetcoreArena = NetcoreArena.new()
	var of_lobby: int = lobby._put(memory) if lobby else 0
	var of_rooms: int = rooms._put(memory) if rooms else 0
	return NetcoreRaw.check(NetcoreRaw.server_host(_handle._id, game, settings, of_lobby, of_rooms))
