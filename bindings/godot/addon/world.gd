class_name NetcoreWorld
## All that changes in a room. Only [code]_step[/code] and [code]_referee[/code] may change it, and their spawns and
## despawns take effect when they return. A world that a hook is given lasts until then; any other is a copy.

var tick: int
var tick_rate: int
var finished: bool
## Sorted by id. On a state client it has only those in sight.
var entities: Dictionary[int, NetcoreValue]:
	get:
		if _first_use(&"entities"):
			entities = _game._entity.read_all(_raw.entities)
		return entities
var shared: NetcoreValue:
	get:
		if _first_use(&"shared"):
			shared = _game._shared.read(_raw.shared)
		return shared
var settings: NetcoreValue:
	get:
		if _first_use(&"settings"):
			settings = _game._settings.read(_raw.settings)
		return settings
## Sorted by id.
var players: Array[NetcorePlayer]:
	get:
		if _first_use(&"players"):
			for index: int in _raw.player_count:
				players.append(NetcorePlayer._read(_raw.players + index * NetcorePlayer._SIZE))
		return players
## A room that is not joinable refuses new players.
var joinable: bool:
	get:
		return _joinable
	set(value):
		if NetcoreRaw.check(NetcoreRaw.set_joinable(_step, int(value))):
			_joinable = value

var _game: NetcoreGame
var _raw: NetcoreRawWorld
var _step: int
var _joinable: bool
var _used: Array[StringName] = []


func _init(game: NetcoreGame, raw: NetcoreRawWorld) -> void:
	_game = game
	_raw = raw
	_step = raw.step
	_joinable = raw.joinable
	tick = raw.tick
	tick_rate = raw.tick_rate
	finished = raw.finished


## For a player, who then owns it, or for nobody. The entity is copied now. Returns its id.
func spawn(entity: NetcoreValue, player: int = 0) -> int:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	var value: int = _game._entity.put(entity, memory)
	if value == 0 or not NetcoreRaw.check(NetcoreRaw.spawn(_step, player, value, out)):
		return 0
	return NetcoreArena.int64_at(out)


## False if the entity is gone or going already.
func despawn(id: int) -> bool:
	return NetcoreRaw.check(NetcoreRaw.despawn(_step, id))


func despawn_all(player: int) -> void:
	NetcoreRaw.report(NetcoreRaw.despawn_all(_step, player))


## A presence needs [member NetcoreGame.private_events]. A source puts the event in step with that entity's picture.
func emit(
	event: NetcoreValue,
	delivery: Netcore.Delivery = Netcore.Delivery.PREDICTED,
	where: NetcorePresence = null,
	source: int = 0
) -> void:
	var memory: NetcoreArena = NetcoreArena.new()
	var value: int = _game._event.put(event, memory)
	if value != 0:
		NetcoreRaw.report(NetcoreRaw.emit(_step, value, delivery, where._put(memory) if where else 0, source))


## For this room, tick and key, such as an entity's id. Clients can foresee those of [code]_step[/code].
func dice(key: int = 0) -> NetcoreDice:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank()
	NetcoreRaw.report(NetcoreRaw.dice(_step, key, out))
	return NetcoreDice.new(NetcoreArena.int64_at(out))


## Lag compensation: copies of the entities that can be hit, as the player saw them.
func as_seen_by(player: int) -> Dictionary[int, NetcoreValue]:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = memory.blank(NetcoreRawEntities._SIZE)
	_store()
	NetcoreRaw.report(NetcoreRaw.as_seen_by(_step, player, out))
	return _game._entity.read_all(NetcoreRawEntities._read(out))


## Makes clients show what this tick changes in one step.
func change_level() -> void:
	NetcoreRaw.report(NetcoreRaw.change_level(_step))


## Makes this tick the room's last.
func finish() -> void:
	NetcoreRaw.report(NetcoreRaw.finish(_step))


# Each part is read when it is first asked for.
func _first_use(part: StringName) -> bool:
	if part in _used:
		return false
	if not _raw:
		push_error("This world lasted only until its hook returned.")
		return false
	_used.append(part)
	return true


func _store() -> void:
	if not _raw or _step == 0:
		return
	if &"entities" in _used:
		_game._entity.write_all(entities, _raw.entities)
	if &"shared" in _used:
		var _stored: bool = _game._shared.write(shared, _raw.shared)


func _copy_all() -> void:
	var _parts: Array = [entities, shared, settings, players]
	_raw = null
