package lsp

import (
	"fmt"
	"path"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/netmap"
)

// card is the content of a hover, as plain text.
type card struct {
	declaration string
	facts       []string
	sitesTitle  string
	sites       []netmap.Site
	checks      *checklist.List
}

// markup matches what Markdown would act on. An underscore inside a word is harmless, and common in Unreal's names.
var markup = lazy.Regexp("[\\\\`*\\[\\]<>&~|$]|\\b_|_\\b")

func (c card) render(markdown bool) *protocol.MarkupContent {
	const mostSites = 8
	var body strings.Builder
	for _, fact := range c.facts {
		fmt.Fprintf(&body, "- %s\n", fact)
	}
	for i, site := range c.sites {
		if i == 0 {
			fmt.Fprintf(&body, "\n%s:\n\n", c.sitesTitle)
		}
		if i == mostSites {
			fmt.Fprintf(&body, "- and %d more, which replint map lists\n", len(c.sites)-i)
			break
		}
		fmt.Fprintf(&body, "- %s (%s:%d): %s\n", site.Function, path.Base(site.File), site.Line, site.Where())
	}
	c.writeChecks(&body)
	declaration := strings.Join(strings.Fields(c.declaration), " ")
	if !markdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: declaration + "\n\n" + body.String()}
	}
	return &protocol.MarkupContent{
		Kind: protocol.MarkupKindMarkdown, Value: "```cpp\n" + declaration + "\n```\n\n" + markup().ReplaceAllString(body.String(), `\$0`),
	}
}

// writeChecks gives each step one line, with its first place.
func (c card) writeChecks(body *strings.Builder) {
	if c.checks == nil {
		return
	}
	fmt.Fprintf(body, "\n%s %s\n\n", c.checks.Question, c.checks.Summary())
	for _, step := range c.checks.Steps {
		fmt.Fprintf(body, "- %s %s: %s", step.Question, step.Standing.Answer(), step.Reason)
		if len(step.Places) > 0 {
			fmt.Fprintf(body, " (%s)", step.Places[0].Span.Brief())
		}
		body.WriteByte('\n')
	}
	for _, f := range c.checks.Findings {
		fmt.Fprintf(body, "- Finding: %s (%s)\n", f.Message, f.Span.Brief())
	}
}
