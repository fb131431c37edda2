class_name SumoBot
extends NetcoreClient
## A client that plays by itself: it goes for coins, and dashes at a richer wrestler who is near.

var _controls: Sumo.Controls = Sumo.Controls.new()
var _next_thought: int = 0


func _ready() -> void:
	var tuning: NetcoreTuning = NetcoreTuning.new()
	tuning.predict = false
	set_tuning(tuning)


func _physics_process(_delta: float) -> void:
	# It thinks seven times a second, so that a person can outplay it.
	if Time.get_ticks_msec() < _next_thought:
		return
	_next_thought = Time.get_ticks_msec() + 140
	var world: NetcoreWorld = confirmed()
	var me: Sumo.Wrestler = world.entities.get(Sumo.entity_id(player())) if world else null
	if not me:
		return
	var here: Vector2 = Vector2(me.x, me.y)
	var heading_for: Vector2 = here + Vector2(me.vx, me.vy) * 7
	var goal: Vector2 = Vector2.ZERO
	var nearest: float = INF
	for thing: Sumo.Thing in world.entities.values():
		var there: Vector2 = Vector2(thing.x, thing.y)
		var rival: Sumo.Wrestler = thing as Sumo.Wrestler
		if (not rival or rival.coins > me.coins) and here.distance_to(there) < nearest:
			nearest = here.distance_to(there)
			goal = there
			_controls.dash += 1 if rival and nearest < 900 else 0
	var way: Vector2 = ((goal if heading_for.length() < Sumo.RING - 200 else Vector2.ZERO) - heading_for).normalized()
	_controls.x = roundi(way.x * 1.3)
	_controls.y = roundi(way.y * 1.3)
	set_input(_controls)
