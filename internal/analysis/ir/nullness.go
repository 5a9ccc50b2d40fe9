package ir

import "slices"

// FindsPointer reports whether an outcome says only that a pointer is set, as code mostly expects.
func (e Edge) FindsPointer() bool {
	v, holds := e.Cond(), e.Holds
	for v.Is(OpUnary) && v.Operator == Not {
		v, holds = v.Arg(0), !holds
	}
	return holds && (e.testsPointer() || v.Type().IsPointer())
}

func (e Edge) testsPointer() bool {
	cond := e.Cond()
	if callee := cond.Callee(); callee != nil {
		return callee.Result().IsPointer()
	}
	if local := cond.Source().Local(); local != nil {
		return local.Type.IsPointer()
	}
	mayBeNull := func(v *Instr) bool { return v != nil && (v.Nullable || v.Constant() == "nullptr") }
	if cond.Op == OpPhi {
		return slices.ContainsFunc(cond.Args, mayBeNull)
	}
	return mayBeNull(cond) || cond.Source().LastField().Type().IsPointer()
}
