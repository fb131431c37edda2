class_name Probe
extends NetcoreGame
## A game with every type of field and every hook. The tests of each language have the same.

const FILLED: Dictionary[String, Variant] = {
	"flag": true, "ranged": -3, "int32": -70000, "uint32": 4000000000, "int64": -5000000000000, "fixed": -1.5,
	"quantized": 2.25, "angle": -PI / 2, "float32": 0.5, "float64": 0.1, "text": "héllo",
}

var ran: Dictionary[String, bool] = {}
var broken: String


class Number extends NetcoreValue:
	var value: int

	func _init(start: int = 0) -> void:
		value = start

	func _describe(fields: NetcoreFields) -> void:
		fields.ranged("value", 0, 100)


class Sample extends NetcoreValue:
	var flag: bool
	var ranged: int
	var int32: int
	var uint32: int
	var int64: int
	var fixed: float
	var quantized: float
	var angle: float
	var float32: float
	var float64: float
	var text: String
	var cards: Array[Number]

	func _describe(fields: NetcoreFields) -> void:
		fields.flag("flag")
		fields.ranged("ranged", -5, 5)
		fields.int32("int32")
		fields.uint32("uint32")
		fields.int64("int64")
		fields.fixed("fixed")
		fields.quantized("quantized", -10, 10, 100)
		fields.angle("angle")
		fields.float32("float32")
		fields.float64("float64")
		fields.text("text", 16)
		fields.list("cards", 3, Number)


class Runner extends NetcoreValue:
	var position: Vector2
	var secret: int

	func _describe(fields: NetcoreFields) -> void:
		fields.fixed("position.x")
		fields.only_for(Netcore.Audience.OWNER)
		fields.int32("secret")


func _init() -> void:
	name = "probe"
	input_class = Number
	entity_classes = [Runner]
	shared_class = Sample
	settings_class = Number
	command_classes = [Number]
	event_classes = [Number]
	profile_class = Number
	private_events = true


func _step(world: NetcoreWorld, frame: NetcoreFrame) -> void:
	_note("step")
	for property: String in FILLED:
		world.shared.set(property, FILLED[property])
	(world.shared as Sample).cards = [Number.new(7), Number.new(9)]
	for index: int in frame.joins.size():
		var runner: Runner = Runner.new()
		runner.secret = (frame.profiles[index] as Number).value + (world.settings as Number).value
		world.spawn(runner, frame.joins[index])
	for id: int in world.entities:
		(world.entities[id] as Runner).position.x += (frame.input(spawner_of(id)) as Number).value


func _referee(world: NetcoreWorld, frame: NetcoreFrame) -> void:
	_note("referee")
	for index: int in frame.commands.size():
		var to: NetcorePresence = NetcorePresence.new()
		to.owner = frame.senders[index]
		var reply: Number = Number.new((frame.commands[index] as Number).value + world.as_seen_by(to.owner).size())
		world.emit(reply, Netcore.Delivery.RELIABLE, to)


func _valid(input: Number) -> bool:
	_note("valid")
	return input.value != 13


func _allows(_world: NetcoreWorld, _player: int, command: Number) -> bool:
	_note("allows")
	return command.value != 13


func _presence(entity: Runner, _of_room: Number) -> NetcorePresence:
	_note("presence")
	var presence: NetcorePresence = NetcorePresence.new()
	presence.x = entity.position.x
	presence.sight = 1000
	return presence


func _visibility(_world: NetcoreWorld, viewer: NetcoreViewer, _at: NetcorePresence, _id: int) -> Netcore.Visibility:
	_note("visibility")
	return Netcore.Visibility.NORMAL if viewer.eyes[0].sight == 1000 else Netcore.Visibility.HIDDEN


func _coast(_runner: Runner, _of_room: Number) -> void:
	_note("coast")


func _blend(_from: Runner, to: Runner, _share: float) -> Runner:
	_note("blend")
	return to


func _predicts(_world: NetcoreWorld, _player: int, _runner: Runner) -> bool:
	_note("predicts")
	return false


func _can_be_hit(_runner: Runner) -> bool:
	_note("can_be_hit")
	return true


func _note(hook: String) -> void:
	ran[hook] = true
	if hook == broken:
		var nothing: Array[int] = []
		nothing[3] += 1
