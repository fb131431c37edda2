class_name NetcoreViewer
## One state client, as a game's [code]_visibility[/code] sees it.

var players: Array[int]
var spectator: bool
## Of the entities that see for it.
var eyes: Array[NetcorePresence] = []


func _init(raw: NetcoreRawViewer) -> void:
	players = NetcoreArena.uint32s_at(raw.players, raw.player_count)
	spectator = raw.spectator
	for index: int in raw.eye_count:
		eyes.append(NetcorePresence._read(raw.eyes + index * NetcorePresence._SIZE))
