package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "struct-member-not-sent", Category: lint.Setup, Severity: diag.Warning,
		Summary: "Clients read a member of a replicated struct that has no UPROPERTY",
		Details: `A struct replicates its reflected members only. When the server alone writes a plain C++ member and a
notify or another client function reads it, the client sees the default.

That is a note. It is a warning when the struct has no reflected member at all, so that it carries nothing, unless Iris is on,
which may have a serializer for it.`,
		Silent: []string{
			"Clients may write the member too, as they do with a cache.",
			"The member is `NotReplicated`, or the struct serializes itself.",
		},
		Bad: `
UPROPERTY()
int32 Kind;
int32 Count;`,
		Good: `
UPROPERTY()
int32 Kind;
UPROPERTY()
int32 Count;`,
		Run: structMemberNotSent,
	})
}

func structMemberNotSent(p *lint.Pass) {
	seen := map[*sym.Class]bool{}
	for _, v := range p.Program.Carried() {
		if v.Property == nil || v.Struct() == nil || v.Struct().SerialisesItself() {
			continue
		}
		if !seen[v.Struct()] && reportEmptyStruct(p, v) {
			seen[v.Struct()] = true
		}
		for c := v.Struct(); c.Reflected() && !seen[c]; c = c.Parent {
			seen[c] = true
			for _, field := range c.Fields() {
				if field.Reflection() == nil && !field.Static && !field.Mutable {
					checkUnsentMember(p, field)
				}
			}
		}
	}
}

// reportEmptyStruct reports a struct that is given data and sends none of it.
func reportEmptyStruct(p *lint.Pass, v sym.Carried) (reported bool) {
	c := v.Struct()
	if !c.AncestryKnown() || !c.DeclarationsKnown() || c.Method("NetSerialize") != nil {
		return false
	}
	var plain []*sym.Field
	for at := range c.Lineage() {
		reflected := slices.ContainsFunc(at.Fields(), func(field *sym.Field) bool { return field.Reflection() != nil })
		if reflected || !at.InProject() && !at.IsFastArray() && !at.IsFastArrayItem() {
			return false
		}
		plain = append(plain, at.Fields()...)
	}
	for _, field := range plain {
		if !field.InProject() || field.Static || field.Mutable || len(access.Of(p.Program).WritesTo(field)) == 0 {
			continue
		}
		uses := usage.Of(p.Program)
		read, _ := uses.ClientRead(field)
		if read == nil || uses.OtherRoute(field).Means != usage.NoMeans {
			continue
		}
		f := diag.Finding{
			Severity: diag.Warning, Span: field.Span(), Symbol: field.Symbol(), Help: "give it a UPROPERTY",
			Message: fmt.Sprintf("no member of %s has a UPROPERTY, so nothing of it is sent: %s keeps its default on clients",
				c.Name, field.Name),
			Related: []diag.Related{{Span: v.Span(), Message: "replicated here"}, {Span: read.Span(), Message: "read here"}},
		}
		if p.Project.Settings.Iris.On {
			f.Severity = diag.Note
		}
		p.Report(lint.About{Class: field.Class, Field: field}, f)
		return true
	}
	return false
}

func checkUnsentMember(p *lint.Pass, field *sym.Field) {
	write := writeOnlyOnServer(p, field)
	if write == nil {
		return
	}
	for _, read := range access.Of(p.Program).Reads(field) {
		if machines.Of(p.Program).ReachAmong(read, reference.Clients).Proven != 0 {
			p.Report(lint.About{Class: field.Class, Field: field}, diag.Finding{
				Severity: diag.Note, Span: field.Span(), Symbol: field.Symbol(), Help: "give it a UPROPERTY",
				Message: fmt.Sprintf("%s has no UPROPERTY, so it is not sent: %s reads the default on clients",
					field.Name, read.Function().Name),
				Related: []diag.Related{
					{Span: write.Span(), Message: "the server writes it here"},
					{Span: read.Span(), Message: "clients read it here"},
				},
			})
			return
		}
	}
}

// writeOnlyOnServer returns the first write to a field after construction, or nil if clients may give it a value too.
func writeOnlyOnServer(p *lint.Pass, field *sym.Field) (first *ir.Instr) {
	changes := access.Of(p.Program).Changes(field)
	if len(changes.Unread) > 0 {
		return nil
	}
	onClients := func(n *ir.Instr) bool { return machines.Of(p.Program).MayRun(n, reference.Clients) != 0 }
	for _, w := range changes.Writes {
		switch {
		case w.Instr.Function().IsConstructor():
		case onClients(w.Instr):
			return nil
		case first == nil:
			first = w.Instr
		}
	}
	if first != nil && slices.ContainsFunc(changes.Escapes, func(escape access.Escape) bool { return onClients(escape.Instr) }) {
		return nil
	}
	return first
}
