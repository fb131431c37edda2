class_name NetcoreArena
## Native memory that lasts as long as this object. Only the add-on itself uses it.

var _blocks: Array[int] = []


static func zeros(size: int) -> PackedByteArray:
	var bytes: PackedByteArray = []
	if bytes.resize(size) == OK:
		bytes.fill(0)
	return bytes


## The handle, id or address that a call left at an address.
static func int64_at(address: int) -> int:
	return NetcoreNative.read(address, 8).decode_s64(0)


static func uint32s_at(address: int, count: int) -> Array[int]:
	var bytes: PackedByteArray = NetcoreNative.read(address, 4 * count)
	var numbers: Array[int] = []
	for index: int in count:
		numbers.append(bytes.decode_u32(4 * index))
	return numbers


static func store(address: int, bytes: PackedByteArray) -> void:
	var _size: int = NetcoreNative.write(address, bytes)


## Zeroed. By default it has room for any number that a call leaves.
func blank(size: int = 8) -> int:
	_blocks.append(NetcoreRaw.allocate(size))
	return _blocks[-1]


## A 0 follows the bytes.
func put(bytes: PackedByteArray) -> int:
	var address: int = blank(bytes.size() + 1)
	store(address, bytes)
	return address


func text(string: String) -> int:
	return put(string.to_utf8_buffer())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for block: int in _blocks:
			var _none: int = NetcoreRaw.release(block)
