// Package suppress reads the comments with which users silence findings.
package suppress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/diag"
	"github.com/replint/replint/internal/source"
	"github.com/replint/replint/internal/suggest"
)

// UnusedRule is the rule that reports suppressions which do nothing.
const UnusedRule = "unused-suppression"

const (
	marker     = "replint:"
	lineForm   = "ignore"
	fileForm   = "ignore-file"
	lineSyntax = marker + lineForm + " RULE: reason"
)

// Comment returns the text that suppresses a rule on the next line.
func Comment(rule, reason string) string {
	return fmt.Sprintf("// %s%s %s: %s", marker, lineForm, rule, reason)
}

// Suppression is one comment.
type Suppression struct {
	Span source.Span

	form   string
	rules  []string
	reason string
	line   int // that it covers
	used   map[string]bool
}

// Set is the suppressions of one file.
type Set []*Suppression

// Read finds a file's suppressions.
func Read(file *source.File) (set Set) {
	if !strings.Contains(file.Text, marker) {
		return nil
	}
	tokens := cppparse.Lex(file.Text)
	for i, t := range tokens {
		if t.Kind != cppparse.Comment {
			continue
		}
		text := strings.TrimSpace(strings.TrimSuffix(strings.TrimLeft(t.Text, "/*"), "*/"))
		if text, ok := strings.CutPrefix(text, marker); ok && strings.HasPrefix(strings.TrimSpace(text), lineForm) {
			s := parse(strings.TrimSpace(text))
			s.Span, s.line = file.Span(int(t.Start), int(t.End)), coveredLine(file, tokens, i)
			set = append(set, s)
		}
	}
	return set
}

func parse(text string) *Suppression {
	head, reason, _ := strings.Cut(text, ":")
	words := strings.Fields(strings.ReplaceAll(head, ",", " "))
	return &Suppression{form: words[0], rules: words[1:], reason: strings.TrimSpace(reason), used: map[string]bool{}}
}

// coveredLine returns the comment's own line if code precedes it there, and otherwise the line of the next code.
func coveredLine(file *source.File, tokens []cppparse.Token, comment int) int {
	line := file.Position(int(tokens[comment].Start)).Line
	if comment > 0 && file.Position(int(tokens[comment-1].End)).Line == line {
		return line
	}
	for _, t := range tokens[comment:] {
		if t.Kind != cppparse.Comment {
			return file.Position(int(t.Start)).Line
		}
	}
	return line
}

// Silences reports whether a suppression covers the finding, and remembers which.
func (set Set) Silences(f diag.Finding) (silenced bool) {
	for _, s := range set {
		covers := s.form == fileForm || s.form == lineForm && s.covers(f)
		if covers && slices.Contains(s.rules, f.Rule) {
			s.used[f.Rule], silenced = true, true
		}
	}
	return silenced
}

// covers also accepts a comment above the UPROPERTY or UFUNCTION line that precedes a declaration.
func (s *Suppression) covers(f diag.Finding) bool {
	first := f.Span.From().Line
	above := strings.TrimSpace(f.Span.File.Line(s.line).Text())
	return first <= s.line && s.line <= f.Span.To().Line ||
		s.line == first-1 && slices.ContainsFunc([]string{"UPROPERTY", "UFUNCTION", "UCLASS", "USTRUCT"}, func(macro string) bool {
			return strings.HasPrefix(above, macro) && !strings.Contains(above, ";")
		})
}

// Problem says what is wrong with a suppression once the rules have run, or returns "". A rule that did not run is
// not expected to have needed it.
func (s *Suppression) Problem(known, ran []string) string {
	switch {
	case s.form != lineForm && s.form != fileForm:
		return fmt.Sprintf("%q is not a suppression: write %s", marker+s.form, lineSyntax)
	case len(s.rules) == 0:
		return "this suppression names no rule: write " + lineSyntax
	}
	for _, rule := range s.rules {
		if !slices.Contains(known, rule) {
			return fmt.Sprintf("this suppression names the unknown rule %q%s", rule, suggest.Hint(rule, known))
		}
	}
	if s.reason == "" {
		return "this suppression gives no reason: write " + lineSyntax
	}
	for _, rule := range s.rules {
		if !s.used[rule] && slices.Contains(ran, rule) && rule != UnusedRule {
			return fmt.Sprintf("this suppression silences nothing: %s reports nothing here", rule)
		}
	}
	return ""
}
