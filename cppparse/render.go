package cppparse

import "strings"

var cppKeywords = wordSet(`alignas alignof auto bool break case catch char class co_await co_return co_yield const const_cast
	consteval constexpr constinit continue decltype default delete do double else enum explicit extern false final float for
	friend goto if inline int long mutable namespace new noexcept nullptr operator override private protected public register
	requires return short signed sizeof static static_assert struct switch template this thread_local throw true try
	typedef typename union unsigned using virtual void volatile while`)

func isName(t *Token) bool {
	return t.Kind == Identifier && !cppKeywords.has(t.Text)
}

// render writes the shortest text with the same syntax, since the grammar is slow and names and values are read from
// the tokens afterwards. A whole name such as TArray<A::B>::Type becomes one word, and so does a plain chain,
// or a run of statements made of them.
func (p *parser) render(tokens []Token) {
	p.text, p.tokensAt = p.text[:0], p.tokensAt[:0]
	write := func(text string, first, last int) {
		for i := range len(text) {
			p.text, p.tokensAt = append(p.text, text[i]), append(p.tokensAt, tokenRange{int32(first), int32(last)})
		}
	}
	wordBefore, open := false, append(make([]byte, 0, 64), 0) // the brackets around a token
	for i := 0; i < len(tokens); i++ {
		t, previous := &tokens[i], at(tokens, i-1)
		operand := foldableOperand(tokens, i)
		word := t.Kind != Punctuation || operand >= 0
		shift := previous.Text == ">" && strings.HasPrefix(t.Text, ">") && !t.has(afterSpace)
		twoSymbols := !word && !wordBefore && !shift
		wouldMerge := twoSymbols && nesting(t) == 0 && nesting(previous) == 0
		if word && wordBefore || wouldMerge {
			write(" ", i, i)
		}
		switch wordBefore = word; {
		case operand >= 0:
			write("x", i, operand)
			i = operand
		case t.Kind == String || t.Kind == Number || word && isLiteral(t) && at(tokens, i-2).Text != ")": // "F() = 0;" would be a declaration
			write("0", i, i)
		case isSimpleType(t) && isName(at(tokens, i+1)) && (previous.Text == "const" || startsStatement(previous)):
			write("x", i, i)
		case isName(t):
			last := endOfName(tokens, i)
			if run := endOfPlainStatements(tokens, i); run > 0 && open[len(open)-1] == '{' {
				last = run
			} else if len(open) > 1 {
				last = max(last, foldableChain(tokens, i))
			}
			write("x", i, last)
			i = last
		default:
			write(standIn(t.Text), i, i)
			if nesting(t) > 0 {
				open = append(open, t.Text[0])
			} else if nesting(t) < 0 && len(open) > 1 {
				open = open[:len(open)-1]
			}
		}
	}
}

func isSimpleType(t *Token) bool { return t.Text == "bool" || t.Text == "float" || t.Text == "auto" }

// standIn returns one spelling for all operators that the grammar treats alike.
func standIn(operator string) string {
	switch operator {
	case "!=":
		return "=="
	case "%":
		return "/"
	case "--":
		return "++"
	case "-=", "*=", "/=", "|=", "&=":
		return "+="
	}
	return operator
}

// endOfName returns the last token of the qualified or templated name that starts at i.
func endOfName(tokens []Token, i int) int {
	for {
		switch next := at(tokens, i+1); {
		case next.Text == "::" && isName(at(tokens, i+2)):
			i += 2
		case next.Text == "<" && tokens[i].Kind == Identifier:
			end := endOfTypeArguments(tokens, i+1)
			if end < 0 {
				return i
			}
			i = end
		default:
			return i
		}
	}
}

// endOfTypeArguments returns the > of a list that can only be one of types, or -1.
func endOfTypeArguments(tokens []Token, open int) int {
	depth, several := 0, false
	for i := open; i < len(tokens); i++ {
		switch t, next := &tokens[i], at(tokens, i+1); {
		case t.Text == "<":
			depth++
		case t.Text == ">":
			if depth--; depth > 0 {
				continue
			}
			// In "F(A < B, C > D)" a name follows, and the list is an argument.
			before := at(tokens, open-2)
			nameFollowsList := several && next.Kind == Identifier
			isArgument := nameFollowsList && !startsStatement(before) && before.Text != "const"
			if next.Text == ">" || next.Kind == Number || isArgument {
				return -1
			}
			return i
		case t.Text == "*" || t.Text == "&":
			if next.Text != ">" && next.Text != "," {
				return -1
			}
		case t.Text == ",":
			several = several || depth == 1
		case t.Kind != Identifier && t.Text != "::" || i-open > 32:
			return -1
		}
	}
	return -1
}
