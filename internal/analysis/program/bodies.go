package program

import (
	"sync"
	"sync/atomic"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/parallel"
)

// bodies is the IR that a program and its forks have asked for.
type bodies struct {
	known   sync.Map // *sym.Function to *body
	awaited atomic.Pointer[batch]
}

type body struct {
	once sync.Once
	f    *ir.Func
}

func (b *bodies) begun(fn *sym.Function) bool {
	_, begun := b.known.Load(fn)
	return begun
}

// Body returns a function's IR, or nil if the function is nil or has no body.
func (p *Program) Body(fn *sym.Function) *ir.Func {
	if !fn.HasBody() {
		return nil
	}
	p.StopIfInterrupted()
	known, ok := p.bodies.known.Load(fn)
	if !ok {
		known, _ = p.bodies.known.LoadOrStore(fn, &body{})
	}
	b := known.(*body)
	b.once.Do(func() {
		for i := 0; b.f == nil && i < len(p.fronts); i++ {
			b.f = p.fronts[i].Lower(fn)
		}
	})
	return b.f
}

// Bodies returns the IR of those functions that have a body, lowering them in parallel.
func (p *Program) Bodies(functions []*sym.Function) []*ir.Func {
	p.HelpLeader()
	if len(functions) > 1 {
		p.lowerInParallel(functions)
	}
	bodies := make([]*ir.Func, 0, len(functions))
	for _, fn := range functions {
		if f := p.Body(fn); f != nil {
			bodies = append(bodies, f)
		}
	}
	return bodies
}

func (p *Program) lowerInParallel(functions []*sym.Function) {
	var missing []*sym.Function
	for _, fn := range functions {
		if fn.HasBody() && !p.bodies.begun(fn) {
			missing = append(missing, fn)
		}
	}
	if len(missing) <= 1 {
		return
	}
	shared := &batch{functions: missing}
	if p.Leads {
		p.bodies.awaited.Store(shared)
	}
	parallel.Each(p.Workers, missing, func(int, *sym.Function) { p.lowerNext(shared) })
}

// batch is some functions that any goroutine may take from.
type batch struct {
	functions []*sym.Function
	taken     atomic.Int64
}

// lowerNext reports whether the batch had a function left.
func (p *Program) lowerNext(b *batch) bool {
	i := int(b.taken.Add(1)) - 1
	if i < len(b.functions) && !p.bodies.begun(b.functions[i]) { // by another lane, for which it would be idle to wait
		p.Body(b.functions[i])
	}
	return i < len(b.functions)
}

// HelpLeader lowers what the fork that Leads is waiting for. With few processors it would otherwise end long after the rest.
func (p *Program) HelpLeader() {
	if awaited := p.bodies.awaited.Load(); awaited != nil && !p.Leads {
		for p.lowerNext(awaited) {
		}
		p.bodies.awaited.CompareAndSwap(awaited, nil)
	}
}

// Lowered returns the bodies that have been asked for so far, in no order.
func (p *Program) Lowered() (bodies []*ir.Func) {
	for _, known := range p.bodies.known.Range {
		if f := known.(*body).f; f != nil {
			bodies = append(bodies, f)
		}
	}
	return bodies
}

// Adopt takes over a body that an earlier program on the same symbols lowered from the same text.
func (p *Program) Adopt(f *ir.Func) {
	b := &body{}
	b.once.Do(func() { b.f = f })
	p.bodies.known.Store(f.Function, b)
}
