package replay

import (
	"fmt"
	"iter"
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/dormancy"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

// The bounds of one experiment.
const (
	mostWalks      = 2000
	mostStepsInAll = 1000000 // for each machine; the slices of a method share as many again
	mostPaths      = 200     // that differ in their effects
)

// code is a project, with what has been worked out about it.
type code struct {
	program    *program.Program
	machinesOf *machines.Analysis
	approaches map[*ir.Block][]bool
	relevances map[interest]*relevance
	joins      func(*ir.Func) []int
	holders    func(*sym.FastArray) []*sym.Field
	// hasBranches is a summary: whether following a function could add to the number of paths.
	hasBranches func(*sym.Function) bool
}

var codeOf = program.Analysis(func(p *program.Program) *code {
	return &code{
		program: p, machinesOf: machines.Of(p), approaches: map[*ir.Block][]bool{}, relevances: map[interest]*relevance{},
		joins: dataflow.Memo((*ir.Func).Joins), holders: dataflow.Memo((*sym.FastArray).Holders),
		hasBranches: p.May(func(n *ir.Instr) bool { return n.Op == ir.OpIf || n.Op == ir.OpUnknown }, program.Targets),
	}
})

type experimentKind uint8

const (
	runCode      experimentKind = iota
	deliverTwice                // run a notify twice on one client and once on another
	changeState                 // have the server change properties, properly marked, to see what their registration does
)

// experiment says what to run and what to watch. It holds no expectation.
type experiment struct {
	*code
	*terms
	kind      experimentKind
	class     *sym.Class  // of the object under test
	entry     *ir.Block   // of a function or a lambda
	waypoints []*ir.Instr // that every path must pass: calls, outermost first, and then a statement
	machines  []reference.Machines
	fields    []*sym.Field // for changeState

	// watched limits the run to one property, or to one fast array's items. An instance of watchedIn holds it.
	watched   *sym.Field
	watchedIn *sym.Class

	beforeReplication bool
	asConstructed     bool // the object replicates only if the code switches that on
	storesSubobject   bool // the goal writes a reference to a subobject of the same actor
	dormant           bool
	sleepers          map[*sym.Class]*dormancy.Dormancy // the classes to start dormant if they certainly are
	unowned           bool
	hostOwns          bool             // where a listen host runs the code, its own player is the owner
	sentAs            *sym.RPC         // the entry is the body of this RPC, which the server calls
	broadcasts        *sym.RPC         // the entry is the body of this multicast, which the server and each client walk for themselves
	locals            bool             // also compare members that do not replicate
	watchesLeaks      bool             // a property that is sent although nothing registers it has lost its condition
	alone             bool             // of the writes, only the goal is played
	explores          bool             // no finding aims the run, so timers and other objects' listeners run too
	repaired          bool             // a fix has been applied, so the run may end in agreement
	sliced            bool             // branches that do not bear on what is watched are taken one way only
	onJoining         bool             // the late joiner runs the code, once the object has arrived
	serverFirst       bool             // the server makes the same changes, and they arrive, before the client runs
	builds            reference.Builds // if set, the registrations of other builds are left out
	sharers           int              // how many experiments share the bound on steps, if several do
	proviso           string           // ends the title
	premises          []string
	unproven          []string // premises that the code gives cause to doubt

	tellsServersApart bool // set by paths if some branch does
	incomplete        bool // set by paths if it stopped at a bound
	spareWalks        int  // if set, paths stops after this many more, and yields them even if their effects are not new
}

func (x *experiment) watchesLocals() bool { return x.kind == deliverTwice || x.locals }

func (x *experiment) goal() *ir.Instr {
	if len(x.waypoints) == 0 {
		return nil
	}
	return x.waypoints[len(x.waypoints)-1]
}

func (x *experiment) title(runner string) string {
	switch {
	case x.kind == changeState:
		return "the server changes the replicated state of " + x.class.Name + x.proviso
	case x.kind == deliverTwice:
		return x.entry.Func.Function.Symbol() + " runs twice on one client and once on another"
	case x.serverFirst:
		return "the server's change arrives, and then the " + runner + " runs " + x.entry.Func.Function.Symbol()
	case x.sentAs != nil:
		return "the " + runner + " calls " + x.sentAs.Declaration.Symbol()
	case x.broadcasts != nil:
		return "the " + runner + " calls " + x.broadcasts.Declaration.Symbol()
	case x.entry.Closure != nil:
		return "the " + runner + " runs a lambda in " + x.entry.Func.Function.Symbol()
	}
	return "the " + runner + " runs " + x.entry.Func.Function.Symbol()
}

// trigger returns a stand-in for the property whose notify is under test.
func (x *experiment) trigger() property {
	fn := x.entry.Func.Function
	if fields := fn.Notified(); len(fields) > 0 {
		return property{name: fields[0].Name}
	}
	return property{name: "property of " + fn.Name}
}

// paths yields each feasible path whose effects are new, those with the fewest second choices first.
func (x *experiment) paths() iter.Seq[*path] {
	return func(yield func(*path) bool) {
		seen := map[string]bool{}
		for _, machine := range x.machines {
			if machine == reference.ListenHost && x.machines[0] == reference.DedicatedServer && !x.tellsServersApart {
				continue
			}
			pending, steps := [][]bool{nil}, 0
			for walks := 0; len(pending) > 0; walks++ {
				if walks == mostWalks || steps > mostStepsInAll/max(x.sharers, 1) || len(seen) == mostPaths {
					x.incomplete = true
					break
				}
				w := x.walk(machine, pending[0])
				for i := len(w.choices) - 1; i >= len(w.given) && walks+len(pending) <= mostWalks; i-- {
					pending = append(pending, append(slices.Clone(w.choices[:i]), true))
				}
				pending, steps, x.incomplete = pending[1:], steps+w.steps, x.incomplete || w.bounded
				if key := fmt.Sprint(machine&reference.Servers != 0, signature(w.effects), "|", signature(w.again)); !w.lost && (!seen[key] || x.spareWalks > 0) {
					if seen[key] = true; !yield(&w.path) {
						return
					}
				}
				if x.spareWalks == 1 {
					return
				}
				x.spareWalks = max(0, x.spareWalks-1)
			}
		}
	}
}

func (x *experiment) walk(machine reference.Machines, choices []bool) *walk {
	w := &walk{experiment: x, path: path{machine: machine}, given: choices, made: map[*ir.Instr]int{}, closures: map[*term]*closure{}}
	if x.kind == changeState {
		w.effects = x.changes()
		return w
	}
	m := newMemory(x.terms, machine)
	once := func(waypoints []*ir.Instr) []effect {
		f := w.newFrame(m, x.entry.Func, x.this())
		w.effects, f.waypoints = nil, waypoints
		if x.broadcasts != nil {
			w.broadcast(f)
		} else {
			w.run(f, x.entry)
		}
		if w.lost {
			return nil
		}
		effects := w.runTimers(m, 0)
		w.noteDeferred()
		unfocused := slices.Clone(effects)
		effects = x.focus(link(effects, &w.assumptions))
		w.noteUnplayed(unfocused, effects)
		return effects
	}
	first := once(x.waypoints)
	if x.kind == deliverTwice {
		w.again = once(nil)
		first, w.again = x.focusLikeGoal(first, w.again)
	}
	if w.effects = first; x.sentAs != nil {
		w.machine = x.among(reference.Servers)[0]
		w.effects = []effect{{kind: callsRPC, slot: slot{object: objectAt(x.this(), x.class)}, rpc: x.sentAs, remote: first}}
	}
	return w
}

// noteUnplayed owns up to the RPCs that focus drops from a path, and that can lead to a change of what is watched.
func (w *walk) noteUnplayed(effects, played []effect) {
	for _, e := range effects {
		if e.kind != callsRPC || w.explores || w.watched == nil || slices.Contains(w.waypoints, e.instr) {
			continue
		}
		writes := w.program.May(func(n *ir.Instr) bool { return n.Op == ir.OpStore && w.relevance().acts(n) }, program.LeadsTo)
		if body := program.Remote(e.instr); body != nil && writes(body) && !shows(played, body) {
			w.doubt(fmt.Sprintf("%s, which this path also calls (%s), is left out. It can change %s where it runs.",
				e.rpc.Declaration.Name, e.instr.Span().Brief(), w.watched.Name))
		}
	}
}

// shows reports whether some effects hold one of a function's own.
func shows(effects []effect, fn *sym.Function) bool {
	return slices.ContainsFunc(effects, func(e effect) bool { return e.instr != nil && e.instr.Function() == fn || shows(e.remote, fn) })
}

// focus drops the effects that cannot bear on what is watched.
func (x *experiment) focus(effects []effect) []effect {
	goal := x.goal()
	if x.kind != runCode || goal == nil && x.watched == nil {
		return effects
	}
	return slices.DeleteFunc(effects, func(e effect) bool {
		switch {
		case e.instr == goal || e.kind == narrates || x.explores && e.kind == callsRPC:
			return false
		case x.watched == nil, (x.alone || e.unsent) && e.kind == writes:
			return true
		case e.kind <= marksArray:
			return !x.watches(e.property)
		}
		return e.kind >= listsSubobject && !x.storesSubobject && !slices.Contains(x.waypoints, e.instr)
	})
}

func (x *experiment) watches(p property) bool {
	if !isItems(x.watched) {
		return p.decl == x.watched
	}
	return p.decl == nil && p.name == x.watched.Name || p.decl.Type().Class.Derives(x.watched.Class)
}

// focusLikeGoal keeps the writes of two deliveries, and of those only the ones to what the goal changes, or without a
// goal to what they count, toggle or append to.
func (x *experiment) focusLikeGoal(first, again []effect) (_, _ []effect) {
	i := slices.IndexFunc(first, func(e effect) bool { return e.kind == writes && e.instr == x.goal() })
	name := ""
	if i >= 0 {
		name = first[i].property.name
	}
	// Whether a second run assigns something else turns on state that the run can only guess.
	builtUp := map[string]bool{}
	for _, e := range slices.Concat(first, again) {
		builtUp[e.property.name] = builtUp[e.property.name] || e.kind == writes && (e.instr.How != ir.Assign || e.how != ir.Assign)
	}
	other := func(e effect) bool {
		switch {
		case e.kind != writes || e.property.name == x.trigger().name:
			return true
		case x.goal() == nil:
			return !builtUp[e.property.name]
		}
		return e.property.name != name
	}
	return slices.DeleteFunc(first, other), slices.DeleteFunc(again, other)
}

// changes returns a write of each field, with every mark that it could need.
func (x *experiment) changes() []effect {
	self := objectAt(x.this(), x.class)
	effects := []effect{{kind: flushes, slot: slot{object: self}}}
	for _, f := range x.fields {
		whole := slot{object: self, property: propertyOf(f)}
		effects = append(effects, effect{kind: writes, slot: whole, value: "new"}, effect{kind: marksProperty, slot: whole})
		if whole.property.kind >= sim.FastArray {
			effects = append(effects, effect{kind: marksArray, slot: whole})
		}
	}
	return effects
}

// among lists the kinds of machine in a set that the project's topology has, servers first.
func (c *code) among(set reference.Machines) (kinds []reference.Machines) {
	topology := c.program.Project.Topology
	for _, m := range []reference.Machines{reference.DedicatedServer, reference.ListenHost, reference.OwningClient, reference.OtherClient} {
		absent := m == reference.DedicatedServer && !topology.HasDedicated() || m == reference.ListenHost && !topology.HasListen()
		if set&m != 0 && !absent {
			kinds = append(kinds, m)
		}
	}
	return kinds
}
