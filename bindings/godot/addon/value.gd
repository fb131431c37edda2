@abstract class_name NetcoreValue
## One of a game's types. All that the rules change must be in a field. A new object is the blank value,
## so [code]_init[/code] must need no arguments.


## Lists the properties that are sent, in order. It is called once for each class.
@abstract func _describe(fields: NetcoreFields) -> void
