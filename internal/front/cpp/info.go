package cpp

import (
	"slices"
	"sync"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// Local is a local variable or a parameter.
type Local struct {
	Name  string
	Type  sym.Type
	Pos   cppparse.Pos
	Decl  *cppparse.Var // nil for a parameter
	Param int           // the position among the function's parameters, or -1
	ID    int           // unique within the function
}

// Info is a function's syntax with its names and types resolved.
type Info struct {
	*cppparse.Tree
	Function *sym.Function
	Locals   int // one more than the greatest ID of a Local
	// Exposing lists the syntax that may let something else than an assignment in the function's own flow change a local: an
	// address, a member after a dot, a reference, a lambda or the arms of an #if.
	Exposing []cppparse.Node

	exprs         []exprInfo
	declared      map[*cppparse.Var]*Local
	lambdaParams  map[*cppparse.Lambda][]*Local
	lambdaResults map[*cppparse.Lambda]sym.Type
	parentsOnce   sync.Once
	parents       map[cppparse.Node]cppparse.Node
	lookups       *lookups // filled in by the first Amend that needs them
}

type exprInfo struct {
	typ      sym.Type
	local    *Local
	global   *sym.Global
	field    *sym.Field
	function *sym.Function
	receiver *sym.Class
	guessed  bool // see Info.Guessed
}

// InfoOf parses and resolves a function's body. The function must have one in C++. If the body is not understood,
// Problem is set and Root is empty.
func InfoOf(fn *sym.Function) *Info {
	origin := functionOrigin(fn)
	origin.infoOnce.Do(func() {
		ix, tree := origin.ix, origin.def.Body.Parse()
		origin.info = &Info{Tree: tree, Function: fn, exprs: make([]exprInfo, tree.Exprs)}
		if tree.Problem != nil {
			ix.problemLock.Lock()
			ix.problems = append(ix.problems, Problem{FileOf(fn.File), fn, *tree.Problem})
			ix.problemLock.Unlock()
		}
		r := resolver{Info: origin.info, ix: ix, class: fn.Class, scopes: scopes{order: make([]scoped, 0, 16)}}
		r.Locals = len(ParamsOf(fn))
		for _, param := range ParamsOf(fn) {
			r.bind(param)
		}
		r.visit(tree.Root)
	})
	return origin.info
}

// Params returns the function's parameters.
func (info *Info) Params() []*Local { return ParamsOf(info.Function) }

// Global returns the variable outside any class that a name means, or nil.
func (info *Info) Global(e cppparse.Expr) *sym.Global { return info.exprs[e.ID()].global }

// TypeOf returns an expression's type.
func (info *Info) TypeOf(e cppparse.Expr) sym.Type { return info.exprs[e.ID()].typ }

// Local returns the variable that a name means, or nil.
func (info *Info) Local(e cppparse.Expr) *Local { return info.exprs[e.ID()].local }

// Field returns the field that a name or member access means, or nil.
func (info *Info) Field(e cppparse.Expr) *sym.Field { return info.exprs[e.ID()].field }

// FieldsNamed returns the different fields with a name that the function uses.
func (info *Info) FieldsNamed(name string) (fields []*sym.Field) {
	for i := range info.exprs {
		if f := info.exprs[i].field; f != nil && f.Name == name && !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields
}

// Callee returns the project function that a call runs or that a name such as AThing::OnHit means, or nil.
func (info *Info) Callee(e cppparse.Expr) *sym.Function { return info.exprs[e.ID()].function }

// Guessed reports whether the known types of a call's arguments fit another overload as well as they fit its Callee.
func (info *Info) Guessed(e cppparse.Expr) bool {
	return info.Callee(e) != nil && info.exprs[e.ID()].guessed
}

// Receiver returns the class in which a call's or member's name was looked up, or nil. For an unqualified call that
// no free function answers, it is the enclosing class.
func (info *Info) Receiver(e cppparse.Expr) *sym.Class { return info.exprs[e.ID()].receiver }

// Declared returns the local that a declarator introduces.
func (info *Info) Declared(v *cppparse.Var) *Local { return info.declared[v] }

// Declares reports whether the function has a parameter or local with a name, which may hide a member.
func (info *Info) Declares(name string) bool {
	for v := range info.declared {
		if v.Name == name {
			return true
		}
	}
	return slices.ContainsFunc(ParamsOf(info.Function), func(param *Local) bool { return param.Name == name })
}

// LambdaParams returns a lambda's parameters.
func (info *Info) LambdaParams(l *cppparse.Lambda) []*Local { return info.lambdaParams[l] }

// LambdaResult returns the type that a lambda declares, or else that of the first value that it returns.
func (info *Info) LambdaResult(l *cppparse.Lambda) sym.Type { return info.lambdaResults[l] }

// Parent returns the syntax that directly holds n, or nil for the root.
func (info *Info) Parent(n cppparse.Node) cppparse.Node {
	info.parentsOnce.Do(func() {
		info.parents = map[cppparse.Node]cppparse.Node{}
		cppparse.Walk(info.Root, func(parent cppparse.Node) bool {
			cppparse.Children(parent, func(child cppparse.Node) { info.parents[child] = parent })
			return true
		})
	})
	return info.parents[n]
}

// InMacro reports whether a project macro spelt n, or n is part of an argument of one.
func (info *Info) InMacro(n cppparse.Node) bool {
	at := n.Range()
	return at.Macro != nil || slices.ContainsFunc(info.MacroUses, func(use cppparse.Pos) bool { return use.Contains(int(at.Start)) })
}

// resolver walks a body once, keeping track of the locals in scope.
type resolver struct {
	*Info
	ix    *Index
	class *sym.Class
	scopes
}

func (r *resolver) newLocal(name string, t sym.Type, at cppparse.Pos) *Local {
	l := &Local{Name: name, Type: t, Pos: at, Param: -1, ID: r.Locals}
	r.Locals++
	r.bind(l)
	return l
}

func (r *resolver) resolve(written cppparse.Type) sym.Type {
	return r.ix.resolveAt(written, siteOf(r.Function))
}

func (r *resolver) visit(n cppparse.Node) {
	count := len(r.order)
	switch n := n.(type) {
	case cppparse.Expr:
		r.expr(n)
	case *cppparse.Var:
		var initial sym.Type
		if n.Init != nil {
			initial = r.expr(n.Init)
		}
		if r.declare(n, initial); n.Type.Ref && !n.Type.Const {
			r.Exposing = append(r.Exposing, n)
		}
	case *cppparse.RangeFor:
		over := r.expr(n.Over)
		element := over.Element()
		if over.IsMap() {
			element = sym.Type{Name: "TPair", Args: over.Args}
		} else if isObjectRange(over) {
			element = over.Args[0].Pointer()
		}
		for _, v := range n.Vars {
			r.declare(v, element)
		}
		r.visit(n.Body)
		r.leave(count)
	case *cppparse.Block:
		if cppparse.Children(n, r.visit); n.Braces {
			r.leave(count)
		}
	case *cppparse.If:
		if cppparse.Children(n, r.visit); n.Cond != nil {
			r.leave(count)
		} else {
			r.Exposing = append(r.Exposing, n)
		}
	case *cppparse.Loop, *cppparse.Switch:
		cppparse.Children(n, r.visit)
		r.leave(count)
	default:
		cppparse.Children(n, r.visit)
	}
}

func (r *resolver) declare(v *cppparse.Var, initial sym.Type) {
	t := r.resolve(v.Type)
	switch {
	case v.Part:
		t = sym.Type{Ref: t.Ref, Const: t.Const}
	case t.Name == "auto" && t.Pointers > 0 && initial.IsPointer():
		pointee := initial.Pointee()
		pointee.Const = pointee.Const || t.Const
		t = pointee.Pointer()
	case t.Name == "auto" && initial.Name != "":
		keepsConst := initial.Const && (t.Ref || initial.Pointers > 0)
		initial.Const = keepsConst || t.Const && initial.Pointers == 0
		initial.Ref = t.Ref
		t = initial
	}
	if r.declared == nil {
		r.declared = map[*cppparse.Var]*Local{}
	}
	l := r.newLocal(v.Name, t, v.Pos)
	l.Decl, r.declared[v] = v, l
}

func (r *resolver) lambda(l *cppparse.Lambda) {
	count := len(r.order)
	r.Exposing = append(r.Exposing, l)
	for _, capture := range l.Captures {
		r.visit(capture)
	}
	if r.lambdaParams == nil {
		r.lambdaParams, r.lambdaResults = map[*cppparse.Lambda][]*Local{}, map[*cppparse.Lambda]sym.Type{}
	}
	for _, param := range l.Params {
		r.lambdaParams[l] = append(r.lambdaParams[l], r.newLocal(param.Name, r.resolve(param.Type), param.Pos))
	}
	r.visit(l.Body)
	r.lambdaResults[l] = r.resultOf(l)
	r.leave(count)
}

func (r *resolver) resultOf(l *cppparse.Lambda) (t sym.Type) {
	if l.Result.Name != "" && l.Result.Name != "auto" {
		return r.resolve(l.Result)
	}
	cppparse.Walk(l.Body, func(n cppparse.Node) bool {
		if leave, ok := n.(*cppparse.Return); ok && leave.X != nil && t.Name == "" {
			t = r.TypeOf(leave.X)
		}
		_, isExpr := n.(cppparse.Expr)
		return !isExpr
	})
	t.Ref, t.Const = l.Result.Ref, t.Const || l.Result.Const
	return t
}
