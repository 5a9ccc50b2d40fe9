package cpp

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

var boolType = sym.Type{Name: "bool"}

// expr resolves an expression and everything in it, and returns its type.
func (r *resolver) expr(e cppparse.Expr) sym.Type {
	info := &r.exprs[e.ID()]
	switch e := e.(type) {
	case *cppparse.Name:
		r.name(e, info)
	case *cppparse.This:
		info.typ = sym.TypeOf(r.class).Pointer()
	case *cppparse.Member:
		owner := r.owner(e)
		info.receiver, info.field = owner.Class, owner.Class.Field(e.Name)
		if info.typ = info.field.Type(); owner.Name == "TPair" && len(owner.Args) == 2 {
			info.typ = owner.Args[max(0, slices.Index([]string{"Key", "Value"}, e.Name))]
		}
	case *cppparse.Call:
		r.call(e, info)
	case *cppparse.Index:
		info.typ = r.indexed(e)
	case *cppparse.Unary:
		info.typ = r.unary(e)
	case *cppparse.Binary:
		r.expr(e.X)
		if r.expr(e.Y); slices.Contains([]string{"==", "!=", "<", ">", "<=", ">=", "&&", "||"}, e.Op) {
			info.typ = boolType
		}
	case *cppparse.Assign:
		r.expr(e.Value)
		info.typ = r.expr(e.Target)
	case *cppparse.Ternary:
		r.expr(e.Cond)
		then, otherwise := r.expr(e.Then), r.expr(e.Else)
		if info.typ = then; then.Name == "" {
			info.typ = otherwise
		}
	case *cppparse.Paren:
		info.typ = r.expr(e.X)
	case *cppparse.Cast:
		r.expr(e.X)
		info.typ = r.resolve(e.Type)
	case *cppparse.List:
		cppparse.Children(e, r.visit)
		if info.typ = r.resolve(e.Type); info.typ.Name == "" && len(e.Items) == 1 {
			info.typ = r.TypeOf(e.Items[0]) // "auto X{Y}"
		}
	case *cppparse.Lambda:
		r.lambda(e)
	default:
		cppparse.Children(e, r.visit)
	}
	return info.typ
}

// scope returns the class in which a possibly qualified name is looked up.
func (r *resolver) scope(qualifier string) *sym.Class {
	if qualifier == "" {
		return r.class
	}
	return r.resolve(cppparse.Type{Name: qualifier[strings.LastIndexByte(qualifier, ':')+1:], Qualifier: outerScope(qualifier)}).Class
}

func (r *resolver) name(e *cppparse.Name, info *exprInfo) {
	if local := r.visible(e.Name); e.Qualifier == "" && local != nil {
		info.local, info.typ = local, local.Type
		return
	}
	info.receiver = r.scope(e.Qualifier)
	if info.field = info.receiver.Field(e.Name); info.field != nil {
		info.typ = info.field.Type()
	} else if info.global = r.ix.globalAt(e.Qualifier, e.Name, siteOf(r.Function)); info.global != nil {
		info.typ = info.global.Type()
	} else if e.Scope != "" {
		info.function = info.receiver.Method(e.Name)
	}
}

// owner returns the type in which a member access looks.
func (r *resolver) owner(e *cppparse.Member) sym.Type {
	t := r.expr(e.X)
	if f := r.Field(e.X); f != nil && f.CArray {
		return t // of the first element
	}
	if !e.Arrow {
		if r.Local(cppparse.Unparen(e.X)) != nil {
			r.Exposing = append(r.Exposing, e)
		}
		if t.Pointers > 0 {
			return sym.Type{}
		}
		return t
	}
	return r.pointee(t, "operator->")
}

func (r *resolver) pointee(t sym.Type, operator string) sym.Type {
	if overloaded := t.Class.Method(operator); overloaded != nil && !t.IsPointer() {
		if t = overloaded.Result(); operator == "operator*" {
			return t
		}
	}
	if t.IsIterator() || t.HoldsPointee() && len(t.Args) > 0 {
		return t.Args[0]
	}
	return t.Pointee()
}

