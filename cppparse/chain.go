package cppparse

// A plain chain is a name followed by members, calls and subscripts whose arguments are plain too, such as
// GetWorld()->Timers.Set(&Handle, 1.f, true). Such chains are most of a function's tokens and have only one reading,
// so the grammar is given one word for each, which makes it about three times as fast.

// foldableChain returns the last token of the plain chain at i, or i if a single word could be misread there.
func foldableChain(tokens []Token, i int) int {
	before := at(tokens, i-1)
	switch before.Text {
	case ".", "->", "::", "new", "~":
		return i
	}
	if before.Text == ")" && followsPlacement(tokens, i-1) {
		return i
	}
	last := endOfChain(tokens, i)
	if at(tokens, last+1).Kind == Identifier {
		return i // it would look like a type
	}
	if outer := at(tokens, i-2); before.Text == "(" && at(tokens, last+1).Text == ")" && !isName(outer) && outer.Text != "if" {
		return i // it would look like a cast
	}
	return last
}

// foldableOperand returns the last token of a negation, a literal or this at i that can be given as one word too, or -1. It
// must stand where only an expression can, and be all of an operand.
func foldableOperand(tokens []Token, i int) int {
	t := &tokens[i]
	if t.Text != "!" && t.Text != "this" && !isLiteral(t) {
		return -1
	}
	last := endOfPlainValue(tokens, i)
	next := at(tokens, last+1).Text
	if last < 0 || !endsOperand(next) {
		return -1
	}
	unambiguous := false
	switch at(tokens, i-1).Text {
	case "==", "!=", "||", "?", "return":
		unambiguous = true
	case "=":
		unambiguous = at(tokens, i-2).Text != ")"
	case "&&":
		unambiguous = next != ";" && next != "," // or it would declare a reference
	case "(":
		unambiguous = t.Text == "!" && (next != ")" || at(tokens, i-2).Text == "if") // or it would look like a cast
	}
	if !unambiguous {
		return -1
	}
	return last
}

func endsOperand(next string) bool {
	return next == ")" || next == ";" || next == "&&" || next == "||" || next == "," || next == ":"
}

// followsPlacement reports whether the parenthesis at end closes the placement of a new-expression.
func followsPlacement(tokens []Token, end int) bool {
	for depth, i := 0, end; i > 0; i-- {
		if depth += nesting(&tokens[i]); depth == 0 {
			return tokens[i-1].Text == "new"
		}
	}
	return false
}

func endOfChain(tokens []Token, i int) int {
	for last := endOfName(tokens, i); ; {
		switch next := at(tokens, last+1); next.Text {
		case ".", "->":
			if !isName(at(tokens, last+2)) {
				return last
			}
			last = endOfName(tokens, last+2)
		case "(", "[":
			end := endOfPlainArguments(tokens, last+1)
			if end < 0 {
				return last
			}
			last = end
		default:
			return last
		}
	}
}

// endOfPlainArguments returns the bracket that closes the one at open, or -1 if what lies between is not plain.
func endOfPlainArguments(tokens []Token, open int) int {
	isCall := tokens[open].Text == "("
	if isCall && at(tokens, open+1).Text == ")" {
		return open + 1
	}
	for i := open + 1; ; i++ {
		if i = endOfPlainValue(tokens, i); i < 0 {
			return -1
		}
		switch i++; at(tokens, i).Text {
		case ")", "]":
			if isCall == (tokens[i].Text == ")") {
				return i
			}
		case ",":
			if isCall {
				continue
			}
		}
		return -1
	}
}

// endOfPlainValue returns the last token of a chain, a literal or this, with one prefix at most, or -1.
func endOfPlainValue(tokens []Token, i int) int {
	if isPrefix(at(tokens, i)) {
		i++
	}
	switch t := at(tokens, i); {
	case isName(t):
		return endOfChain(tokens, i)
	case isLiteral(t) || t.Text == "this":
		return i
	}
	return -1
}

// endOfPlainStatements returns the token before the last semicolon of a run of statements that are each a plain
// chain or the assignment of a plain value to one. It is -1 if no such run starts at i.
func endOfPlainStatements(tokens []Token, i int) int {
	end := -1
	if before := at(tokens, i-1).Text; before != ";" && before != "{" && before != "}" {
		return end
	}
	for isName(at(tokens, i)) {
		last := endOfChain(tokens, i)
		if at(tokens, last+1).Text == "=" {
			last = endOfPlainValue(tokens, last+2)
		}
		if last < 0 || at(tokens, last+1).Text != ";" {
			break
		}
		end, i = last, last+2
	}
	return end
}

// plainStatements converts a run that endOfPlainStatements accepts, which ends with the semicolon at limit.
func (c *converter) plainStatements(list []Stmt, first, limit int) []Stmt {
	for first < limit {
		e, last := c.chain(first, limit-1)
		if op := &c.tokens[last+1]; op.Text == "=" {
			var value Expr
			value, last = c.plainArgument(last+2, limit-1)
			e = &Assign{c.exprOver(first, last), op.Text, op.Pos, e, value}
		}
		list, first = append(list, &ExprStmt{stmt{rangeOf(c.tokens[first : last+2])}, e}), last+2
	}
	return list
}

func isPrefix(t *Token) bool { return t.Text == "*" || t.Text == "&" || t.Text == "!" || t.Text == "-" }

func isLiteral(t *Token) bool {
	isKeyword := t.Text == "true" || t.Text == "false" || t.Text == "nullptr"
	return t.Kind == Number || t.Kind == String || isKeyword
}

// chain converts the plain chain that starts at token first and goes no further than limit. It returns its last token.
func (c *converter) chain(first, limit int) (e Expr, last int) {
	last = min(endOfName(c.tokens, first), limit)
	e = c.nameOf(first, last)
	for last < limit {
		switch link := &c.tokens[last+1]; link.Text {
		case ".", "->":
			start := last + 2
			last = min(endOfName(c.tokens, start), limit)
			name, at := c.nameParts(start, last)
			e = &Member{c.exprOver(first, last), e, name.Name, name.Scope, at, name.Args, link.Text == "->"}
		case "(":
			var args []Expr
			args, last = c.plainArguments(last+1, limit)
			e = callOrCast(&Call{c.exprOver(first, last), e, args})
		case "[":
			var args []Expr
			args, last = c.plainArguments(last+1, limit)
			e = &Index{c.exprOver(first, last), e, args[0]}
		default:
			return e, last
		}
	}
	return e, last
}

func (c *converter) plainArguments(open, limit int) (_ []Expr, last int) {
	if c.tokens[open+1].Text == ")" {
		return nil, open + 1
	}
	args := make([]Expr, 0, 16) // which stays on the stack
	for last = open; last == open || c.tokens[last].Text == ","; last++ {
		var arg Expr
		arg, last = c.plainArgument(last+1, limit)
		args = append(args, arg)
	}
	return append(make([]Expr, 0, len(args)), args...), last
}

func (c *converter) plainArgument(first, limit int) (Expr, int) {
	switch t := &c.tokens[first]; {
	case isPrefix(t):
		operand, last := c.plainArgument(first+1, limit)
		if literal, ok := operand.(*Literal); ok && t.Text == "-" && literal.Kind == Number {
			return &Literal{c.exprOver(first, last), "-" + literal.Text, Number}, last
		}
		return &Unary{c.exprOver(first, last), t.Text, operand, false}, last
	case isLiteral(t):
		return &Literal{c.exprOver(first, first), t.Text, t.Kind}, first
	case t.Text == "this":
		return &This{c.exprOver(first, first)}, first
	}
	return c.chain(first, limit)
}
