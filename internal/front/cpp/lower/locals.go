package lower

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/reference"
)

// local is what a C++ variable has become: a name for values, some storage, or a lambda.
type local struct {
	ir.Var
	described bool // Var is filled in
	inMemory  bool
	path      *ir.Path // its storage, or for a reference what it refers to
	lambda    *cppparse.Lambda
	inlining  bool
}

func (l *lowerer) local(declared *cpp.Local) *local {
	v := &l.locals[declared.ID]
	if !v.described {
		v.Name, v.Type, v.Param, v.described = declared.Name, declared.Type, declared.Param, true
	}
	return v
}

// named returns the local that an expression is, or nil.
func (l *lowerer) named(e cppparse.Expr) *cpp.Local {
	if name, ok := cppparse.Unparen(e).(*cppparse.Name); ok {
		return l.info.Local(name)
	}
	return nil
}

// findMemoryLocals finds the variables that cannot be names for values, because something else than an assignment in the
// function's own flow can change them.
func (l *lowerer) findMemoryLocals() {
	keep := func(e cppparse.Expr) {
		if declared := l.named(e); declared != nil && !declared.Type.IsIterator() && (!declared.Type.Const || declared.Type.Pointers > 0) {
			l.local(declared).inMemory = true
		}
	}
	for _, n := range l.info.Exposing {
		switch n := n.(type) {
		case *cppparse.Unary:
			keep(n.X)
		case *cppparse.Member:
			if !l.named(n.X).Type.IsPointer() {
				keep(n.X)
			}
		case *cppparse.Var:
			keep(n.Init)
		case *cppparse.Lambda:
			l.eachAssigned(n.Body, func(e cppparse.Expr) {
				if at := l.named(e).Pos.Start; at < n.Start || at >= n.End {
					keep(e)
				}
			})
		case *cppparse.If: // what an arm of an #if declares outlives the arm
			l.keepDeclared(n.Then)
			l.keepDeclared(n.Else)
		}
	}
}

func (l *lowerer) keepDeclared(arm cppparse.Stmt) {
	block, _ := arm.(*cppparse.Block)
	for i := 0; block != nil && i < len(block.List); i++ {
		if decl, ok := block.List[i].(*cppparse.Decl); ok {
			for _, v := range decl.Vars {
				l.local(l.info.Declared(v)).inMemory = true
			}
		}
	}
}

// eachAssigned visits the names of the locals that some code may give another value.
func (l *lowerer) eachAssigned(code cppparse.Node, visit func(cppparse.Expr)) {
	check := func(e cppparse.Expr) {
		if l.named(e) != nil {
			visit(e)
		}
	}
	cppparse.Walk(code, func(n cppparse.Node) bool {
		switch n := n.(type) {
		case *cppparse.Assign:
			check(n.Target)
			for _, part := range l.tied(n.Target) {
				check(part)
			}
		case *cppparse.Unary:
			if n.Op == "++" || n.Op == "--" {
				check(n.X)
			}
		case *cppparse.Call:
			for i, arg := range n.Args {
				if l.named(arg) != nil && l.isOutArgument(n, i) {
					visit(arg)
				}
			}
		}
		return true
	})
}

func (l *lowerer) isOutArgument(call *cppparse.Call, i int) bool {
	callee := l.info.Callee(call)
	if callee == nil {
		if name, ok := call.Fn.(*cppparse.Name); ok && name.Scope != "" {
			if writes := reference.LookupCall(name.Scope + "::" + name.Name).Writes; writes != nil {
				return slices.Contains(writes, i)
			}
		}
		return slices.Contains(reference.LookupCall(call.CalledName()).Writes, i)
	}
	return i < len(callee.Params()) && callee.Params()[i].Type.Ref && !callee.Params()[i].Type.Const
}

// carriedBy returns the variables in scope that a loop may assign.
func (l *lowerer) carriedBy(parts ...cppparse.Node) (carried []*ir.Var) {
	for _, part := range parts {
		l.eachAssigned(part, func(e cppparse.Expr) {
			if v := &l.local(l.named(e)).Var; l.InScope(v) && !slices.Contains(carried, v) {
				carried = append(carried, v)
			}
		})
	}
	return carried
}

// isAggregate reports whether a variable of the type has parts that can be changed one by one.
func isAggregate(t sym.Type) bool {
	return !t.IsPointer() && !t.Const && (t.Class != nil || t.IsContainer())
}

