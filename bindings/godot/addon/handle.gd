class_name NetcoreHandle
## Owns one of netcore's handles. Only the add-on itself uses it.

var _id: int = 0


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _id != 0:
		var _result: int = NetcoreRaw.destroy(_id)


## Takes the handle that a call left at an address, if the call worked.
func _adopt(result: int, address: int) -> bool:
	if NetcoreRaw.check(result):
		_id = NetcoreArena.int64_at(address)
	return _id != 0


func _list_rooms() -> Array[NetcoreRoomListing]:
	var memory: NetcoreArena = NetcoreArena.new()
	var out: int = NetcoreRoomListing.new()._put(memory)
	var rooms: Array[NetcoreRoomListing] = []
	while NetcoreRaw.check(NetcoreRaw.list_room(_id, rooms.size(), out)):
		rooms.append(NetcoreRoomListing._read(out))
	return rooms
