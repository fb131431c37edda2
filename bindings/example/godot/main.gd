extends Node2D
## Plays Sumo in a window: alone against three bots, or with "-- --host" or "-- --connect=ADDRESS" against friends.

const COLOURS: Array[Color] = [Color("e8563f"), Color("3f8fe8"), Color("49b86b"), Color("b06fe0"), Color("e8883f")]
const GOLD: Color = Color("ffd23f")
const INK: Color = Color("f4ecd8")
const SCALE: float = 0.1
const SPARK_MSEC: float = 450.0

var _game: Sumo = Sumo.new()
var _client: NetcoreClient = NetcoreClient.new()
var _controls: Sumo.Controls = Sumo.Controls.new()
var _sparks: Dictionary[Sumo.Effect, int] = {}
var _status: String = "Connecting"


func _ready() -> void:
	var options: NetcoreClientOptions = NetcoreClientOptions.new()
	options.address = ""
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--connect="):
			options.address = argument.get_slice("=", 1)
	add_child(_client)
	_client.left.connect(func(_reason: Netcore.Reason, text: String) -> void: _status = text)
	_client.event_fired.connect(_on_event_fired)
	var hosts: bool = options.address.is_empty()
	if hosts and not _host(options) or not _client.start(_game, options, _named("player")):
		_status = "Could not start. The log says why."
	elif hosts:
		for bot_name: String in ["Pebble", "Mochi", "Thunder"]:
			var bot: SumoBot = SumoBot.new()
			if bot.start(_game, options, _named(bot_name)):
				add_child(bot)


func _process(_delta: float) -> void:
	_controls.x = int(_held(KEY_D, KEY_RIGHT)) - int(_held(KEY_A, KEY_LEFT))
	_controls.y = int(_held(KEY_S, KEY_DOWN)) - int(_held(KEY_W, KEY_UP))
	if _client.view():
		_client.set_input(_controls)
	queue_redraw()


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event
	if key.pressed and not key.echo and key.physical_keycode == KEY_SPACE:
		_controls.dash += 1
	elif key.pressed and key.physical_keycode in [KEY_1, KEY_2]:
		_client.set_mode(Netcore.Mode.FRAME if key.physical_keycode == KEY_1 else Netcore.Mode.STATE)


func _draw() -> void:
	draw_circle(Vector2.ZERO, Sumo.RING * SCALE + 14, Color("6b4f2e"), true, -1, true)
	draw_circle(Vector2.ZERO, Sumo.RING * SCALE, Color("c9a66b"), true, -1, true)
	draw_circle(Vector2.ZERO, Sumo.RING * SCALE, INK, false, 5, true)
	var world: NetcoreWorld = _client.view()
	if not world:
		_write(_status, Vector2(-400, 0), 22, Color.BLACK, 800)
		return
	for thing: Sumo.Thing in world.entities.values():
		if thing is Sumo.Coin:
			draw_circle(_place_of(thing), 10, GOLD, true, -1, true)
			draw_circle(_place_of(thing), 10, GOLD.darkened(0.45), false, 2, true)
	for row: int in world.players.size():
		var wrestler: Sumo.Wrestler = world.entities.get(Sumo.entity_id(world.players[row].id))
		if wrestler:
			_draw_wrestler(wrestler, world.players[row], row, world.shared as Sumo.Honours)
	_draw_sparks()
	var seconds: int = ceili(float(Sumo.ROUND_TICKS - world.tick % Sumo.ROUND_TICKS) / world.tick_rate)
	_write("%d" % seconds, Vector2(340, -280), 54, GOLD if seconds <= 10 else INK, 140)
	var feed: String = "frame" if _client.stats().main_feed == Netcore.Mode.FRAME else "state"
	_write("WASD moves, Space dashes, 1 and 2 switch the feed. Now: %s feed" % feed, Vector2(-500, 345), 16, INK, 1000)


func _draw_wrestler(wrestler: Sumo.Wrestler, player: NetcorePlayer, row: int, honours: Sumo.Honours) -> void:
	var at: Vector2 = _place_of(wrestler)
	var speed: Vector2 = Vector2(wrestler.vx, wrestler.vy)
	var colour: Color = COLOURS[(player.id - 1) % COLOURS.size()]
	var radius: float = Sumo.GIRTH * SCALE / 2
	for back: int in [1, 2, 3]:
		draw_circle(at - speed * SCALE * back, radius - back * 2, Color(colour, 0.2), true, -1, true)
	draw_circle(at, radius, colour, true, -1, true)
	var facing: Vector2 = speed.normalized() if speed.length() > 12 else Vector2.DOWN
	for side: float in [-0.55, 0.55]:
		draw_circle(at + facing.rotated(side) * 12, 5, Color.WHITE, true, -1, true)
		draw_circle(at + facing.rotated(side) * 12 + facing * 2, 2.5, Color.BLACK, true, -1, true)
	if player.id == _client.player():
		draw_arc(at, radius + 4, 0, TAU * (1 - wrestler.rest / 30.0), 32, Color.WHITE, 3, true)
	var title: String = "you" if player.id == _client.player() else player.name
	_write(title, at + Vector2(-60, -30), 15, Color("2b2116"), 120)
	draw_circle(Vector2(-470, -310 + row * 32), 10, colour, true, -1, true)
	var honour: String = "  (champion)" if honours.champion == player.id else ""
	_write("%d  %s%s" % [wrestler.coins, title, honour], Vector2(-450, -303 + row * 32), 20, INK)


func _draw_sparks() -> void:
	for effect: Sumo.Effect in _sparks.keys():
		var age: float = (Time.get_ticks_msec() - _sparks[effect]) / SPARK_MSEC
		if age >= 1:
			_sparks.erase(effect)
			continue
		var colour: Color = [Color.WHITE, GOLD, Color("e8563f")][effect.what]
		var reach: float = 90.0 if effect.what == Sumo.What.FALL else 40.0
		for ray: int in 10:
			var way: Vector2 = Vector2.from_angle(TAU * ray / 10) * reach
			var at: Vector2 = _place_of(effect)
			draw_line(at + way * age, at + way * (age * 0.7 + 0.3), Color(colour, 1 - age * age), 3, true)


## Opens a room, and points the options at it. Without --host it is in memory, and opens no socket.
func _host(options: NetcoreClientOptions) -> bool:
	var listening: NetcoreServerOptions = NetcoreServerOptions.new()
	if "--host" not in OS.get_cmdline_user_args():
		listening.network = NetcoreMemoryNetwork.new()
		options.network = listening.network
	options.address = "127.0.0.1"
	var rooms: NetcoreRoomOptions = NetcoreRoomOptions.new()
	rooms.tick_rate = 30
	var server: NetcoreServer = NetcoreServer.new()
	add_child(server)
	return server.start(listening) and server.host(_game, rooms)


func _on_event_fired(event: NetcoreEvent) -> void:
	if not event.cancelled:
		_sparks[event.value as Sumo.Effect] = Time.get_ticks_msec()


func _write(text: String, at: Vector2, size: int, colour: Color, centred_in: float = -1) -> void:
	draw_string(ThemeDB.fallback_font, at, text, HORIZONTAL_ALIGNMENT_CENTER, centred_in, size, colour)


static func _named(player_name: String) -> NetcoreJoinOptions:
	var join: NetcoreJoinOptions = NetcoreJoinOptions.new()
	join.names = player_name
	return join


static func _place_of(thing: Sumo.Thing) -> Vector2:
	return Vector2(thing.x, thing.y) * SCALE


static func _held(key: Key, other: Key) -> bool:
	return Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other)
