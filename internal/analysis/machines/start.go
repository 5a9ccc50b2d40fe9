package machines

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Start says how a function is entered other than by a call in the project's C++.
type Start struct {
	// Outside is set if the engine, a library or a Blueprint can call it.
	Outside bool
	// Machines is where the engine then runs it. It is empty if that is unknown.
	Machines Machines
	Phase    reference.Phase
	// ForClients is set for code that a listen host runs only in its role as a player.
	ForClients bool
	Reason     string // such as "a Server RPC"

	hook      bool // an override that the reference describes
	animated  bool // a hook of an asset, which every machine has: see assume.AnimationPlaysEverywhere
	elsewhere bool // other machines may run it too
	handler   bool // reflected, but called only by delegates, timers and Blueprints that are in sight
}

// Start classifies a function by its declaration and its class.
func (a *Analysis) Start(fn *sym.Function) Start { return a.starts(fn) }

func (a *Analysis) classify(fn *sym.Function) Start {
	start := a.startByDeclaration(fn)
	if presence := a.Presence(fn); presence != reference.AllMachines && start.Outside {
		if start.Machines == 0 && presence&reference.Clients == 0 {
			start.Machines, start.Reason = presence, "part of "+fn.Class.Name+", which exists only on the server"
		}
		start.Machines &= presence
	}
	return start
}

func (a *Analysis) startByDeclaration(fn *sym.Function) Start {
	reflection, facts := fn.Reflection(), reference.AboutMachines()
	switch rpc := fn.RPC(); {
	case fn.IsConstructor():
		return Start{Outside: true, Phase: reference.PhaseSetUp, Reason: "a constructor"}
	case fn.IsDestructor():
		return Start{Outside: true, Phase: reference.PhaseTearDown, Reason: "a destructor"}
	case rpc != nil && fn.InBlueprint() && fn.Class.IsLocalToEachMachine():
		return Start{Outside: true, Reason: "an event"}
	case rpc != nil && fn.Class.RunsRPCsInPlace():
		return Start{Outside: true, Reason: "an RPC that its class does not route, which runs where it is called"}
	case rpc != nil:
		return rpcStart(rpc)
	case fn.IsNotify():
		return Start{Outside: true, Machines: a.notifiedMachines(fn), Reason: "a notify"}
	case slices.Contains(facts.Serializers, fn.Name):
		return Start{Outside: true, Phase: reference.PhaseTearDown, Reason: "a serializer"}
	}
	for _, hook := range reference.LookupHooks(cmp.Or(fn.Hook, fn.Name)) {
		if overridesHook(fn, hook) {
			return Start{
				Outside: true, Machines: hook.Machines, Phase: hook.Phase, Reason: "called by the engine",
				hook: true, elsewhere: hook.Elsewhere, animated: IsAnimNotify(fn.Class),
			}
		}
	}
	switch {
	case reflection.Has("BlueprintAuthorityOnly"):
		return Start{Outside: true, Machines: reference.Servers, Reason: "BlueprintAuthorityOnly"}
	case reflection.Has("BlueprintCosmetic"):
		return Start{Outside: true, ForClients: true, Reason: "BlueprintCosmetic"}
	case reflection != nil:
		return Start{Outside: true, Reason: "a UFUNCTION", handler: !a.mayBeCalledUnseen(fn)}
	case slices.ContainsFunc(fn.Params(), func(param *sym.Param) bool { return slices.Contains(facts.Archives, param.Type.Name) }):
		return Start{Outside: true, Phase: reference.PhaseSetUp, Reason: "part of saving or loading"}
	case fn.OverridesForeign() || strings.HasPrefix(fn.Name, "operator"):
		return Start{Outside: true, Reason: "called from outside the project"}
	}
	return Start{}
}

// IsAnimNotify reports whether a class is one whose hooks an animation calls.
func IsAnimNotify(c *sym.Class) bool { return c.Is(reference.AboutMachines().AnimNotifies...) }

