package ir

import (
	"slices"
	"strings"
)

// Given says what a parameter or a load is taken to hold on one run of a function. It returns nil for the rest.
type Given func(*Instr) *Instr

// Along gives each parameter its argument, through some calls, nearest first.
func Along(calls []*Instr) Given {
	return func(v *Instr) *Instr {
		if len(calls) == 0 || calls[0].Op != OpCall || !v.Is(OpParam) || v.InClosure() || v.Path.Var.Param < 0 {
			return nil
		}
		return Along(calls[1:]).Value(calls[0].Arg(v.Path.Var.Param))
	}
}

// Value returns what a value is given, or the constant that has just been stored in the member that it reads, or else itself.
func (g Given) Value(v *Instr) *Instr {
	if v.Is(OpLoad) && v.Path.Member() != nil {
		if store := lastStore(v); store != nil {
			if stored := g.Value(store.Stored()); stored.Is(OpConst) {
				return stored
			}
		}
	}
	if given := g(v); given != nil {
		return given
	}
	if (v.Called() == "FName" || v.Called() == "FString") && len(v.Args) == 1 {
		if _, isText := plainText(g.Value(v.Args[0])); isText {
			return g.Value(v.Args[0])
		}
	}
	return v
}

// plainText returns a string literal that names and strings compare alike: by its letters, whatever their case.
func plainText(v *Instr) (text string, ok bool) {
	text, ok = strings.CutPrefix(v.Constant(), `"`)
	text = strings.ToLower(strings.TrimSuffix(text, `"`))
	isOdd := func(r rune) bool { return r == '\\' || r == '"' || r > '~' }
	return text, ok && text != "" && !strings.ContainsFunc(text, isOdd) // an empty name is also "None"
}

// Excludes reports whether one of the branches that lead to an instruction cannot be taken.
func (g Given) Excludes(n *Instr) bool {
	for guard := range n.Guards() {
		if g.RulesOut(guard) {
			return true
		}
	}
	return false
}

// RulesOut reports whether a branch cannot have an outcome.
func (g Given) RulesOut(e Edge) bool {
	holds, known := g.Truth(e.Cond())
	return known && holds != e.Holds
}

// Truth evaluates a condition.
func (g Given) Truth(v *Instr) (holds, known bool) {
	switch {
	case v.Is(OpUnary) && v.Operator == Not:
		holds, known = g.Truth(v.Arg(0))
		return !holds, known
	case v.Is(OpBinary) && v.Operator == Equal:
		return equalConstants(g.Value(v.Arg(0)), g.Value(v.Arg(1)), v.Func())
	}
	return g.Value(v).Truth()
}

// SameConstant reports whether two values are constants that are spelt alike, and in no different scopes.
func SameConstant(a, b *Instr) bool {
	return a.Is(OpConst) && b.Is(OpConst) && a.Text == b.Text && (a.Scope() == b.Scope() || a.Scope() == "" || b.Scope() == "")
}

// equalConstants compares two numbers, two texts, or two enumerators as a function spells them.
func equalConstants(a, b *Instr, in *Func) (equal, known bool) {
	x, xKnown := a.Number()
	y, yKnown := b.Number()
	if xKnown || yKnown {
		return x == y, xKnown && yKnown
	}
	if text, isText := plainText(a); isText {
		other, known := plainText(b)
		return text == other, known
	}
	isEnum := in.Enumerators[a.Constant()] != nil || in.Enumerators[b.Constant()] != nil
	return SameConstant(a, b), isEnum && a.Is(OpConst) && b.Is(OpConst)
}

// lastStore returns the assignment whose value a load reads, if it is the function's only change of that member, and none of the
// project's functions is called in between.
func lastStore(load *Instr) *Instr {
	var store *Instr
	instrs := load.Func().Instrs
	for _, n := range instrs {
		if n.Is(OpStore) && n.Path.Member() == load.Path.Member() {
			if store != nil || n.Path != load.Path || n.How != Assign || !load.Follows(n) {
				return nil
			}
			store = n
		}
	}
	if store == nil || load.InLoop() || store.ID > load.ID {
		return nil
	}
	acts := func(n *Instr) bool {
		return n.Op == OpUnknown || n.Callee() != nil && !n.Callee().Const && n.Reaches(func(to *Instr) bool { return to == load }, nil)
	}
	if slices.ContainsFunc(instrs[store.ID:load.ID], acts) {
		return nil
	}
	return store
}
