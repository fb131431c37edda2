class_name NetcoreFields
## Takes the fields of a [NetcoreValue], by the names of its properties. A dot reaches inside one: "position.x".
##
## The view blends floats, and no other fields. Those that are held in steps are rounded when a hook returns.

const _ANGLE_STEP: float = TAU / 65536

var _all: Array[Field] = []
var _size: int = 0
var _audience: Netcore.Audience = Netcore.Audience.AUTOMATIC
var _blank: NetcoreValue
var _class: GDScript
var _is_sound: bool = true


class Field:
	var raw: NetcoreRawField = NetcoreRawField.new()
	var path: NodePath
	## Of a list.
	var element: NetcoreFields


func _init(value_class: GDScript) -> void:
	_class = value_class
	_blank = value_class.new()
	_blank._describe(self)


func flag(name: String) -> void:
	_add(name, TYPE_BOOL, Netcore.FieldType.BOOL, 1)


## An int or an enum, in just the bits that its range needs.
func ranged(name: String, low: int, high: int) -> void:
	_add(name, TYPE_INT, Netcore.FieldType.RANGED, 8, low, high)


func int32(name: String) -> void:
	_add(name, TYPE_INT, Netcore.FieldType.INT, 4, -(1 << 31), (1 << 31) - 1)


## Such as a player's id.
func uint32(name: String) -> void:
	_add(name, TYPE_INT, Netcore.FieldType.UINT, 4, 0, (1 << 32) - 1)


func int64(name: String) -> void:
	_add(name, TYPE_INT, Netcore.FieldType.INT, 8)


## Add 1 for each press of a button, and read them with [method NetcoreFrame.presses].
func presses(name: String) -> void:
	_add(name, TYPE_INT, Netcore.FieldType.PRESSES, 1)


## Add 1 when the entity jumps, and the view blends nothing across that tick.
func teleports(name: String) -> void:
	_add(name, TYPE_INT, Netcore.FieldType.TELEPORTS, 1)


## A float from -32,768 to just under 32,768, in steps of 1/65,536, rounded toward zero.
func fixed(name: String) -> void:
	_add(name, TYPE_FLOAT, Netcore.FieldType.FIXED, 4)


## A float from low to high, in the nearest step of 1/per_unit.
func quantized(name: String, low: int, high: int, per_unit: int) -> void:
	_add(name, TYPE_FLOAT, Netcore.FieldType.QUANTIZED, 4, low, high)
	_all[-1].raw.per_unit = per_unit


## In radians, with 65,536 steps to the turn. The view turns it the short way.
func angle(name: String) -> void:
	_add(name, TYPE_FLOAT, Netcore.FieldType.ANGLE, 2)


func float32(name: String) -> void:
	_add(name, TYPE_FLOAT, Netcore.FieldType.FLOAT, 4)


func float64(name: String) -> void:
	_add(name, TYPE_FLOAT, Netcore.FieldType.FLOAT, 8)


## A String of at most so many bytes of UTF-8.
func text(name: String, capacity: int) -> void:
	_add(name, TYPE_STRING, Netcore.FieldType.TEXT, capacity + 1)


## An Array of at most so many values of one class.
func list(name: String, capacity: int, element_class: GDScript) -> void:
	_add(name, TYPE_ARRAY, Netcore.FieldType.LIST, 4, 0, capacity)
	var element: NetcoreFields = NetcoreFields.new(element_class)
	_all[-1].element = element
	_all[-1].raw.stride = element._size
	_size += capacity * element._size
	_is_sound = _is_sound and element._is_sound


## Who is sent the fields that follow. Other clients hold those of a new value.
func only_for(audience: Netcore.Audience) -> void:
	_audience = audience


func _add(name: String, holds: int, type: Netcore.FieldType, size: int, low: int = 0, high: int = 0) -> void:
	var field: Field = Field.new()
	field.path = NodePath(name.replace(".", ":"))
	field.raw.name = name
	field.raw.type = type
	field.raw.offset = _size
	field.raw.size = size
	field.raw.low = low
	field.raw.high = high
	field.raw.audience = _audience
	_all.append(field)
	_size += size
	if typeof(_blank.get_indexed(field.path)) != holds:
		push_error('The field "%s" needs a property of that name and of type %s.' % [name, type_string(holds)])
		_is_sound = false


