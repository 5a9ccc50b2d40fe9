package machines

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// solver spreads machines through calls.
type solver struct {
	*Analysis
	among     Machines
	functions map[*sym.Function]*functionReach
	// runs returns where a closure's code runs, and pastGuards whom the guards of a block leave proven.
	runs       func(closure *ir.Instr) Reach
	pastGuards func(*ir.Block) Machines
}

type arrival struct {
	Reach
	inPlay Machines
}

func (a arrival) join(other arrival) arrival {
	return arrival{a.or(other.Reach), a.inPlay | other.inPlay}
}

// functionReach is who enters a function, and for each proven machine the call that brings it, or nil for its Start.
type functionReach struct {
	arrival
	via [len(eachMachine)]*ir.Instr
}

func (s *solver) enters(fn *sym.Function) *functionReach {
	if s.functions[fn] == nil {
		s.solve(fn)
	}
	return s.functions[fn]
}

func (s *solver) at(n *ir.Instr) arrival {
	if s.Passes(n)&s.among == 0 {
		return arrival{}
	}
	return s.through(s.enters(n.Function()).arrival, n, n.Block.Closure)
}

// through returns who gets from the entry of a function to an instruction, and runs the closures from one outwards.
func (s *solver) through(entering arrival, n, closure *ir.Instr) arrival {
	reach := entering.within(s.Passes(n))
	for ; closure != nil && reach.Possible != 0; closure = closure.Block.Closure {
		reach = reach.and(s.runs(closure))
	}
	if reach.Proven != 0 {
		reach.Proven &= s.pastGuards(n.Block)
	}
	return arrival{reach, entering.inPlay & reach.Possible}
}

// solve gathers the unsolved functions that lead to fn and spreads machines through their calls. Each function gains
// a machine at most three times, so recursion costs nothing extra.
func (s *solver) solve(fn *sym.Function) {
	type edge struct {
		site   *ir.Instr
		callee *sym.Function
	}
	var pending []*sym.Function
	calls := map[*sym.Function][]edge{}
	s.functions[fn] = &functionReach{}
	for gathered := []*sym.Function{fn}; len(gathered) > 0; gathered = gathered[1:] {
		callee := gathered[0]
		entering, sites := s.seed(callee)
		s.functions[callee].arrival = entering
		for _, site := range sites {
			caller := site.Function()
			if s.Passes(site)&s.among == 0 {
				continue
			}
			if s.functions[caller] == nil {
				s.functions[caller], gathered = &functionReach{}, append(gathered, caller)
			}
			if calls[caller] == nil {
				pending = append(pending, caller)
			}
			calls[caller] = append(calls[caller], edge{site, callee})
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		caller := pending[0]
		for _, e := range calls[caller] {
			if s.functions[e.callee].gain(s.along(s.functions[caller].arrival, e.site, e.callee), e.site) {
				pending = append(pending, e.callee)
			}
		}
	}
}

// along returns the machines that a call or a binding brings to a function, of those that enter the caller.
func (s *solver) along(entering arrival, site *ir.Instr, callee *sym.Function) arrival {
	present := s.Present(callee) & s.among
	if BindsInput(site) {
		players := s.Passes(site) & present & reference.Players
		return arrival{Reach{players, players}, players}
	}
	closure := site.Block.Closure
	if site.Op == ir.OpClosure {
		closure = site
	}
	arriving := s.through(entering, site, closure)
	if leavesActor(site, callee) {
		arriving.Possible, arriving.inPlay = eitherClient(arriving.Possible), eitherClient(arriving.inPlay)
	}
	return arrival{arriving.within(present), arriving.inPlay & present}
}

// leavesActor reports whether a call goes to another actor, which the same client may or may not own.
func leavesActor(site *ir.Instr, callee *sym.Function) bool {
	if site.Op == ir.OpClosure || site.Receiver().IsThis() || !callee.Class.Is("AActor", "UActorComponent") {
		return false
	}
	ownComponent := site.Receiver().RootIs(ir.This) && callee.Class.Is("UActorComponent")
	ownActor := site.Function().Class.Is("UActorComponent") && callee.Class.Is("APawn", "AController")
	return !ownComponent && !ownActor
}

func eitherClient(m Machines) Machines {
	if m&reference.Clients != 0 {
		return m | reference.Clients
	}
	return m
}

// seed returns the machines that enter a function from outside, and the calls that may bring more.
func (s *solver) seed(fn *sym.Function) (entering arrival, sites []*ir.Instr) {
	start, present := s.Start(fn), s.Present(fn)&s.among
	proven := start.Machines & present
	if start.hook && !s.hookIsCertain(fn, start) {
		proven = 0
	}
	unseen := true
	switch {
	case proven == present || start.Phase != reference.PhasePlay:
		// The callers of a hook, a constructor or a serializer are only its overrides.
	case start.Machines == 0 && fn.Reflection() == nil && fn.OverridesForeign():
		// Any machine may run it already, and names such as Initialize are spelt all over a project.
		sites = s.p.FamilyCallers(fn).Sites
	default:
		callers := s.p.Callers(fn)
		sites, unseen = callers.Sites, start.HasUnseenCallers() || callers.Hidden || len(callers.Sites) == 0
	}
	entering = start.admits(present, unseen)
	entering.Proven = proven
	return entering, sites
}

// HasUnseenCallers reports whether anything but the code and graphs in sight can enter the function.
func (start Start) HasUnseenCallers() bool { return start.Outside && !start.handler }

// admits returns which of the machines that have the function may enter it from outside. It proves none.
func (start Start) admits(present Machines, unseenCallers bool) (entering arrival) {
	entering.Possible = start.Machines & present
	if start.Machines == 0 && unseenCallers || start.elsewhere {
		entering.Possible = present
	}
	if start.ForClients {
		entering.Possible &^= reference.DedicatedServer
	}
	if start.Phase != reference.PhaseTearDown && (start.Phase != reference.PhaseSetUp || start.Machines != 0) {
		entering.inPlay = entering.Possible
	}
	return entering
}

func (r *functionReach) gain(arriving arrival, site *ir.Instr) (changed bool) {
	for i, machine := range eachMachine {
		if arriving.Proven&^r.Proven&machine != 0 {
			r.via[i] = site
		}
	}
	before := r.arrival
	r.arrival = r.join(arriving)
	return r.arrival != before
}
