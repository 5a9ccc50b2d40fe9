package assume

// Guesses about what a notify's code is for.
var (
	DiagnosticName = define("diagnostic-name",
		"a call named `Log` or `Print...`, with `Debug` in its name, or in capitals does nothing that a player sees")
	SameNameSameWork = define("same-name-same-work",
		"code that writes a member or calls a function of the same name as a notify does stands in for that notify")
	SetterSetsState = define("setter-sets-state",
		"a method named `Set...` leaves lasting state, and calling it again with the same arguments changes nothing")
	QueryChangesNothing = define("query-changes-nothing",
		"a const method that a notify calls for its result does none of that notify's work")
	FlagName = define("flag-name",
		"a `uint8` or `uint32` property named `b...` is a bit field, and so has two values")
	UnkeptActorPasses = define("unkept-actor-passes",
		"an actor that a notify spawns and does not keep goes away by itself, if its class is chosen in data or is out of sight")
	TickDrainsQueue = define("tick-drains-queue",
		"a container from which per-frame code removes elements is a queue, in which a repeated element does no harm")
	OnlyCodeCreates = define("only-code-creates",
		"a replicated pointer that C++ only ever gives a new object is not given an earlier one by a Blueprint")
)
