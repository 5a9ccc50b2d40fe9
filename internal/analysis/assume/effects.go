package assume

// Guesses about what code does in the game, and for how long.
var (
	DamageOnServer = define("damage-on-server",
		"`TakeDamage` runs only on the server, unless a client is seen to get there")
	AnimationOnBothSides = define("animation-on-both-sides",
		"an animation of a player's character plays on the server and on that player's machine")
	StateLasts = define("state-lasts",
		"a flag or an enumerator that no per-frame code changes keeps its value for many frames")
	HeldButton = define("held-button",
		"an action whose `Triggered` and `Completed` events share a handler triggers on every frame while it is held")
	NoGraphSwitchesOn = define("no-graph-switches-on",
		"a Blueprint graph that could not be read does not switch replication on for an object that C++ creates by its exact class")
	ShapeIsTrigger = define("shape-is-trigger",
		"a box, a sphere or an added capsule only detects overlaps, which the server alone needs")
)
