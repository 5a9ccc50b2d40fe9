package lower

import (
	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/reference"
)

// Initialisers lowers each definition of a field or a global. One without an initialiser is nil.
func (f FrontEnd) Initialisers(variable sym.VariableOrigin) (bodies []*ir.Func) {
	for _, fn := range cpp.Initialisers(variable) {
		bodies = append(bodies, initialiser(f.Index, fn))
	}
	return bodies
}

// DefaultArgument lowers the default of a parameter, or returns nil if it has none in sight.
func (f FrontEnd) DefaultArgument(fn *sym.Function, param int) *ir.Func {
	return initialiser(f.Index, cpp.DefaultArgument(fn, param))
}

// BuildsAt returns the builds that may compile some code.
func (FrontEnd) BuildsAt(file *sym.File, at source.Span) reference.Builds {
	switch f := cpp.FileOf(file); {
	case f == nil:
		return 0
	case len(f.Syntax.Conditionals) == 0:
		return reference.AllBuilds
	default:
		return reference.Builds(f.Syntax.BuildsAt(at.Start))
	}
}

// initialiser lowers a function from cpp.Index.Initialiser to one that returns the value.
func initialiser(ix *cpp.Index, fn *sym.Function) *ir.Func {
	if fn == nil {
		return nil
	}
	l := newLowerer(ix, fn)
	var decl *cppparse.Decl
	if list := l.info.Root.List; len(list) == 1 {
		decl, _ = list[0].(*cppparse.Decl)
	}
	if decl == nil {
		l.Unknown("the initialiser is not one expression")
		return l.Finish()
	}
	l.stmt = decl
	value := l.converted(decl.Vars[0].Init, l.info.Declared(decl.Vars[0]).Type)
	l.at(decl)
	l.Return(value, nil)
	return l.Finish()
}

// declareStatic lowers a static local. It keeps its value from call to call, so its initialiser is no store.
func (l *lowerer) declareStatic(v *cppparse.Var) {
	declared, path := l.info.Declared(v), l.Func.Global(v.Name, nil)
	if t := declared.Type; t.Class != nil && !t.IsPointer() && !t.Ref {
		var initial *ir.Instr
		if v.Init == nil {
			initial = l.emit(v, ir.Instr{Op: ir.OpMake, Form: ir.Braced})
		} else {
			initial = l.converted(v.Init, t)
		}
		l.emit(v, ir.Instr{Op: ir.OpMake, Form: ir.Static, Path: path, Class: t.Class, Args: []*ir.Instr{initial}})
	}
	l.local(declared).path = path
}

// enumerator returns the constant for a name that is an enumerator, or a macro that is out of sight.
func (l *lowerer) enumerator(scope, name string, known *sym.Enumerator) *ir.Instr {
	if l.Func.Enumerators == nil {
		l.Func.Enumerators = map[string]*sym.Enumerator{}
	}
	if earlier, seen := l.Func.Enumerators[name]; seen && earlier != known {
		known = nil
	}
	l.Func.Enumerators[name] = known
	return l.Func.ConstIn(scope, name)
}
