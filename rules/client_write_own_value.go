package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/reference"
)

// ownValueAtStart describes the value with which a client's start-up replaces the server's, if each machine has its own and
// nothing soon puts it right. Otherwise it is empty.
func (w propertyWrite) ownValueAtStart(p *lint.Pass, uses *propertyUses) (origin string) {
	if w.Inner != nil || w.How != ir.Assign || !w.followsFirstValues(p) {
		return ""
	}
	if origin = machinesOwn(p, w.Instr.Stored(), w.calls); origin == "" {
		return ""
	}
	// A test of replicated state may be what leaves an arrived value alone.
	readsArrived := func(v *ir.Instr) bool { _, property := p.Program.Source(v).Property(); return property != nil }
	for _, step := range w.path() {
		for edge := range step.Guards() {
			if edge.Cond().DependsOn(readsArrived) {
				return ""
			}
		}
		if step.InClosure() || step.Op == ir.OpClosure || !guardsAdmit(p, step, reference.OtherClient) {
			return ""
		}
	}
	if !w.isReadAndLeft(p, uses) {
		return ""
	}
	return origin
}

// machinesOwn describes something that differs between machines and that a value follows from, or is empty. The calls are those
// that lead to the value's function, nearest first.
func machinesOwn(p *lint.Pass, value *ir.Instr, calls []*ir.Instr) (origin string) {
	value.DependsOn(func(v *ir.Instr) bool {
		if v.Callee() == nil && slices.Contains(reference.Authority().Random, v.Called()) {
			origin = "a random value"
		} else if origin = localMember(p, p.Program.Source(v)); origin == "" && len(calls) > 0 && v.Op != ir.OpConst {
			origin = ownArgument(p, v, calls)
		}
		return origin != ""
	})
	return origin
}

// ownArgument is machinesOwn for what the nearest call passes, if a value is a parameter or is read from one.
func ownArgument(p *lint.Pass, v *ir.Instr, calls []*ir.Instr) string {
	f, call := v.Func(), calls[0]
	position := slices.IndexFunc(f.Params, func(param *ir.Var) bool { return f.Entering(param) == v || v.Path.RootVar() == param })
	if position < 0 || call.Call == nil {
		return ""
	}
	if position < len(call.Call.Refs) {
		if origin := localMember(p, call.Call.Refs[position]); origin != "" {
			return origin
		}
	}
	return machinesOwn(p, call.Arg(position), calls[1:])
}

// localMember describes a path that is a member of a game instance or the like, and that only some machines are seen to set.
func localMember(p *lint.Pass, path *ir.Path) string {
	for ; path != nil; path = path.Parent {
		if field := path.Field; field.InProject() && field.Class.LocalKind() != nil && isSetApart(p, field) {
			return "their own " + field.Class.Name + "::" + field.Name
		}
	}
	return ""
}

// isSetApart reports whether the server sets a member in code that clients do not run, or a player does from a widget.
func isSetApart(p *lint.Pass, field *sym.Field) bool {
	uses, apart := usage.Of(p.Program), false
	for _, write := range uses.Writes(field) {
		apart = apart || !mayRun(p, write.Instr, reference.Clients) || write.Instr.Function().Class.Is("UUserWidget")
	}
	return apart && uses.OtherRoute(field).Means == usage.NoMeans
}
