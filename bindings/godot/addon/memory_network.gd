class_name NetcoreMemoryNetwork
extends NetcoreHandle
## A network for tests and for playing alone. Time on it is whatever [code]update[/code] is told.


func _init(faults_seed: int = 1) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var _made: bool = _adopt(NetcoreRaw.network_create(faults_seed, out), out)
