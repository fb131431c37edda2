class_name NetcoreValueType
## How values of one type lie in native memory: the kind if there are several, and then each kind's fields.
## Only the add-on itself uses it.

var size: int = 0

var _role: String
var _kinds: Array[NetcoreFields] = []
var _starts: Array[int] = []
var _indices: Dictionary[GDScript, int] = {}


func _init(role: String, classes: Array[GDScript]) -> void:
	_role = role
	size = 1 if classes.size() > 1 else 0
	for value_class: GDScript in classes:
		if value_class:
			_indices[value_class] = _kinds.size()
			_kinds.append(NetcoreFields.new(value_class))
			_starts.append(size)
			size += _kinds[-1]._size


## False after an error.
func describe(raw: NetcoreRawType, memory: NetcoreArena) -> bool:
	var fields: Array[PackedByteArray] = []
	var blank: PackedByteArray = NetcoreArena.zeros(size)
	if _kinds.size() > 1:
		var kind: NetcoreRawField = NetcoreRawField.new()
		kind.name = "kind"
		kind.type = Netcore.FieldType.KIND
		kind.size = 1
		kind.high = _kinds.size() - 1
		fields.append(NetcoreNative.read(kind._put(memory), NetcoreRawField._SIZE))
	for index: int in _kinds.size():
		_kinds[index]._list(fields, _starts[index], 1 << index if _kinds.size() > 1 else 0, memory)
		if not _kinds[index]._is_sound or not _kinds[index]._encode(_kinds[index]._blank, blank, _starts[index]):
			return false
	var joined: PackedByteArray = []
	for field: PackedByteArray in fields:
		joined.append_array(field)
	raw.size = size
	raw.field_count = fields.size()
	raw.fields = memory.put(joined)
	raw.blank = memory.put(blank)
	return true


## Null for a type that the game leaves out.
func read(array: int, index: int = 0) -> NetcoreValue:
	if _kinds.is_empty():
		return null
	var bytes: PackedByteArray = NetcoreNative.read(array + index * size, size)
	var kind: int = bytes[0] if _kinds.size() > 1 else 0
	return _kinds[kind]._decode(bytes, _starts[kind])


## False after an error.
func write(value: NetcoreValue, array: int, index: int = 0) -> bool:
	if not value and _kinds.is_empty():
		return true
	var kind: int = _indices.get(value.get_script(), -1) if value else -1
	if kind < 0:
		push_error("This value's class is none of the game's %s." % _role)
		return false
	var bytes: PackedByteArray = NetcoreArena.zeros(size)
	if _kinds.size() > 1:
		bytes[0] = kind
	if not _kinds[kind]._encode(value, bytes, _starts[kind]):
		return false
	NetcoreArena.store(array + index * size, bytes)
	return true


## The address of a copy, or 0 after an error.
func put(value: NetcoreValue, memory: NetcoreArena) -> int:
	var address: int = memory.blank(size)
	return address if write(value, address) else 0


func read_all(raw: NetcoreRawEntities) -> Dictionary[int, NetcoreValue]:
	var values: Dictionary[int, NetcoreValue] = {}
	for id: int in NetcoreNative.read(raw.ids, 8 * raw.count).to_int64_array():
		values[id] = read(raw.values, values.size())
	values.make_read_only()
	return values


func write_all(values: Dictionary[int, NetcoreValue], raw: NetcoreRawEntities) -> void:
	var row: int = 0
	for id: int in values:
		if not write(values[id], raw.values, row):
			return
		row += 1
