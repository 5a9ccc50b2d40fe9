package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/reference"
)

// An outline tells a step as its code is laid out: each function's own statements, under its own tests, and below a call what the
// helper does. A helper that does not fit is summed up as what it may do, so no statement is told without its conditions.

// entrance is a call from one frame into another.
type entrance struct {
	instr *ir.Instr
	into  *frame
	on    reference.Machines
	open  bool // the outline tells the helper's statements here
}

// statement is a deed or an entrance.
type statement struct {
	instr *ir.Instr
	on    reference.Machines
	deed  *deed
	call  *entrance
}

// row is neighbouring statements that the same machines get to under the same tests.
type row struct {
	on         reference.Machines
	condition  condition
	statements []statement
}

func (r *row) loop() *ir.Loop { return r.statements[0].instr.Block.Loop }

// suits reports whether a statement is reached just as a row is. Tests that are not worded are known to agree only within a block.
func (r *row) suits(st statement, c condition) bool {
	if c.more && r.statements[0].instr.Block != st.instr.Block {
		return false
	}
	return r.on == st.on && r.loop() == st.instr.Block.Loop && r.condition.String() == c.String()
}

// statements returns what some of a frame's machines do in it, in order.
func (s *survey) statements(f *frame, on reference.Machines) (list []statement) {
	for _, d := range f.deeds {
		saysMore := func(other *deed) bool {
			return other.instr.Span() == d.instr.Span() && (other.kind != unsorted || other.instr.ID < d.instr.ID)
		}
		if d.instr.Call != nil && d.instr.Call.Implicit { // a Blueprint's compiler adds it, and the graph does not show it
			continue
		}
		if d.kind != unsorted || !slices.ContainsFunc(f.deeds, saysMore) {
			list = append(list, statement{instr: d.instr, on: d.on & on, deed: d})
		}
	}
	for _, e := range f.calls {
		switch prospects := e.into.prospects(); {
		case isMacrosQuery(e) && !slices.ContainsFunc(prospects, func(d *deed) bool { return d.kind != callsEngine }):
		case len(prospects) > 0, e.instr.Call.Discarded && (f.depth == 0 || e.into.cutShort), len(f.overriders[e.instr]) > 0:
			list = append(list, statement{instr: e.instr, on: e.on & on, call: e})
		}
	}
	slices.SortStableFunc(list, func(a, b statement) int { return a.instr.ID - b.instr.ID })
	return slices.DeleteFunc(list, func(st statement) bool { return st.on == 0 })
}

// isMacrosQuery reports whether a macro makes a call for its result, as an assertion does to report a failure.
func isMacrosQuery(e *entrance) bool {
	return !e.instr.Call.Discarded && macroUse().MatchString(e.instr.Span().Text())
}

var macroUse = lazy.Regexp(`^[A-Z][A-Z0-9_]+\s*\(`)

func (s *survey) rows(f *frame, on reference.Machines) (rows []*row) {
	const mostInRow = 6
	var last *row
	all := s.statements(f, on)
	for _, st := range all {
		condition := s.condition(f, st.instr, all)
		if last == nil || len(last.statements) == mostInRow || !last.suits(st, condition) {
			last = &row{on: st.on, condition: condition}
			rows = append(rows, last)
		}
		if last.statements = append(last.statements, st); st.call != nil && st.call.open {
			last = nil
		}
	}
	return rows
}

// prospects returns the deeds of a frame and of all that it calls. The survey must be complete.
func (f *frame) prospects() []*deed {
	if f.below == nil {
		f.below = []*deed{}
		for queue, seen := []*frame{f}, map[*frame]bool{f: true}; len(queue) > 0; queue = queue[1:] {
			f.below = slices.Concat(f.below, queue[0].deeds, queue[0].skimmed)
			if at := queue[0]; at.isRemote() && !isEmpty(at.entry) {
				f.cutShort = f.cutShort || at == f || at.call.Call.Discarded
			}
			for _, e := range queue[0].calls {
				if !seen[e.into] {
					seen[e.into], queue = true, append(queue, e.into)
				}
			}
		}
	}
	return f.below
}

// unfold opens the helpers of a step that fit in some number of lines: first those that lead to the network, and the nearest first.
func (s *survey) unfold(st *step, room int) {
	st.root.told = st.root.on
	own := len(s.rows(st.root, st.root.told))
	room -= own
	opened := []*frame{st.root}
	for _, matters := range []func(*deed) bool{(*deed).crosses, (*deed).isNextDoor, (*deed).isNear, (*deed).isFelt} {
		for i := 0; i < len(opened); i++ {
			for _, at := range s.statements(opened[i], opened[i].told) {
				e := at.call
				if e == nil || e.into.told != 0 || !e.into.isQuotable() || !slices.ContainsFunc(e.into.prospects(), matters) {
					continue
				}
				on := e.into.widen(at.on)
				isWrapped := st.hops == 0 && len(opened) == 1 && own <= 2 // the step would say next to nothing without it
				if cost := len(s.rows(e.into, on)) + 1; cost > 1 && (cost <= room || isWrapped && cost <= 3*room) {
					e.open, e.into.told, room, opened = true, on, room-cost, append(opened, e.into)
				}
			}
		}
	}
}

