package replay

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// closure is code that has been left for later.
type closure struct {
	instr *ir.Instr
	maker *frame // nil if it was made before the run
	self  *place
	ran   bool
}

func (c *closure) remoteCall(rpc *sym.RPC) remoteCall {
	return remoteCall{rpc: rpc, self: c.self, class: rpc.Declaration.Class, body: c.instr.Closure.Bound.Implementation(nil)}
}

// close makes a closure.
func (w *walk) close(f *frame, n *ir.Instr) *term {
	v, made := f.fresh(n), &closure{instr: n, maker: f, self: f.self}
	if object := f.value(n.BoundObject()).Target(); object != nil {
		made.self = object
	}
	w.closures[v], w.deferred = made, append(w.deferred, made)
	return v
}

// bind notes what an engine function does with a delegate.
func (w *walk) bind(f *frame, n *ir.Instr) {
	switch effect := n.Effect(); effect {
	case reference.Defers:
		if code := f.closureAmong(n); code != nil {
			f.values[n.ID] = code // a delegate that only wraps it
		}
	case reference.Binds, reference.BindsOnce:
		at := f.place(n.Receiver())
		f.grown[at] = f.values[n.ID]
		if code := f.closureAmong(n); code != nil {
			f.bound[at] = append(slices.Clip(f.bound[at]), code)
		}
	case reference.Unbinds:
		at := f.place(n.Receiver())
		f.bound[at] = nil
		delete(f.grown, at)
	default:
	}
}

// listeners returns what the receiver of a call holds: the code that the path put there, or else what the object binds to
// its own delegate in other functions.
func (w *walk) listeners(f *frame, n *ir.Instr) (found []*closure) {
	at := f.place(n.Receiver())
	held, known := f.bound[at]
	if content := f.read(at); isClosure(content) {
		held, known = []*term{content}, true
	}
	for _, v := range held {
		found = append(found, w.closures[v])
	}
	if known || w.watchesLocals() {
		return found
	}
	for _, made := range w.relevance().listenersOf(at.LastField()) {
		self := at.Parent
		if !isOwnListener(made, at.LastField()) {
			if w.machinesOf.Reach(made).Possible&w.machine == 0 {
				continue
			}
			self = w.space.Global(made.Function().Class.Name, nil)
		}
		if !w.isActive(made.Func().Entry()) {
			found = append(found, &closure{instr: made, self: self})
		}
	}
	return found
}

// invoke runs a delegate or a stored function.
func (w *walk) invoke(f *frame, n *ir.Instr) {
	for _, c := range w.listeners(f, n) {
		entry := w.program.Code(c.instr)
		if entry == nil || w.lost || w.isActive(entry) || c.maker == nil && !w.relevance().closureMatters(c.instr) {
			continue
		}
		if c.ran = true; c.maker == nil {
			w.assumptions.add(fmt.Sprintf("%s has bound %s.", c.instr.Function().Symbol(), n.Receiver()))
		}
		if rpc := c.instr.BoundRPC(); rpc != nil {
			w.route(f, n, c.remoteCall(rpc), nil)
		} else if c.instr.Closure.Bound != nil {
			w.enter(f, n, entry.Func, c.self, nil)
		} else if result := w.runLambda(f.memory, c); result != nil {
			f.values[n.ID] = result
		}
	}
}

// runLambda returns the lambda's result, or nil.
func (w *walk) runLambda(m *memory, c *closure) *term {
	entry := c.instr.Closure.Entry
	inner := w.newFrame(m, entry.Func, c.self)
	if c.maker != nil {
		inner.values, inner.references, inner.returned = slices.Clone(c.maker.values), c.maker.references, c.maker.returned
	}
	return inner.value(w.run(inner, entry).Arg(0))
}

// runTimers lets time pass, and runs once each timer and task that a machine has started since a position in the deferred
// code. It returns the machine's real effects. What a timer undoes was real until then.
func (w *walk) runTimers(m *memory, since int) []effect {
	effects, fired := m.real(w.effects), map[*ir.Instr]bool{}
	for i := since; w.explores && w.kind == runCode && i < len(w.deferred) && !w.lost; i++ {
		c := w.deferred[i]
		entry := w.program.Code(c.instr)
		pending := !c.ran && entry != nil && machines.Schedules(c.instr)
		if !pending || !w.relevance().closureMatters(c.instr) || !entry.Func.Understood() {
			continue
		}
		if c.ran = true; fired[c.instr] {
			continue
		}
		fired[c.instr] = true
		w.assumptions.add(fmt.Sprintf("What %s leaves for later runs once, and is not cancelled.", c.instr.Span().Brief()))
		if rpc := c.instr.BoundRPC(); rpc != nil {
			w.effects = []effect{{later: true, value: "the timer fires"}}
			w.route(w.newFrame(m, c.instr.Func(), c.self), c.instr, c.remoteCall(rpc), nil)
		} else if bound := c.instr.Closure.Bound; bound != nil {
			w.effects = []effect{{later: true, value: "runs " + bound.Name}}
			w.run(w.newFrame(m, entry.Func, c.self), entry)
		} else {
			w.effects = []effect{{later: true, value: "runs the lambda"}}
			w.runLambda(m, c)
		}
		effects = append(effects, m.real(w.effects)...)
	}
	return effects
}

// noteDeferred owns up to the code that could have made a difference, and has not run.
func (w *walk) noteDeferred() {
	for _, c := range w.deferred {
		switch bound := c.instr.Closure.Bound; {
		case c.ran || !w.relevance().closureMatters(c.instr):
		case bound != nil:
			w.doubt(fmt.Sprintf("%s, which %s leaves for later, has not run yet.", bound.Name, c.instr.Span().Brief()))
		default:
			w.doubt(fmt.Sprintf("The lambda at %s has not run yet.", c.instr.Span().Brief()))
		}
	}
}

// listenersOf returns the closures that an object binds to a delegate of its own, and for a run that explores, those that
// other objects bind to it.
func (r *relevance) listenersOf(field *sym.Field) []*ir.Instr {
	if field == nil || !field.InProject() || !field.Type().IsDelegate() && !field.Type().IsCode() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.program.Delegate(field).Closures), func(made *ir.Instr) bool {
		object := made.BoundObject()
		onItself := object == nil || object.Target().IsThis()
		return !onItself || !isOwnListener(made, field) && (!r.explores || made.Function().Class == nil)
	})
}

func isOwnListener(made *ir.Instr, field *sym.Field) bool {
	return program.HeldIn(made).Member() == field
}

func isClosure(v *term) bool { return v.Is(ir.OpClosure) }

func (f *frame) closureAmong(n *ir.Instr) *term {
	operands := f.operands(n)
	if i := slices.IndexFunc(operands, isClosure); i >= 0 {
		return operands[i]
	}
	return nil
}
