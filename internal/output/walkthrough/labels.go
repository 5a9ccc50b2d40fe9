package walkthrough

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

// describe joins neighbours of one kind.
func (s *survey) describe(f *frame, statements []statement) string {
	var parts []string
	for i := 0; i < len(statements); {
		first := statements[i]
		if first.call != nil {
			isSame := func(other statement) bool { return other.instr == first.instr && other.deed != nil }
			parts, i = append(parts, s.callText(f, first.call, slices.ContainsFunc(statements, isSame))), i+1
			continue
		}
		if first.deed.kind == unsettled && i > 0 && statements[i-1].instr == first.instr {
			parts, i = append(parts, "replint cannot tell which of its C++ bodies runs"), i+1
			continue
		}
		var labels []label
		start := i
		for ; i < len(statements) && statements[i].deed != nil && statements[i].deed.kind == first.deed.kind; i++ {
			d := statements[i].deed
			next := s.label(d, statements[i].on)
			if last := len(labels) - 1; last >= 0 && d.instr == statements[i-1].instr && d.instr.Is(ir.OpStore) { // through a pointer to either
				labels[last] = label{text: d.name + " or " + labels[last].String()}
			} else if last >= 0 && labels[last] == next && d.instr.Span() != statements[i-1].instr.Span() {
				labels[last].note += " (twice)"
			} else if !slices.Contains(labels, next) {
				labels = append(labels, next)
			}
		}
		if first.deed.kind == sends { // each has a verb of its own
			parts = append(parts, gathered(labels)...)
		} else if first.deed.kind == playsSound && isAudioEvent(first.deed) {
			parts = append(parts, "posts an audio event, which plays, changes or stops a sound ("+prose(gathered(labels))+")")
		} else if first.deed.kind == setsReplicated && !slices.ContainsFunc(statements[start:i], s.holderMayReplicate) {
			parts = append(parts, "changes "+prose(gathered(labels))+" (declared as replicated, but never sent)")
		} else {
			parts = append(parts, fmt.Sprintf(phrases[first.deed.kind], prose(gathered(labels))))
		}
	}
	return strings.Join(slices.Compact(parts), "; ")
}

func (s *survey) holderMayReplicate(write statement) bool {
	return netmap.DescribeStanding(s.p, write.deed.holder).Replicates != netmap.No
}

// label names a statement: by some text, by its code, or by both where the code does not spell what it is about.
type label struct{ text, code, note string }

func (l label) String() string {
	switch {
	case l.code == "":
		return l.text + l.note
	case l.text == "":
		return l.code + l.note
	}
	return l.text + " (" + l.code + ")" + l.note
}

// label quotes a deed, with the constant that a caller makes it assign.
func (s *survey) label(d *deed, on reference.Machines) label {
	switch d.kind {
	case sends:
		if d.instr.Op == ir.OpClosure && setsRepeatingTimer(d) {
			return label{text: "later, and again until it is cancelled, " + s.routing(d, on)}
		} else if d.instr.Op == ir.OpClosure {
			return label{text: "later, unless it is cancelled, " + s.routing(d, on)}
		}
		return label{text: s.routing(d, on)}
	case binds:
		if rpc := d.rpc(); rpc != nil {
			return label{text: d.name + " (each firing calls it as the " + rpcKinds[rpc.Direction] + " that it is)"}
		}
		return label{text: d.name}
	case schedules, passesLambda, unread, marksDirty:
		return label{text: d.name}
	}
	l := quotation(d.instr, d.name)
	if value := d.constant(); value != "" && !strings.Contains(l.code, value) {
		l.note = " (to " + value + ")"
	}
	return l
}

func (l label) absorbs(next label) bool {
	isOpen := l.text != "" && l.code != "" && l.note == ""
	return isOpen && next.text == l.text && next.code != ""
}

// gathered names once the property that neighbouring quotations change without spelling it.
func gathered(labels []label) (list names) {
	for i := 0; i < len(labels); i++ {
		l := labels[i]
		for ; i+1 < len(labels) && l.absorbs(labels[i+1]); i++ {
			l.code, l.note = l.code+", "+labels[i+1].code, labels[i+1].note
		}
		list = append(list, l.String())
	}
	return list
}

var lineComments = lazy.Regexp(`//[^"\n]*\n`)

// quoted returns the code of an instruction, after a name if it does not spell that.
func quoted(n *ir.Instr, name string) string { return quotation(n, name).String() }

func quotation(n *ir.Instr, name string) label {
	const longest = 100
	code := strings.TrimSuffix(strings.Join(strings.Fields(lineComments().ReplaceAllString(n.Span().Text(), " ")), " "), ";")
	if n.Is(ir.OpStore) && n.Func().Speller() != nil { // a call is known by its node's title
		code = n.Code()
	}
	if !strings.ContainsAny(code, "(=+-") { // the arguments of a macro
		return label{text: name}
	}
	if runes := []rune(code); len(runes) > longest {
		code = string(runes[:longest]) + "..."
	}
	if !strings.Contains(code, name) {
		return label{text: name, code: "`" + code + "`"}
	}
	return label{code: "`" + code + "`"}
}
