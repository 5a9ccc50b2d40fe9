package cppparse

import (
	"fmt"
	"slices"
)

// runsOn looks in tokens[from:stop] for braces that end a declaration with no semicolon, as when the header of a
// function is half-typed. It returns the index after them, or 0. Reading on would swallow the functions that follow.
func (o *outliner) runsOn(from, stop int) int {
	for i := from; i < stop && !o.generated; i++ {
		if nesting(&o.tokens[i]) <= 0 {
			continue
		}
		i = o.closeOf(i)
		if next := at(o.tokens, i+1); o.tokens[i].Text == "}" && (next.Text == "" || next.Kind == Identifier && next.has(startsLine)) {
			return i + 1
		}
	}
	return 0
}

// unfinishedStatement finds a half-typed line that the grammar would accept by joining it to the next, and so
// read a call there as a variable or as a member of something else.
func unfinishedStatement(tokens []Token, opaque map[string]bool) *Problem {
	for i := 1; i+2 < len(tokens); i++ {
		last, next := &tokens[i], &tokens[i+1]
		if !next.has(startsLine) || next.Kind != Identifier || tokens[i+2].Text != "(" {
			continue
		}
		access := last.Text == "." || last.Text == "->" || last.Text == "::"
		if access && opaque[next.Text] || isLoneName(tokens, i) {
			return &Problem{last.Pos, fmt.Sprintf("a statement is unfinished near %.40q", last.Text)}
		}
	}
	return nil
}

// leadIns are the words that a call on the next line may follow.
var leadIns = []string{"else", "do", "return", "throw", "delete", "co_return", "co_await", "co_yield"}

// isLoneName reports whether a statement consists of a name that ends at last, and is no macro.
func isLoneName(tokens []Token, last int) bool {
	name := &tokens[last]
	if name.Kind != Identifier || looksLikeMacro(name.Text) || slices.Contains(leadIns, name.Text) {
		return false
	}
	first := last
	for first >= 3 && tokens[first-1].Text == "::" {
		first -= 2
	}
	before := tokens[first-1].Text
	return before == ";" || before == "{" || before == "}"
}
