class_name NetcoreDice
## Random numbers that are the same on every machine. Rules get theirs from [method NetcoreWorld.dice].

var _memory: NetcoreArena = NetcoreArena.new()
var _state: int


func _init(state: int) -> void:
	_state = _memory.put(PackedInt64Array([state, 0]).to_byte_array())


## Both ends are included, and both must fit 32 bits.
func between(low: int, high: int) -> int:
	if not NetcoreRaw.check(NetcoreRaw.roll(_state, low, high, _state + 8)):
		return low
	return NetcoreNative.read(_state + 8, 4).decode_s32(0)