func isObjectRange(t sym.Type) bool {
	return len(t.Args) > 0 && (t.Name == "TActorRange" || t.Name == "TObjectRange")
}

func (r *resolver) indexed(e *cppparse.Index) sym.Type {
	t := r.expr(e.X)
	r.expr(e.Index)
	if f := r.Field(e.X); f != nil && f.CArray {
		return t
	}
	if overloads := t.Class.Overloads("operator[]"); overloads != nil && t.Pointers == 0 {
		r.exprs[e.ID()].function = r.choose(e, overloads, []cppparse.Expr{e.Index})
		return r.Callee(e).Result()
	}
	if t.Pointers > 0 {
		return t.Pointee()
	}
	return t.Element()
}

func (r *resolver) unary(e *cppparse.Unary) sym.Type {
	switch t := r.expr(e.X); e.Op {
	case "*":
		if t.Name == "TActorIterator" || t.Name == "TObjectIterator" {
			return r.pointee(t, "operator*").Pointer()
		}
		return r.pointee(t, "operator*")
	case "&":
		r.Exposing = append(r.Exposing, e)
		return t.Pointer()
	case "!":
		return boolType
	default:
		return t
	}
}

// resultOfCalling returns the type of a call of an expression, which is known only for a lambda.
func (r *resolver) resultOfCalling(callee cppparse.Expr) sym.Type {
	lambda, _ := cppparse.Unparen(callee).(*cppparse.Lambda)
	return r.lambdaResults[lambda]
}

func (r *resolver) call(e *cppparse.Call, info *exprInfo) {
	for _, arg := range e.Args {
		r.expr(arg)
	}
	var typeArgs []cppparse.Type
	var engine *reference.Member
	switch fn := e.Fn.(type) {
	case *cppparse.Member:
		owner := r.owner(fn)
		if info.receiver, typeArgs = owner.Class, fn.TypeArgs; fn.Scope != "" {
			info.receiver = r.scope(fn.Scope)
		}
		info.function, info.typ = r.choose(e, info.receiver.Overloads(fn.Name), e.Args), builtInResult(owner, fn.Name)
	case *cppparse.Name:
		if local := r.visible(fn.Name); local != nil && fn.Qualifier == "" {
			if r.expr(fn); local.Decl != nil {
				info.typ = r.resultOfCalling(local.Decl.Init)
			}
			return
		}
		typeArgs, engine = fn.TypeArgs, r.namedCall(e, fn, info)
	default:
		r.expr(fn)
		info.typ = r.resultOfCalling(fn)
	}
	if engine == nil {
		engine = info.receiver.EngineMethod(e.CalledName())
	}
	switch {
	case info.function != nil:
		info.typ = info.function.Result()
		if isTemplate(info.function) && len(typeArgs) > 0 && info.typ.Class == nil && info.typ.Pointers == 1 {
			info.typ = r.resolve(typeArgs[0]).Pointer()
		}
	case engine != nil && engine.Templated && len(typeArgs) > 0:
		info.typ = r.resolve(typeArgs[0]).Pointer()
	case engine != nil:
		info.typ = r.ix.engineResult(engine)
	}
	if info.function == nil && SearchesArgument(e) {
		searched := r.TypeOf(e.Args[0])
		info.typ = searched.Element().Pointer()
		info.typ.Const = info.typ.Const || searched.Const
	}
	if info.typ.Name == "" && len(e.Args) > 0 && reference.LookupCall(e.CalledName()).PassesArgument() {
		info.typ = r.TypeOf(e.Args[0])
	}
}

// SearchesArgument reports whether a call is spelt like an engine function that returns a pointer into its first argument.
func SearchesArgument(e *cppparse.Call) bool {
	name, ok := e.Fn.(*cppparse.Name)
	return ok && name.Scope != "" && len(e.Args) > 0 &&
		reference.LookupCall(name.Scope+"::"+name.Name).Yields == reference.YieldsFoundInArgument
}

