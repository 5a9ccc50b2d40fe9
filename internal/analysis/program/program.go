// Package program is a whole project as the analyses see it: bodies that are lowered on demand, who calls whom, and what
// pointers and references lead to. It follows calls to any depth.
//
// Bodies are lowered in parallel. Everything else is remembered without locks, so a Program and the analyses on it are for
// one goroutine at a time; see Fork.
package program

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/front/config"
	"github.com/replint/replint/internal/front/project"
)

// FrontEnd supplies the functions that are written in one language. Its answers about names are over-approximations, which
// it gives without lowering anything, in a fixed order.
type FrontEnd interface {
	Definitions
	// Lower returns a function's body, or nil if the function is another front end's. It is called from any goroutine.
	Lower(*sym.Function) *ir.Func
	// Mentions returns the functions that may spell any of the identifiers.
	Mentions(identifiers ...string) []*sym.Function
	// MentionedMoreThan reports whether Mentions would return more than limit functions.
	MentionedMoreThan(limit int, identifiers ...string) bool
	// FunctionMentions reports whether Mentions would return the function.
	FunctionMentions(fn *sym.Function, identifiers ...string) bool
	// MentionsMember is Mentions without the functions that can only mean something else than a member of the class.
	MentionsMember(class *sym.Class, name string) []*sym.Function
	// MayChange returns the functions that may change a field of some name, or hand it to something that does: those that
	// can mean any object's, and by class those that can only mean their own.
	MayChange(name string) (anyObject []*sym.Function, ownObject map[*sym.Class][]*sym.Function)
}

// Program is one project.
type Program struct {
	*sym.Table
	Project *project.Project
	Config  *config.Config // may be nil
	Workers *parallel.Pool
	// An editor sets these two; see Wants and StopIfInterrupted.
	Focus     *Focus
	Interrupt *atomic.Bool
	// Leads is set on the fork that has the most to do. The others break off their own work to lower what it waits for.
	Leads bool

	fronts   []FrontEnd
	bodies   *bodies
	callers  *sync.Map // *sym.Function to *Callers
	shared   *sync.Map // see Common
	analyses map[any]any
	wanted   []*ir.Func
	changers func(name string) changers

	defaults  map[parameter]*ir.Func
	delegates map[*sym.Field]*Delegate
	results   *dataflow.Solver[resultKey, referents]
	resolved  map[*ir.Path][]*ir.Path
}

// New returns a program of which nothing has been lowered yet.
func New(table *sym.Table, p *project.Project, cfg *config.Config, workers *parallel.Pool, fronts ...FrontEnd) *Program {
	made := &Program{
		Table: table, Project: p, Config: cfg, Workers: workers, fronts: fronts, analyses: map[any]any{},
		bodies: &bodies{}, callers: &sync.Map{}, shared: &sync.Map{}, defaults: map[parameter]*ir.Func{},
		delegates: map[*sym.Field]*Delegate{}, resolved: map[*ir.Path][]*ir.Path{},
	}
	made.results = dataflow.NewSolverFunc(made.findReferents, referents.equal)
	made.changers = Shared(made, made.findChangers)
	return made
}

// Fork returns a program for another goroutine. It shares the symbols, the bodies and who calls them, and has analyses of its own.
func (p *Program) Fork() *Program {
	fork := New(p.Table, p.Project, p.Config, p.Workers, p.fronts...)
	fork.bodies, fork.callers, fork.shared, fork.changers = p.bodies, p.callers, p.shared, p.changers
	fork.Focus, fork.Interrupt = p.Focus, p.Interrupt
	return fork
}

// Analysis makes the accessor of an analysis: it returns a program's one instance, which create makes on first use. Create
// asks for its prerequisites through their accessors.
func Analysis[T any](create func(*Program) *T) func(*Program) *T {
	return func(p *Program) *T {
		var key *T
		if p.analyses[key] == nil {
			p.analyses[key] = create(p)
		}
		return p.analyses[key].(*T)
	}
}

// Common returns the one value of a type that all forks of a program have, which create makes.
func Common[T any](p *Program, create func() *T) *T {
	value, _ := p.shared.LoadOrStore((*T)(nil), create())
	return value.(*T)
}

// Shared remembers the results of a function for all forks of a program; its type identifies it. It may ask the front ends
// what functions spell, but nothing of an analysis, since the order of a fork's questions would then depend on which fork came first.
func Shared[K comparable, V any](p *Program, compute func(K) V) func(K) V {
	type table struct{ sync.Map } // a type of its own for each K and V
	results := Common(p, func() *table { return &table{} })
	return func(key K) V {
		known, ok := results.Load(key)
		if !ok {
			known, _ = results.LoadOrStore(key, compute(key))
		}
		return known.(V)
	}
}

