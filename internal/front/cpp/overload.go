package cpp

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// fit is how well an argument suits a parameter.
type fit int

const (
	misfit fit = iota
	mayFit     // a type is unknown, or may have a conversion
	converts
	fitsExactly
)

// candidate is an overload, weighed against the arguments of a call.
type candidate struct {
	fn     *sym.Function
	viable bool
	fit    fit // of all arguments together
	// liking decides between overloads that the arguments do not tell apart.
	liking int
}

func (c candidate) beats(other candidate) bool {
	switch {
	case c.viable != other.viable:
		return c.viable
	case c.fit != other.fit:
		return c.fit > other.fit
	}
	return c.liking > other.liking
}

// choose picks the overload that fits the arguments best, and notes on the call if another may fit them as well.
func (r *resolver) choose(call cppparse.Expr, overloads []*sym.Function, args []cppparse.Expr) *sym.Function {
	switch len(overloads) {
	case 0:
		return nil
	case 1:
		return overloads[0]
	}
	var best candidate
	candidates := make([]candidate, len(overloads))
	for i, fn := range overloads {
		if candidates[i] = r.weigh(fn, args); i == 0 || candidates[i].beats(best) {
			best = candidates[i]
		}
	}
	r.exprs[call.ID()].guessed = slices.ContainsFunc(candidates, func(c candidate) bool {
		return c.viable == best.viable && c.fit == best.fit && !takeTheSame(c.fn, best.fn, len(args))
	})
	return best.fn
}

func (r *resolver) weigh(fn *sym.Function, args []cppparse.Expr) candidate {
	params, c := fn.Params(), candidate{fn: fn}
	if fn.Const == r.Function.Const {
		c.liking++
	}
	if len(params) < len(args) {
		return c
	}
	// Without the class's header, any parameter may have a default.
	if c.viable = len(params) == len(args) || params[len(args)].Optional || fn.Class == nil || fn.Class.Undeclared; len(params) == len(args) {
		c.liking += 2
	}
	for i, arg := range args {
		suits := r.fitOf(arg, params[i].Type)
		c.viable, c.fit = c.viable && suits != misfit, c.fit+suits
	}
	return c
}

// takeTheSame reports whether two overloads agree on their first parameters, as a method and its const twin do.
func takeTheSame(a, b *sym.Function, count int) bool {
	first := func(fn *sym.Function) []*sym.Param { return fn.Params()[:min(count, len(fn.Params()))] }
	return slices.EqualFunc(first(a), first(b), func(x, y *sym.Param) bool { return sameType(x.Type, y.Type) })
}

func sameType(a, b sym.Type) bool {
	return a.Name == b.Name && a.Pointers == b.Pointers && slices.EqualFunc(a.Args, b.Args, sameType)
}

func (r *resolver) fitOf(arg cppparse.Expr, wanted sym.Type) fit {
	given := r.TypeOf(arg)
	switch arg := cppparse.Unparen(arg).(type) {
	case *cppparse.Literal:
		if arg.Text == "nullptr" && wanted.IsPointer() {
			return converts
		}
		given = literalType(arg)
	case *cppparse.Name:
		if given.Name == "" && arg.Scope != "" && arg.Scope == wanted.Name && wanted.Class == nil && wanted.Pointers == 0 {
			return fitsExactly // an enumerator
		}
	}
	switch from, to := given.Object(), wanted.Object(); {
	case given.Name == "":
		return mayFit
	case sameType(given, wanted), given.IsPointer() && wanted.IsPointer() && given.Pointee().Name != "" && sameType(given.Pointee(), wanted.Pointee()):
		return fitsExactly
	case given.Name == wanted.Name && len(given.Args) == 0, to != nil && from.Derives(to):
		return converts
	case given.IsPointer() && wanted.IsPointer() && from.AncestryKnown() && to.InProject() && to.IsObject():
		return misfit
	case given.IsPointer() && wanted.IsInteger() && wanted.Name != "bool":
		return misfit
	}
	return mayFit
}

// literalType returns the type of a truth value or a plain number.
func literalType(e *cppparse.Literal) sym.Type {
	switch rest := strings.TrimLeft(e.Text, "0123456789."); {
	case e.Text == "true" || e.Text == "false":
		return boolType
	case rest == "" && !strings.Contains(e.Text, "."):
		return sym.Type{Name: "int32"}
	case rest == "":
		return sym.Type{Name: "double"}
	case rest == "f" && rest != e.Text:
		return sym.Type{Name: "float"}
	}
	return sym.Type{}
}
