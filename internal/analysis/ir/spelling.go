package ir

// Speller is an Origin whose spans hold no text, such as a graph, and which so words its instructions itself.
type Speller interface {
	// Spell returns an expression or a statement for an instruction, or "" for one that the author did not write.
	Spell(*Instr) string
	// SpellOutcome returns what holds after a branch has come out one way.
	SpellOutcome(Edge) string
}

// Speller returns what words the function's instructions, or nil if their spans do.
func (f *Func) Speller() Speller {
	speller, _ := f.Origin.(Speller)
	return speller
}

// Code returns the instruction, which must be no constant, as its author would recognise it.
func (n *Instr) Code() string {
	if speller := n.Func().Speller(); speller != nil {
		return speller.Spell(n)
	}
	return n.Span().Text()
}

// ArgCode is Code for an operand. It is "" if the operand is not spelt apart from the instruction.
func (n *Instr) ArgCode(i int) string {
	if speller := n.Func().Speller(); speller != nil {
		return speller.Spell(n.Arg(i))
	}
	if span := n.ArgSpan(i); span != n.Span() {
		return span.Text()
	}
	return ""
}
