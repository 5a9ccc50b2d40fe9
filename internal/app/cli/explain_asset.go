package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/output/report"
)

// explainAsset is explainLine for all of a Blueprint, which has no lines to choose from.
func explainAsset(out io.Writer, opts driver.Options, name string) error {
	opts.IncludeThirdParty = true
	units, err := analyse(driver.New(opts), nil)
	if err != nil {
		return err
	}
	isHere := func(c *sym.Class) bool { return sameFile(c.Span().File.Path, name) }
	at := slices.IndexFunc(units, func(u *driver.Unit) bool { return slices.ContainsFunc(u.Program.Blueprints(), isHere) })
	if at < 0 {
		return fmt.Errorf("%s is not a Blueprint that replint could read", name)
	}
	u := units[at]
	here := func(findings []lint.Finding) []lint.Finding {
		return slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool {
			return f.Rule == diag.Unverified || !sameFile(f.Span.File.Path, name)
		})
	}
	var text strings.Builder
	defects := here(u.Findings)
	for _, f := range defects {
		explainFinding(&text, u, f, nil, columns(out)) // nothing in an asset has a fix to run
		if dependsOnMachines(f) && !f.Instr.Function().IsConstructor() {
			node := "this node"
			if f.Instr.Span() != f.Span {
				node = "the node at " + report.Sanitize(f.Instr.Span().Brief())
			}
			fmt.Fprintf(&text, "Who runs %s?\n", node)
			writeMachines(&text, u, f.Instr)
			text.WriteByte('\n')
		}
	}
	writeSilenced(&text, here(u.Silenced))
	if text.Len() == 0 {
		fmt.Fprintf(&text, "%s has no finding%s.\n", report.Sanitize(name), amongRulesOf(u))
	}
	writeRepairs(&text, defects, nil)
	return writeFolded(out, strings.TrimRight(text.String(), "\n")+"\n")
}
