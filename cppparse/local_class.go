package cppparse

import "slices"

// localClassEnd returns the last token of a class defined inside a function, with any variable of it, or 0.
func localClassEnd(tokens []Token, start int) int {
	for i := start + 1; i < len(tokens); i++ {
		switch tokens[i].Text {
		case ";", "(", "=", "*", "&":
			return 0
		case "{":
			end := closing(tokens, i)
			if at(tokens, end+1).Kind == Identifier && at(tokens, end+2).Text == ";" {
				return end + 1
			}
			if at(tokens, end+1).Text == ";" || at(tokens, end+1).Kind == Identifier {
				return end
			}
			return 0
		}
	}
	return 0
}

// localObject stands for "this" in a local class, which is not the object of the function around it.
const localObject = "LocalThis"

// asLambdas rewrites a local class as a block, in which its fields are variables and its methods are lambdas that may run at
// any time. It returns nil if no method has a body.
func asLambdas(class []Token) []Token {
	open := slices.IndexFunc(class, func(t Token) bool { return t.Text == "{" })
	end := closing(class, open)
	var fields, methods []Token
	for rest := class[open+1 : end]; len(rest) > 0; {
		var m localMember
		switch m, rest = nextLocalMember(rest); {
		case m.body != nil:
			mark := func(text string) Token { return Token{Text: text, Pos: m.params[0].Pos, Kind: Punctuation} }
			semicolon := Token{Text: ";", Pos: m.body[len(m.body)-1].Pos, Kind: Punctuation}
			methods = append(methods, slices.Concat([]Token{mark("["), mark("]")}, m.params, m.body, []Token{semicolon})...)
		case m.field != nil:
			fields = append(fields, m.field...)
		}
	}
	if methods == nil {
		return nil
	}
	return slices.Concat(class[open:open+1], fields, withoutThis(methods, fields), class[end:end+1])
}

// withoutThis turns "this->Field" into the field's variable, at the place of all three tokens.
func withoutThis(methods, fields []Token) (out []Token) {
	declared := map[string]bool{}
	for _, t := range fields {
		declared[t.Text] = t.Kind == Identifier
	}
	for i := 0; i < len(methods); i++ {
		t := methods[i]
		if member := at(methods, i+2); t.Text == "this" && at(methods, i+1).Text == "->" && declared[member.Text] {
			t.Text, t.Pos, i = member.Text, t.To(member.Pos), i+2
		} else if t.Text == "this" {
			t.Text = localObject
		}
		out = append(out, t)
	}
	return out
}

// localMember is a field up to its semicolon, a method's parameters and body with their brackets, or neither.
type localMember struct{ field, params, body []Token }

func nextLocalMember(tokens []Token) (m localMember, rest []Token) {
	if at(tokens, 1).Text == ":" { // an access label
		return m, tokens[2:]
	}
	isPlain, initialises, hasValue := true, false, false
	for i := 0; i < len(tokens); i++ {
		switch t := &tokens[i]; {
		case t.Text == ";" && isPlain:
			return localMember{field: tokens[:i+1]}, tokens[i+1:]
		case t.Text == ";":
			return localMember{}, tokens[i+1:]
		case t.Text == ":" && m.params == nil && at(tokens, i+2).Text == ";": // a bit-field's width
			return localMember{field: append(slices.Clip(tokens[:i]), tokens[i+2])}, tokens[i+3:]
		case t.Text == ":":
			isPlain, initialises = false, true
		case t.Text == "=":
			hasValue = m.params == nil && at(tokens, i-1).Text != "operator"
		case nesting(t) > 0:
			end := closing(tokens, i)
			if end >= len(tokens) {
				return localMember{}, nil
			}
			isInitialiser := initialises && (at(tokens, i-1).Kind == Identifier || at(tokens, i-1).Text == ">")
			if t.Text == "{" && m.params != nil && !isInitialiser {
				m.body = tokens[i : end+1]
				return m, tokens[end+1:]
			} else if t.Text == "(" && m.params == nil && !hasValue && at(tokens, i-1).Text != "operator" {
				isPlain, m.params = false, tokens[i:end+1]
			}
			i = end
		}
	}
	return localMember{}, nil
}
