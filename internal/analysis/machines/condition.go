package machines

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Origin returns a value without its conversions, and for a read of a local that is stored only once, what was stored.
func Origin(v *ir.Instr) *ir.Instr {
	for v = v.Bare(); v.Is(ir.OpLoad); {
		local := v.Path.Local()
		if local == nil || local.Param >= 0 || len(local.Stores) != 1 {
			break
		}
		store := local.Stores[0]
		if store.Path != v.Path || store.Stored() == nil || store.ID > v.ID {
			break
		}
		v = store.Stored().Bare()
	}
	return v
}

// IsDirectTest reports whether a value asks about the machine and nothing else: about authority, a role, the net mode, local
// control or the build.
func (a *Analysis) IsDirectTest(v *ir.Instr) bool {
	_, direct := a.directTest(Origin(v))
	return direct
}

func (a *Analysis) directTest(v *ir.Instr) (outcomes, bool) {
	switch {
	case v.Op == ir.OpCall:
		return a.machineCall(v)
	case v.Operator == ir.Equal || v.Operator == ir.Less:
		return a.machineComparison(v)
	case v.Op == ir.OpBuild && v.Builds != 0 && v.Builds != reference.AllBuilds:
		return outcomes{runningBuilds(v.Builds), runningBuilds(^v.Builds)}, true
	}
	return anyOutcome, false
}

// runningBuilds returns the machines that can run one of some builds.
func runningBuilds(builds reference.Builds) (machines Machines) {
	withPlayers := builds &^ reference.DedicatedServerBuilds
	if builds&reference.ServerBuilds != 0 {
		machines |= reference.DedicatedServer
	}
	if withPlayers&reference.ServerBuilds != 0 {
		machines |= reference.ListenHost
	}
	if withPlayers != 0 {
		machines |= reference.Clients
	}
	return machines
}

var authority = outcomes{reference.Servers, reference.Clients}

// machineCall recognises the engine's predicates and the configured ones.
func (a *Analysis) machineCall(n *ir.Instr) (outcomes, bool) {
	name := n.Call.Name
	known, listed := reference.LookupMachineTest(name)
	switch {
	case slices.ContainsFunc(a.p.Config.AuthorityTests(), func(test string) bool { return n.Call.Matches(test) }):
		return authority, true
	case name == "IsNetMode":
		mode := slices.Index(reference.AboutMachines().NetModes, Origin(n.Arg(len(n.Args)-1)).Constant())
		return netModes.test(func(value int) bool { return value == mode }), mode >= 0
	case n.Callee().HasBody():
		return anyOutcome, false
	case listed:
		return outcomes(known), true
	}
	return authority, IsAuthorityName(name)
}

// IsAuthorityName is assume.AuthorityName.
func IsAuthorityName(name string) bool {
	return strings.Contains(name, "Authorit") && (strings.HasPrefix(name, "Is") || strings.Contains(name, "Has"))
}

// TestNames returns the words of which a direct test spells one, unless IsAuthorityName accepts its name.
func (a *Analysis) TestNames() []string {
	facts := reference.AboutMachines()
	names := slices.Concat(reference.MachineTestNames(), facts.Roles, facts.NetModes)
	for _, name := range a.p.Config.AuthorityTests() {
		names = append(names, name[strings.LastIndex(name, ":")+1:])
	}
	return names
}

// machineEnum says where each value of an enum occurs.
type machineEnum [4]Machines

var (
	// An owned actor that is no pawn, such as a weapon, is a simulated proxy for its owner too.
	localRoles  = machineEnum{0, reference.Clients, reference.OwningClient, reference.Servers}
	plainRoles  = machineEnum{0, reference.Clients, 0, reference.Servers}
	pawnRoles   = machineEnum{0, reference.OtherClient, reference.OwningClient, reference.Servers}
	remoteRoles = machineEnum{0, reference.Servers, reference.Servers, reference.Clients}
	netModes    = machineEnum{0, reference.DedicatedServer, reference.ListenHost, reference.Clients}
)

func (e machineEnum) test(holds func(value int) bool) (test outcomes) {
	for value, machines := range e {
		if holds(value) {
			test.True |= machines
		} else {
			test.False |= machines
		}
	}
	return test
}