func (p *Program) gather(ask func(FrontEnd) []*sym.Function) []*sym.Function {
	functions := ask(p.fronts[0])
	for _, front := range p.fronts[1:] {
		functions = append(functions, ask(front)...)
	}
	return functions
}

// Mentions returns, without lowering them, the functions that may spell any of the identifiers. It can include others.
func (p *Program) Mentions(identifiers ...string) []*sym.Function {
	return p.gather(func(front FrontEnd) []*sym.Function { return front.Mentions(identifiers...) })
}

// MentionsMember is Mentions without the functions that can only mean something else than a member of the class.
func (p *Program) MentionsMember(class *sym.Class, name string) []*sym.Function {
	return p.gather(func(front FrontEnd) []*sym.Function { return front.MentionsMember(class, name) })
}

// FunctionMentions reports whether Mentions would return the function.
func (p *Program) FunctionMentions(fn *sym.Function, identifiers ...string) bool {
	return slices.ContainsFunc(p.fronts, func(front FrontEnd) bool { return front.FunctionMentions(fn, identifiers...) })
}

// MentionedMoreThan reports whether Mentions would return more than limit functions of one language.
func (p *Program) MentionedMoreThan(limit int, identifiers ...string) bool {
	return slices.ContainsFunc(p.fronts, func(front FrontEnd) bool { return front.MentionedMoreThan(limit, identifiers...) })
}

// FamilyMentions is Mentions among the methods of a class, its ancestors and its descendants.
func (p *Program) FamilyMentions(c *sym.Class, identifiers ...string) (functions []*sym.Function) {
	for _, relative := range append(slices.Collect(c.Lineage()), c.AllDescendants()...) {
		for _, fn := range relative.Methods() {
			if p.FunctionMentions(fn, identifiers...) {
				functions = append(functions, fn)
			}
		}
	}
	return functions
}

// FamiliesMentioning returns a test for the classes for which FamilyMentions finds something. Use it to ask of many classes.
func (p *Program) FamiliesMentioning(identifiers ...string) func(*sym.Class) bool {
	own, atOrBelow := map[*sym.Class]bool{}, map[*sym.Class]bool{}
	for _, fn := range p.MentionsInCpp(identifiers...) {
		if !own[fn.Class] {
			own[fn.Class] = true
			for c := range fn.Class.Lineage() {
				atOrBelow[c] = true
			}
		}
	}
	// Graphs are costly to decode, so only those of the classes in question are searched.
	searched := map[*sym.Class]bool{}
	mentions := func(c *sym.Class) bool {
		if c.InBlueprint() && !searched[c] {
			searched[c] = true
			own[c] = slices.ContainsFunc(c.Methods(), func(fn *sym.Function) bool { return p.FunctionMentions(fn, identifiers...) })
		}
		return own[c]
	}
	return func(class *sym.Class) bool {
		if atOrBelow[class] {
			return true
		}
		for c := range class.Lineage() {
			if mentions(c) {
				return true
			}
		}
		return class != nil && len(p.Blueprints()) > 0 && slices.ContainsFunc(class.AllDescendants(), mentions)
	}
}

// MayChange is FrontEnd.MayChange for all source text. GraphsChanging gives the Blueprints.
// The caller must not change the results.
func (p *Program) MayChange(name string) (anyObject []*sym.Function, ownObject map[*sym.Class][]*sym.Function) {
	found := p.changers(name)
	return slices.Clip(found.anyObject), found.ownObject
}

type changers struct {
	anyObject []*sym.Function
	ownObject map[*sym.Class][]*sym.Function
}

func (p *Program) findChangers(name string) (found changers) {
	for _, front := range p.fronts {
		others, own := front.MayChange(name)
		if found.anyObject = append(found.anyObject, others...); found.ownObject == nil {
			found.ownObject = own
			continue
		}
		for class, functions := range own {
			found.ownObject[class] = append(found.ownObject[class], functions...)
		}
	}
	return found
}

// Mentioning returns the bodies of the functions that may spell any of the identifiers.
func (p *Program) Mentioning(identifiers ...string) []*ir.Func {
	return p.Bodies(p.Mentions(identifiers...))
}

// Calls returns every call in the project of a function or an engine macro with one of the names.
func (p *Program) Calls(names ...string) []*ir.Instr { return callsIn(p.Mentioning(names...), names) }

func callsIn(bodies []*ir.Func, names []string) (calls []*ir.Instr) {
	for _, f := range bodies {
		for _, n := range f.Instrs {
			if n.Call != nil && slices.Contains(names, n.Call.Name) {
				calls = append(calls, n)
			}
		}
	}
	return calls
}
