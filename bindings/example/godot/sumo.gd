class_name Sumo
extends NetcoreGame
## The rules of sumo.hpp, in GDScript.

@warning_ignore_start("integer_division")

enum What { BUMP, COIN, FALL }

const RING: int = 3000
const GIRTH: int = 440
const COIN_REACH: int = 320
const TOP_SPEED: int = 400
const ROUND_TICKS: int = 1800


class Controls extends NetcoreValue:
	var x: int
	var y: int
	var dash: int

	func _describe(fields: NetcoreFields) -> void:
		fields.ranged("x", -1, 1)
		fields.ranged("y", -1, 1)
		fields.presses("dash")


class Thing extends NetcoreValue:
	var x: float
	var y: float

	func _describe(fields: NetcoreFields) -> void:
		fields.fixed("x")
		fields.fixed("y")

	func place(dice: NetcoreDice, spread: int) -> Thing:
		x = dice.between(-spread, spread)
		y = dice.between(-spread, spread)
		return self


class Coin extends Thing:
	pass


class Wrestler extends Thing:
	var vx: int
	var vy: int
	var rest: int
	var coins: int
	var falls: int

	func _describe(fields: NetcoreFields) -> void:
		super(fields)
		fields.ranged("vx", -TOP_SPEED, TOP_SPEED)
		fields.ranged("vy", -TOP_SPEED, TOP_SPEED)
		fields.ranged("rest", 0, 30)
		fields.int32("coins")
		fields.teleports("falls")

	func push(along_x: int, along_y: int) -> void:
		vx = clampi(vx + along_x, -TOP_SPEED, TOP_SPEED)
		vy = clampi(vy + along_y, -TOP_SPEED, TOP_SPEED)


class Honours extends NetcoreValue:
	var champion: int

	func _describe(fields: NetcoreFields) -> void:
		fields.uint32("champion")


class Effect extends Thing:
	var what: What

	func _init(kind: What = What.BUMP, at_x: float = 0, at_y: float = 0) -> void:
		what = kind
		x = at_x
		y = at_y

	func _describe(fields: NetcoreFields) -> void:
		fields.ranged("what", 0, What.FALL)
		super(fields)


func _init() -> void:
	name = "sumo"
	input_class = Controls
	entity_classes = [Wrestler, Coin]
	shared_class = Honours
	event_classes = [Effect]


func _step(world: NetcoreWorld, frame: NetcoreFrame) -> void:
	for player: int in frame.joins:
		world.spawn(Wrestler.new().place(world.dice(entity_id(player)), 1200), player)
	for player: int in frame.leaves:
		world.despawn_all(player)
	var moved: Array[Wrestler] = []
	for id: int in world.entities:
		var one: Wrestler = world.entities[id] as Wrestler
		if not one:
			continue
		var input: Controls = frame.input(spawner_of(id))
		var dashes: bool = one.rest == 0 and frame.presses(spawner_of(id), "dash") > 0
		one.rest = 30 if dashes else maxi(one.rest - 1, 0)
		one.push(input.x * (130 if dashes else 7) - one.vx / 12, input.y * (130 if dashes else 7) - one.vy / 12)
		one.x += one.vx
		one.y += one.vy
		for other: Wrestler in moved:
			_bump(world, one, other)
		moved.append(one)


func _referee(world: NetcoreWorld, _frame: NetcoreFrame) -> void:
	var round_ends: bool = world.tick % ROUND_TICKS == 0
	var most: int = 0
	for id: int in world.entities:
		var one: Wrestler = world.entities[id] as Wrestler
		if not one:
			continue
		for prize: int in world.entities:
			var coin: Coin = world.entities[prize] as Coin
			if coin and _is_within(coin.x - one.x, coin.y - one.y, COIN_REACH) and world.despawn(prize):
				one.coins += 1
				world.emit(Effect.new(What.COIN, coin.x, coin.y), Netcore.Delivery.CONFIRMED)
		if not _is_within(one.x, one.y, RING):
			world.emit(Effect.new(What.FALL, one.x, one.y), Netcore.Delivery.CONFIRMED)
			one.place(world.dice(id), 1200)
			one.push(-one.vx, -one.vy)
			one.rest = 0
			one.coins /= 2
			one.falls += 1
		if round_ends and one.coins > most:
			(world.shared as Honours).champion = spawner_of(id)
		most = maxi(most, one.coins)
		if round_ends:
			one.coins = 0
	if world.tick % 30 == 0 and world.entities.size() < world.players.size() + 5:
		world.spawn(Coin.new().place(world.dice(), 2000))


static func _is_within(x: float, y: float, reach: int) -> bool:
	return x * x + y * y < reach * reach


static func _bump(world: NetcoreWorld, one: Wrestler, other: Wrestler) -> void:
	var x: int = floori(other.x - one.x)
	var y: int = floori(other.y - one.y)
	var closing: int = (one.vx - other.vx) * x + (one.vy - other.vy) * y
	var span: int = 4 * (x * x + y * y)
	if _is_within(x, y, GIRTH) and closing > 0:
		one.push(-5 * closing * x / span, -5 * closing * y / span)
		other.push(5 * closing * x / span, 5 * closing * y / span)
		world.emit(Effect.new(What.BUMP, one.x + x / 2, one.y + y / 2))