func (ix *Index) engineResult(method *reference.Member) sym.Type {
	known, ok := ix.engineResults.Load(method)
	if !ok {
		known, _ = ix.engineResults.LoadOrStore(method, ix.Resolve(cppparse.ParseType(method.Type), nil, nil))
	}
	return known.(sym.Type)
}

// namedCall resolves a call with no receiver. It returns the reference's entry for a free or static function.
func (r *resolver) namedCall(e *cppparse.Call, fn *cppparse.Name, info *exprInfo) *reference.Member {
	info.receiver = r.scope(fn.Qualifier)
	if info.function = r.choose(e, info.receiver.Overloads(fn.Name), e.Args); info.function != nil && !info.function.IsConstructor() {
		return nil
	}
	info.function = nil
	constructed := r.resolve(cppparse.Type{Name: fn.Name, Qualifier: fn.Qualifier, Args: fn.TypeArgs})
	if constructed.Class != nil || constructed.IsPointer() || isObjectRange(constructed) || constructed.EditedArray() != nil {
		info.receiver, info.typ = nil, constructed
		return nil
	}
	if info.receiver.EngineMethod(fn.Name) != nil {
		return nil
	}
	engine := reference.LookupFunction(sym.Qualify(fn.Scope, fn.Name))
	if engine == nil && (fn.Scope == "" || info.receiver == nil && fn.Scope != "Super") {
		info.function = r.freeFunction(e, fn)
	}
	if fn.Scope == "" && (engine != nil || info.function != nil) {
		info.receiver = nil
	}
	return engine
}

func (r *resolver) freeFunction(e *cppparse.Call, name *cppparse.Name) *sym.Function {
	var overloads []*sym.Function
	for _, b := range r.ix.free[name.Name] {
		// A bundled library's function is unlikely to be what an unqualified call in game code means.
		linked := !b.def.Static && (b.file.ThirdParty == r.Function.File.ThirdParty || b.file.IsHeader())
		inOwnHeader := b.file.IsHeader() && !b.file.ThirdParty
		if b.file.File == r.Function.File || linked || inOwnHeader {
			overloads = append(overloads, r.ix.functionOf(b))
		}
	}
	found, _ := lookUp(r.ix, overloads, func(fn *sym.Function) string { return fn.Scope }, name.Qualifier, siteOf(r.Function))
	// An unqualified call also finds the functions in its arguments' namespaces.
	if name.Qualifier != "" || slices.ContainsFunc(found, func(fn *sym.Function) bool { return len(fn.Params()) >= len(e.Args) }) {
		overloads = found
	}
	if own := slices.DeleteFunc(slices.Clone(overloads), func(fn *sym.Function) bool { return fn.File != r.Function.File }); len(own) > 0 {
		overloads = own
	}
	return r.choose(e, overloads, e.Args)
}

// builtInResult returns the result of a method of the engine's containers and smart pointers.
func builtInResult(owner sym.Type, method string) sym.Type {
	if owner.Pointers == 0 && len(owner.Args) == 0 && !owner.IsContainer() {
		return sym.Type{}
	}
	yields := reference.LookupCall(method).Yields
	switch {
	case owner.IsPointer() && yields == reference.YieldsPointer:
		return owner.Pointee().Pointer()
	case owner.Name == "TSubclassOf" && method == "GetDefaultObject" && len(owner.Args) > 0:
		return owner.Args[0].Pointer()
	case owner.HoldsPointee() && yields == reference.YieldsContent && len(owner.Args) > 0:
		return owner.Args[0]
	case !owner.IsContainer():
	case yields == reference.YieldsElement, yields == reference.YieldsCopy, owner.IsMap() && yields == reference.YieldsIndex:
		return owner.Element()
	case yields == reference.YieldsElementPointer && (method != "Find" || owner.Name != "TArray"):
		return owner.Element().Pointer()
	case yields == reference.YieldsIterator:
		return sym.IteratorOver(owner.Element())
	}
	return sym.Type{}
}

func isTemplate(fn *sym.Function) bool { return SyntaxOf(fn) != nil && SyntaxOf(fn).Template }
