package access

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// touch is one way in which an instruction may change some storage, or let it be changed.
type touch struct {
	path *ir.Path
	kind touchKind
	arg  int // for a call; -1 for its receiver
}

type touchKind uint8

const (
	stores    touchKind = iota
	lends               // to a function of the project, which may be read
	handsBack           // to a callback that the caller gave
	returns
	passes
	keeps
	calls
	streams
)

func (k touchKind) escape() EscapeKind {
	return [...]EscapeKind{returns: Returned, passes: Passed, keeps: Kept, calls: Called, streams: Streamed}[k]
}

// eachTouch visits what an instruction touches, with pointers and getters followed.
func (a *Analysis) eachTouch(n *ir.Instr, visit func(touch)) {
	eachSpeltTouch(n, func(path *ir.Path, kind touchKind, arg int) {
		a.eachPlace(path, func(place *ir.Path) { visit(touch{place, kind, arg}) })
	})
}

func (a *Analysis) eachPlace(path *ir.Path, visit func(*ir.Path)) {
	if isFollowed(path) {
		for _, resolved := range a.p.Resolve(path) {
			visit(resolved)
		}
	} else if path != nil {
		visit(path)
	}
}

func isFollowed(path *ir.Path) bool { return program.IsIndirect(path) && mayLeadIntoField(path) }

// eachSpeltTouch is eachTouch with the paths as the function spells them, which may be nil.
func eachSpeltTouch(n *ir.Instr, each func(path *ir.Path, kind touchKind, arg int)) {
	switch n.Op {
	case ir.OpStore:
		each(n.Path, stores, 0)
		if n.Path.Local() == nil || n.Call != nil || n.Path.Var.Type.Ref {
			eachAddress(n, func(i int, target *ir.Path) { each(target, keeps, i) })
		}
	case ir.OpMake:
		eachAddress(n, func(i int, target *ir.Path) { each(target, keeps, i) })
	case ir.OpReturn:
		switch result := n.Function().Result(); {
		case n.InClosure() && n.Path != nil: // whoever holds the lambda gets it
			each(n.Path, keeps, 0)
		case n.InClosure():
			eachAddress(n, func(i int, target *ir.Path) { each(target, keeps, i) })
		case result.Writable() && n.Path != nil:
			each(n.Path, returns, 0)
		case result.Writable() && !result.Object().IsObject():
			each(n.Arg(0).Target(), returns, 0)
		case result.Name == "auto" || len(result.Args) > 0 && !result.IsPointer(): // it may be or hold the address
			eachAddress(n, func(i int, target *ir.Path) { each(target, keeps, i) })
		}
	case ir.OpBinary:
		if n.Operator == ir.ShiftLeft && mayLoad(n) {
			each(n.Args[1].Source(), streams, 1)
		}
	case ir.OpCall:
		callTouches(n, each)
	default:
	}
}

// mayLoad reports whether the left of a << is an archive that may be reading, and so writes what stands on the right.
func mayLoad(shift *ir.Instr) bool {
	for shift.Args[0].Operator == ir.ShiftLeft {
		shift = shift.Args[0]
	}
	readers, t := reference.AboutArchives().Readers, shift.ArgType(0)
	return slices.Contains(readers, t.Name) || t.Class.Is(readers...)
}

// mayLeadIntoField reports whether following the start of a path can show it to be stored in a field. An object is stored in
// none, so the function that returns one need not be read.
func mayLeadIntoField(path *ir.Path) bool {
	callee := path.RootValue().Callee()
	if path == nil || path.Object().Depth > 1 {
		return false
	}
	return callee == nil || callee.Result().Writable() && !callee.Result().Object().IsObject() ||
		callee.Result().Ref && !callee.Result().Const && path.Object().Depth == 0
}

// eachAddress visits the operands that are pointers through which a struct or a number can be changed.
func eachAddress(n *ir.Instr, visit func(i int, target *ir.Path)) {
	for i, arg := range n.Args {
		switch arg = arg.Bare(); {
		case arg.Op == ir.OpAddr && !arg.Path.IsThis(), arg.Op == ir.OpPhi:
		case arg.Op != ir.OpConst && arg.Type().Pointers > 0 && !arg.Type().Object().IsObject():
		default:
			continue
		}
		if held := n.Path.LastField().Type().Single(); !n.ArgType(i).Const && !held.Const && !localHoldsConst(n.Path) {
			visit(i, arg.Target())
		}
	}
}

func localHoldsConst(p *ir.Path) bool { return p.Local() != nil && p.Var.Type.Single().Const }

