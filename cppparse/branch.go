package cppparse

import (
	"maps"
	"slices"
)

// The identifier that stands for a directive's condition in the text given to the grammar. It has the directive's place.
const unknownCondition = "__unknown_condition"

// maxVariants limits the copies that the conditionals inside one function's statements may make.
const maxVariants = 256

// brancher turns the conditionals of a function into if statements. One whose arms are whole statements becomes one
// where it stands. Around any other, the statements that it splits are repeated, once with each arm.
type brancher struct {
	file     *File
	variants int
}

// branch replaces every directive. It fails if that takes too many variants, and an arm would be lost without them.
func (f *File) branch(tokens []Token, trustWhole bool) ([]Token, bool) {
	if !slices.ContainsFunc(tokens, isDirective) {
		return tokens, true
	}
	b := brancher{file: f}
	var out []Token
	first := slices.IndexFunc(tokens, func(t Token) bool { return !isDirective(t) })
	if at(tokens, first).Text == ":" && f.macros.readsEveryArm() {
		out, tokens = joinInitialisers(tokens)
	}
	if trustWhole {
		tokens = b.inPlace(tokens)
	}
	if out == nil && !slices.ContainsFunc(tokens, isDirective) {
		return tokens, true
	}
	if f.macros.readsEveryArm() {
		if repeated := b.repeat(slices.Clip(out), tokens, premise{builds: f.macros.allBuilds}); b.variants <= maxVariants {
			return repeated, true
		}
	}
	complete := !slices.ContainsFunc(tokens, func(t Token) bool { return isDirective(t) && b.role(t) == laterArm })
	return append(out, slices.DeleteFunc(slices.Clone(tokens), isDirective)...), complete
}

func isDirective(t Token) bool { return t.Kind == Directive }

type directiveRole uint8

const (
	firstArm directiveRole = iota // of those that are read
	laterArm
	endOfArms
)

func (b *brancher) role(directive Token) directiveRole {
	switch c, index := b.file.conditionalAt(directive.Start); {
	case index == len(c.Arms):
		return endOfArms
	case slices.ContainsFunc(c.Arms[:index], func(arm Arm) bool { return arm.isRead() }):
		return laterArm
	}
	return firstArm
}

func (b *brancher) arm(directive Token) *Arm {
	c, index := b.file.conditionalAt(directive.Start)
	return &c.Arms[index]
}

func glue(out []Token, text string, place Pos) []Token {
	for _, t := range lexDirective(text) {
		t.Pos, t.flags = place, afterSpace
		out = append(out, t)
	}
	return out
}

// openArm appends the start of an arm, up to its brace.
func openArm(out []Token, arm *Arm, place Pos) []Token {
	if arm.condition() != "" {
		out = glue(glue(glue(out, "if(", place), unknownCondition, arm.Head), ")", place)
	}
	return glue(out, "{", place)
}

// inPlace replaces the directives around whole statements.
func (b *brancher) inPlace(tokens []Token) []Token {
	out := make([]Token, 0, len(tokens)+len(tokens)/8)
	for _, t := range tokens {
		if !isDirective(t) {
			out = append(out, t)
			continue
		}
		switch c, _ := b.file.conditionalAt(t.Start); {
		case !c.branches:
			out = append(out, t)
		case b.role(t) == endOfArms:
			out = glue(out, "}", t.Pos)
		case b.role(t) == laterArm:
			out = openArm(glue(out, "}else", t.Pos), b.arm(t), t.Pos)
		default:
			out = openArm(out, b.arm(t), t.Pos)
		}
	}
	return out
}

// joinInitialisers returns a constructor's member initialisers from all arms as one list, and then its body.
func joinInitialisers(tokens []Token) (list, body []Token) {
	separator, afterItem := ":", true
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case afterItem && t.Text == "{":
			return list, tokens[i:]
		case isDirective(t), afterItem && (t.Text == ":" || t.Text == ","):
		default:
			if afterItem && t.Text != "..." {
				list, separator = glue(list, separator, Pos{Start: t.Start, End: t.Start}), ","
			}
			end := min(closing(tokens, i), len(tokens)-1)
			list = append(list, slices.DeleteFunc(slices.Clone(tokens[i:end+1]), isDirective)...)
			i, afterItem = end, end > i || t.Text == "..."
		}
	}
	return nil, tokens
}

