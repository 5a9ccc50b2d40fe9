package obligation

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// exposure is how a server can come to run some code that leaves a goal unmet, with no caller meeting it either.
type exposure struct {
	exposed bool
	excuse  dataflow.Excuse
	callers *chain
	because string // why it is not exposed
}

// chain is a list of calls, nearest first.
type chain struct {
	site *ir.Instr
	next *chain
}

// rank orders exposures from none to one that nothing excuses.
func (e exposure) rank() int {
	if !e.exposed {
		return 0
	}
	return 1 + int(dataflow.Assumed-e.excuse.Level)
}

func (e exposure) certain() bool { return e.exposed && e.excuse.Level == dataflow.Unexcused }

func (e exposure) or(other exposure) exposure {
	if other.rank() > e.rank() || !e.exposed && e.because == "" {
		return other
	}
	return e
}

var (
	exposed     = exposure{exposed: true}
	clientsOnly = exposure{because: "no server runs it"}
	notSentYet  = exposure{because: "the object has not replicated yet"}
	notSentMore = exposure{because: "the object no longer replicates"}
)

// exposureKey is a function that can return with a goal unmet, and with one of some results.
type exposureKey struct {
	fn      *sym.Function
	goal    goal
	results dataflow.Results
	flags   dataflow.Flags
	resizes bool
}

// above returns the exposure of an instruction from which its function's or lambda's end is reached with a goal unmet.
func (a *Analysis) above(n *ir.Instr, key exposureKey) exposure {
	key.fn = n.Function()
	switch g := key.goal; {
	case g.owner.IsPrivateCopy():
		return exposure{because: "it changes a copy that does not replicate"}
	case !g.fromStart && g.owner != nil && setting.Of(a.p).InNewObject(g.owner, n):
		return notSentYet
	case a.machines.Presence(key.fn)&reference.DedicatedServer == 0: // a widget or a HUD, which a host runs only as a player
		return clientsOnly
	case n.InClosure():
		return a.whenInvoked(n.Block.Closure, n.Func(), key)
	}
	return a.exposures.Get(key)
}

func (a *Analysis) findExposure(key exposureKey) exposure {
	start, result := a.machines.Start(key.fn), exposure{}
	switch {
	case start.Phase == reference.PhaseTearDown && start.Machines != 0 && start.Machines&reference.Servers == 0:
		return notSentMore
	case start.Phase == reference.PhaseTearDown:
		return inTeardown(key)
	case start.Phase == reference.PhaseSetUp && key.goal.owner.RootIs(ir.This) && !key.goal.fromStart:
		return notSentYet
	case !key.goal.fromStart && a.isJoining(key.fn, key.goal.owner):
		return notSentYet
	case start.Machines != 0 && start.Machines&reference.Servers == 0 || start.ForClients:
		result = clientsOnly
	case start.Outside:
		return exposed
	}
	callers := a.p.Callers(key.fn)
	for _, site := range callers.Sites {
		if site.Op != ir.OpClosure {
			result = result.or(a.atSite(site, a.inCaller(key.goal, site), key))
		} else if !start.Outside {
			result = result.or(via(site, a.whenInvoked(site, a.p.Body(key.fn), key)))
		}
		if result.certain() {
			return result
		}
	}
	switch {
	case start.Outside:
	case callers.Hidden && (len(callers.Sites) > 0 || a.hiddenCallerMayMeet(key)):
		result = result.or(exposure{exposed: true, excuse: doubting("some callers of " + key.fn.Symbol() + " are out of sight").Excuse})
	case len(callers.Sites) == 0:
		return exposed
	}
	return result
}

// inTeardown is the exposure of a hook that runs as its object goes. The object that it is handed is its successor, as in
// CopyProperties, and the game state outlives a player.
func inTeardown(key exposureKey) exposure {
	g := key.goal
	start := g.owner
	for start.RootValue().Receiver() != nil { // a getter's result
		start = start.RootValue().Receiver()
	}
	isHanded := start.RootVar() != nil && start.RootVar().Param >= 0
	switch {
	case isHanded && !g.fromStart:
		return notSentYet
	case isHanded, holderOf(g).Is("AGameStateBase") && key.fn.Class.Is("APawn", "AController", "APlayerState"):
		return exposed
	}
	return notSentMore
}

