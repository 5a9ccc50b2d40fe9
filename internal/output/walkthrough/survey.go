package walkthrough

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

// trigger is why a step's code runs.
type trigger uint8

const (
	byCall trigger = iota // it is the method itself
	byRPC
	byTimer
	byDelegate // a lambda that is left with something
	byListener // of a delegate that the code fires
	byNotify
)

// distances says how far each trigger takes a step from the method. An RPC or a notify carries on what the method began.
var distances = map[trigger]int{byRPC: 1, byNotify: 1, byTimer: 2, byDelegate: 2, byListener: 2}

// step is code that runs in one go, with all that it calls.
type step struct {
	trigger trigger
	name    string
	rpc     *sym.RPC   // whose body it is, or nil
	hops    int        // its distance from the method
	crosses bool       // it is an RPC that is sent over the network
	fields  names      // of a notify, or the delegates of a listener
	class   *sym.Class // of its object
	// addressee names the Client RPC that leads to it, if that goes to the owner of some other object than the method's.
	addressee string
	callback  string // of a fast array, if it is one
	via       string // the listener that leads to it, which is another object's business
	root      *frame
	wanted    reference.Machines
	deeds     []*deed
	causes    []*deed
	bindings  []*ir.Instr // of a listener
}

// frame is a function as one call enters it.
type frame struct {
	step      *step
	entry     *ir.Block
	call      *ir.Instr // nil for a step's own code
	caller    *frame    // the first
	depth     int
	constants []*ir.Instr     // among its arguments, by position
	answers   map[string]bool // what its callers have learnt of the machine by asking its object
	members   map[*sym.Field]setting
	class     *sym.Class
	actor     *sym.Class // that its object is a component of, or nil if that is not known
	local     bool       // its object is one that each player has for themselves, such as a widget, whoever owns the method's
	stranger  bool       // see isStranger
	own       bool       // its object is that of the method
	on        reference.Machines
	deeds     []*deed
	skimmed   []*deed // which only a summary names
	glimpsed  map[glimpseKey]reference.Machines
	calls     []*entrance
	// overriders names, for a call, the classes whose overrides were not followed.
	overriders map[*ir.Instr]names
	below      []*deed            // see prospects
	cutShort   bool               // some of what it does is only skimmed; prospects works that out
	told       reference.Machines // those for which an outline tells its statements
}

type frameKey struct {
	step      *step
	call      *ir.Instr
	entry     *ir.Block
	class     *sym.Class
	actor     *sym.Class
	constants string
	remote    bool // a call that is first met far off is followed anew where it is near
}

// survey follows a method along all its paths at once, and notes which machines get to each thing that it does.
type survey struct {
	p       *program.Program
	who     *machines.Analysis
	fn      *sym.Function
	class   *sym.Class
	present reference.Machines
	asked   reference.Machines // the one machine that the user chose, or zero
	untried reference.Machines // that may run the method too, and that the steps leave out
	perhaps reference.Machines // those of them that a last step tells of
	doubted reference.Machines // see doubtedCallers
	steps   []*step
	// supposed is set if nothing shows who runs the method.
	supposed bool
	// constructs is set if the method is part of making its object.
	constructs bool
	frames     map[frameKey]*frame
	reached    map[*ir.Instr]reference.Machines
	sent       map[holding]netmap.Property
	values     map[*sym.Field][]*ir.Instr // see constantsSent
	arguments  map[*ir.Block][]*ir.Instr  // see handOver
	stale      bool
	spawns     map[*sym.Class]*ir.Instr
	// soleOverrides holds the calls that do nothing unless their object is of one class.
	soleOverrides map[*ir.Instr]*sym.Class
	lastWords     map[*ir.Instr]bool
	lookalikes    map[*ir.Func]map[*ir.Instr]bool
	ways          map[stepOn]evidence
	tested        map[statementIn][]hurdle
	described     func(*step) netmap.RPC
	mayStore      func(*sym.Field) func(*sym.Function) bool // itself or through its calls
	// unfollowed names the steps that are too far off.
	unfollowed names
	// undecided holds the calls whose body is not settled.
	undecided []choice
	skimmed   []*deed // of all frames
}

// newSurvey goes round again if the calls of an RPC turn out to pass different constants, or a notify to get only some from the method.
func newSurvey(p *program.Program, class *sym.Class, fn *sym.Function, on reference.Machines) *survey {
	arguments := map[*ir.Block][]*ir.Instr{}
	s := surveyGiven(p, class, fn, on, nil, arguments)
	for s.stale {
		s = surveyGiven(p, class, fn, on, nil, arguments)
	}
	if values := s.constantsSent(); len(values) > 0 {
		return surveyGiven(p, class, fn, on, values, arguments)
	}
	return s
}

