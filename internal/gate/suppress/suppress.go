// Package suppress reads the comments with which users silence findings.
package suppress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/base/suggest"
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
	used   map[string]bool
}

// Set is the suppressions of one file. A nil Set silences nothing.
type Set struct {
	all    []*Suppression
	byLine map[ruleAt][]*Suppression // a list is emptied once its members are marked as used
}

// ruleAt is a rule on one line, or in the whole file.
type ruleAt struct {
	rule string
	line int
}

const wholeFile = 0

// A suppression follows the comment's opening at once. After a second opening, it has been commented out.
var opening = lazy.Regexp(`^(?://[/!]?|/\*[*!\s]*)\s*` + marker + `\s*`)

// Read finds a file's suppressions. Skipped, which may be nil, reports whether an offset lies in code that is not compiled.
func Read(file *source.File, skipped func(offset int) bool) *Set {
	if !strings.Contains(file.Text, marker[len("re"):]) { // a search is quicker from a rarer letter
		return nil
	}
	set := &Set{byLine: map[ruleAt][]*Suppression{}}
	tokens := cppparse.Lex(file.Text)
	code := slices.DeleteFunc(slices.Clone(tokens), func(t cppparse.Token) bool { return t.Kind == cppparse.Comment })
	next, firstOnLine := 0, 0 // in code
	for i, t := range tokens {
		if i > 0 && file.LineAt(int(tokens[i-1].End)) != file.LineAt(int(t.Start)) {
			firstOnLine = next
		}
		if t.Kind != cppparse.Comment {
			next++
			continue
		}
		start := opening().FindString(t.Text)
		if start == "" || !strings.HasPrefix(t.Text[len(start):], lineForm) {
			continue
		}
		s := parse(strings.TrimRight(t.Text[len(start):], "/*! \t\r\n"))
		s.Span = file.Span(int(t.Start), int(t.End))
		set.all = append(set.all, s)
		switch {
		case s.form == lineForm:
			set.cover(s, coveredLines(s.Span, code[firstOnLine:])...)
		case s.form == fileForm && (skipped == nil || !skipped(s.Span.Start)):
			set.cover(s, wholeFile)
		}
	}
	return set
}

func (set *Set) cover(s *Suppression, lines ...int) {
	for _, line := range lines {
		for _, rule := range s.rules {
			set.byLine[ruleAt{rule, line}] = append(set.byLine[ruleAt{rule, line}], s)
		}
	}
}

// All returns the suppressions in the file's order.
func (set *Set) All() []*Suppression {
	if set == nil {
		return nil
	}
	return set.all
}

func parse(text string) *Suppression {
	head, reason, _ := strings.Cut(text, ":")
	words := strings.Fields(strings.ReplaceAll(head, ",", " "))
	return &Suppression{form: words[0], rules: words[1:], reason: strings.TrimSpace(reason), used: map[string]bool{}}
}

// coveredLines returns the comment's own line if code precedes it there, and otherwise the line of the next code. If
// that line starts with UPROPERTY or its like, the line of the declaration is covered too.
func coveredLines(comment source.Span, code []cppparse.Token) []int {
	if len(code) == 0 {
		return nil
	}
	file := comment.File
	lines := []int{file.LineAt(max(comment.Start, int(code[0].Start)))}
	if slices.Contains(reflectionMacros, code[0].Text) {
		if declaration := skipArguments(code[1:]); len(declaration) > 0 {
			lines = append(lines, file.LineAt(int(declaration[0].Start)))
		}
	}
	return lines
}

var reflectionMacros = []string{"UPROPERTY", "UFUNCTION", "UCLASS", "USTRUCT"}

func skipArguments(tokens []cppparse.Token) []cppparse.Token {
	depth := 0
	for i, t := range tokens {
		switch t.Text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth <= 0 {
			return tokens[i+1:]
		}
	}
	return nil
}

// Silences reports whether a suppression covers the finding, and remembers which.
func (set *Set) Silences(f diag.Finding) bool {
	if set == nil {
		return false
	}
	silenced := set.use(ruleAt{f.Rule, wholeFile})
	for line, last := f.Span.File.LineAt(f.Span.Start), f.Span.File.LineAt(f.Span.End); line <= last; line++ {
		silenced = set.use(ruleAt{f.Rule, line}) || silenced
	}
	return silenced
}

func (set *Set) use(at ruleAt) bool {
	unused, covered := set.byLine[at]
	for _, s := range unused {
		s.used[at.rule], set.byLine[at] = true, nil
	}
	return covered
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
	for i, rule := range s.rules {
		// With no colon, the words after a rule are more likely a reason than further rules.
		if !slices.Contains(known, rule) && (i == 0 || s.reason != "") {
			return fmt.Sprintf("this suppression names the unknown rule %q%s", rule, suggest.Hint(rule, known))
		}
	}
	if s.reason == "" {
		return "this suppression gives no reason: write " + lineSyntax
	}
	if slices.Contains(s.rules, UnusedRule) { // it says that it may be unused
		return ""
	}
	for _, rule := range s.rules {
		if !s.used[rule] && slices.Contains(ran, rule) {
			return fmt.Sprintf("this suppression silences nothing: %s reports nothing here", rule)
		}
	}
	return ""
}