// premise is what the choices so far say about the later ones.
type premise struct {
	builds     uint8
	conditions map[string]bool
}

func (p premise) value(arm *Arm) truth {
	holds, chosen := p.conditions[arm.condition()]
	switch {
	case chosen:
		return boolean(holds).truth()
	case arm.condition() == "":
		return yes
	case !arm.known || p.builds == 0 || len(p.conditions) == 0:
		return unknown
	case p.builds&arm.holds == 0:
		return no
	case p.builds&^arm.holds == 0:
		return yes
	}
	return unknown
}

func (p premise) with(arm *Arm, holds bool) premise {
	conditions := map[string]bool{arm.condition(): holds}
	maps.Copy(conditions, p.conditions)
	if arm.known && holds {
		p.builds &= arm.holds
	} else if arm.known {
		p.builds &^= arm.holds
	}
	return premise{p.builds, conditions}
}

// repeat appends tokens, with each run of statements that a conditional splits replaced by its variants.
func (b *brancher) repeat(out, tokens []Token, given premise) []Token {
	if !slices.ContainsFunc(tokens, isDirective) {
		return append(out, tokens...)
	}
	blocks, done := b.statementStarts(tokens), 0
	var runs [][2]int
	for i := 0; i < len(tokens); i++ {
		if isDirective(tokens[i]) {
			start, end := enclosingStatements(blocks, i, b.directivesOf(tokens, i))
			for len(runs) > 0 && runs[len(runs)-1][1] > start {
				start, runs = min(start, runs[len(runs)-1][0]), runs[:len(runs)-1]
			}
			runs, i = append(runs, [2]int{start, end}), end-1
		}
	}
	for _, run := range runs {
		out = b.vary(append(out, tokens[done:run[0]]...), tokens[run[0]:run[1]], given)
		done = run[1]
	}
	return append(out, tokens[done:]...)
}

// directivesOf returns the indices of the directives of the conditional that starts at head.
func (b *brancher) directivesOf(tokens []Token, head int) (indices []int) {
	conditional, _ := b.file.conditionalAt(tokens[head].Start)
	for i := head; i < len(tokens); i++ {
		if !isDirective(tokens[i]) {
			continue
		}
		if c, index := b.file.conditionalAt(tokens[i].Start); c == conditional {
			if indices = append(indices, i); index == len(c.Arms) {
				break
			}
		}
	}
	return indices
}

// vary appends one if statement that has a copy of the statements for each way through their conditionals.
func (b *brancher) vary(out, statements []Token, given premise) []Token {
	head := slices.IndexFunc(statements, isDirective)
	if head < 0 {
		b.variants++
		return append(out, statements...)
	}
	directives, whole := b.directivesOf(statements, head), rangeOf(statements)
	start, end := Pos{Start: whole.Start, End: whole.Start}, Pos{Start: whole.End, End: whole.End}
	after, opened := statements[directives[len(directives)-1]+1:], false
	var last []Token // the arm that is left when no other is taken
	for i, directive := range directives[:len(directives)-1] {
		arm, code := b.arm(statements[directive]), statements[directive+1:directives[i+1]]
		value := given.value(arm)
		if value == yes {
			last = code
			break
		}
		if value == unknown && b.variants <= maxVariants {
			out = b.vary(openArm(out, arm, start), slices.Concat(statements[:head], code, after), given.with(arm, true))
			out, given, opened = glue(out, "}else", end), given.with(arm, false), true
		}
	}
	if !opened {
		return b.vary(out, slices.Concat(statements[:head], last, after), given)
	}
	return glue(b.vary(glue(out, "{", start), slices.Concat(statements[:head], last, after), given), "}", end)
}