func (l *lowerer) declareParam(declared *cpp.Local) {
	v := l.local(declared)
	path := l.Func.Variable(&v.Var)
	l.Func.Params = append(l.Func.Params, &v.Var)
	switch {
	case v.Type.Ref || v.Type.IsView():
		v.path = path
	case v.inMemory || isAggregate(v.Type) || !v.Type.IsPointer() && v.Type.Class != nil:
		v.path = path
	default:
		l.Declare(&v.Var, l.Emit(ir.Instr{Op: ir.OpParam, Path: path}))
	}
}

func (l *lowerer) declaration(s *cppparse.Decl) {
	var whole operand
	for _, v := range s.Vars {
		switch {
		case v.Part && s.Vars[0].Init == nil:
			l.Unknown("a structured binding has no initialiser")
			l.declare(v)
		case v.Part:
			if v.Init != nil {
				whole = l.eval(v.Init)
			}
			l.bindPart(v, l.storage(whole), l.info.TypeOf(s.Vars[0].Init))
		case !v.Type.Const && v.Macro == nil && isStaticVariable(l.file.Span(s).Text()):
			l.declareStatic(v)
		default:
			l.declare(v)
		}
	}
}

func isStaticVariable(declaration string) bool {
	rest, static := strings.CutPrefix(declaration, "static ")
	return static && !strings.HasPrefix(strings.TrimSpace(rest), "constexpr")
}

// bindPart declares one name of a structured binding.
func (l *lowerer) bindPart(v *cppparse.Var, whole *ir.Path, t sym.Type) {
	var fields []*sym.Field
	for _, f := range t.Class.Fields() {
		if !f.Static {
			fields = append(fields, f)
		}
	}
	part := whole.Select([]string{"Key", "Value"}[min(v.PartIndex, 1)], nil)
	if v.PartIndex < len(fields) {
		part = whole.Select(fields[v.PartIndex].Name, fields[v.PartIndex])
	}
	l.bind(l.info.Declared(v), v, operand{path: part})
}

func (l *lowerer) declare(v *cppparse.Var) {
	declared := l.info.Declared(v)
	var destructor *sym.Function
	if declared.Type.Pointers == 0 && !declared.Type.Ref {
		destructor = declared.Type.Class.OwnMethod("~" + declared.Type.Name)
	}
	initial := l.unbraced(v.Init, declared.Type)
	switch lambda, isLambda := initial.(*cppparse.Lambda); {
	case isLambda:
		l.local(declared).lambda = lambda
	case initial == nil:
		l.bind(declared, v, operand{value: l.emit(v, ir.Instr{Op: ir.OpMake, Form: ir.Uninitialised})})
	case declared.Type.Ref || declared.Type.IsView():
		l.bind(declared, v, l.eval(initial))
	default:
		l.bind(declared, v, operand{value: l.converted(initial, declared.Type)})
	}
	if destructor != nil {
		// What a scope guard does on leaving counts as done now: no path avoids it, and order does not matter to a mark.
		call := &ir.Call{Name: destructor.Name, Callee: destructor, Class: destructor.Class,
			Receiver: l.local(declared).path, Discarded: true}
		l.emit(v, ir.Instr{Op: ir.OpCall, Call: call})
	}
}

// bind gives a newly declared local its value, or what it refers to.
func (l *lowerer) bind(declared *cpp.Local, syntax cppparse.Node, initial operand) {
	v := l.local(declared)
	v.path = nil
	if (v.Type.Ref || v.Type.IsView()) && initial.path != nil {
		v.path = initial.path
		return
	}
	value := l.load(syntax, initial)
	switch {
	case v.Type.Ref && !v.Type.Const && value.Call != nil: // what an engine function returns a reference to
		v.path = l.Func.Result(value)
	case value.Op != ir.OpAddr && v.inMemory, v.inMemory && v.Type.IsPointer(), isAggregate(v.Type):
		v.path = l.Func.Variable(&v.Var)
		l.at(syntax)
		l.Assign(v.path, value)
	default:
		l.Declare(&v.Var, value)
	}
}

// readLocal evaluates a local's name.
func (l *lowerer) readLocal(e *cppparse.Name, declared *cpp.Local) operand {
	switch v := l.local(declared); {
	case v.lambda != nil:
		return operand{value: l.closure(v.lambda)}
	case v.path != nil:
		return operand{path: v.path}
	case l.InScope(&v.Var):
		l.at(e)
		return operand{value: l.Get(&v.Var)}
	default:
		return operand{path: l.Func.Variable(&v.Var)}
	}
}

// variable returns the name for values that an expression is, or nil.
func (l *lowerer) variable(e cppparse.Expr) *ir.Var {
	if declared := l.named(e); declared != nil {
		if v := l.local(declared); v.path == nil && l.InScope(&v.Var) {
			return &v.Var
		}
	}
	return nil
}
