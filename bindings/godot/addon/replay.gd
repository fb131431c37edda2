class_name NetcoreReplay
extends NetcoreWorldSource
## Plays what a server or a frame client recorded.


## The path may start with "user://". Null after an error.
static func open(game: NetcoreGame, path: String) -> NetcoreReplay:
	if not game._compile():
		return null
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var file: int = memory.text(ProjectSettings.globalize_path(path))
	var replay: NetcoreReplay = NetcoreReplay.new(game)
	return replay if replay._adopt(NetcoreRaw.replay_open(game._handle._id, file, out), out) else null


func info() -> NetcoreReplayInfo:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreReplayInfo.new()._put(memory)
	NetcoreRaw.report(NetcoreRaw.replay_read_info(_id, out))
	return NetcoreReplayInfo._read(out)


## False at the end.
func step() -> bool:
	return NetcoreRaw.check(NetcoreRaw.replay_step(_id))


func seek(tick: int) -> void:
	NetcoreRaw.report(NetcoreRaw.replay_seek(_id, tick))


## Plays the whole file aside, against each hash in it. Null after an error.
func verify() -> NetcoreComparison:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreComparison.new()._put(memory)
	return NetcoreComparison._read(out) if NetcoreRaw.check(NetcoreRaw.replay_verify(_id, out)) else null