func surveyGiven(
	p *program.Program, class *sym.Class, fn *sym.Function, on reference.Machines,
	values map[*sym.Field][]*ir.Instr, arguments map[*ir.Block][]*ir.Instr,
) *survey {
	s := &survey{
		values: values, arguments: arguments, spawns: map[*sym.Class]*ir.Instr{}, lookalikes: map[*ir.Func]map[*ir.Instr]bool{},
		p: p, who: machines.Of(p), fn: fn, class: class, present: reference.AllMachines, frames: map[frameKey]*frame{},
		reached: map[*ir.Instr]reference.Machines{}, sent: map[holding]netmap.Property{}, lastWords: map[*ir.Instr]bool{},
		ways: map[stepOn]evidence{}, tested: map[statementIn][]hurdle{}, soleOverrides: map[*ir.Instr]*sym.Class{},
	}
	s.described = dataflow.Memo(func(st *step) netmap.RPC { return netmap.DescribeRPC(p, st.class, st.rpc) })
	s.mayStore = dataflow.Memo(func(field *sym.Field) func(*sym.Function) bool {
		return p.May(func(n *ir.Instr) bool { return stores(n, field) }, program.Targets)
	})
	if topology := p.Project.Topology; !topology.HasListen() {
		s.present &^= reference.ListenHost
	} else if !topology.HasDedicated() {
		s.present &^= reference.DedicatedServer
	}
	first := s.stepFor(byCall, p.Body(fn).Entry(), nil, class, on)
	if first.root.own, first.crosses = true, true; !class.RunsRPCsInPlace() {
		first.rpc = fn.RPC()
	}
	first.root.constants = s.callersConstants()
	for _, field := range notified(fn) {
		first.fields.add(field.Name)
	}
	if fn.IsNotify() && len(first.fields) == 0 {
		first.fields.add("the engine's property")
	}
	for i := 0; i >= 0; i = slices.IndexFunc(s.steps, func(st *step) bool { return st.wanted != st.root.on }) {
		s.visit(s.steps[i].root, s.steps[i].wanted)
	}
	return s
}

// isFar reports whether what a step leads to is too remote from the method to be part of its story. A notify serves every
// change of its property, so most of what it starts has other causes.
func (st *step) isFar() bool { return st.hops >= mostHops || st.trigger == byNotify }

const mostHops = 3 // an RPC is followed a little further

// stepFor has some machines run the code at an entry, once the step in hand is done.
func (s *survey) stepFor(why trigger, entry *ir.Block, cause *deed, class *sym.Class, on reference.Machines) *step {
	var parent *step
	if cause != nil {
		parent = cause.frame.step
	}
	i := slices.IndexFunc(s.steps, func(st *step) bool {
		return st.root.entry == entry && (st.trigger == why || st.trigger == byCall)
	})
	if i < 0 {
		st := &step{trigger: why, name: nameOf(entry), class: class}
		st.root = &frame{step: st, entry: entry, class: class}
		if parent != nil {
			if st.hops, st.via = parent.hops+distances[why], parent.via; parent.trigger == byListener {
				st.via = parent.name
			}
			if why == byRPC {
				st.root.actor = s.actorAt(cause.frame, cause.instr)
			} else if why != byNotify {
				st.addressee, st.root.local = parent.addressee, parent.root.local
			}
		}
		st.root.local = st.root.local || replay.IsUnowned(class) // any owner that its code asks about is the machine's own player
		i, s.steps = len(s.steps), append(s.steps, st)
	}
	if root := s.steps[i].root; root.actor != nil && root.actor != s.actorAt(cause.frame, cause.instr) {
		root.actor, root.on = nil, 0
	}
	if parent != nil && parent.via == "" && parent.trigger != byListener {
		s.steps[i].via = ""
	}
	if cause != nil && !slices.Contains(s.steps[i].causes, cause) {
		s.steps[i].causes = append(s.steps[i].causes, cause)
	}
	s.steps[i].wanted |= on & s.present
	return s.steps[i]
}

func nameOf(entry *ir.Block) string {
	if entry.Closure != nil {
		return "the lambda at " + entry.Closure.Span().Brief()
	}
	return entry.Func.Function.Declared().Name
}

