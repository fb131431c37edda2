class_name NetcoreErrorTrap
## GDScript has no exceptions: an error ends one function, and its caller goes on. So a hook's errors are found in
## Godot's log, which has printed them with their stack. Only the add-on itself uses this.

var _listener: Listener = Listener.new()


class Listener:
	extends Logger
	## That of the running hook, or 0. Other threads log too, and change nothing here.
	var thread: int = 0
	var first_error: String = ""

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		backtraces: Array[ScriptBacktrace]
	) -> void:
		if error_type == ERROR_TYPE_WARNING or OS.get_thread_caller_id() != thread or not first_error.is_empty():
			return
		first_error = "%s (%s)" % [rationale if rationale else code, _place(backtraces, "%s:%d" % [file, line])]

	# The innermost line that is the author's own.
	func _place(backtraces: Array[ScriptBacktrace], otherwise: String) -> String:
		var own_folder: String = (NetcoreErrorTrap as Script).resource_path.get_base_dir()
		for trace: ScriptBacktrace in backtraces:
			for frame: int in trace.get_frame_count():
				if trace.get_frame_file(frame).get_base_dir() != own_folder:
					return "%s:%d" % [trace.get_frame_file(frame), trace.get_frame_line(frame)]
		return otherwise


func _init() -> void:
	OS.add_logger(_listener)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		OS.remove_logger(_listener)


## Runs a hook, and gives its first error, if any. One hook may lead to another, as in as_seen_by.
func run(hook: Callable) -> String:
	var outer_thread: int = _listener.thread
	_listener.thread = OS.get_thread_caller_id()
	hook.call()
	_listener.thread = outer_thread
	var error: String = _listener.first_error
	if outer_thread == 0:
		_listener.first_error = ""
	return error
