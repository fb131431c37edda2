class_name NetcoreRoom
extends NetcoreWorldSource
## A room, for the server's program. It comes from [NetcoreServer].


class Leaver:
	var player: NetcorePlayer
	var owned: Dictionary[int, NetcoreValue]


## Puts a command in the next frame, from player 0.
func submit(command: NetcoreValue) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	var value: int = _game._command.put(command, memory)
	if value != 0:
		NetcoreRaw.report(NetcoreRaw.room_submit(_id, value))


## Sends a reliable message that enters no frame; by default, to everyone.
func emit(message: NetcoreValue, where: NetcorePresence = null) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	var value: int = _game._event.put(message, memory)
	if value != 0:
		NetcoreRaw.report(NetcoreRaw.room_emit_reliable(_id, value, where._put(memory) if where else 0))


## Takes the player who left longest ago. Null if there is none.
func poll_leaver() -> Leaver:
	var memory: NetcoreArena = NetcoreArena.new()
	var player: int = memory.blank(NetcorePlayer._SIZE)
	var owned: int = memory.blank(NetcoreRawEntities._SIZE)
	if not NetcoreRaw.check(NetcoreRaw.room_poll_leaver(_id, player, owned)):
		return null
	var leaver: Leaver = Leaver.new()
	leaver.player = NetcorePlayer._read(player)
	leaver.owned = _game._entity.read_all(NetcoreRawEntities._read(owned))
	return leaver


## The world and its settings, for [method NetcoreServer.open_room].
func save() -> PackedByteArray:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank(16)
	NetcoreRaw.report(NetcoreRaw.room_save(_id, out, out + 8))
	return NetcoreNative.read(NetcoreArena.int64_at(out), NetcoreArena.int64_at(out + 8))


func kick(player: int, why: String) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	NetcoreRaw.report(NetcoreRaw.kick(_id, player, memory.text(why)))


func switch_everyone(mode: Netcore.Mode) -> void:
	NetcoreRaw.report(NetcoreRaw.switch_everyone(_id, mode))


func close(why: String) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	NetcoreRaw.report(NetcoreRaw.room_close(_id, memory.text(why)))