// isQuotable reports whether a frame has statements to tell. Those that a macro spells all have the place of its use.
func (f *frame) isQuotable() bool { return !f.isRemote() && !f.entry.Func.Function.Generated() }

func (d *deed) crosses() bool    { return d.kind <= sends }
func (d *deed) isFelt() bool     { return d.kind.isFelt() }
func (d *deed) isNextDoor() bool { return d.frame.depth == 1 }
func (d *deed) isNear() bool {
	return d.frame.depth == 2 && d.kind != callsEngine && d.kind != setsUnknown
}

// isTold reports whether an outline gives a deed with its conditions.
func (d *deed) isTold() bool { return d.on&d.frame.told != 0 }

// told returns the deeds of some kinds, or of any, that the outlines give. What is said to happen rests on these alone, and what is
// said not to happen on all.
func (s *survey) told(kinds ...kind) []*deed {
	return slices.DeleteFunc(s.all(kinds...), func(d *deed) bool { return !d.isTold() })
}

func (s *survey) outline(f *frame, level int) []Line {
	return s.branchLines(f, s.nest(s.rows(f, f.told), f.told&f.on), level)
}

// branch is a row, or several under the tests that they share.
type branch struct {
	restriction string
	condition   condition
	row         *row
	inner       []branch
}

// nest gathers the neighbouring rows that begin with the same tests.
func (s *survey) nest(rows []*row, on reference.Machines) (branches []branch) {
	var previous condition
	var previousLoop *ir.Loop
	for len(rows) > 0 {
		first, common, count := rows[0], rows[0].condition.tests, 1
		for ; count < len(rows) && rows[count].on&^first.on == 0 && rows[count].loop() == first.loop(); count++ {
			shared := commonStart(common, rows[count].condition.tests)
			if len(shared) == 0 {
				break
			}
			common = shared
		}
		b, inner := branch{condition: first.condition, row: first}, on
		if first.on != on && (count == 1 || len(common) == len(first.condition.tests)) {
			b.restriction, inner = s.restriction(first, on), first.on
		}
		if count > 1 {
			b.condition, b.row = condition{tests: common, repeats: first.condition.repeats}, nil
			for _, r := range rows[:count] {
				r.condition.tests, r.condition.repeats = r.condition.tests[len(common):], ""
			}
			b.inner = s.nest(rows[:count], inner)
		}
		if first.loop() == previousLoop {
			b.condition = b.condition.after(previous)
			previous = b.condition
			b.condition.repeats = strings.Replace(b.condition.repeats, "in a loop", "in the same loop", 1)
		} else {
			previous = b.condition
		}
		branches, previousLoop, rows = append(branches, b.chained()...), first.loop(), rows[count:]
	}
	return branches
}

// chained lifts the alternatives within an "otherwise" to its own level, as an else-if does.
func (b branch) chained() []branch {
	isChain := b.row == nil && b.condition.otherwise && len(b.condition.tests) == 0 && b.restriction == "" &&
		!slices.ContainsFunc(b.inner[1:], func(next branch) bool { return !next.condition.otherwise })
	if !isChain {
		return []branch{b}
	}
	b.inner[0].condition.otherwise = true
	for i := range b.inner {
		b.inner[i].condition.repeats = b.condition.repeats
	}
	return b.inner
}

func commonStart(a, b []test) []test {
	for i := range a {
		if i == len(b) || a[i].text != b[i].text {
			return a[:i]
		}
	}
	return a
}

func (s *survey) branchLines(f *frame, branches []branch, level int) (lines []Line) {
	for _, b := range branches {
		var lead names
		if b.condition.otherwise && b.condition.repeats != "" {
			lead.add(b.condition.repeats + ", otherwise")
			b.condition.repeats = ""
		} else if b.condition.otherwise {
			lead.add("otherwise")
		}
		if lead.add(b.restriction, b.condition.String()); b.row != nil {
			lines = append(lines, s.rowLines(f, b.row, strings.Join(lead, ", "), level)...)
		} else {
			lines = append(append(lines, Line{level, strings.Join(lead, ", ") + ":"}), s.branchLines(f, b.inner, level+1)...)
		}
	}
	return lines
}

func (s *survey) rowLines(f *frame, r *row, lead string, level int) []Line {
	text := s.describe(f, r.statements) + " [" + r.statements[0].instr.Span().Brief() + "]"
	if r.on&reference.Clients != 0 && s.isForStrangers(f, r.statements[0].instr) {
		lead = strings.TrimPrefix(lead+", for some players only, by who owns that actor", ", ")
	}
	if lead != "" {
		text = lead + ": " + text
	}
	if e := r.statements[len(r.statements)-1].call; e != nil && e.open {
		return append([]Line{{level, text + ", which:"}}, s.outline(e.into, level+1)...)
	}
	return []Line{{level, text}}
}