func (s *survey) visit(f *frame, on reference.Machines) {
	if on&^f.on == 0 {
		return
	}
	f.on |= on
	body := f.entry.Func
	for i, open := range body.Reachable(f.entry, nil, func(e ir.Edge) bool { return f.rulesOut(e) || s.arrivalRulesOut(f, e) }) {
		b := body.Blocks[i]
		if passing := on & s.admitted(f, b); open && passing != 0 {
			for _, n := range b.Instrs {
				s.reached[n] |= passing
				if f.isRemote() {
					s.skim(f, n, passing)
				} else {
					s.perform(f, n, passing)
					s.skimUndeclared(f, n, passing)
				}
			}
		}
	}
}

const farthestAdvised = 3

func (f *frame) distance() int { return f.step.hops + f.depth }

// isRemote reports whether a frame is so deep that, with no values to go by, what it does says little about the method.
func (f *frame) isRemote() bool { return f.depth > 2 && f.distance() > farthestAdvised+2 }

// enter follows a call into some code on the same machines.
func (s *survey) enter(caller *frame, n *ir.Instr, entry *ir.Block, on reference.Machines) {
	constants, spelling := caller.constantsOf(n)
	answers := s.answersAt(caller, n)
	if len(answers) > 0 {
		spelling += fmt.Sprint(answers)
	}
	var members map[*sym.Field]setting
	if !caller.isRemote() {
		members = s.membersAt(caller, n)
	}
	if len(members) > 0 { // they may come of the caller's own arguments
		spelling += spell(caller.constants)
	}
	fn, class := entry.Func.Function, caller.receiverOf(n)
	if !class.Derives(fn.Class) {
		class = fn.Class
	}
	key := frameKey{caller.step, n, entry, class, s.actorAt(caller, n), spelling, (&frame{step: caller.step, depth: caller.depth + 1}).isRemote()}
	f := s.frames[key]
	if f == nil {
		f = &frame{step: caller.step, entry: entry, call: n, caller: caller, class: class, own: caller.own && n.Receiver().IsThis()}
		f.stranger, f.actor = caller.callsStranger(n), key.actor
		f.local = caller.local || fn.Class.Is("UWidget") || isLocalPlayers(n) || f.stranger && isOneKindOfClient(s.who.Presence(fn))
		f.depth, f.constants, f.answers, f.members, s.frames[key] = caller.depth+1, constants, answers, members, f
	}
	i := slices.IndexFunc(caller.calls, func(e *entrance) bool { return e.instr == n && e.into == f })
	if i < 0 {
		i, caller.calls = len(caller.calls), append(caller.calls, &entrance{instr: n, into: f})
	}
	caller.calls[i].on |= on & f.widen(s.who.Presence(fn))
	s.visit(f, on&f.widen(s.who.Presence(fn)))
}

// widen lets every client in where the owner of a player's own object is: each is the owner of its own.
func (f *frame) widen(on reference.Machines) reference.Machines {
	if f.local && on&reference.OwningClient != 0 {
		return on | reference.OtherClient
	}
	return on
}

func (f *frame) receiverOf(call *ir.Instr) *sym.Class {
	if objectOf(call).IsThis() && f.class != nil {
		return f.class
	} else if call.Op == ir.OpClosure {
		return call.Closure.Bound.Class
	}
	return call.Call.Class
}

// actorAt returns the class of the actor whose component a call is made on, if that actor makes the component as it is constructed.
func (s *survey) actorAt(f *frame, call *ir.Instr) *sym.Class {
	if objectOf(call).IsThis() {
		return f.actor
	}
	held := s.p.Place(objectOf(call)).Pointer()
	if f.class.Is("AActor") && held.Is(ir.Field) && held.Parent.IsThis() && held.Field.InProject() && usage.Of(s.p).Construction(held.Field) != nil {
		return f.class
	}
	return nil
}

// all returns the deeds of some kinds, or of any.
func (s *survey) all(kinds ...kind) (deeds []*deed) {
	for _, st := range s.steps {
		for _, d := range st.deeds {
			if len(kinds) == 0 || slices.Contains(kinds, d.kind) {
				deeds = append(deeds, d)
			}
		}
	}
	return deeds
}

// doers returns the machines that do something like a deed, in any step.
func (s *survey) doers(d *deed) (on reference.Machines) {
	for _, other := range s.all(d.kind) {
		if other.name == d.name {
			on |= other.on
		}
	}
	return on
}