// compared returns the two sides of a comparison with a constant, and whether the constant comes first.
func compared(v *ir.Instr) (variable *ir.Instr, constant string, flipped bool) {
	left, right := Origin(v.Args[0]), Origin(v.Args[1])
	if left.Op == ir.OpConst {
		return right, left.Text, true
	}
	return left, right.Constant(), false
}

// machineComparison recognises a comparison with a role or a net mode. The constant says which it is.
func (a *Analysis) machineComparison(v *ir.Instr) (outcomes, bool) {
	variable, constant, flipped := compared(v)
	enum, fixed := netModes, slices.Index(reference.AboutMachines().NetModes, constant)
	if role := slices.Index(reference.AboutMachines().Roles, constant); role >= 0 {
		enum, fixed = a.rolesOf(variable, v.Function().Class), role
	}
	return enum.test(func(value int) bool {
		switch {
		case v.Operator == ir.Equal:
			return value == fixed
		case flipped:
			return fixed < value
		}
		return value < fixed
	}), fixed >= 0 && variable.Op != ir.OpConst
}

func (a *Analysis) rolesOf(role *ir.Instr, class *sym.Class) machineEnum {
	plainActor := class.Is("AActor") && class.AncestryKnown() && !class.Is("AController")
	switch {
	case strings.Contains(nameOf(role), "Remote"): // see assume.RemoteRoleName
		return remoteRoles
	case class.Is("APawn", "UPawnMovementComponent"):
		return pawnRoles
	case plainActor && role.Receiver().IsThis() && !a.p.MentionedMoreThan(0, "SetAutonomousProxy"):
		return plainRoles
	}
	return localRoles
}

// nameOf returns the name of the function, variable or constant that a value comes from, or "".
func nameOf(v *ir.Instr) string {
	switch {
	case v.Called() != "":
		return v.Called()
	case v.Source() != nil:
		return v.Source().Name
	}
	return v.Constant()
}

// TestsOwnAuthority reports whether a value asks if the method's own object has authority.
func (a *Analysis) TestsOwnAuthority(v *ir.Instr) bool {
	if v = Origin(v); v.Operator != ir.Equal && v.Operator != ir.Less {
		return v.Called() == "HasAuthority" && v.Receiver().IsThis() && a.IsDirectTest(v)
	}
	role, constant, _ := compared(v)
	getter := role.Called() == "GetLocalRole" && role.Receiver().IsThis()
	member := nameOf(role) == "Role" && role.Source().Is(ir.Field) && role.Source().Parent.IsThis()
	return constant == "ROLE_Authority" && (getter || member)
}

// ExistsOn returns the machines on which a pointer can be set: a game mode only on servers, for example.
func ExistsOn(pointer *ir.Instr) Machines {
	machines := existsAs(pointer.Type(), pointer)
	switch origin := Origin(pointer); {
	case origin.Called() != "" && origin.Callee() == nil:
		machines &= reference.LookupGetter(origin.Called())
	case origin.Source().LastField() != nil && !origin.Path.Field.InProject():
		machines &= reference.LookupGetter(origin.Path.Name)
	}
	return machines
}

func existsAs(t sym.Type, pointer *ir.Instr) Machines {
	if !t.IsPointer() {
		return all
	}
	switch engine := t.Object().EngineBase(); {
	case engine == nil || engine.Name == "AController":
	case engine.Presence == reference.PresenceLocal:
		return all &^ reference.DedicatedServer
	case engine.Presence == reference.PresenceServer && !strings.Contains(nameOf(Origin(pointer)), "Default"):
		return reference.Servers // see assume.DefaultObjectName
	}
	return all
}

// MentionsMachineTest reports, by names alone, whether a function can test the machine, itself or through predicates.
func (a *Analysis) MentionsMachineTest(fn *sym.Function) bool {
	return fn.InBlueprint() || a.common.testers()[fn] // telling would take decoding every graph that may
}

func (a *Analysis) findTesters() map[*sym.Function]bool {
	testers := map[*sym.Function]bool{}
	names := append(a.TestNames(), "GetAuthGameMode")
	for asked := map[string]bool{}; len(names) > 0; {
		layer := a.p.MentionsInCpp(names...)
		names = nil
		for _, other := range layer {
			if name := other.Declared().Name; !asked[name] && returnsBool(other) {
				asked[name], names = true, append(names, name)
			}
			testers[other] = true
		}
	}
	return testers
}
