package cppparse

import "strings"

func (c *converter) newExpr(n int32) expr {
	return c.exprOver(int(c.nodes[n].first), int(c.nodes[n].last))
}

func (c *converter) exprOver(first, last int) expr {
	c.exprs++
	return expr{c.tokens[first].To(c.tokens[last].Pos), c.exprs - 1}
}

func (c *converter) optionalExpr(n int32) Expr {
	if n == 0 {
		return nil
	}
	return c.expr(n)
}

func (c *converter) operand(n int32, field string) Expr {
	if child := c.field(n, field); child != 0 {
		return c.expr(child)
	}
	return &Other{expr: c.newExpr(n)}
}

// operator returns the tokens between the first two children of n.
func (c *converter) operator(n int32) []Token {
	return c.tokens[c.nodes[n+1].last+1 : c.nodes[c.nodes[n+1].after].first]
}

func (c *converter) expr(n int32) Expr {
	first := &c.tokens[c.nodes[n].first]
	switch c.kind(n) {
	case "identifier", "type_identifier":
		e, _ := c.plainArgument(int(c.nodes[n].first), int(c.nodes[n].last))
		return e
	case "qualified_identifier", "template_function", "primitive_type":
		return c.name(n)
	case "this":
		return &This{c.newExpr(n)}
	case "number_literal", "true", "false", "null":
		return &Literal{c.newExpr(n), spell(c.text(n)), c.tokens[c.nodes[n].last].Kind}
	case "field_expression":
		name := c.name(c.field(n, "field"))
		return &Member{c.newExpr(n), c.expr(n + 1), name.Name, name.Scope, name.NamePos, name.TypeArgs, spell(c.operator(n)) == "->"}
	case "call_expression":
		return c.call(n)
	case "subscript_expression":
		if index := c.lastChild(c.field(n, "indices")); index != 0 {
			return &Index{c.newExpr(n), c.expr(n + 1), c.expr(index)}
		}
	case "unary_expression", "pointer_expression":
		return &Unary{c.newExpr(n), first.Text, c.operand(n, "argument"), false}
	case "update_expression":
		if c.nodes[n+1].first == c.nodes[n].first {
			return &Unary{c.newExpr(n), c.tokens[c.nodes[n].last].Text, c.expr(n + 1), true}
		}
		return &Unary{c.newExpr(n), first.Text, c.expr(n + 1), false}
	case "binary_expression", "comma_expression":
		return &Binary{c.newExpr(n), spell(c.operator(n)), c.operand(n, "left"), c.operand(n, "right")}
	case "assignment_expression":
		op := c.operator(n)
		return &Assign{c.newExpr(n), spell(op), rangeOf(op), c.operand(n, "left"), c.operand(n, "right")}
	case "conditional_expression":
		return &Ternary{c.newExpr(n), c.operand(n, "condition"), c.operand(n, "consequence"), c.operand(n, "alternative")}
	case "parenthesized_expression":
		return &Paren{c.newExpr(n), c.expr(n + 1)}
	case "cast_expression":
		return c.cast(n)
	case "initializer_list", "argument_list":
		return c.list(n)
	case "compound_literal_expression":
		list := c.list(c.field(n, "value"))
		list.Type, list.Pos = parseType(c.text(c.field(n, "type"))), c.pos(n)
		return list
	case "lambda_expression":
		return c.lambda(n)
	case "compound_statement":
		return &Lambda{expr: c.newExpr(n), Body: c.block(n)}
	case "new_expression":
		return c.allocation(n)
	case "sizeof_expression", "alignof_expression", "requires_expression":
		return &Other{expr: c.newExpr(n)}
	}
	other := &Other{expr: c.newExpr(n)}
	for child := range c.children(n) {
		if c.role(child) != "type" {
			other.Operands = append(other.Operands, c.expr(child))
		}
	}
	return other
}

func (c *converter) name(n int32) *Name { return c.nameOf(int(c.nodes[n].first), int(c.nodes[n].last)) }

func (c *converter) nameOf(first, last int) *Name {
	name, at := c.nameParts(first, last)
	return &Name{c.exprOver(first, last), name.Name, name.Scope, at, name.Args, name.Qualifier}
}