// holderOf returns the class of the object that holds a goal's field, or nil.
func holderOf(g goal) *sym.Class {
	if member := g.owner.Select(g.field.Name, g.field).Find(func(f *sym.Field) bool { return f.Class.IsObject() }); member != nil {
		return member.Field.Class
	}
	return nil
}

func via(site *ir.Instr, e exposure) exposure {
	if e.exposed {
		e.callers = &chain{site, e.callers}
	}
	return e
}

// atSite returns the exposure through one call, given the goal in the caller's terms.
func (a *Analysis) atSite(site *ir.Instr, g goal, inner exposureKey) exposure {
	if a.machines.Passes(site)&reference.Servers == 0 {
		return clientsOnly
	}
	change := dataflow.Change{Results: inner.results, Flags: inner.flags, Resizes: inner.resizes}
	if changed := g.owner.Select(g.field.Name, g.field); changed != nil {
		change.Paths = []*ir.Path{changed}
	}
	outcome := a.explore(site.Block.Entry(), g, map[*ir.Instr]dataflow.Change{site: change})[site]
	if !outcome.Escapes() {
		return exposure{because: g.need.done() + " by every caller that a server runs"}
	}
	e := via(site, a.above(site, exposureKey{goal: g, results: outcome.Results, flags: outcome.Flags, resizes: inner.resizes}))
	e.excuse = e.excuse.Or(outcome.Excuse)
	return e
}

// whenInvoked returns the exposure of the code of a closure, which lies in the function given.
func (a *Analysis) whenInvoked(closure *ir.Instr, code *ir.Func, key exposureKey) (result exposure) {
	held := program.HeldIn(closure)
	switch taker := closure.Closure.Taker; {
	case held != nil && reference.RunsBeforeSpawn(held.Name) && !key.goal.fromStart:
		return notSentYet
	case a.machines.MayRun(closure, reference.Servers) == 0 && !machines.BindsInput(closure),
		a.machines.Passes(closure)&reference.Servers == 0:
		return clientsOnly
	case closure.Closure.Bound == nil && key.goal.owner.RootIs(ir.This) && a.machines.Start(key.fn).Phase == reference.PhaseTearDown:
		return inTeardown(key) // a lambda runs no earlier than the function that makes it
	case taker.Callee() != nil && a.markersOf(key.goal).functions[closure.Function()]:
		return exposure{exposed: true,
			excuse: doubting("it is not known when " + taker.Called() + " runs the code that it is given").Excuse}
	case heldIn(closure) == nil:
		return exposed
	}
	delegate := a.p.Delegate(heldIn(closure))
	if delegate.Escapes || len(delegate.Invocations) == 0 {
		return exposed
	}
	key.results, key.flags = dataflow.AnyResult, dataflow.Flags{}
	for _, site := range delegate.Invocations {
		if site.InClosure() { // which may be this very one
			return exposed
		}
		result = result.or(a.atSite(site, acrossDelegate(key.goal, code, site.Func()), key))
	}
	return result
}

// hiddenCallerMayMeet reports whether a function that spells the name, and whose call could not be resolved, also marks.
func (a *Analysis) hiddenCallerMayMeet(key exposureKey) bool {
	mayCall := func(n *ir.Instr) bool {
		return n.Op != ir.OpCall || n.Callee() == nil || slices.Contains(program.Targets(n), key.fn)
	}
	for marker := range a.markersOf(key.goal).functions {
		if marker == key.fn || !a.p.FunctionMentions(marker, key.fn.Name) {
			continue
		}
		if f := a.p.Body(marker); !f.Understood() || slices.ContainsFunc(f.Naming(key.fn.Name), mayCall) {
			return true
		}
	}
	return false
}
