class_name NetcoreClient
extends Node
## One player's, or one couch's, side of a match. In the tree it updates itself, before its parent's next picture.
## Call [method leave] before it is freed, or its seats stay taken.

## Also after a reconnect. [method tokens] is worth saving now.
signal joined(same_seats: bool)
## It was refused, or is out of its room.
signal left(reason: Netcore.Reason, text: String)
## To one that was not asked for.
signal mode_changed(mode: Netcore.Mode, why: String)
## It has been repaired. The text has a line for each field that differed.
signal desynced(tick: int, differences: String)
signal command_done(number: int, applied: bool, seat: int)
signal rooms_listed(rooms: Array[NetcoreRoomListing])
signal warned(text: String)
signal event_fired(event: NetcoreEvent)
## An update or a view failed, such as for an error in a hook.
signal failed(text: String)

var _source: NetcoreWorldSource = NetcoreWorldSource.new(null)


func _init() -> void:
	process_priority = -1


func _process(_delta: float) -> void:
	if _source._id != 0:
		update()


## Starts to connect, and drops any earlier connection. With a null join it enters no room. False after an error.
func start(
	game: NetcoreGame, options: NetcoreClientOptions, join_options: NetcoreJoinOptions = NetcoreJoinOptions.new()
) -> bool:
	_source = NetcoreWorldSource.new(game)
	_source._read_failed.connect(failed.emit)
	if not game._compile():
		return false
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var where: int = join_options._put(memory) if join_options else 0
	return _source._adopt(NetcoreRaw.client_create(game._handle._id, options._put(memory), where, out), out)


## Receives, steps, predicts, sends, and emits the signals. The time is in nanoseconds.
func update(now: int = NetcoreRaw.now()) -> void:
	var source: NetcoreWorldSource = _source
	if NetcoreRaw.update(source._id, now) < 0:
		failed.emit(NetcoreRaw.report_error())
		return
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreNotice.new()._put(memory)
	while NetcoreRaw.check(NetcoreRaw.client_poll(source._id, out)):
		_announce(NetcoreNotice._read(out))
	var event: NetcoreEvent = source.poll_event()
	while event:
		event_fired.emit(event)
		event = source.poll_event()


## What to draw: my entities predicted, and others interpolated. Null while there is none.
func view(feed: Netcore.Mode = Netcore.Mode.AUTOMATIC) -> NetcoreWorld:
	return _source._read(Netcore.Which.VIEW, feed) if _source._id != 0 else null


func predicted(feed: Netcore.Mode = Netcore.Mode.AUTOMATIC) -> NetcoreWorld:
	return _source._read(Netcore.Which.PREDICTED, feed) if _source._id != 0 else null


func confirmed(feed: Netcore.Mode = Netcore.Mode.AUTOMATIC) -> NetcoreWorld:
	return _source._read(Netcore.Which.CONFIRMED, feed) if _source._id != 0 else null


## Of the confirmed world's shared state and entities. It is the same in every language.
func checksum() -> int:
	return _source.checksum()


## What the player holds from now on. Keep one input and change it, so that its presses count on.
func set_input(input: NetcoreValue, seat: int = 0) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	var value: int = _source._game._input.put(input, memory) if _is_started() else 0
	if value != 0:
		NetcoreRaw.report(NetcoreRaw.client_set_input(_source._id, seat, value))


## Applied once and in order. [signal command_done] follows with the number that this returns; 0 after an error.
func send(command: NetcoreValue, seat: int = 0) -> int:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var value: int = _source._game._command.put(command, memory) if _is_started() else 0
	if value != 0:
		NetcoreRaw.report(NetcoreRaw.client_send(_source._id, seat, value, out))
	return NetcoreArena.int64_at(out)


func stats() -> NetcoreClientStats:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreClientStats.new()._put(memory)
	NetcoreRaw.report(NetcoreRaw.client_read_stats(_source._id, out))
	return NetcoreClientStats._read(out)


## It is 0 until the client has joined.
func player(seat: int = 0) -> int:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	NetcoreRaw.report(NetcoreRaw.client_player(_source._id, seat, out))
	return NetcoreArena.int64_at(out)


## The secrets that give these seats back, for [member NetcoreJoinOptions.tokens].
func tokens() -> String:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	NetcoreRaw.report(NetcoreRaw.client_tokens(_source._id, out))
	return NetcoreNative.text(NetcoreArena.int64_at(out))


## Leaves the present room, if any. The settings count if this opens a relay room.
func join(options: NetcoreJoinOptions, settings: NetcoreValue = null) -> void:
	if not _is_started():
		return
	var memory: NetcoreArena = NetcoreArena.new()
	var value: int = _source._game._settings.put(settings, memory) if settings else 0
	if value != 0 or not settings:
		NetcoreRaw.report(NetcoreRaw.client_join(_source._id, options._put(memory), value))


## Switches feeds during play. Nothing resets.
func set_mode(mode: Netcore.Mode) -> void:
	NetcoreRaw.report(NetcoreRaw.client_set_mode(_source._id, mode))


func set_tuning(tuning: NetcoreTuning) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	NetcoreRaw.report(NetcoreRaw.client_set_tuning(_source._id, tuning._put(memory)))


## Needs a network in memory, or [member NetcoreClientOptions.simulated_link].
func set_link(link: NetcoreLinkConditions) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	NetcoreRaw.report(NetcoreRaw.client_set_link(_source._id, link._put(memory)))


## Frees the seats, and stays connected.
func leave() -> void:
	NetcoreRaw.report(NetcoreRaw.client_leave(_source._id))


## Closes the connection, and keeps the seats for [method rejoin].
func disconnect_from_server() -> void:
	NetcoreRaw.report(NetcoreRaw.client_disconnect(_source._id))


func rejoin(base: Netcore.Base = Netcore.Base.CHEAPEST) -> void:
	NetcoreRaw.report(NetcoreRaw.client_rejoin(_source._id, base))


## [signal rooms_listed] follows.
func list_lobbies() -> void:
	NetcoreRaw.report(NetcoreRaw.client_list_lobbies(_source._id))


## Whose sight a state spectator gets.
func follow(followed: int) -> void:
	NetcoreRaw.report(NetcoreRaw.client_follow(_source._id, followed))


## For the room's creator, as is [method switch_everyone].
func kick(kicked: int) -> void:
	NetcoreRaw.report(NetcoreRaw.kick(_source._id, kicked, 0))


func switch_everyone(mode: Netcore.Mode) -> void:
	NetcoreRaw.report(NetcoreRaw.switch_everyone(_source._id, mode))


## Changes one field of the frame feed's world, to show a desync being repaired.
func corrupt_world() -> void:
	NetcoreRaw.report(NetcoreRaw.client_corrupt_world(_source._id))


func _is_started() -> bool:
	if _source._id == 0:
		push_error("This client has not been started.")
	return _source._id != 0


func _announce(notice: NetcoreNotice) -> void:
	match notice.kind:
		Netcore.NoticeKind.JOINED:
			joined.emit(notice.same_seats)
		Netcore.NoticeKind.OUT:
			left.emit(notice.reason, notice.text)
		Netcore.NoticeKind.MODE_CHANGED:
			mode_changed.emit(notice.mode, notice.text)
		Netcore.NoticeKind.DESYNC:
			desynced.emit(notice.tick, notice.text)
		Netcore.NoticeKind.COMMAND_DONE:
			command_done.emit(notice.number, notice.applied, notice.seat)
		Netcore.NoticeKind.ROOMS:
			rooms_listed.emit(_source._list_rooms())
		Netcore.NoticeKind.WARNING:
			warned.emit(notice.text)
