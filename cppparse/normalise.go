package cppparse

import (
	"slices"
	"strings"
)

// normaliser rewrites the shapes that engine macros leave behind and that the C++ grammar rejects.
type normaliser struct {
	in, out  []Token
	opaque   map[string]bool
	open     []bracket
	switches bool // there is one
}

type bracket struct {
	index int  // in out
	block bool // holds statements
}

var (
	// Words that may come directly before or after a call without a statement ending there.
	controlWords = wordSet(`if for while switch catch constexpr decltype alignas alignof sizeof new delete noexcept
		requires return throw else case do goto co_await co_return co_yield not and or operator __attribute__ __declspec`)
	continuingWords = wordSet("const mutable noexcept override final and or xor bitand bitor not_eq requires")
	// Engine macros that annotate a parameter or an argument and expand to nothing.
	annotations = wordSet("IN OUT INOUT OPTIONAL RESTRICT FORCEINLINE FORCEINLINE_DEBUGGABLE FORCENOINLINE")
	spelledOut  = map[string]string{"and": "&&", "or": "||", "not": "!", "not_eq": "!=", "NULL": "nullptr"}
)

func normalise(out, tokens []Token, opaque map[string]bool) []Token {
	n := normaliser{in: tokens, out: out, opaque: opaque, open: make([]bracket, 0, 8)}
	for i := 0; i < len(n.in); i++ {
		switch t := &n.in[i]; t.Kind {
		case Identifier:
			switch next := at(n.in, i+1); {
			case next.Text == "::" && at(n.in, i+2).Text == "*":
				i++ // a pointer to a member is declared like any other pointer
			case n.isOrdinary(t, next):
				n.out = append(n.out, *t)
			default:
				n.switches, i = n.switches || t.Text == "switch", n.identifier(i)
			}
		case String:
			n.literal(*t)
		case Number:
			n.number(*t, at(n.in, i+1))
		default:
			i = n.punctuation(i)
		}
	}
	if n.switches {
		return braceSwitches(n.out)
	}
	return n.out
}

func (n *normaliser) last(back int) *Token { return at(n.out, len(n.out)-1-back) }

func (n *normaliser) inBlock() bool { return len(n.open) > 0 && n.open[len(n.open)-1].block }

// number keeps "Ammo() = 0;" an assignment, where the grammar would see a pure virtual function.
func (n *normaliser) number(t Token, next *Token) {
	if n.last(1).Text == ")" && n.last(0).Text == "=" && next.Text == ";" {
		n.out = append(n.out, Token{Text: "(", Pos: t.Pos, Kind: Punctuation}, t, Token{Text: ")", Pos: t.Pos, Kind: Punctuation})
	} else {
		n.out = append(n.out, t)
	}
}

// inStatement reports whether a word has occurred since the last semicolon or brace.
func (n *normaliser) inStatement(word string) bool {
	for back := 0; back < len(n.out) && !strings.Contains(";{}", n.last(back).Text); back++ {
		if n.last(back).Text == word {
			return true
		}
	}
	return false
}

// literal joins adjacent strings, and the macros between them, into one token.
func (n *normaliser) literal(t Token) {
	if n.last(0).Kind == Identifier && looksLikeMacro(n.last(0).Text) {
		t.Pos, n.out = n.last(0).To(t.Pos), n.out[:len(n.out)-1]
	}
	if previous := n.last(0); previous.Kind == String {
		previous.Pos = previous.To(t.Pos)
		return
	}
	n.out = append(n.out, t)
}

// isOrdinary recognises the names that need no rewriting, which are most.
func (n *normaliser) isOrdinary(t, next *Token) bool {
	return t.Text[0] < 'a' && !looksLikeMacro(t.Text) && n.last(0).Kind != String && next.Text != "{"
}

