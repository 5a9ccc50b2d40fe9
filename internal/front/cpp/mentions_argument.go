package cpp

import (
	"slices"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// Passing is a question about what the calls of some functions are given.
type Passing struct {
	callees      []string
	calleeMacros map[string]bool // the project's, which may spell a callee
	sources      map[string]bool // with the macros that may spell one
	isSource     func(word string) bool
}

// Passing asks whether the callees are given something that is spelt with one of the sources, or with a word that isSource accepts.
func (ix *Index) Passing(callees, sources []string, isSource func(word string) bool) *Passing {
	q := &Passing{callees: callees, calleeMacros: map[string]bool{}, sources: map[string]bool{}, isSource: isSource}
	for _, name := range callees {
		for _, macro := range ix.MacrosSpelling(name) {
			q.calleeMacros[macro] = true
		}
	}
	for _, name := range sources {
		for _, word := range append(ix.MacrosSpelling(name), name) {
			q.sources[word] = true
		}
	}
	return q
}

// MayBeIn reports, without parsing, whether a function may do so, at once or through its variables.
func (q *Passing) MayBeIn(fn *sym.Function) bool {
	if fn.Generated() || isLong(fn) {
		return true
	}
	tokens := FileOf(fn.File).Syntax.Tokens(DefOf(fn).Body.Pos)
	carriers := map[string]bool{}
	carries := func(t cppparse.Token) bool {
		return t.Kind == cppparse.Identifier && (carriers[t.Text] || q.sources[t.Text] || q.isSource(t.Text))
	}
	for i, t := range tokens {
		switch {
		case t.Kind != cppparse.Identifier:
		case q.calleeMacros[t.Text]:
			return true
		case slices.Contains(q.callees, t.Text):
			if slices.ContainsFunc(restOfStatement(tokens[i+1:]), carries) {
				return true
			}
		case mayGetValue(tokens, i) && slices.ContainsFunc(restOfStatement(tokens[i+1:]), carries):
			carriers[t.Text] = true
		}
	}
	return false
}

// mayGetValue reports whether the name at i is assigned, or declared with a value.
func mayGetValue(tokens []cppparse.Token, i int) bool {
	if i == 0 || i+1 == len(tokens) {
		return false
	}
	before, after := tokens[i-1], tokens[i+1].Text
	followsType := before.Kind == cppparse.Identifier || before.Text == "&"
	return after == "=" || followsType && (after == "(" || after == "{")
}

// restOfStatement returns the tokens up to the next semicolon that is in no further braces.
func restOfStatement(tokens []cppparse.Token) []cppparse.Token {
	depth := 0
	for i, t := range tokens {
		switch t.Text {
		case "{":
			depth++
		case "}":
			depth--
		case ";":
			if depth <= 0 {
				return tokens[:i]
			}
		}
	}
	return tokens
}
