@abstract class_name NetcoreGame
## A game's rules. Set the name and the classes in [code]_init[/code], and write [method _step].
##
## These hooks count once a script has them:
## [codeblock]
## func _referee(world: NetcoreWorld, frame: NetcoreFrame) -> void
## func _valid(input) -> bool
## func _allows(world: NetcoreWorld, player: int, command) -> bool
## func _presence(entity, settings) -> NetcorePresence
## func _visibility(world: NetcoreWorld, viewer: NetcoreViewer, subject: NetcorePresence, id: int) -> Netcore.Visibility
## func _coast(entity, settings) -> void
## func _blend(from, to, share: float) -> NetcoreValue
## func _predicts(world: NetcoreWorld, player: int, entity) -> bool
## func _can_be_hit(entity) -> bool
## [/codeblock]
## An error in a hook is printed with its stack, and the node that ran the hook emits [code]failed[/code].

## In the order of extension.c.
enum Hook { STEP, REFEREE, VALID, ALLOWS, PRESENCE, VISIBILITY, COAST, BLEND, PREDICTS, CAN_BE_HIT }

## A client whose game has another name, version, assets or fields is refused.
var name: String
var version: int = 1
var assets_hash: int = 0

## Classes that extend [NetcoreValue]. A list has one for each kind. Any may be left out.
var input_class: GDScript
var entity_classes: Array[GDScript] = []
var shared_class: GDScript
var settings_class: GDScript
var command_classes: Array[GDScript] = []
var event_classes: Array[GDScript] = []
var profile_class: GDScript

## The seconds that lag compensation goes back at most, up to 1; 0 stands for 0.5.
var max_rewind: float = 0
## A longer jump in presence is not smoothed; 0 for no limit.
var snap_distance: float = 0
## With [code]_coast[/code]: send a change of course without the position that follows.
var send_turns: bool = false
## Whether the rules emit an event with a presence.
var private_events: bool = false

var _input: NetcoreValueType
var _entity: NetcoreValueType
var _shared: NetcoreValueType
var _settings: NetcoreValueType
var _command: NetcoreValueType
var _event: NetcoreValueType
var _profile: NetcoreValueType
var _handle: NetcoreHandle = NetcoreHandle.new()
var _trap: NetcoreErrorTrap = NetcoreErrorTrap.new()


## The player that an entity was spawned for, or 0.
static func spawner_of(id: int) -> int:
	return id >> 32


## Each spawner numbers its own entities from 1.
static func entity_id(spawner: int, serial: int = 1) -> int:
	return spawner << 32 | serial


## These give the same result on every machine, in steps of 1/65,536. Godot's own may not.
static func fixed_sqrt(value: float) -> float:
	return NetcoreRaw.fixed_sqrt(NetcoreFields._to_fixed(value)) / 65536.0


static func fixed_sin(radians: float) -> float:
	return NetcoreRaw.fixed_sin(NetcoreFields._to_fixed(radians)) / 65536.0


static func fixed_cos(radians: float) -> float:
	return NetcoreRaw.fixed_cos(NetcoreFields._to_fixed(radians)) / 65536.0


static func fixed_atan2(y: float, x: float) -> float:
	return NetcoreRaw.fixed_atan2(NetcoreFields._to_fixed(y), NetcoreFields._to_fixed(x)) / 65536.0


## Runs everywhere, also in prediction. It must be deterministic, and keep all that changes in the world.
@abstract func _step(world: NetcoreWorld, frame: NetcoreFrame) -> void


