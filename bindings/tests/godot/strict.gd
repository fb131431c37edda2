extends SceneTree
## Makes an error of each of Godot's usual warnings, in this project's settings.


func _initialize() -> void:
	for setting: Dictionary in ProjectSettings.get_property_list():
		var key: String = setting.name
		if key.begins_with("debug/gdscript/warnings/") and is_same(ProjectSettings.get_setting(key), 1):
			ProjectSettings.set_setting(key, 2)
	quit(ProjectSettings.save())