// identifier returns the index of the last token that it consumed.
func (n *normaliser) identifier(i int) int {
	t, next := n.in[i], at(n.in, i+1)
	switch {
	case t.Text == "TEXT" && next.Text == "(":
		end := min(closing(n.in, i+1), len(n.in)-1)
		n.literal(Token{Text: at(n.in, i+2).Text, Pos: t.To(n.in[end].Pos), Kind: String})
		return end
	case n.last(0).Kind == String && !continuingWords.has(t.Text) && t.Text != "else":
		end := i // a format macro or a literal's suffix
		if next.Text == "(" {
			end = min(closing(n.in, i+1), len(n.in)-1)
		}
		n.literal(Token{Pos: t.To(n.in[end].Pos), Kind: String})
		return end
	case t.Text == "static_assert" && next.Text == "(":
		return min(closing(n.in, i+1), len(n.in)-1)
	case (t.Text == "class" || t.Text == "struct" || t.Text == "enum") && n.inBlock() && localClassEnd(n.in, i) > 0:
		for n.last(0).Text == "static" || n.last(0).Text == "const" || n.last(0).Text == "constexpr" {
			n.out = n.out[:len(n.out)-1]
		}
		end := localClassEnd(n.in, i)
		if block := asLambdas(n.in[i : end+1]); block != nil {
			n.in = slices.Concat(n.in[:i+1], block, n.in[end+1:])
			return i
		}
		return end
	case t.Text == "if" && next.Kind == Identifier && next.Text != "constexpr" && at(n.in, i+2).Text == "(":
		// "if ensure(X)": the macro brings the parentheses, and its value is X.
		n.out = append(n.out, t)
		return i + 1
	case next.Text == "{" && n.last(0).Text == "." && (n.last(1).Text == "{" || n.last(1).Text == ","):
		n.out = append(n.out, t, Token{Text: "=", Pos: t.Pos})
		return i
	case t.Text == "operator" && next.Text != "":
		for t.Text += next.Text; at(n.in, i+2).Text != "(" && i+2 < len(n.in); i++ {
			t.Text += n.in[i+2].Text
		}
		i++
	case t.Text == "mutable" && n.last(0).Text == "]":
		return i
	case spelledOut[t.Text] != "":
		if t.Text = spelledOut[t.Text]; t.Text != "nullptr" {
			t.Kind = Punctuation
		}
	case annotations.has(t.Text) && (next.Kind == Identifier || next.Text == "*" || next.Text == "&"),
		t.Text == "template" && (n.last(0).Text == "." || n.last(0).Text == "->" || n.last(0).Text == "::"),
		strings.HasSuffix(t.Text, "RESTRICT") && n.last(0).Text == "*",
		t.Text == "const" && n.last(0).Text == "new",
		t.Text == "typename" && n.last(0).Text != "<" && n.last(0).Text != ",",
		strings.HasSuffix(t.Text, "_API") && next.Kind == Identifier,
		// An attribute of a lambda.
		looksLikeMacro(t.Text) && n.isBeforeLambdaBody(next),
		n.standsAlone(&t, next), n.joinsStrings(&t):
		return i
	}
	n.out = append(n.out, t)
	return i
}

// standsAlone recognises a macro with no arguments and no semicolon on a line of its own.
func (n *normaliser) standsAlone(t, next *Token) bool {
	if !looksLikeMacro(t.Text) || !n.inBlock() || !startsStatement(n.last(0)) {
		return false
	}
	switch {
	case strings.HasPrefix(t.Text, "PRAGMA_") && next.Text != "(", next.Text == "}", next.Text == "{":
		return true
	case next.Text == "::":
		return next.has(startsLine)
	}
	return next.Kind == Identifier && (next.has(startsLine) || controlWords.has(next.Text))
}

func startsStatement(previous *Token) bool {
	switch previous.Text {
	case ";", "{", "}", ")", ":", "else", "do":
		return true
	}
	return false
}

