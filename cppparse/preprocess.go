package cppparse

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Conditional is one #if with its other arms.
type Conditional struct {
	Arms []Arm
	End  Pos // the #endif
	// TestsVersion is set when an arm depends on the engine version, perhaps through the project's macros.
	TestsVersion bool

	branches bool // the uncertain arms are whole statements, so they can be read as an if
}

// Arm is the code between two directives of a conditional.
type Arm struct {
	Directive string // "#if X", "#else"
	Head      Pos    // the directive
	Code      Pos
	State     ArmState
}

// ArmState says whether an arm is compiled.
type ArmState uint8

// The states of an arm.
const (
	Compiled    ArmState = iota
	NotCompiled          // its code is not read
	Uncertain            // its condition is unknown; its code is read
	Alternative          // uncertain, and not read, because it makes no sense after the arm before it
)

// Include is an #include in code that is read.
type Include struct {
	Name string
	Pos
}

// Define is a #define in code that is read.
type Define struct {
	Name string
	Pos
}

type localMacro struct {
	from    int32
	macro   *Macro // nil after #undef
	certain bool
}

// preprocessor drops directives and the code that is not compiled.
type preprocessor struct {
	file      *File
	out       []Token
	open      []openConditional
	depth     int // of brackets in out
	skipped   int // conditionals inside an arm that is not compiled
	uncertain int
}

type openConditional struct {
	Conditional
	decided, doubted bool // an earlier arm was true, or unknown
	starts           []int
	depthBefore      int
	firstDepth       int // after the first live arm
	whole            bool
}

// preprocess filters tokens in place.
func (f *File) preprocess(tokens []Token) []Token {
	p := preprocessor{file: f, out: tokens[:0]}
	live := true
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.has(unclosed):
			f.problem(t.Pos, "a comment or string is never closed")
		case t.Kind == Directive:
			p.directive(*t, at(tokens, i+1), live)
			live = len(p.open) == 0 || p.arm().State != NotCompiled
		case live:
			p.depth += nesting(t)
			p.out = append(p.out, *t)
		}
	}
	for len(p.open) > 0 {
		end := Pos{Start: int32(len(f.text)), End: int32(len(f.text))}
		f.problem(p.open[len(p.open)-1].Arms[0].Head, "#if has no #endif")
		p.finish(end, &endOfTokens)
	}
	slices.SortFunc(f.Conditionals, func(a, b Conditional) int { return cmp.Compare(a.Arms[0].Head.Start, b.Arms[0].Head.Start) })
	return p.out
}

func (p *preprocessor) arm() *Arm {
	arms := p.open[len(p.open)-1].Arms
	return &arms[len(arms)-1]
}

