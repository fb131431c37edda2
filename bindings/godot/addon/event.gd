class_name NetcoreEvent
## One of a game's events, and when it happened.

var value: NetcoreValue
var tick: int
## It fired earlier, from a prediction that turned out wrong.
var cancelled: bool
