package convert

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp/lower"
)

// marksItself reports whether a write is to the items of a fast array, whose own marks set the property's too.
func marksItself(field *sym.Field, w access.Write) bool {
	t := field.Type()
	isArray := !field.CArray && !t.IsPointer() && t.Class.IsFastArray()
	isFast := isArray && (!t.Class.InProject() || t.Class.HasTrait("WithNetDeltaSerializer"))
	replacesWhole := w.Path.LastField() == field && w.How == ir.Assign
	return isFast && !replacesWhole
}

// planMarks finds a mark for everything that may change the property, or says why there can be none.
func (c *pushChange) planMarks() {
	all := slices.DeleteFunc(obligation.Of(c.pass.Program).PushMarksOf(c.field), func(o *obligation.Obligation) bool {
		return marksItself(c.field, o.Write)
	})
	for _, o := range all {
		switch {
		case o.Owner == nil:
			c.Block(o.Span(), o.Reason)
		case o.Escape != nil:
			c.planEscape(o)
		case o.Inner != nil && o.Inner.InClosure():
			c.Block(o.Span(), o.Inner.Function().Symbol()+" keeps a reference to it in a lambda that runs later")
		case !c.needsMark(o.Write, o.Verdict):
		default:
			if problem := c.addMark(o.Write); problem != "" && !c.markGetters(o.Write, all) {
				c.Block(o.Span(), problem)
			}
		}
	}
	c.planSpareMarks()
}

// needsMark holds also where the analysis finds a mark unneeded, since the next edit to the code may change that.
func (c *pushChange) needsMark(w access.Write, verdict diag.Verdict) bool {
	return verdict != diag.Proven || !isConstructing(w.Instr) && !c.hasMark(w)
}

func isConstructing(n *ir.Instr) bool { return n.Function().IsConstructor() && !n.InClosure() }

// hasMark reports whether every run of a write comes with a mark that the author made.
func (c *pushChange) hasMark(w access.Write) bool {
	return slices.ContainsFunc(w.Instr.Func().Instrs, func(n *ir.Instr) bool {
		if n.Op != ir.OpMark || n.Call.Property != c.field || c.field.CArray || n.Block.Closure != w.Instr.Block.Closure {
			return false
		}
		return c.pass.Program.Place(n.Path) == w.Path.In(c.field).Parent && (n.Block == w.Instr.Block || n.Dominates(w.Instr))
	})
}

func (c *pushChange) planEscape(o *obligation.Obligation) {
	switch n := o.Instr; o.Escape.Kind {
	case access.Kept:
		c.Block(o.Span(), "its address is kept, so it can be changed from anywhere")
	case access.Passed:
		c.Block(o.Span(), "its address reaches code that is out of sight, through "+n.Called())
	case access.Streamed: // it gets a spare mark
	case access.Called:
		if c.needsMark(o.Write, o.Verdict) {
			c.requireMark(o.Write)
		}
	case access.Returned:
		callers := c.pass.Program.Callers(n.Function())
		if callers.Hidden || len(callers.Sites) == 0 && !c.pass.Project.IsGame() {
			c.Risk(o.Span(),
				"it is handed out for writing to callers that are out of sight; the mark here covers only a write in the same frame")
		}
		if (callers.Hidden || len(callers.Sites) == 0) && !c.hasMark(o.Write) {
			c.requireMark(o.Write)
		}
	}
}

func (c *pushChange) requireMark(w access.Write) {
	if problem := c.addMark(w); problem != "" {
		c.Block(w.Instr.Span(), problem)
	}
}

// markGetters marks the property in the getters that a write goes through, as the engine's own mutable getters do. That comes
// second to a mark beside the write, since it also marks for callers that only read.
func (c *pushChange) markGetters(w access.Write, all []*obligation.Obligation) (marked bool) {
	leadsToWrite := func(call *ir.Instr) bool { return call == w.Instr || call.Dominates(w.Instr) }
	for _, o := range all {
		if o.Escape == nil || o.Escape.Kind != access.Returned {
			continue
		}
		if slices.ContainsFunc(c.pass.Program.Callers(o.Instr.Function()).Sites, leadsToWrite) {
			marked = c.hasMark(o.Write) || c.addMark(o.Write) == "" || marked
		}
	}
	return marked
}

// planSpareMarks marks where an engine function is only assumed not to write the property. A spare mark costs one comparison,
// which polling makes anyway.
func (c *pushChange) planSpareMarks() {
	uses := access.Of(c.pass.Program)
	for _, w := range uses.Doubts(c.field) {
		sent := uses.IsSent(w.Path.Below(w.Path.In(c.field)))
		_, inCpp := lower.CodeOf(w.Instr) // a node's pins say which of them it writes
		if !sent || !inCpp || marksItself(c.field, w) || !c.needsMark(w, diag.Proven) {
			continue
		}
		if problem := c.addMark(w); problem != "" {
			c.Risk(w.Instr.Span(), "it is given to code that may take it by reference, and no spare mark fits: "+problem)
		}
	}
}
