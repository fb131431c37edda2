class_name NetcoreDiscovery
extends Node
## While it is in the tree, it asks the local networks for discoverable servers.

var _handle: NetcoreHandle = NetcoreHandle.new()


func _enter_tree() -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var _opened: bool = _handle._adopt(NetcoreRaw.discovery_create(out), out)


func _exit_tree() -> void:
	_handle = NetcoreHandle.new()


func _process(_delta: float) -> void:
	if _handle._id != 0:
		NetcoreRaw.report(NetcoreRaw.update(_handle._id, NetcoreRaw.now()))


## Those that answered in the last 3 seconds.
func servers() -> Array[NetcoreFoundServer]:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreFoundServer.new()._put(memory)
	var found: Array[NetcoreFoundServer] = []
	while _handle._id != 0 and NetcoreRaw.check(NetcoreRaw.discovery_server(_handle._id, found.size(), out)):
		found.append(NetcoreFoundServer._read(out))
	return found
