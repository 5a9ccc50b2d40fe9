package reference

import "sync"

// AuthorityFacts lists the engine's calls and objects whose meaning depends on the machine that runs the code.
type AuthorityFacts struct {
	// ServerOnly gives, for each method of an actor that needs authority, what comes of a client's call.
	ServerOnly map[string]string `toml:"server_only"`
	// Moves holds the methods with which an actor changes its own place.
	Moves []string
	// ComponentMoves holds the methods that move a scene component.
	ComponentMoves []string `toml:"component_moves"`
	// RootComponent holds the names by which an actor asks for its root component.
	RootComponent []string `toml:"root_component"`
	// ServerObjects holds the names by which code asks for a game mode or an AI controller.
	ServerObjects []string `toml:"server_objects"`
	// Controllers holds the names by which a pawn asks for its controller.
	Controllers []string
	// LocalPawns holds the pawns that a player controller spawns for itself.
	LocalPawns []string `toml:"local_pawns"`
	// AfterFirstValues is the start-up function that a client runs after the object's first values have been applied.
	AfterFirstValues string `toml:"after_first_values"`
	// Random holds the functions that give each machine another result.
	Random []string
	// Logs holds the calls that only tell the developer something.
	Logs      []string
	AIClasses []string `toml:"ai_classes"`
	// StartUp holds what the engine calls on a client's new object while other actors may still be on their way.
	StartUp    []string    `toml:"start_up"`
	LateActors []LateActor `toml:"late_actors"`
	Players    PlayerGetters
	Ownership  OwnerSetters
	Routing    RPCRouting
}

// LateActor is a replicated actor that the engine points to, by a member of that name and its getter.
type LateActor struct {
	Name       string
	PresentIn  string   `toml:"present_in"`  // a function that runs only once it has arrived
	PresentFor []string `toml:"present_for"` // the classes that arrive with it
	Holders    []string // the classes that have a pointer of their own to it
}

// PlayerGetters are the functions that pick a player by position, or ask whether one is at this machine.
type PlayerGetters struct {
	First   string
	Library string
	ByIndex []string `toml:"by_index"` // functions of Library, whose second argument is the index
	// LocalPawn and LocalController are a pawn's and a controller's test of local control.
	LocalPawn       string `toml:"local_pawn"`
	LocalController string `toml:"local_controller"`
}

// OwnerSetters are the ways in which an actor comes to have an owning connection.
type OwnerSetters struct {
	Setter, Getter  string
	Overrides       []string
	SpawnParameters string         `toml:"spawn_parameters"` // the struct that SpawnField is a member of
	SpawnField      string         `toml:"spawn_field"`
	SpawnArgument   map[string]int `toml:"spawn_argument"` // by function, the position of the owner
}

// RPCRouting names the methods that a plain UObject overrides so that its RPCs cross the network.
type RPCRouting struct {
	// Callspace decides where a call runs, and Sender puts it on the wire.
	Callspace, Sender string
}

// String lists both methods, for a message.
func (r RPCRouting) String() string { return r.Callspace + " and " + r.Sender }

var authorityFile = sync.OnceValue(func() AuthorityFacts { return load[AuthorityFacts]("authority.toml") })

// Authority returns the facts, which the caller must not change.
func Authority() AuthorityFacts { return authorityFile() }
