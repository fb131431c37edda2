class_name NetcoreFrame
## What the players did in one tick.

var joins: Array[int]
## One for each join.
var profiles: Array[NetcoreValue] = []
var leaves: Array[int]
var commands: Array[NetcoreValue] = []
## One for each command; 0 is the server's program.
var senders: Array[int]

var _world: NetcoreWorld
var _held: Dictionary[int, NetcoreValue] = {}
var _before: Dictionary[int, NetcoreValue] = {}


func _init(world: NetcoreWorld, raw: NetcoreRawFrame) -> void:
	_world = world
	joins = NetcoreArena.uint32s_at(raw.joins, raw.join_count)
	leaves = NetcoreArena.uint32s_at(raw.leaves, raw.leave_count)
	senders = NetcoreArena.uint32s_at(raw.senders, raw.command_count)
	for index: int in raw.join_count:
		profiles.append(world._game._profile.read(raw.profiles, index))
	for index: int in raw.command_count:
		commands.append(world._game._command.read(raw.commands, index))


## What a player holds.
func input(player: int) -> NetcoreValue:
	if player not in _held:
		var memory: NetcoreArena = NetcoreArena.new()
		var out: int = memory.blank(16)
		if not NetcoreRaw.check(NetcoreRaw.input(_world._step, player, out, out + 8)):
			return null
		_held[player] = _world._game._input.read(NetcoreArena.int64_at(out))
		_before[player] = _world._game._input.read(NetcoreArena.int64_at(out + 8))
	return _held[player]


## How often a button was pressed since the last tick: [code]frame.presses(player, "jump")[/code].
func presses(player: int, button: String) -> int:
	var path: NodePath = NodePath(button.replace(".", ":"))
	var now: int = input(player).get_indexed(path)
	var before: int = _before[player].get_indexed(path)
	return (now - before) & 15
