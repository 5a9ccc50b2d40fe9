package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/base/suggest"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/report"
)

// class is a class of one of the projects.
type class struct {
	unit *driver.Unit
	*sym.Class
}

// findClasses splits Class::Member, and returns the classes of that name.
func findClasses(units []*driver.Unit, name string) (classes []class, member string, err error) {
	parts := strings.Split(name, "::")
	className, member := parts[len(parts)-2], parts[len(parts)-1]
	var names []string
	for _, u := range units {
		for _, c := range u.Program.AllClasses() {
			if names = append(names, c.Name); c.Name == className {
				classes = append(classes, class{u, c})
			}
		}
	}
	if len(classes) == 0 {
		return nil, "", fmt.Errorf("the project has no class %s%s", className, suggest.Hint(className, names))
	}
	return classes, member, nil
}

func namesMember(name string) bool {
	parts := strings.Split(name, "::")
	return len(parts) > 1 && !slices.Contains(parts, "")
}

func explainMember(out io.Writer, opts driver.Options, name string) error {
	if !namesMember(name) {
		return fmt.Errorf("%q: write Class::Member", name)
	}
	units, err := analyse(driver.New(opts), nil)
	if err != nil {
		return err
	}
	classes, member, err := findClasses(units, name)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, c := range classes {
		for _, list := range c.checklists(member) {
			writeChecklist(&text, list, nil)
		}
	}
	if text.Len() == 0 {
		return classes[0].lacks(member)
	}
	return writeFolded(out, strings.TrimSuffix(text.String(), "\n"))
}

// checklists returns the list for a field or an RPC, or for each property of a notify.
func (c class) checklists(member string) (lists []*checklist.List) {
	if f := c.Field(member); f != nil {
		return append(lists, checklist.Property(c.unit, c.Class, f))
	}
	fn := c.Method(member)
	if fn == nil {
		return nil
	}
	if rpc := fn.RPC(); rpc != nil {
		return append(lists, checklist.RPC(c.unit, c.Class, rpc))
	}
	for _, f := range fn.Notified() {
		lists = append(lists, checklist.Property(c.unit, c.Class, f))
	}
	return lists
}

func (c class) lacks(member string) error {
	if c.Method(member) != nil {
		return fmt.Errorf("%s::%s is neither a property nor an RPC: to run it, use %s", c.Name, member, checklist.SimulateCommand(c.Name, member))
	}
	var networked, others []string
	for at := range c.Lineage() {
		for _, f := range at.Fields() {
			if f.Replicated() || f.Property != nil {
				networked = append(networked, f.Name)
			} else if f.InProject() {
				others = append(others, f.Name)
			}
		}
		for _, rpc := range at.OwnRPCs() {
			networked = append(networked, rpc.Declaration.Name)
		}
	}
	return fmt.Errorf("%s has no property or RPC %s%s", c.Name, member, suggest.Hint(member, append(networked, others...)))
}

// declaredOn returns the lists for the members that a line declares. The line may be that of the macro above one.
func declaredOn(u *driver.Unit, file *source.File, line int) (lists []*checklist.List) {
	if text := strings.TrimSpace(file.Line(line).Text()); isBareSpecifier(text) {
		line++
	}
	here := func(span source.Span) bool { return span.File == file && span.From().Line == line }
	for _, c := range u.Index.Classes() {
		if !c.InProject() || c.Span().File != file {
			continue
		}
		for _, f := range c.Fields() {
			if f.InProject() && c.Reflected() && here(f.Span()) {
				lists = append(lists, checklist.Property(u, c, f))
			}
		}
		for _, rpc := range c.OwnRPCs() {
			if here(rpc.Declaration.DeclSpan()) {
				lists = append(lists, checklist.RPC(u, c, rpc))
			}
		}
	}
	return lists
}

func isBareSpecifier(line string) bool {
	return (strings.HasPrefix(line, "UPROPERTY") || strings.HasPrefix(line, "UFUNCTION")) && !strings.Contains(line, ";")
}

// writeChecklist leaves out the findings that have been told.
func writeChecklist(text *strings.Builder, list *checklist.List, told []lint.Finding) {
	const mostPlaces, indent = 8, "           "
	fmt.Fprintf(text, "%s\n\n%s\n\n", report.Sanitize(list.Question), report.Sanitize(list.Summary()))
	for _, step := range list.Steps {
		fmt.Fprintf(text, "  %-8s %s\n%s%s\n", step.Standing.Answer(), step.Question, indent, report.Sanitize(step.Reason))
		for _, place := range step.Places[:min(len(step.Places), mostPlaces)] {
			fmt.Fprintf(text, "%s  %s\n", indent, strings.TrimSuffix(location(place.Span)+": "+report.Sanitize(place.Message), ": "))
		}
		if more := len(step.Places) - mostPlaces; more > 0 {
			fmt.Fprintf(text, "%s  and %d more\n", indent, more)
		}
		if step.Advice != "" {
			fmt.Fprintf(text, "%shelp: %s\n", indent, report.Sanitize(step.Advice))
		}
	}
	writeFindings(text, "Findings about it", slices.DeleteFunc(slices.Clone(list.Findings), func(f lint.Finding) bool {
		return slices.ContainsFunc(told, func(other lint.Finding) bool { return diag.Compare(f.Finding, other.Finding) == 0 })
	}))
	text.WriteByte('\n')
}

func writeFindings(text *strings.Builder, heading string, findings []lint.Finding) {
	if len(findings) > 0 {
		fmt.Fprintf(text, "\n%s (replint explain FILE:LINE says more):\n", heading)
	}
	listFindings(text, findings)
}

func listFindings(text *strings.Builder, findings []lint.Finding) {
	const mostShown = 8
	var distinct []lint.Finding
	repeats := map[int][]string{}
	for _, f := range findings {
		i := slices.IndexFunc(distinct, func(other lint.Finding) bool {
			return other.Message == f.Message && other.Help == f.Help && other.Severity == f.Severity && other.Span.File == f.Span.File
		})
		if i < 0 {
			distinct = append(distinct, f)
		} else {
			repeats[i] = append(repeats[i], strconv.Itoa(f.Span.From().Line))
		}
	}
	for i, f := range distinct[:min(len(distinct), mostShown)] {
		fmt.Fprintf(text, "  %s: %s: %s [%s]\n", location(f.Span), f.Severity, report.Sanitize(f.Message), f.Rule)
		if lines := repeats[i]; len(lines) > 0 {
			fmt.Fprintf(text, "    the same at these lines: %s\n", strings.Join(lines, ", "))
		}
		if f.Help != "" {
			fmt.Fprintf(text, "    help: %s\n", report.Sanitize(f.Help))
		}
	}
	if more := len(distinct) - mostShown; more > 0 {
		fmt.Fprintf(text, "  and %d more, which replint check lists\n", more)
	}
}
