package reference

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Machines is a set of the kinds of machine in a networked game.
type Machines uint8

// The machines, and their usual groups.
const (
	DedicatedServer Machines = 1 << iota
	ListenHost
	OwningClient
	OtherClient

	Servers     = DedicatedServer | ListenHost
	Clients     = OwningClient | OtherClient
	AllMachines = Servers | Clients
	// Players are the machines on which an object's own player sits.
	Players = ListenHost | OwningClient
)

var machineNames = []string{"dedicated server", "listen host", "owning client", "other client"}

// String lists the machines, such as "listen host, owning client".
func (m Machines) String() string {
	var names []string
	for i, name := range machineNames {
		if m&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// UnmarshalText reads a list of dedicated, host, owner and other, separated by spaces.
func (m *Machines) UnmarshalText(text []byte) error {
	*m = 0
	for word := range strings.FieldsSeq(string(text)) {
		i := slices.Index([]string{"dedicated", "host", "owner", "other"}, word)
		if i < 0 {
			return fmt.Errorf("unknown machine %q", word)
		}
		*m |= 1 << i
	}
	return nil
}

// Phase is when in an object's life a hook runs.
type Phase uint8

// The phases.
const (
	PhasePlay     Phase = iota
	PhaseSetUp          // before the object first replicates, or in the editor
	PhaseFrame          // every frame
	PhaseTearDown       // after it last replicates
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Phase) UnmarshalText(text []byte) error {
	return parseEnum(p, []string{"play", "set-up", "frame", "tear-down"}, text)
}

// Hook is a virtual function that the engine calls.
type Hook struct {
	Class    string   // the engine class that declares it
	Machines Machines // where it runs, if the object exists there; none if that is not known
	Phase    Phase
	// Elsewhere is set if the game can make it run on other machines too, as by applying damage on a client.
	Elsewhere bool
}

// Login is a hook of the game mode that is handed a joining player's controller before the player state first replicates.
type Login struct {
	Controller bool // the controller has not replicated either
}

// MachineTest is a function whose result depends on the machine.
type MachineTest struct {
	True, False Machines // where each result is possible
}

type hookData struct {
	Hooks []struct {
		Hook
		Names string
	}
	Tests []struct {
		MachineTest
		Names string
	}
	Events, Getters []namedMachines
	Logins          map[string]Login
}

type namedMachines struct {
	Machines  Machines
	Elsewhere bool
	Names     string
}

func machinesByName(groups []namedMachines) map[string]namedMachines {
	byName := map[string]namedMachines{}
	for _, group := range groups {
		for name := range strings.FieldsSeq(group.Names) {
			byName[name] = group
		}
	}
	return byName
}

type hookTables struct {
	events, getters map[string]namedMachines
	hooks           map[string][]Hook
	tests           map[string]MachineTest
	logins          map[string]Login
}

var hooks = sync.OnceValue(func() hookTables {
	data := load[hookData]("hooks.toml")
	tables := hookTables{
		machinesByName(data.Events), machinesByName(data.Getters), map[string][]Hook{}, map[string]MachineTest{}, data.Logins,
	}
	for _, group := range data.Hooks {
		for name := range strings.FieldsSeq(group.Names) {
			tables.hooks[name] = append(tables.hooks[name], group.Hook)
		}
	}
	for _, group := range data.Tests {
		for name := range strings.FieldsSeq(group.Names) {
			tables.tests[name] = group.MachineTest
		}
	}
	return tables
})

// LookupHooks returns the hooks with a name, one for each class that declares it.
func LookupHooks(name string) []Hook { return hooks().hooks[name] }

// LookupLogin describes a hook of the game mode that runs while a player joins.
func LookupLogin(name string) (Login, bool) {
	login, ok := hooks().logins[name]
	return login, ok
}

// LookupMachineTest returns where an engine predicate such as HasAuthority is true and false.
func LookupMachineTest(name string) (MachineTest, bool) {
	test, ok := hooks().tests[name]
	return test, ok
}

// MachineTestNames returns the names that LookupMachineTest knows.
func MachineTestNames() []string { return slices.Sorted(maps.Keys(hooks().tests)) }

// LookupEvent returns where the engine broadcasts one of its delegates, such as OnTakeAnyDamage.
func LookupEvent(name string) (Hook, bool) {
	event, ok := hooks().events[name]
	return Hook{Machines: event.Machines, Elsewhere: event.Elsewhere}, ok
}

// LookupGetter returns where an engine function or member, such as GetAuthGameMode, can give an object.
func LookupGetter(name string) Machines {
	if getter, ok := hooks().getters[name]; ok {
		return getter.Machines
	}
	return AllMachines
}
