extends SceneTree
## Also loads every script of the project with all of Godot's usual warnings as errors.

var _log: ErrorLog = ErrorLog.new()
var _failures: int = 0


class ErrorLog extends Logger:
	var errors: Array[String] = []

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String, _notify: bool, _type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		errors.append(code + rationale)


class HalfDescribed extends NetcoreValue:
	var value: int

	func _describe(fields: NetcoreFields) -> void:
		fields.int32("value")
		fields.call("no_such_type", "other")


class Match:
	var game: Probe = Probe.new()
	var server: NetcoreServer = NetcoreServer.new()
	var room: NetcoreRoom
	var failures: Array[String] = []
	var _network: NetcoreMemoryNetwork = NetcoreMemoryNetwork.new()
	var _clients: Array[NetcoreClient] = []
	var _now: int = 0

	func _init() -> void:
		var options: NetcoreServerOptions = NetcoreServerOptions.new()
		options.network = _network
		options.seed = 1
		var lobby: NetcoreLobbyOptions = NetcoreLobbyOptions.new()
		lobby.review_joins = true
		server.start(options)
		server.host(game, null, Probe.Number.new(5), lobby)
		server.happened.connect(_on_happened)
		server.failed.connect(_on_failed)
		room = server.open_room(game, "main")

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			server.free()
			for client: NetcoreClient in _clients:
				client.free()

	func join(rules: NetcoreGame) -> NetcoreClient:
		var options: NetcoreClientOptions = NetcoreClientOptions.new()
		options.network = _network
		_clients.append(NetcoreClient.new())
		_clients[-1].start(rules, options)
		_clients[-1].failed.connect(_on_failed)
		return _clients[-1]

	func run(pictures: int) -> void:
		for picture: int in pictures:
			if not failures.is_empty():
				return
			_now += 16_000_000
			server.update(_now)
			for client: NetcoreClient in _clients:
				client.update(_now)
				client.view()

	func _on_happened(event: NetcoreServerEvent) -> void:
		if event.kind == Netcore.ServerEventKind.JOIN_REQUESTED:
			server.admit(event.request, game, Probe.Number.new(7))

	func _on_failed(text: String) -> void:
		failures.append(text)


func _initialize() -> void:
	OS.add_logger(_log)
	var tests: Array[Callable] = [
		_every_script_loads, _every_hook_runs_and_secrets_stay, _fields_are_those_of_cpp,
		_an_error_in_a_hook_names_its_line, _another_schema_is_refused_by_field, _misuse_is_named,
	]
	for test: Callable in tests:
		test.call()
		_expect(_log.errors, [])
		_log.errors.clear()
	OS.remove_logger(_log)
	print("Godot: %d tests, %d failures" % [tests.size(), _failures])
	quit(mini(_failures, 1))


func _every_script_loads(folder: String = "res://") -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			_expect(load(folder.path_join(file)) is GDScript, true)
	for inner: String in DirAccess.get_directories_at(folder):
		_every_script_loads(folder.path_join(inner))


func _every_hook_runs_and_secrets_stay() -> void:
	var played: Match = Match.new()
	var one: NetcoreClient = played.join(played.game)
	var other: NetcoreClient = played.join(played.game)
	var heard: Array = []
	one.joined.connect(func(same_seats: bool) -> void: heard.append(same_seats))
	one.event_fired.connect(func(event: NetcoreEvent) -> void: heard.append(event.value.get("value")))
	other.event_fired.connect(heard.append)
	one.set_input(Probe.Number.new(2))
	played.run(100)
	one.set_input(Probe.Number.new(13))
	one.send(Probe.Number.new(13))
	one.send(Probe.Number.new(40))
	played.run(100)

	_expect([played.game.ran.size(), one.stats().inputs_refused > 0, heard], [10, true, [false, 42]])
	var id: int = Probe.entity_id(one.player())
	var own: Probe.Runner = one.confirmed().entities[id]
	var seen: Probe.Runner = other.confirmed().entities[id]
	_expect([own.secret, seen.secret, seen.position.x > 10], [12, 0, true])
	one.leave()
	played.run(20)
	var leaver: NetcoreRoom.Leaver = played.room.poll_leaver()
	_expect([leaver.player.name, leaver.owned[id].get("secret")], ["player", 12])


func _fields_are_those_of_cpp() -> void:
	var played: Match = Match.new()
	played.run(10)
	var copy: NetcoreRoom = played.server.open_room(played.game, "copy", null, null, played.room.save())
	_expect(copy.checksum(), 1630227523)  # as in tests/c_api/schema_test.cpp
	var sample: Probe.Sample = copy.world().shared
	for property: String in Probe.FILLED:
		_expect(sample.get(property), Probe.FILLED[property])
	_expect([sample.cards[1].value, played.server.list_rooms().size()], [9, 2])


func _an_error_in_a_hook_names_its_line() -> void:
	for hook: String in "step referee valid allows presence visibility coast blend predicts can_be_hit".split(" "):
		var played: Match = Match.new()
		var one: NetcoreClient = played.join(played.game)
		played.join(played.game)
		played.run(60)
		played.game.broken = hook
		one.set_input(Probe.Number.new(2))
		one.send(Probe.Number.new(1))
		played.run(60)
		_expect(played.failures[0].match(hook + " failed: Out of bounds*(res://probe.gd:*)"), true)
		_expect_error("Out of bounds")


func _another_schema_is_refused_by_field() -> void:
	var played: Match = Match.new()
	var stranger: Probe = Probe.new()
	stranger.input_class = Sumo.Controls
	var heard: Array = []
	played.join(stranger).left.connect(
		func(reason: Netcore.Reason, text: String) -> void: heard.append_array([reason, "Input field value" in text])
	)
	played.run(50)
	_expect(heard, [Netcore.Reason.VERSION_MISMATCH, true])


func _misuse_is_named() -> void:
	var played: Match = Match.new()
	var client: NetcoreClient = played.join(played.game)
	client.set_input(Probe.Number.new(101))
	_expect_error("value holds 101")
	client.send(Sumo.Coin.new())
	_expect_error("none of the game's commands")
	played.room.world().finish()
	_expect_error("only by the step or referee")
	_expect(NetcoreReplay.open(played.game, "missing"), null)
	_expect_error("missing")
	NetcoreFields.new(Probe.Number).fixed("valeu")
	_expect_error('"valeu" needs a property')
	var broken: Probe = Probe.new()
	broken.shared_class = HalfDescribed
	var lobby: NetcoreLobbyOptions = NetcoreLobbyOptions.new()
	lobby.name = "broken"
	_expect(played.server.host(broken, null, null, lobby), false)
	_expect_error("no_such_type")


func _expect_error(part: String) -> void:
	_expect(not _log.errors.is_empty() and part in _log.errors[0], true)
	_log.errors.clear()


func _expect(actual: Variant, wanted: Variant) -> void:
	if actual != wanted:
		_failures += 1
		print("Expected %s and got %s, at %s. Errors: %s" % [wanted, actual, get_stack().slice(1, 3), _log.errors])