func (p *preprocessor) directive(t Token, next *Token, live bool) {
	keyword, rest := splitDirective(t.Text)
	switch keyword {
	case "if", "ifdef", "ifndef":
		if !live {
			p.skipped++
			return
		}
		p.open = append(p.open, openConditional{depthBefore: p.depth, whole: endsStatement(p.out)})
		if len(p.open) == MaxNesting {
			p.file.problem(t.Pos, fmt.Sprintf("conditionals nest deeper than the limit of %d", MaxNesting))
		}
		p.startArm(t, isIncludeGuard(&t, next))
	case "elif", "else", "endif":
		switch {
		case p.skipped > 0 && keyword == "endif":
			p.skipped--
		case p.skipped > 0:
		case len(p.open) == 0:
			p.file.problem(t.Pos, "#"+keyword+" has no #if")
		case keyword == "endif":
			p.finish(t.Pos, next)
		default:
			p.endArm(t.Pos)
			p.startArm(t, false)
		}
	case "include":
		if end := strings.IndexAny(rest[min(1, len(rest)):], `">`); live && end > 0 {
			p.file.Includes = append(p.file.Includes, Include{strings.ReplaceAll(rest[1:1+end], `\`, "/"), t.Pos})
		}
	case "define", "undef":
		if live {
			p.define(t, keyword == "define")
		}
	}
}

func (p *preprocessor) define(t Token, defines bool) {
	f := p.file
	macro := newMacro(f.path, t.Text, nil)
	if macro == nil {
		return
	}
	local := localMacro{from: t.End, certain: p.uncertain == 0}
	if defines {
		local.macro = macro
		f.Defines = append(f.Defines, Define{macro.Name, t.Pos})
	}
	if f.local == nil {
		f.local = map[string][]localMacro{}
	}
	f.local[macro.Name] = append(f.local[macro.Name], local)
}

func (p *preprocessor) startArm(t Token, includeGuard bool) {
	c := &p.open[len(p.open)-1]
	value := yes
	if !includeGuard {
		s := scope{project: p.file.macros, file: p.file, offset: t.Start}
		value = evaluate(t.Text, &s)
		c.TestsVersion = c.TestsVersion || s.versions
	}
	state := Compiled
	switch {
	case c.decided || value == no:
		state = NotCompiled
	case c.doubted || value == unknown:
		state, c.doubted = Uncertain, true
		c.starts = append(c.starts, len(p.out))
		p.uncertain++
	}
	c.decided = c.decided || value == yes
	c.Arms = append(c.Arms, Arm{Directive: t.Text, Head: t.Pos, Code: Pos{Start: t.End}, State: state})
}

func (p *preprocessor) endArm(directive Pos) {
	c, arm := &p.open[len(p.open)-1], p.arm()
	arm.Code.End = directive.Start
	if arm.State != Uncertain {
		return
	}
	p.uncertain--
	if len(c.starts) == 1 {
		c.firstDepth = p.depth
	}
	code := p.out[c.starts[len(c.starts)-1]:]
	c.whole = c.whole && p.depth == c.depthBefore && endsStatement(code) && at(code, 0).Text != "else" && at(code, 0).Text != "}"
}

func (p *preprocessor) finish(end Pos, next *Token) {
	p.endArm(end)
	c := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	c.End, c.branches = end, c.doubted && c.whole && next.Text != "else"
	if !c.branches && len(c.starts) > 1 {
		p.out, p.depth = p.out[:c.starts[1]], c.firstDepth
		first := slices.IndexFunc(c.Arms, func(arm Arm) bool { return arm.State == Uncertain })
		for i := first + 1; i < len(c.Arms); i++ {
			if c.Arms[i].State == Uncertain {
				c.Arms[i].State = Alternative
			}
		}
	}
	p.file.Conditionals = append(p.file.Conditionals, c.Conditional)
}

// endsStatement reports whether a statement or declaration can start after tokens.
func endsStatement(tokens []Token) bool {
	last := len(tokens) - 1
	switch t := at(tokens, last); t.Text {
	case "", ";", "{", "}", ":":
		return true
	case ")":
		const longestCall = 256
		for depth, i := 0, last; i > max(0, last-longestCall); i-- {
			if depth += nesting(&tokens[i]); depth == 0 {
				return looksLikeMacro(tokens[i-1].Text) && tokens[i-1].has(startsLine)
			}
		}
		return false
	default:
		return t.has(startsLine) && looksLikeMacro(t.Text)
	}
}

// Uncertain reports whether offset lies in an arm whose condition is unknown.
func (f *File) Uncertain(offset int) bool { return f.inArm(offset, Uncertain, Alternative) }

// Skipped reports whether offset lies in an arm that is not read.
func (f *File) Skipped(offset int) bool { return f.inArm(offset, NotCompiled, Alternative) }

func (f *File) inArm(offset int, states ...ArmState) bool {
	return slices.ContainsFunc(f.Conditionals, func(c Conditional) bool {
		return slices.ContainsFunc(c.Arms, func(arm Arm) bool { return slices.Contains(states, arm.State) && arm.Code.Contains(offset) })
	})
}

// Tokens returns the code that is read in a range, with macros as they are written.
func (f *File) Tokens(within Pos) []Token {
	return f.tokens(nil, within, false)
}

// Identifiers yields the identifiers among [File.Tokens], without the memory that those take.
func (f *File) Identifiers(within Pos) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := scratchPool.Get().(*scratch)
		defer scratchPool.Put(s)
		s.tokens = f.tokens(s.tokens[:0], within, false)
		for i := range s.tokens {
			if t := &s.tokens[i]; t.Kind == Identifier && !yield(t.Text) {
				return
			}
		}
	}
}

// The identifier that stands for an unknown condition in the text given to the grammar.
const unknownCondition = "__unknown_condition"

// tokens lexes a range again. With asBranches, uncertain arms become the arms of an if statement.
func (f *File) tokens(buffer []Token, within Pos, asBranches bool) []Token {
	tokens := lexRange(buffer, f.text, within.Start, within.End)
	out, resume := tokens[:0], int32(0)
	if !slices.ContainsFunc(tokens, func(t Token) bool { return t.Kind == Directive || t.Kind == Comment }) {
		return tokens
	}
	if asBranches {
		out = nil // grows past its input
	}
	for _, t := range tokens {
		if t.Start < resume || t.Kind == Comment {
			continue
		}
		if t.Kind != Directive {
			out = append(out, t)
			continue
		}
		c, index := f.conditionalAt(t.Start)
		if c == nil {
			continue
		}
		if index < len(c.Arms) && (c.Arms[index].State == NotCompiled || c.Arms[index].State == Alternative) {
			resume = c.Arms[index].Code.End
		}
		if asBranches && c.branches && within.Contains(int(c.Arms[0].Head.Start)) && within.Contains(int(c.End.Start)) {
			for _, glue := range lexDirective(c.branchText(index)) {
				glue.Pos, glue.flags = t.Pos, afterSpace
				out = append(out, glue)
			}
		}
	}
	return out
}

// branchText returns the C++ that stands for a directive. An index past the arms means #endif.
func (c *Conditional) branchText(index int) string {
	if index == len(c.Arms) {
		return "}"
	}
	first := !slices.ContainsFunc(c.Arms[:index], func(arm Arm) bool { return arm.State == Uncertain })
	switch keyword, _ := splitDirective(c.Arms[index].Directive); {
	case c.Arms[index].State != Uncertain:
		return ""
	case first:
		return "if(" + unknownCondition + "){"
	case keyword == "else":
		return "}else{"
	}
	return "}else if(" + unknownCondition + "){"
}

type armIndex struct {
	conditional *Conditional
	arm         int
}

func (f *File) conditionalAt(directive int32) (*Conditional, int) {
	f.armsOnce.Do(func() {
		f.arms = map[int32]armIndex{}
		for i := range f.Conditionals {
			c := &f.Conditionals[i]
			for j, arm := range c.Arms {
				f.arms[arm.Head.Start] = armIndex{c, j}
			}
			f.arms[c.End.Start] = armIndex{c, len(c.Arms)}
		}
	})
	found := f.arms[directive]
	return found.conditional, found.arm
}
