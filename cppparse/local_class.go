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
			methods = slices.Concat(methods, []Token{mark("["), mark("]")}, m.params, m.body, []Token{{Text: ";", Pos: m.body[len(m.body)-1].Pos, Kind: Punctuation}})
		case m.field != nil:
			fields = append(fields, m.field...)
		}
	}
	if methods == nil {
		return nil
	}
	for i, t := range methods {
		if t.Text == "this" {
			methods[i].Text = localObject
		}
	}
	return slices.Concat(class[open:open+1], fields, methods, class[end:end+1])
}

// localMember is a field up to its semicolon, a method's parameters and body with their brackets, or neither.
type localMember struct{ field, params, body []Token }

func nextLocalMember(tokens []Token) (m localMember, rest []Token) {
	if at(tokens, 1).Text == ":" { // an access label
		return m, tokens[2:]
	}
	isPlain, initialises, hasValue := true, false, false
	for i := 0; i < len(tokens); i++ {
		switch t, end := &tokens[i], i; {
		case t.Text == ";" && isPlain:
			return localMember{field: tokens[:i+1]}, tokens[i+1:]
		case t.Text == ";":
			return localMember{}, tokens[i+1:]
		case t.Text == ":":
			isPlain, initialises = false, true
		case t.Text == "=":
			hasValue = m.params == nil && at(tokens, i-1).Text != "operator"
		case nesting(t) > 0:
			if end = closing(tokens, i); end >= len(tokens) {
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