// mayBeCalledUnseen reports whether the console, the editor or a Blueprint that is out of sight can call a UFUNCTION.
func (a *Analysis) mayBeCalledUnseen(fn *sym.Function) bool {
	otherwise := func(specifier string) bool {
		return specifier != "BlueprintCallable" && specifier != "BlueprintPure" && fn.Reflection().Has(specifier)
	}
	return slices.ContainsFunc(reference.AboutMachines().CallableSpecifiers, otherwise) || a.p.BlueprintsMayCall(fn)
}

// overridesHook also accepts an object whose ancestors are out of sight, if the hook is an object's. See assume.EngineNaming.
func overridesHook(fn *sym.Function, hook reference.Hook) bool {
	if fn.Class.Is(hook.Class) {
		return true
	}
	unknownObject := !fn.Class.AncestryKnown() && fn.Class.IsObject()
	return unknownObject && fn.OverridesForeign() && !strings.HasPrefix(hook.Class, "F")
}

func rpcStart(rpc *sym.RPC) Start {
	start := Start{Outside: true, Reason: "a " + rpc.Direction.String() + " RPC"}
	switch rpc.Direction {
	case sym.ToServer:
		start.Machines = reference.Servers
	case sym.ToClient:
		start.Machines, start.ForClients = reference.ListenHost|reference.OwningClient, true
	case sym.Multicast:
		start.Machines = reference.AllMachines
	}
	return start
}

// notifiedMachines returns the clients that receive any of the properties that a notify serves.
func (a *Analysis) notifiedMachines(fn *sym.Function) (machines Machines) {
	for _, f := range fn.Notified() {
		condition := registration.Of(a.p).Replication(fn.Class, f).Condition
		owner := reference.Connection{Initial: true, Owner: true, Simulated: !fn.Class.Is("APawn", "AController")}
		if condition.Sends(owner) || condition == reference.CondAutonomousOnly {
			machines |= reference.OwningClient
		}
		if condition.Sends(reference.Connection{Initial: true, Simulated: true}) {
			machines |= reference.OtherClient
		}
	}
	if machines == 0 {
		return reference.Clients
	}
	return machines
}

// Presence returns the machines on which a method's object can exist.
func (a *Analysis) Presence(fn *sym.Function) Machines {
	if !fn.HasThis() {
		return reference.AllMachines
	}
	return PresenceOf(fn.Class)
}

// PresenceOf returns the machines on which an instance of a class can exist.
func PresenceOf(c *sym.Class) Machines {
	engine := c.EngineBase()
	if engine == nil || engine.Name == "AController" {
		return reference.AllMachines
	}
	switch engine.Presence {
	case reference.PresenceServer:
		return reference.Servers
	case reference.PresenceServerAndOwner:
		return reference.Servers | reference.OwningClient
	case reference.PresenceLocal:
		return reference.ListenHost | reference.OwningClient
	}
	return reference.AllMachines
}

// Present returns the machines that the project's topology has, and on which a method's object can exist.
func (a *Analysis) Present(fn *sym.Function) Machines {
	machines, topology := a.Presence(fn), a.p.Project.Topology
	if !topology.HasListen() {
		machines &^= reference.ListenHost
	}
	if !topology.HasDedicated() {
		machines &^= reference.DedicatedServer
	}
	return machines
}

// hookIsCertain reports whether the engine calls a hook on every machine that the reference lists. An object that does
// not replicate exists only where it was made, and a tick can be switched off.
func (a *Analysis) hookIsCertain(fn *sym.Function, start Start) bool {
	if start.Machines != all || start.animated {
		return true
	}
	return a.setting.MeantToReplicate(fn.Class) && (start.Phase != reference.PhaseFrame || !a.SwitchesTick(fn.Class))
}

// SwitchesTick reports whether a class or an ancestor turns its tick on or off, or slows it.
func (a *Analysis) SwitchesTick(c *sym.Class) bool {
	if a.tickSwitches == nil {
		a.tickSwitches = map[*sym.Class]bool{}
		for _, fn := range a.p.Mentions(reference.AboutMachines().TickSwitches...) {
			a.tickSwitches[fn.Class] = true
		}
	}
	return slices.ContainsFunc(slices.Collect(c.Lineage()), func(at *sym.Class) bool { return a.tickSwitches[at] })
}