// nameParts reads a possibly qualified and templated name, and finds where its last part is.
func (c *converter) nameParts(first, last int) (name Type, at Pos) {
	tokens := c.tokens[first : last+1]
	if len(tokens) == 1 {
		return Type{Name: tokens[0].Text}, tokens[0].Pos
	}
	name, at = parseType(tokens), rangeOf(tokens)
	for i := range tokens {
		if tokens[i].Text == name.Name {
			at = tokens[i].Pos
		}
	}
	return name, at
}

func (c *converter) call(n int32) Expr {
	call := &Call{expr: c.newExpr(n), Fn: c.expr(n + 1)}
	for arg := range c.children(c.field(n, "arguments")) {
		call.Args = append(call.Args, c.expr(arg))
	}
	return callOrCast(call)
}

func callOrCast(call *Call) Expr {
	if name, ok := call.Fn.(*Name); ok && strings.HasSuffix(name.Name, "_cast") && len(name.TypeArgs) == 1 && len(call.Args) == 1 {
		return &Cast{call.expr, name.TypeArgs[0], call.Args[0]}
	}
	return call
}

// cast also undoes the grammar's reading of "(A) - B" as a cast, which macro bodies are full of.
func (c *converter) cast(n int32) Expr {
	written, value := c.field(n, "type"), c.operand(n, "value")
	if unary, ok := value.(*Unary); ok && len(c.text(written)) == 1 && !cppKeywords.has(c.text(written)[0].Text) &&
		(unary.Op == "-" || unary.Op == "+") {
		return &Binary{c.newExpr(n), unary.Op, c.name(written), unary.X}
	}
	return &Cast{c.newExpr(n), parseType(c.text(written)), value}
}

func (c *converter) list(n int32) *List {
	list := &List{expr: c.newExpr(n)}
	for item := range c.children(n) {
		designator := ""
		if c.kind(item) == "initializer_pair" {
			designator, item = at(c.text(item), 1).Text, c.lastChild(item)
		}
		list.Items, list.Fields = append(list.Items, c.expr(item)), append(list.Fields, designator)
	}
	return list
}

// allocation converts a new-expression. A place that it is given is written, as an array is in "new (Items) FItem".
func (c *converter) allocation(n int32) Expr {
	other := &Other{expr: c.newExpr(n)}
	for child := range c.children(n) {
		switch c.role(child) {
		case "type":
		case "placement":
			places := c.list(child)
			for i, place := range places.Items {
				if _, isName := place.(*Name); isName {
					places.Items[i] = &Unary{c.newExpr(child), "&", place, false}
				}
			}
			other.Operands = append(other.Operands, places)
		case "arguments":
			arguments := c.list(child)
			arguments.Type = parseType(c.text(c.field(n, "type")))
			other.Operands = append(other.Operands, arguments)
		default:
			other.Operands = append(other.Operands, c.expr(child))
		}
	}
	return other
}

func (c *converter) lambda(n int32) Expr {
	lambda := &Lambda{expr: c.newExpr(n)}
	if params := c.field(c.field(n, "declarator"), "parameters"); params != 0 {
		tokens := c.text(params)
		lambda.Params = parseParams(tokens[1 : len(tokens)-1])
	}
	for part := range c.children(c.field(n, "declarator")) {
		if c.kind(part) == "trailing_return_type" {
			lambda.Result = resultType(c.text(part)[1:])
		}
	}
	for capture := range c.children(c.field(n, "captures")) {
		if c.kind(capture) == "assignment_expression" {
			name := c.tokens[c.nodes[capture+1].last]
			deduced := Type{Name: "auto", Ref: c.text(capture)[0].Text == "&"}
			lambda.Captures = append(lambda.Captures,
				&Var{Pos: name.Pos, Name: name.Text, Type: deduced, Init: c.operand(capture, "right")})
		}
	}
	lambda.Body = c.block(c.field(n, "body"))
	return lambda
}

// resultType takes what decltype gives for a reference, since it is one for most expressions that name storage.
func resultType(tokens []Token) Type {
	if len(tokens) > 0 && tokens[0].Text == "decltype" {
		return Type{Name: "auto", Ref: true}
	}
	return parseType(tokens)
}
