package replay

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

// declare builds an object's class and its ancestors for the model, with only the properties that the run touches.
func (s *stage) declare(p *player) *sim.Class {
	var leaf *sim.Class
	declared := map[*sym.Class]*sim.Class{}
	for _, c := range slices.Backward(slices.Collect(p.class.Lineage())) {
		leaf = &sim.Class{Name: c.Name, Parent: leaf}
		declared[c] = leaf
		var visible []*sym.Field
		for _, h := range p.holdings {
			if h.decl != nil && declared[h.decl.Class] != nil {
				visible = append(visible, h.decl)
			}
			if h.decl != nil && h.decl.Class == c {
				leaf.Properties = append(leaf.Properties, h.declaration())
			}
		}
		leaf.Registration, leaf.EmptyRegistration = s.registration(c, visible, declared), true
	}
	// What has no declaration in the lineage goes in a subclass of the model's own.
	leaf = &sim.Class{Name: p.name, Parent: leaf, RPCs: p.rpcs, Registration: []sim.Statement{{Op: sim.CallParent}}}
	for _, h := range p.holdings {
		if h.decl == nil || declared[h.decl.Class] == nil {
			if leaf.Properties = append(leaf.Properties, h.declaration()); !h.local {
				leaf.Registration = append(leaf.Registration, sim.Statement{Op: sim.Register, Property: h.name})
			}
		}
	}
	return leaf
}

func (h *holding) declaration() sim.Property {
	initial := sim.Text(unsent)
	if h.local {
		initial = sim.Text("old")
	}
	p := sim.Property{Name: h.name, Kind: h.kind, Default: initial, Local: h.local, Length: len(h.elements), Notify: h.notifies}
	for _, f := range h.fields {
		f.Default = initial
		p.Fields = append(p.Fields, f)
	}
	return p
}

// registration translates the steps of a class's GetLifetimeReplicatedProps that concern some fields.
func (s *stage) registration(c *sym.Class, fields []*sym.Field, declared map[*sym.Class]*sim.Class) (statements []sim.Statement) {
	lifetime := registration.Of(s.program).Lifetime(c)
	if lifetime == nil || lifetime.Opaque && lifetime.ParentCall() == nil {
		statements = append(statements, sim.Statement{Op: sim.CallParent})
	}
	for _, f := range fields {
		if engine := f.Property; engine != nil && f.Class == c {
			statements = append(statements, sim.Statement{Op: sim.Register, Property: f.Name,
				Params: sim.Params{Condition: engine.Condition, Always: engine.NotifyAlways, Push: engine.Push}})
		} else if f.InBlueprint() && f.Class == c && f.Replicated() { // the engine registers it, as its settings say
			statements = append(statements, s.statement(registration.Of(s.program).Replication(c, f).Step, f))
		}
	}
	for i := 0; lifetime != nil && i < len(lifetime.Steps); i++ {
		step := &lifetime.Steps[i]
		if !s.inBuild(step) {
			continue
		}
		if step.Kind == registration.CallParent && step.Class != c {
			statements = append(statements, sim.Statement{Op: sim.CallParent, Ancestor: declared[step.Class]})
		}
		for _, f := range fields {
			disabled := step.Kind == registration.DisableAll && (step.Class == f.Class || step.Ancestors && step.Class.Derives(f.Class))
			if step.Field == f || disabled {
				statements = append(statements, s.statement(step, f))
			}
		}
	}
	for _, f := range fields {
		unseen := lifetime == nil && c.InProject() && !c.HasSources() || lifetime != nil && lifetime.Opaque
		if f.Class == c && unseen && !slices.ContainsFunc(statements, func(st sim.Statement) bool { return st.Property == f.Name }) {
			statements = append(statements, sim.Statement{Op: sim.Register, Property: f.Name})
			s.doubt(f.Symbol() + " is registered, with no condition, in code that is out of sight.")
		}
	}
	return statements
}

func (s *stage) statement(step *registration.Registration, f *sym.Field) sim.Statement {
	st := sim.Statement{Op: sim.Register, Property: f.Name, Params: sim.Params{Condition: step.Condition,
		Always: step.NotifyAlways, Push: step.Push}}
	switch {
	case step.Kind == registration.Disable || step.Kind == registration.DisableAll:
		st.Op = sim.Disable
	case step.Kind == registration.Reset && step.Macro.Arg(reference.ArgParams) < 0:
		st.Op = sim.ResetCondition
	case step.Kind == registration.Reset:
		st.Op = sim.ResetParams
	}
	if step.Uncertain || step.Kind == registration.Handle {
		s.doubt("The settings of " + f.Symbol() + " that could not be read have their defaults.")
	}
	if step.Conditional {
		s.doubt("The condition around the registration of " + f.Symbol() + " holds.")
	}
	s.conditional = s.conditional || st.Condition != reference.CondNone
	s.recorded = s.recorded || st.Condition == reference.CondReplayOnly
	return st
}

// overrideSends reports whether a ReplicateSubobjects override of the holder may write what a call puts on its list.
func (c *code) overrideSends(holder *sym.Class, e effect) bool {
	listed, _ := setting.SubobjectOf(e.instr)
	return slices.ContainsFunc(setting.Of(c.program).LegacySends(holder), func(send *ir.Instr) bool {
		sent, ok := setting.SubobjectOf(send)
		if !ok {
			return true
		}
		a, b := c.program.Source(listed.Pointer).LastField(), c.program.Source(sent.Pointer).LastField()
		if a != nil && b != nil && !b.Type().IsContainer() {
			return a == b
		}
		return e.subobject.class == nil || sent.MayBe(e.subobject.class)
	})
}

func (x *experiment) inBuild(step *registration.Registration) bool {
	return x.builds == 0 || step.Builds&x.builds != 0
}