func (n *normaliser) punctuation(i int) int {
	t, next := n.in[i], at(n.in, i+1)
	switch {
	case (t.Text == "->" || t.Text == ".") && next.Text == "*":
		t.Text = "+" // a pointer to a member: all that matters is that both sides are evaluated
		i++
	case t.Text == ";" && n.last(0).Text == ";" && n.inBlock(), // the statement ends at the first, not after an empty macro
		t.Text == "..." && next.Kind == Identifier && at(n.in, i+2).Text == "=", // a captured pack
		t.Text == "*" && next.Text == ";" && n.inStatement("new"):               // new FThing*;
		return i
	case t.Text == ";" && len(n.open) > 0:
		top := &n.open[len(n.open)-1]
		top.block = n.out[top.index].Text == "{"
	case t.Text == "{" && n.isBracedDefault(i):
		i = min(closing(n.in, i), len(n.in)-1)
		t = Token{Text: "0", Pos: t.To(n.in[i].Pos), Kind: Number}
	case nesting(&t) > 0:
		n.open = append(n.open, bracket{len(n.out), t.Text == "{" && n.opensBlock()})
	case nesting(&t) < 0 && len(n.open) > 0:
		open := n.open[len(n.open)-1].index
		n.open, n.out = n.open[:len(n.open)-1], append(n.out, t)
		if t.Text == ")" && n.inBlock() {
			n.afterCall(open, next)
		}
		return i
	}
	n.out = append(n.out, t)
	return i
}

func (n *normaliser) opensBlock() bool {
	switch n.last(0).Text {
	case ")", "else", "do", "try", "mutable":
		return true
	case "]":
		return n.endsCaptures()
	case ";", "{", "}", ":":
		return len(n.open) == 0 || n.inBlock()
	}
	return n.last(1).Text == "->" && n.last(2).Text == ")"
}

// afterCall looks at a name with parentheses that has just ended inside a block.
func (n *normaliser) afterCall(open int, next *Token) {
	name, before := at(n.out, open-1), at(n.out, open-2)
	if name.Kind != Identifier || controlWords.has(name.Text) {
		return
	}
	if before.Kind == Identifier && !controlWords.has(before.Text) && next.Text == ";" && before.Text != "void" {
		// "FLock Lock(Owner);" could declare a function, so say that it does not.
		n.out[open].Text, n.last(0).Text = "{", "}"
		return
	}
	isMacro := looksLikeMacro(name.Text) || n.opaque[name.Text]
	if isMacro && next.Text == "::" && !next.has(afterSpace) {
		n.out = n.out[:open] // it names a type
		return
	}
	if !startsStatement(before) {
		return
	}
	startsWithWord := next.Kind == Identifier && (!continuingWords.has(next.Text) || isMacro && next.Text == "const")
	startsWithSymbol := isMacro && (next.Text == "{" || next.has(startsLine) && strings.Contains(" ++ -- * ( :: ", " "+next.Text+" "))
	if startsWithWord || startsWithSymbol || next.Text == "}" {
		end := n.last(0).Pos
		end.Start = end.End
		n.out = append(n.out, Token{Text: ";", Pos: end})
	}
}

// dropMacroArguments empties the unknown macro call in which, or just before which, parsing failed.
func dropMacroArguments(tokens []Token, failedAt int, opaque map[string]bool) ([]Token, bool) {
	const farthest = 400
	for i := min(failedAt+1, len(tokens)-2); i >= max(0, failedAt-farthest); i-- {
		name := tokens[i].Text
		isMacro := looksLikeMacro(name) || strings.HasPrefix(name, "va_")
		if !isMacro || tokens[i+1].Text != "(" || opaque[name] && name != "UE_LOG" {
			continue
		}
		if end := closing(tokens, i+1); end >= failedAt-1 && end > i+2 && end < len(tokens) {
			return append(tokens[:i+2], tokens[end:]...), true
		}
	}
	return tokens, false
}

// isBeforeLambdaBody reports whether a word stands between a lambda's captures or parameters and its body.
func (n *normaliser) isBeforeLambdaBody(next *Token) bool {
	afterHead := n.last(0).Text == ")" || n.last(0).Text == "]"
	return afterHead && (next.Text == "{" || next.Kind == Identifier && looksLikeMacro(next.Text))
}
