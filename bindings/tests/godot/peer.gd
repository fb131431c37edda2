extends SceneTree
## The Godot side of languages_test.py, which says what each command does.

@warning_ignore_start("integer_division")


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	match arguments[0]:
		"host":
			await _host(arguments[1].to_int())
		"join":
			var mode: Netcore.Mode = Netcore.Mode[arguments[2].to_upper()]
			await _join(arguments[1], mode, arguments[3].to_int())
		"play":
			_play(arguments[1])
	quit()


func _host(players: int) -> void:
	var game: Sumo = Sumo.new()
	var server: NetcoreServer = NetcoreServer.new()
	root.add_child(server)
	var options: NetcoreServerOptions = NetcoreServerOptions.new()
	options.bind = "127.0.0.1"
	options.port = 0
	options.seed = 1
	var rooms: NetcoreRoomOptions = NetcoreRoomOptions.new()
	rooms.tick_rate = 30
	rooms.room_expiry = -1
	if not server.start(options) or not server.host(game, rooms):
		return
	var room: NetcoreRoom = server.open_room(game, "main")
	print(server.invite())
	var shown: int = 0
	while players > 0:
		await process_frame
		if shown != room.world().tick:
			shown = room.world().tick
			print(shown, " ", room.checksum())
		while room.poll_leaver():
			players -= 1


func _join(invite: String, mode: Netcore.Mode, players: int) -> void:
	var client: NetcoreClient = NetcoreClient.new()
	root.add_child(client)
	var options: NetcoreClientOptions = NetcoreClientOptions.new()
	options.address = invite
	options.mode = mode
	options.simulated_link = true
	client.start(Sumo.new(), options)
	var link: NetcoreLinkConditions = NetcoreLinkConditions.new()
	link.round_trip = 0.06
	link.loss = 0.15
	client.set_link(link)
	var input: Sumo.Controls = Sumo.Controls.new()
	for stage: int in 3:
		if stage == 1:
			mode = Netcore.Mode.STATE if mode == Netcore.Mode.FRAME else Netcore.Mode.FRAME
			client.set_mode(mode)
		elif stage == 2:
			client.disconnect_from_server()
			client.rejoin()
		var seen: Array[int] = []
		while seen.size() < 30:
			await process_frame
			var stats: NetcoreClientStats = client.stats()
			var world: NetcoreWorld = client.confirmed()
			if not world or stats.status != Netcore.Status.PLAYING or stats.main_feed != mode or world.tick in seen:
				continue
			if world.players.size() < players:
				continue
			players = 0
			seen.append(world.tick)
			var feed: String = "frame" if mode == Netcore.Mode.FRAME else "state"
			prints(stage, feed, client.player(), world.tick, client.checksum(), stats.desyncs, stats.loss_down)
			input.x = world.tick / 8 % 3 - 1
			input.y = world.tick / 4 % 3 - 1
			input.dash += int(world.tick % 13 == 0)
			client.set_input(input)
	client.leave()
	await create_timer(1).timeout


func _play(path: String) -> void:
	var replay: NetcoreReplay = NetcoreReplay.open(Sumo.new(), path)
	while replay.step():
		var line: String = "%d %d" % [replay.world().tick, replay.checksum()]
		var event: NetcoreEvent = replay.poll_event()
		while event:
			var effect: Sumo.Effect = event.value
			line += " %d %d %d" % [effect.what, effect.x, effect.y]
			event = replay.poll_event()
		print(line)
