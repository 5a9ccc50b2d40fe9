package program

import (
	"errors"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
)

// Focus is the part of a program whose findings are wanted. It only spares work: the findings there are the same as
// without a focus, and the driver drops what is reported elsewhere.
type Focus struct {
	files     map[*sym.File]bool
	functions []*sym.Function
	// Rules that report once for each function go by its name, which overloads in other files share.
	names   map[functionName]bool
	classes map[*sym.Class]bool // nil stands for the free functions
}

type functionName struct{ class, name string }

func nameOf(fn *sym.Function) functionName {
	if fn.Class == nil {
		return functionName{name: fn.Name}
	}
	return functionName{fn.Class.Name, fn.Name}
}

// NewFocus returns the focus on some files, given the functions that they define.
func NewFocus(files []*sym.File, functions []*sym.Function) *Focus {
	focus := &Focus{map[*sym.File]bool{}, functions, map[functionName]bool{}, map[*sym.Class]bool{}}
	for _, f := range files {
		focus.files[f] = true
	}
	for _, fn := range functions {
		focus.names[nameOf(fn)], focus.classes[fn.Class] = true, true
	}
	return focus
}

// Wants reports whether findings inside a function are wanted. A rule may skip a function that is not, provided that nothing
// it finds there bears on what it reports in a function of another name.
func (p *Program) Wants(fn *sym.Function) bool {
	return p.Focus == nil || p.Focus.files[fn.File] || p.Focus.names[nameOf(fn)]
}

// WantedBodies returns the bodies of the functions that are wanted. The program must have a focus.
func (p *Program) WantedBodies() []*ir.Func {
	if p.wanted == nil {
		var names []string
		for _, fn := range p.Focus.functions {
			names = append(names, fn.Name)
		}
		namesakes := slices.DeleteFunc(p.Wanted(p.MentionsInCpp(names...)), func(fn *sym.Function) bool { return p.Focus.files[fn.File] })
		p.wanted = p.Bodies(append(namesakes, p.Focus.functions...))
	}
	return slices.Clip(p.wanted)
}

// WantsAny reports whether a function that is wanted has an instruction that match accepts. A rule that follows calls cannot
// skip the functions where it starts, but need not start if there is nothing of the kind that it reports.
func (p *Program) WantsAny(match func(*ir.Instr) bool) bool {
	return p.Focus == nil || slices.ContainsFunc(p.WantedBodies(), func(f *ir.Func) bool { return slices.ContainsFunc(f.Instrs, match) })
}

// WantsOp is WantsAny for the instructions of one kind.
func (p *Program) WantsOp(op ir.Op) bool {
	return p.WantsAny(func(n *ir.Instr) bool { return n.Op == op })
}

// WantsField reports whether a function that is wanted names a field that match accepts.
func (p *Program) WantsField(match func(*sym.Field) bool) bool {
	return p.WantsAny(func(n *ir.Instr) (found bool) {
		n.EachField(func(field *sym.Field) { found = found || match(field) })
		return found
	})
}

// WantsFile is Wants for a rule that judges each file by itself.
func (p *Program) WantsFile(f *sym.File) bool { return p.Focus == nil || p.Focus.files[f] }

// WantsClassOf is Wants for a rule that reports once for each class.
func (p *Program) WantsClassOf(fn *sym.Function) bool {
	return p.Wants(fn) || p.Focus.classes[fn.Class]
}

// WantsAt is Wants for the function of an instruction.
func (p *Program) WantsAt(n *ir.Instr) bool { return p.Focus == nil || p.Wants(n.Function()) }

// Wanted removes from a list the functions that are not wanted.
func (p *Program) Wanted(functions []*sym.Function) []*sym.Function {
	return slices.DeleteFunc(functions, func(fn *sym.Function) bool { return !p.Wants(fn) })
}

// WantedAt removes from a list the instructions that are not wanted.
func (p *Program) WantedAt(instrs []*ir.Instr) []*ir.Instr {
	return slices.DeleteFunc(instrs, func(n *ir.Instr) bool { return !p.WantsAt(n) })
}

// WantsMention reports whether a function that is wanted may spell an identifier.
func (p *Program) WantsMention(identifier string) bool {
	return p.Focus == nil || slices.ContainsFunc(p.Mentions(identifier), p.Wants)
}

// ErrInterrupted is what StopIfInterrupted panics with.
var ErrInterrupted = errors.New("the analysis was interrupted")

// StopIfInterrupted unwinds whatever is being worked out, once Interrupt is set. Symbols and bodies stay sound, but the program's
// analyses must not be asked again.
func (p *Program) StopIfInterrupted() {
	if p.Interrupt != nil && p.Interrupt.Load() {
		panic(ErrInterrupted)
	}
}
