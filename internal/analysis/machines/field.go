package machines

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/constant"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Field is the summary of who gives a field its value. A field is set while it is true, not null, not zero or not empty.
type Field struct {
	// StartsSet is true if its declaration sets it.
	StartsSet bool
	// Sets and Clears hold the writes that may leave it set, and unset. One of unknown value is in both.
	Sets, Clears []access.Write
	// Hidden is set if there may be other writes: its address escapes, or code that names it was not understood.
	Hidden bool
}

// Field returns the summary of one of the project's fields.
func (a *Analysis) Field(field *sym.Field) *Field { return a.fields(field) }

// Leaving returns the writes that may leave the field set, or unset.
func (f *Field) Leaving(set bool) []access.Write {
	if set {
		return f.Sets
	}
	return f.Clears
}

// IsLocalState reports whether only the project's code on the same machine gives a field its value.
func IsLocalState(f *sym.Field) bool {
	return f != nil && f.InProject() && !f.Replicated() && !f.Reflection().Has(reference.AboutMachines().AuthoredSpecifiers...)
}

func (a *Analysis) summariseField(field *sym.Field) *Field {
	changes := a.access.Changes(field)
	summary := &Field{StartsSet: a.startsSet(field), Hidden: len(changes.Escapes)+len(changes.Unread) > 0}
	for _, w := range changes.Writes {
		if leavesSet(w) {
			summary.Sets = append(summary.Sets, w)
		}
		if w.How != ir.Add && w.How != ir.AddUnique && !assigns(w, true) {
			summary.Clears = append(summary.Clears, w)
		}
	}
	return summary
}

func leavesSet(w access.Write) bool {
	return w.How != ir.Reset && w.How != ir.Remove && !assigns(w, false)
}

// assigns reports whether a write stores a constant with some truth.
func assigns(w access.Write, wanted bool) bool {
	truth, known := w.Store().Stored().Truth()
	return known && w.How == ir.Assign && truth == wanted
}

// WrittenOn returns the machines that run a write which may leave a field set, or unset.
func (a *Analysis) WrittenOn(field *sym.Field, set bool) Reach {
	return a.servers.exact.writing(field, set).or(a.clients.exact.writing(field, set))
}

func (s *solver) writing(field *sym.Field, set bool) (reach Reach) {
	summary := s.Field(field)
	if summary.Hidden || !IsLocalState(field) {
		reach.Possible = s.among
	}
	for _, w := range summary.Leaving(set) {
		if w.Instr.Function().IsConstructor() || reach.Proven == s.among {
			return everywhere.within(s.among)
		}
		reach = reach.or(s.at(w.Instr).Reach)
	}
	return reach
}

func isFlag(field *sym.Field) bool {
	return field.Type().Name == "bool" || field.Type().Name == "uint8"
}

// mayHoldTest reports, by names alone, whether a field may be given the result of a machine test.
func (a *Analysis) mayHoldTest(field *sym.Field) bool {
	if !IsLocalState(field) || !isFlag(field) {
		return false
	}
	anyObject, ownObject := a.p.MayChange(field.Name)
	anyObject = append(anyObject, a.p.GraphsChanging(field)...)
	return slices.ContainsFunc(anyObject, a.MentionsMachineTest) ||
		slices.ContainsFunc(append(field.Class.Descendants(), field.Class), func(c *sym.Class) bool {
			return slices.ContainsFunc(ownObject[c], a.MentionsMachineTest)
		})
}

// flagOutcomes returns where a member is true and false if it only ever holds a machine test, as in bIsServer = HasAuthority().
// See assume.FlagIsCurrent.
func (a *Analysis) flagOutcomes(field *sym.Field) outcomes {
	found := anyOutcome
	if !a.isGivenAnyValue(field) {
		found = a.storedOutcomes(a.Field(field))
	}
	if earlier, again := a.flagBounds[field]; again { // so that a flag which depends on itself settles
		found = outcomes{found.True & earlier.True, found.False & earlier.False}
	}
	a.flagBounds[field] = found
	return found
}

// isGivenAnyValue looks for a write that shows a flag to say nothing about machines. Most flags have one, and the rest of
// their writers then need not be lowered.
func (a *Analysis) isGivenAnyValue(field *sym.Field) bool {
	anyObject, ownObject := a.p.MayChange(field.Name)
	return slices.ContainsFunc(slices.Concat(ownObject[field.Class], anyObject), func(fn *sym.Function) bool {
		return !fn.IsConstructor() && slices.ContainsFunc(access.UsesIn(a.p.Body(fn), field), func(n *ir.Instr) bool {
			w := access.Write{Instr: n, How: n.How}
			return n.Op == ir.OpStore && n.Path.Field == field && leavesSet(w) && a.setOutcomes(w) == anyOutcome
		})
	})
}

func (a *Analysis) storedOutcomes(summary *Field) (found outcomes) {
	for _, w := range summary.Sets {
		if found = found.or(a.setOutcomes(w)); found == anyOutcome {
			break
		}
	}
	if summary.Hidden || found.True == 0 || found.False == 0 {
		return anyOutcome
	}
	return found
}

func (a *Analysis) setOutcomes(w access.Write) outcomes {
	switch v := w.Instr.Stored(); {
	case w.How != ir.Assign || v == nil:
		return anyOutcome
	case w.Instr.Function().IsConstructor():
		return outcomes{}
	case v.Op == ir.OpConst:
		return anyOutcome
	default:
		return a.evaluate(v, a.narrowed(w.Instr.Func()))
	}
}

// startsSet reports whether a flag's declaration makes it true.
func (a *Analysis) startsSet(field *sym.Field) bool {
	if !isFlag(field) {
		return false
	}
	set, _ := constant.Of(a.p).Initial(field).Truth()
	return set
}
