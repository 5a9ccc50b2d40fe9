package cppparse

import (
	"fmt"
	"slices"
	"strconv"
)

// Limits on what is parsed, far above any real code. Past one, the code is reported as a [Problem].
const (
	MaxNesting      = 1000    // brackets, scopes or conditionals inside one another
	MaxMacroDepth   = 64      // macros inside one another
	MaxMacroTokens  = 500_000 // tokens that macros may add to one function, or to one file's declarations
	MaxFunctionSize = 1_000_000
)

type expander struct {
	lookup func(*Token) *Macro
	active []*Macro
	depth  int
	made   int
	limit  int
	err    error
	uses   []Pos // the outermost uses
}

// expand appends tokens to out with macros replaced.
func (e *expander) expand(out, tokens []Token) []Token {
	if e.depth++; e.depth > MaxMacroDepth {
		e.err = fmt.Errorf("macros nest deeper than the limit of %d", MaxMacroDepth)
	}
	for i := 0; i < len(tokens) && e.err == nil; {
		if macro := e.lookup(&tokens[i]); macro != nil && !slices.Contains(e.active, macro) {
			if expanded, used := e.expandUse(out, macro, tokens[i:]); used > 0 {
				out, i = expanded, i+used
				continue
			}
		}
		out = append(out, tokens[i])
		i++
	}
	e.depth--
	return out
}

// expandUse expands the use of macro that starts tokens, and returns how many it consumed: none if it is no use.
func (e *expander) expandUse(out []Token, macro *Macro, tokens []Token) ([]Token, int) {
	def, last := macro.definition(), 0
	var args [][]Token
	if def.functionLike {
		if at(tokens, 1).Text != "(" {
			return out, 0
		}
		if args, last = macroArguments(tokens, def); last == len(tokens) {
			e.err = fmt.Errorf("the arguments of %s are never closed", macro.Name)
			return out, 0
		}
	} else if len(def.body) == 1 && at(tokens, 1).Text == "(" {
		// An alias takes the arguments that follow it.
		if target := e.lookup(&def.body[0]); target != nil && target.definition().functionLike {
			return e.expandUse(out, target, tokens)
		}
	}
	use := tokens[0].To(tokens[last].Pos)
	if use.Macro == nil {
		use.Macro = macro
		e.uses = append(e.uses, use)
	}
	body := e.substitute(def, args, use)
	if len(body) > 0 {
		body[0].flags = tokens[0].flags | afterSpace
	}
	e.active = append(e.active, macro)
	out = e.expand(out, body)
	e.active = e.active[:len(e.active)-1]
	return out, last + 1
}

// macroArguments splits at commas outside parentheses, which are the only brackets the preprocessor knows.
func macroArguments(tokens []Token, def *definition) (args [][]Token, last int) {
	depth, start := 0, 2
	for i := 1; i < len(tokens); i++ {
		switch tokens[i].Text {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return append(args, tokens[start:i]), i
			}
		case ",":
			if depth == 1 && (!def.variadic || len(args) < len(def.params)-1) {
				args, start = append(args, tokens[start:i]), i+1
			}
		}
	}
	return nil, len(tokens)
}

func (e *expander) substitute(def *definition, args [][]Token, use Pos) []Token {
	argument := func(t *Token) ([]Token, bool) {
		i := slices.Index(def.params, t.Text)
		if i < 0 || i >= len(args) {
			return nil, i >= 0
		}
		return args[i], true
	}
	out := make([]Token, 0, len(def.body)+4*len(args))
	emptyBefore := false
	for i := 0; i < len(def.body) && e.err == nil; i++ {
		t := def.body[i]
		t.Pos, t.flags = use, t.flags&afterSpace
		pasted := at(def.body, i-1).Text == "##"
		piece, isParam := argument(&t)
		switch {
		case t.Text == "##":
			continue
		case t.Text == "#" && def.functionLike:
			i++
			arg, _ := argument(at(def.body, i))
			piece = []Token{{Text: strconv.Quote(spell(arg)), Pos: use, Kind: String}}
		case t.Text == "__VA_OPT__":
			end := closing(def.body, i+1)
			if piece = nil; len(args) == len(def.params) && len(args) > 0 && len(args[len(args)-1]) > 0 && end > i+1 {
				inner := *def
				inner.body = def.body[i+2 : end]
				piece = e.substitute(&inner, args, use)
			}
			i = end
		case !isParam:
			piece = []Token{t}
		case !pasted && at(def.body, i+1).Text != "##":
			piece = e.expand(make([]Token, 0, len(piece)), piece)
		}
		if len(piece) == 0 && t.Text == "__VA_ARGS__" && at(out, len(out)-1).Text == "," {
			out = out[:len(out)-1]
		}
		out, emptyBefore = appendPiece(out, piece, pasted && !emptyBefore, use), len(piece) == 0
		if e.made += len(piece) + 1; e.made > e.limit {
			e.err = fmt.Errorf("macros expand to more than the limit of %d tokens", e.limit)
		}
	}
	return out
}

// appendPiece adds a replacement, glued to what precedes it if it is pasted and the two make one word.
func appendPiece(out, piece []Token, pasted bool, use Pos) []Token {
	const longestWord = 1024
	left, right := at(out, len(out)-1), at(piece, 0)
	isWord := func(t *Token) bool { return t.Kind == Identifier || t.Kind == Number }
	if pasted && isWord(left) && isWord(right) && len(left.Text)+len(right.Text) <= longestWord {
		left.Text += right.Text
		left.Pos, left.hash = use, Hash(left.Text)
		piece = piece[1:]
	}
	return append(out, piece...)
}
