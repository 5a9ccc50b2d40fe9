package assume

// Guesses about what code on the wrong machine is meant to do. Each only lowers a finding's severity, or silences it.
var (
	TestedOnTheWay = define("tested-on-the-way",
		"a pointer has arrived if one of the same name was tested or assigned earlier, in the function or in one that it calls")
	TickExtrapolates = define("tick-extrapolates",
		"a client's tick that writes what the same function sets on the server is making an estimate")
	ClientMirrorsServer = define("client-mirrors-server",
		"a client that stores a constant, a default or what it was just sent stores the same value as the server")
	PlayersOwnProperty = define("players-own-property",
		"a property that a player's code passes on or reads, and that no other machine is seen to use, need not replicate")
	LocalPreview = define("local-preview",
		"an actor that a widget spawns, or that its spawner keeps in an unreplicated member and destroys, is a preview for one player")
	SinglePlayerPart = define("single-player-part",
		"a template's variant, or a game's code outside its plugins, is single-player if it has no replicated member, RPC or authority test")
	HostsScreen = define("hosts-screen",
		"server code that asks for player 0 and then calls a function with `HUD` or `Widget` in its name means the host")
)
