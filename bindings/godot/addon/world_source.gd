class_name NetcoreWorldSource
extends NetcoreHandle
## What clients, rooms and replays have in common.

## Making a view runs hooks too.
signal _read_failed(text: String)

var _game: NetcoreGame


func _init(game: NetcoreGame) -> void:
	_game = game


## The confirmed world, as a copy.
func world() -> NetcoreWorld:
	return _read(Netcore.Which.CONFIRMED, Netcore.Mode.AUTOMATIC)


## Of that world's shared state and entities. It is the same in every language.
func checksum() -> int:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	NetcoreRaw.report(NetcoreRaw.checksum(_id, out))
	return NetcoreArena.int64_at(out)


## Takes the oldest event or message. Null if there is none.
func poll_event() -> NetcoreEvent:
	var memory: NetcoreArena = NetcoreArena.new()
	var value: int = memory.blank(_game._event.size)
	var moment: int = memory.blank(NetcoreRawFired._SIZE)
	if not NetcoreRaw.check(NetcoreRaw.poll_event(_id, value, moment)):
		return null
	var fired: NetcoreRawFired = NetcoreRawFired._read(moment)
	var event: NetcoreEvent = NetcoreEvent.new()
	event.value = _game._event.read(value)
	event.tick = fired.tick
	event.cancelled = fired.cancelled
	return event


func _read(which: Netcore.Which, feed: Netcore.Mode) -> NetcoreWorld:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreRawWorld.new()._put(memory)
	var result: int = NetcoreRaw.read_world(_id, which, feed, out)
	if result < 0:
		_read_failed.emit(NetcoreRaw.report_error())
	if result != Netcore.Result.OK:
		return null
	var copy: NetcoreWorld = NetcoreWorld.new(_game, NetcoreRawWorld._read(out))
	copy._copy_all()
	return copy