## Makes the game's handle, once. False after an error.
func _compile() -> bool:
	if _handle._id != 0:
		return true
	# An error ends only the _describe that made it, which would leave a type with some of its fields.
	if not _trap.run(_describe_types).is_empty():
		return false

	var memory: NetcoreArena = NetcoreArena.new()
	var raw: NetcoreRawRules = NetcoreRawRules.new()
	for role: String in ["input", "entity", "shared", "settings", "command", "event", "profile"]:
		var type: NetcoreValueType = get("_" + role)
		var raw_type: NetcoreRawType = raw.get(role)
		if not type.describe(raw_type, memory):
			return false
	for property: String in "name version assets_hash max_rewind snap_distance send_turns private_events".split(" "):
		raw.set(property, get(property))
	raw.user = get_instance_id()
	var hooks: int = 0
	for hook: String in Hook:
		if has_method("_" + hook.to_lower()):
			hooks |= 1 << Hook[hook]
	var out: int = memory.blank()
	return _handle._adopt(NetcoreRaw.game_create(NetcoreNative.set_hooks(raw._put(memory), hooks), out), out)


func _describe_types() -> void:
	_input = NetcoreValueType.new("input", [input_class])
	_entity = NetcoreValueType.new("entities", entity_classes)
	_shared = NetcoreValueType.new("shared state", [shared_class])
	_settings = NetcoreValueType.new("settings", [settings_class])
	_command = NetcoreValueType.new("commands", command_classes)
	_event = NetcoreValueType.new("events", event_classes)
	_profile = NetcoreValueType.new("profile", [profile_class])


func _run_hook(hook: Hook, a: int, b: int, c: int, d: int, answer: int) -> int:
	var error: String = _trap.run(_dispatch.bind(hook, a, b, c, d, answer))
	if error.is_empty():
		return Netcore.Result.OK
	var memory: NetcoreArena = NetcoreArena.new()
	return NetcoreRaw.fail(memory.text(error))


func _dispatch(hook: Hook, a: int, b: int, c: int, d: int, answer: int) -> void:
	var world: NetcoreWorld = null
	if hook in [Hook.STEP, Hook.REFEREE, Hook.ALLOWS, Hook.VISIBILITY, Hook.PREDICTS]:
		world = NetcoreWorld.new(self, NetcoreRawWorld._read(a))
	match hook:
		Hook.STEP, Hook.REFEREE:
			var frame: NetcoreFrame = NetcoreFrame.new(world, NetcoreRawFrame._read(b))
			call(&"_step" if hook == Hook.STEP else &"_referee", world, frame)
			world._store()
		Hook.VALID:
			_answer(answer, call(&"_valid", _input.read(a)))
		Hook.ALLOWS:
			_answer(answer, call(&"_allows", world, b, _command.read(c)))
		Hook.PRESENCE:
			var presence: NetcorePresence = call(&"_presence", _entity.read(a), _settings.read(b))
			var bytes: PackedByteArray = NetcoreArena.zeros(NetcorePresence._SIZE)
			presence._encode(bytes, 0, null)
			NetcoreArena.store(answer, bytes)
		Hook.VISIBILITY:
			var viewer: NetcoreViewer = NetcoreViewer.new(NetcoreRawViewer._read(b))
			var visibility: int = call(&"_visibility", world, viewer, NetcorePresence._read(c), d)
			NetcoreArena.store(answer, PackedInt32Array([visibility]).to_byte_array())
		Hook.COAST:
			_coast_all(NetcoreRawEntities._read(a), _settings.read(b))
		Hook.BLEND:
			var share: float = NetcoreNative.read(c, 4).decode_float(0)
			var blended: NetcoreValue = call(&"_blend", _entity.read(a), _entity.read(b), share)
			var _stored: bool = _entity.write(blended, b)
		Hook.PREDICTS:
			_answer(answer, call(&"_predicts", world, b, _entity.read(c)))
		Hook.CAN_BE_HIT:
			_answer(answer, call(&"_can_be_hit", _entity.read(a)))
	if world:
		world._raw = null


func _coast_all(raw: NetcoreRawEntities, settings: NetcoreValue) -> void:
	var entities: Dictionary[int, NetcoreValue] = _entity.read_all(raw)
	for id: int in entities:
		call(&"_coast", entities[id], settings)
	_entity.write_all(entities, raw)


static func _answer(address: int, yes: Variant) -> void:
	if yes is not bool:
		push_error("A hook answered %s, and not true or false." % var_to_str(yes))
	elif yes:
		NetcoreArena.store(address, [1])