## Appends a netcore_field for each field, as they are when the value lies at an offset.
func _list(into: Array[PackedByteArray], at: int, kinds: int, memory: NetcoreArena) -> void:
	for field: Field in _all:
		var members: Array[PackedByteArray] = []
		if field.element:
			field.element._list(members, at + field.raw.offset + 4, 0, memory)
		var bytes: PackedByteArray = NetcoreArena.zeros(NetcoreRawField._SIZE)
		field.raw.kinds = kinds
		field.raw.members = members.size()
		field.raw.offset += at
		field.raw._encode(bytes, 0, memory)
		field.raw.offset -= at
		into.append(bytes)
		into.append_array(members)


func _decode(bytes: PackedByteArray, start: int) -> NetcoreValue:
	var value: NetcoreValue = _class.new()
	for field: Field in _all:
		var at: int = start + field.raw.offset
		if field.element:
			var elements: Array = value.get_indexed(field.path)
			elements.clear()
			for index: int in bytes.decode_u32(at):
				elements.append(field.element._decode(bytes, at + 4 + index * field.raw.stride))
		else:
			value.set_indexed(field.path, _decode_one(field.raw, bytes, at))
	return value


## False, after an error, if a field does not fit. The bytes must be zeros.
func _encode(value: NetcoreValue, bytes: PackedByteArray, start: int) -> bool:
	for field: Field in _all:
		var held: Variant = value.get_indexed(field.path)
		if not _encode_one(field, held, bytes, start + field.raw.offset):
			push_error('The field "%s" cannot hold %s.' % [field.raw.name, var_to_str(held).left(60)])
			return false
	return true


static func _to_fixed(value: float) -> int:
	return 0 if is_nan(value) else int(clampf(value * 65536, -2147483648.0, 2147483647.0))


static func _decode_one(raw: NetcoreRawField, bytes: PackedByteArray, at: int) -> Variant:
	match raw.type:
		Netcore.FieldType.BOOL:
			return bytes[at] != 0
		Netcore.FieldType.PRESSES, Netcore.FieldType.TELEPORTS:
			return bytes[at]
		Netcore.FieldType.UINT:
			return bytes.decode_u32(at)
		Netcore.FieldType.FIXED:
			return bytes.decode_s32(at) / 65536.0
		Netcore.FieldType.QUANTIZED:
			return bytes.decode_s32(at) / float(raw.per_unit)
		Netcore.FieldType.ANGLE:
			return bytes.decode_s16(at) * _ANGLE_STEP
		Netcore.FieldType.FLOAT:
			return bytes.decode_float(at) if raw.size == 4 else bytes.decode_double(at)
		Netcore.FieldType.TEXT:
			return bytes.slice(at, bytes.find(0, at)).get_string_from_utf8()
	return bytes.decode_s32(at) if raw.size == 4 else bytes.decode_s64(at)


static func _encode_one(field: Field, held: Variant, bytes: PackedByteArray, at: int) -> bool:
	match field.raw.type:
		Netcore.FieldType.BOOL:
			bytes[at] = 1 if held else 0
		Netcore.FieldType.TEXT:
			var letters: PackedByteArray = str(held).to_utf8_buffer()
			if letters.size() >= field.raw.size:
				return false
			for index: int in letters.size():
				bytes[at + index] = letters[index]
		Netcore.FieldType.LIST:
			var elements: Array = held
			if elements.size() > field.raw.high:
				return false
			bytes.encode_u32(at, elements.size())
			for index: int in elements.size():
				var element: NetcoreValue = elements[index]
				if not field.element._encode(element, bytes, at + 4 + index * field.raw.stride):
					return false
		Netcore.FieldType.FIXED, Netcore.FieldType.QUANTIZED, Netcore.FieldType.ANGLE, Netcore.FieldType.FLOAT:
			var real: float = held
			_encode_real(field.raw, real, bytes, at)
		_:
			var whole: int = held
			if field.raw.size == 1:
				bytes[at] = whole & 15
			elif field.raw.size == 8:
				bytes.encode_s64(at, whole)
			elif whole >= field.raw.low and whole <= field.raw.high:
				bytes.encode_u32(at, whole & 0xffffffff)
			else:
				return false
	return true


static func _encode_real(raw: NetcoreRawField, value: float, bytes: PackedByteArray, at: int) -> void:
	if raw.type == Netcore.FieldType.FIXED:
		bytes.encode_s32(at, _to_fixed(value))
	elif raw.type == Netcore.FieldType.QUANTIZED:
		bytes.encode_s32(at, roundi(clampf(0.0 if is_nan(value) else value, raw.low, raw.high) * raw.per_unit))
	elif raw.type == Netcore.FieldType.ANGLE:
		bytes.encode_u16(at, roundi(fmod(value, TAU) / _ANGLE_STEP) & 0xffff if is_finite(value) else 0)
	elif raw.size == 4:
		bytes.encode_float(at, value)
	else:
		bytes.encode_double(at, value)
