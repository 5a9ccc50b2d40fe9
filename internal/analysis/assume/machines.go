package assume

// Guesses about which machines run some code, and how often.
var (
	AuthorityName = define("authority-name",
		"a function out of sight that is named like `HasAuthority` or `IsAuthoritative` is true on servers alone")
	MachineName = define("machine-name",
		"a condition that is not understood may keep machines out if its name has a word such as `Server`, `Client` or `Predict`")
	RemoteRoleName = define("remote-role-name",
		"a role that is read from something named `Remote...` is that of the other side")
	DefaultObjectName = define("default-object-name",
		"a pointer that is read from something named `Default...` is to a class's defaults, which every machine has")
	FormalNullTest = define("formal-null-test",
		"a pointer is not null if it is tested only so that a machine test can be made through it, nor is the world in a function that makes one")
	FlagIsCurrent = define("flag-is-current",
		"a member that is only ever given the result of a machine test has been given it before it is read")
	InputBindingName = define("input-binding-name",
		"a function named like `BindAbilityAction` or `BindInput` hands its callback to the player's input")
	LockedControl = define("locked-control",
		"a button that a function with a machine test disables or hides may not be usable on every machine")
	Prediction = define("prediction",
		"a client is ahead of the server on purpose beside a Server RPC or a saved move's flag, and in a function named `...Predict...`")
	MirroredCode = define("mirrored-code",
		"what other clients run from a notify, a multicast or a tick keeps them in step with the server")
	AnimationPlaysEverywhere = define("animation-plays-everywhere",
		"an animation that has a notify plays on the server and on every client")
	ControllersPart = define("controllers-part",
		"a component that no constructor creates is part of a player controller if its code casts its actor to one, and to nothing but controllers")
	FoundController = define("found-controller",
		"a player controller that a client looks up in the world or in a list is that client's own")
	OverriddenBody = define("overridden-body",
		"a call of an empty method that has one override is meant for that override")
	NearBinding = define("near-binding",
		"a single-cast delegate that one of the calling classes binds holds that listener, and its other bindings are of other objects")
	PlayersPawn = define("players-pawn",
		"a pawn whose method `simulate` follows past a test of local control is a player's, and not an AI's")
	AxisKind = define("axis-kind",
		"an axis named `Wheel` or `Scroll` moves once for each notch, and an action that is read as a vector on every frame")
)
