package cppparse

// Node is a statement or an expression.
type Node interface {
	Range() Pos
}

// Expr is an expression.
type Expr interface {
	Node
	// ID numbers the expressions of one [Tree] from 0, so that facts about them can be kept in slices.
	ID() int
}

// Stmt is a statement.
type Stmt interface {
	Node
	isStmt()
}

type expr struct {
	Pos
	id int32
}

func (e *expr) ID() int { return int(e.id) }

type stmt struct{ Pos }

func (*stmt) isStmt() {}

// The expressions.
type (
	// Name is an identifier, such as Ammo, Super::Tick or Cast<APawn>.
	Name struct {
		expr
		Name, Scope string // Scope is the innermost qualifier
		NamePos     Pos
		TypeArgs    []Type
		Qualifier   string // every qualifier, as in [Type]
	}
	// This is the keyword.
	This struct{ expr }
	// Literal is a number, a string, true, false or nullptr.
	Literal struct {
		expr
		Text string
		Kind TokenKind // Identifier for the keywords
	}
	// Member is X.Name or X->Name.
	Member struct {
		expr
		X           Expr
		Name, Scope string
		NamePos     Pos
		TypeArgs    []Type
		Arrow       bool
	}
	// Call is a call of a function, a macro that the project does not define, or a constructor.
	Call struct {
		expr
		Fn   Expr
		Args []Expr
	}
	// Index is X[Index].
	Index struct {
		expr
		X, Index Expr
	}
	// Unary is a prefix or postfix operator.
	Unary struct {
		expr
		Op      string
		X       Expr
		Postfix bool
	}
	// Binary is an operator that does not assign, the comma included.
	Binary struct {
		expr
		Op   string
		X, Y Expr
	}
	// Assign is = or a compound assignment.
	Assign struct {
		expr
		Op            string
		OpPos         Pos
		Target, Value Expr
	}
	// Ternary is Cond ? Then : Else.
	Ternary struct {
		expr
		Cond, Then, Else Expr
	}
	// Paren is (X).
	Paren struct {
		expr
		X Expr
	}
	// Cast is a C-style cast or one of the C++ cast operators.
	Cast struct {
		expr
		Type Type
		X    Expr
	}
	// List is a braced list, or the arguments of a variable's constructor.
	List struct {
		expr
		Type   Type // has no name unless it is written before the brace
		Items  []Expr
		Fields []string // for each item, its designator or ""
	}
	// Lambda is a lambda, or a block passed to a macro.
	Lambda struct {
		expr
		Params   []Param
		Captures []*Var // those with an initialiser
		Body     *Block
		// Result is the type after the arrow. It has no Name if there is none. A decltype is given as auto&.
		Result Type
	}
	// Other is any other expression, with the operands it evaluates.
	Other struct {
		expr
		Operands []Expr
	}
)

// Var is a local variable.
type Var struct {
	Pos  // its name
	Name string
	Type Type
	Init Expr // may be nil
	// Part is set for a structured binding, which names only a part of Init or of the element.
	Part bool
	// PartIndex says which part, counting from 0.
	PartIndex int
}

// The statements.
type (
	// Block is a list of statements.
	Block struct {
		stmt
		List []Stmt
		// Braces is false for the statements after a label and for the arm of a preprocessor condition.
		Braces bool
	}
	// ExprStmt is an expression with its semicolon, if it has one.
	ExprStmt struct {
		stmt
		X Expr
	}
	// Decl declares local variables.
	Decl struct {
		stmt
		Vars []*Var
	}
	// If is an if statement, or a preprocessor condition that is unknown or differs between builds, for which Cond is nil.
	// Where the arms of that are not whole statements, Then and Else each have a copy of the statements around it.
	// A declaration in the condition is moved to Init, and Cond names its variable.
	If struct {
		stmt
		Init       Stmt
		Cond       Expr
		Then, Else Stmt
		// Directive is a preprocessor condition's text, without the #if. "#ifdef X" reads "defined(X)".
		Directive string
		// Builds has a bit for each of [Target.Builds] in which Directive is known to hold.
		Builds uint8
		// BuildsKnown is set if the build alone decides Directive, which is then false in the other builds.
		BuildsKnown bool
	}
	// Loop is a for, while or do loop. Any part but Body may be nil.
	Loop struct {
		stmt
		Init       Stmt
		Cond, Step Expr
		Body       Stmt
		BodyFirst  bool
	}
	// RangeFor is for (Vars : Over).
	RangeFor struct {
		stmt
		Vars []*Var
		Over Expr
		Body Stmt
	}
	// Switch is a switch statement. Its cases are labels inside Body.
	Switch struct {
		stmt
		Init Stmt
		Tag  Expr
		Body Stmt
	}
	// Case is a case label, or default if Value is nil.
	Case struct {
		stmt
		Value Expr
	}
	// Return is a return or throw statement. X may be nil.
	Return struct {
		stmt
		X Expr
	}
	// Jump is break, continue or goto.
	Jump struct {
		stmt
		Keyword, Label string
	}
	// Label is the target of a goto.
	Label struct {
		stmt
		Name string
	}
)

// Unparen strips parentheses.
func Unparen(e Expr) Expr {
	for {
		paren, ok := e.(*Paren)
		if !ok {
			return e
		}
		e = paren.X
	}
}

// CalledName returns the last name of the function that is called, or "".
func (c *Call) CalledName() string {
	switch fn := Unparen(c.Fn).(type) {
	case *Name:
		return fn.Name
	case *Member:
		return fn.Name
	}
	return ""
}

// Walk calls visit for n and, while visit returns true, for everything in it, in source order.
func Walk(n Node, visit func(Node) bool) {
	if n != nil && visit(n) {
		Children(n, func(child Node) { Walk(child, visit) })
	}
}

// Children calls visit for each statement, expression and variable directly in n.
func Children(n Node, visit func(Node)) {
	each := func(children ...Node) {
		for _, child := range children {
			if child != nil {
				visit(child)
			}
		}
	}
	switch n := n.(type) {
	case *Member:
		each(n.X)
	case *Call:
		each(n.Fn)
		visitAll(n.Args, visit)
	case *Index:
		each(n.X, n.Index)
	case *Unary:
		each(n.X)
	case *Binary:
		each(n.X, n.Y)
	case *Assign:
		each(n.Target, n.Value)
	case *Ternary:
		each(n.Cond, n.Then, n.Else)
	case *Paren:
		each(n.X)
	case *Cast:
		each(n.X)
	case *List:
		visitAll(n.Items, visit)
	case *Lambda:
		visitAll(n.Captures, visit)
		each(n.Body)
	case *Other:
		visitAll(n.Operands, visit)
	case *Var:
		each(n.Init)
	case *Block:
		visitAll(n.List, visit)
	case *ExprStmt:
		each(n.X)
	case *Decl:
		visitAll(n.Vars, visit)
	case *If:
		each(n.Init, n.Cond, n.Then, n.Else)
	case *Loop:
		each(n.Init, n.Cond, n.Step, n.Body)
	case *RangeFor:
		each(n.Over)
		visitAll(n.Vars, visit)
		each(n.Body)
	case *Switch:
		each(n.Init, n.Tag, n.Body)
	case *Case:
		each(n.Value)
	case *Return:
		each(n.X)
	}
}

func visitAll[N Node](nodes []N, visit func(Node)) {
	for _, n := range nodes {
		visit(n)
	}
}