func callTouches(n *ir.Instr, each func(*ir.Path, touchKind, int)) {
	callee := n.Call.Callee
	switch {
	case n.Call.Name == ir.Invoke && n.Receiver().Local() != nil && n.Receiver().Var.Param >= 0:
		for i, ref := range n.Call.Refs {
			each(ref, handsBack, i)
		}
		eachAddress(n, func(i int, target *ir.Path) { each(target, handsBack, i) })
	case callee != nil:
		kind := lends
		if len(program.Targets(n)) == 0 {
			kind = passes
		}
		if (!callee.Const || kind == lends && hasMutable(callee.Class)) && n.RPC() == nil {
			each(n.Receiver(), kind, -1)
		}
		for i, param := range callee.Params() {
			if param.Type.Writable() && param.Type.Pointers > 0 && !param.Type.Ref {
				each(n.Arg(i).Target(), kind, i)
			} else if param.Type.Writable() {
				each(n.Call.Ref(i), kind, i)
			}
		}
	case slices.Contains([]reference.CallEffect{reference.Binds, reference.BindsOnce, reference.BindsInput, reference.Defers}, n.Effect()):
		eachAddress(n, func(i int, target *ir.Path) { each(target, keeps, i) })
	case n.Call.Macro == nil && !isListed(n.Call):
		eachAddress(n, func(i int, target *ir.Path) { each(target, passes, i) })
		t := n.Receiver().LastField().Type()
		isPlain := !t.IsPointer() && !t.IsContainer() && !t.IsDelegate()
		if n.Call.Discarded && t.Name != "" && isPlain {
			each(n.Receiver(), calls, -1)
		}
	}
}

// hasMutable reports whether a struct's const methods can change what it sends.
func hasMutable(c *sym.Class) bool {
	return slices.ContainsFunc(c.Fields(), func(f *sym.Field) bool { return f.Mutable && f.SentInStruct() })
}

// isListed reports whether the reference says what an engine function does.
func isListed(call *ir.Call) bool {
	known := reference.LookupCall(call.Name)
	return known.Effect != reference.NoEffect && known.Effect != reference.Defers || known.Yields != reference.YieldsOther ||
		len(known.Writes) > 0 || known.ReadsOnly
}

// touches holds, for each field, the instructions of one function that touch it or a part of it.
type touches map[*sym.Field][]*ir.Instr

// speltTouch is a path that an instruction touches, and that is stored in a field or may turn out to be.
type speltTouch struct {
	instr *ir.Instr
	path  *ir.Path
}

func speltTouchesIn(f *ir.Func) (found []speltTouch) {
	for _, n := range f.Instrs {
		eachSpeltTouch(n, func(path *ir.Path, _ touchKind, _ int) {
			if path.Object() != path || isFollowed(path) {
				found = append(found, speltTouch{n, path})
			}
		})
	}
	return found
}

func (a *Analysis) findTouches(f *ir.Func) touches {
	byField := touches{}
	for _, t := range a.spelt(f) {
		a.eachPlace(t.path, func(place *ir.Path) {
			for step := place; step.Is(ir.Field) || step.Is(ir.Element); step = step.Parent {
				if known := byField[step.Field]; step.Field != nil && (len(known) == 0 || known[len(known)-1] != t.instr) {
					byField[step.Field] = append(known, t.instr)
				}
			}
		})
	}
	return byField
}

// record adds what one instruction does to a field. It reports whether the function's callers get to write it too.
func (a *Analysis) record(changes *Changes, field *sym.Field, n *ir.Instr) (handsOut bool) {
	lent := false
	a.eachTouch(n, func(t touch) {
		if t.path.In(field) == nil {
			return
		}
		switch path := a.p.Place(t.path); t.kind {
		case stores:
			changes.Writes = append(changes.Writes, Write{Instr: n, Path: path, How: n.How})
		case lends:
			lent = true
		case handsBack:
			handsOut = true
		default:
			handsOut = handsOut || t.kind == returns
			changes.Escapes = append(changes.Escapes, Escape{n, path, t.kind.escape()})
		}
	})
	if lent {
		a.recordCall(changes, field, n, func(m mutation) bool { return m.path.In(field) == nil })
		handsOut = handsOut || passesOnCallback(n)
	}
	return handsOut
}

// passesOnCallback reports whether a call is given a callback that the function was given itself.
func passesOnCallback(call *ir.Instr) bool {
	return slices.ContainsFunc(call.Args, func(arg *ir.Instr) bool {
		param := arg.Source().Local()
		return param != nil && param.Param >= 0 && param.Type.IsCode()
	})
}

func (a *Analysis) recordCall(changes *Changes, field *sym.Field, call *ir.Instr, belongsHere func(mutation) bool) {
	a.eachMutation(call, func(m mutation, path *ir.Path) {
		switch {
		case path.In(field) == nil || !belongsHere(m):
		case m.kind == stores:
			changes.Writes = append(changes.Writes, Write{call, a.p.Place(path), m.instr.How, m.instr})
		default:
			changes.Escapes = append(changes.Escapes, Escape{call, a.p.Place(path), m.kind.escape()})
		}
	})
}
