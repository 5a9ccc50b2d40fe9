// Package cadence works out how often code runs: on every frame, while something is held, or only now and then.
package cadence

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Rate is how often code runs.
type Rate uint8

// The rates, from the lowest.
const (
	Throttled    Rate = iota // behind a timer, a change test or anything else that is not understood
	WhileHeld                // on every frame for as long as a flag or a button is held, which may be only one
	WhileLasting             // on every frame of a state or a held input that is shown to last
	EveryFrame               // on every frame, or on every frame in which an axis moves
)

// Analysis answers for one program.
type Analysis struct {
	p                 *program.Program
	machines          *machines.Analysis
	drivers           *dataflow.Solver[demand, driver]
	blocks            func(*ir.Block) blockRate
	changed           func(*ir.Func) map[string]bool
	ends              func(state) func(*sym.Function) bool
	inFrame, repeated *dataflow.Solver[*sym.Function, bool]
}

// Of returns a program's analysis.
var Of = program.Analysis(func(p *program.Program) *Analysis {
	a := &Analysis{p: p, machines: machines.Of(p), changed: dataflow.Memo(func(f *ir.Func) map[string]bool { return changedIn(p, f) })}
	a.drivers, a.blocks = dataflow.NewSolver(a.findDriver), dataflow.Memo(a.rateBlock)
	a.ends = dataflow.Memo(func(s state) func(*sym.Function) bool { return p.May(s.endedBy, atOnce) })
	a.inFrame, a.repeated = dataflow.NewSolver(a.isInFrame), dataflow.NewSolver(a.isRepeated)
	return a
})

// Repetition is how a tick or an input comes to run an instruction again and again.
type Repetition struct {
	Rate     Rate
	Machines reference.Machines
	Path     []*ir.Instr // the calls and the binding that lead the first of the machines to the instruction, nearest first
	Start    *sym.Function
}

// Repeats finds the most frequent way in which one of some machines runs an instruction.
func (a *Analysis) Repeats(n *ir.Instr, among reference.Machines) (best Repetition) {
	if !a.mayRepeat(n) {
		return best
	}
	for rate := EveryFrame; rate > Throttled && best.Machines == 0; rate-- {
		for machine := reference.DedicatedServer; machine <= reference.OtherClient; machine <<= 1 {
			wanted := demand{machine: machine, rate: rate}
			if machine&among == 0 || !a.drives(n, wanted).found() {
				continue
			}
			if best.Machines == 0 {
				best.Rate = rate
				best.Path, best.Start = a.pathTo(n, wanted)
			}
			best.Machines |= machine
		}
	}
	return best
}

// mayRepeat reports whether a tick or an input leads to an instruction at all, which spares weighing the tests on the way.
func (a *Analysis) mayRepeat(n *ir.Instr) bool {
	switch {
	case n.Op == ir.OpClosure:
		return machines.BindsInput(n)
	case n.InClosure():
		return machines.BindsInput(n.Block.Closure)
	}
	return a.repeated.Get(n.Function())
}

func (a *Analysis) isRepeated(fn *sym.Function) bool {
	return a.machines.Start(fn).Phase == reference.PhaseFrame || slices.ContainsFunc(a.p.Callers(fn).Sites, a.mayRepeat)
}

// demand asks whether a machine runs a function at some rate or more.
type demand struct {
	fn      *sym.Function
	machine reference.Machines
	rate    Rate
	onMove  bool // what is asked about in the function happens only while its axis is not zero
}

// driver is the shortest answer to a demand, or zero if there is none.
type driver struct {
	length int
	via    *ir.Instr // the call or the binding; nil for a tick
}

func (d driver) found() bool { return d.length > 0 }

func (d demand) at(a *Analysis, n *ir.Instr) demand {
	d.fn, d.onMove = n.Function(), a.blocks(n.Block).onMove
	return d
}

// drives answers a demand for one instruction.
func (a *Analysis) drives(n *ir.Instr, d demand) driver {
	switch {
	case a.machines.Passes(n)&a.machines.Present(n.Function())&d.machine == 0 || a.Within(n) < d.rate:
		return driver{}
	case n.InClosure():
		return a.bound(n.Block.Closure, d.at(a, n))
	}
	return a.drivers.Get(d.at(a, n))
}

// bound answers a demand for the code of a closure.
func (a *Analysis) bound(closure *ir.Instr, d demand) driver {
	binders := a.machines.Passes(closure) & a.machines.Present(closure.Function()) & reference.Players
	if binders&d.machine == 0 || a.inputRate(closure, d.onMove) < d.rate {
		return driver{}
	}
	return driver{1, closure}
}

func (a *Analysis) findDriver(d demand) (shortest driver) {
	if start := a.machines.Start(d.fn); start.Phase == reference.PhaseFrame {
		if start.Machines&d.machine == 0 || d.rate > WhileHeld && a.ticksAtTimes(d.fn.Class) {
			return driver{}
		}
		return driver{length: 1}
	}
	for _, site := range a.p.Callers(d.fn).Sites {
		var above driver
		if site.Op == ir.OpClosure {
			above = a.bound(site, d)
		} else {
			above = a.drives(site, d)
		}
		if above.found() && (!shortest.found() || above.length+1 < shortest.length) {
			shortest = driver{above.length + 1, site}
		}
	}
	return shortest
}

// ticksAtTimes reports whether a class switches its tick, or has one only during part of an animation.
func (a *Analysis) ticksAtTimes(c *sym.Class) bool {
	return machines.IsAnimNotify(c) || a.machines.SwitchesTick(c)
}

func (a *Analysis) pathTo(n *ir.Instr, d demand) (path []*ir.Instr, start *sym.Function) {
	for via := a.drives(n, d).via; via != nil; via = a.drives(n, d).via {
		if n, path = via, append(path, via); via.Op == ir.OpClosure {
			break
		}
	}
	return path, n.Function()
}
