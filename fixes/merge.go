package fixes

import (
	"bytes"
	"slices"
)

// merger chooses the fixes that can be applied together, round after round.
//
// Different insertions at one offset may be independent, like statements added to a function, or alternatives, like
// two definitions of a missing function. Bytes cannot tell which, but the checker can. So the first goes in alone,
// and those that are then offered again unchanged go in together.
type merger struct {
	// tolerated holds, for each insertion that had to wait, the lines that were inserted in its place.
	tolerated map[insertion]map[string]bool
}

type insertion struct{ id, path, text string }

// choose returns the candidates that conflict with no earlier chosen one. The first is always chosen.
func (m *merger) choose(candidates []candidate) []candidate {
	var chosen, waiting []candidate
	taken := map[string][]Edit{}
	whole := map[string]bool{}
	for _, c := range candidates {
		key := c.exactKey()
		if !whole[key] && slices.ContainsFunc(c.edits, func(e Edit) bool { return m.conflicts(c, e, taken[e.Path]) }) {
			waiting = append(waiting, c)
			continue
		}
		whole[key] = true
		chosen = append(chosen, c)
		for _, edit := range c.edits {
			if !slices.ContainsFunc(taken[edit.Path], func(e Edit) bool { return sameEdit(e, edit) }) {
				taken[edit.Path] = append(taken[edit.Path], edit)
			}
		}
	}
	m.remember(waiting, taken)
	return chosen
}

func (m *merger) conflicts(c candidate, edit Edit, taken []Edit) bool {
	if slices.ContainsFunc(taken, func(other Edit) bool { return sameEdit(edit, other) }) {
		return !balanced(edit.Text)
	}
	return slices.ContainsFunc(taken, func(other Edit) bool {
		switch {
		case edit.Start > other.End || other.Start > edit.End:
			return false
		case edit.inserts() && other.inserts():
			return !m.mayFollow(c.fix.ID, edit, other)
		case edit.inserts() || other.inserts():
			return true // even at its edge, a replacement may remove what the insertion belongs to
		}
		return edit.Start < other.End && other.Start < edit.End
	})
}

// mayFollow reports whether edit can be inserted straight after other. A line that both hold could be a declaration,
// so it is repeated only once the checker has asked for it again.
func (m *merger) mayFollow(id string, edit, other Edit) bool {
	tolerated, waited := m.tolerated[insertion{id, edit.Path, string(edit.Text)}]
	if !waited || !balanced(edit.Text) || !balanced(other.Text) {
		return false
	}
	theirs := trimmedLines(other.Text)
	return !slices.ContainsFunc(trimmedLines(edit.Text), func(line string) bool {
		return !tolerated[line] && slices.Contains(theirs, line)
	})
}

func (m *merger) remember(waiting []candidate, taken map[string][]Edit) {
	for _, c := range waiting {
		for _, edit := range c.edits {
			for _, other := range taken[edit.Path] {
				if edit.inserts() && edit.Start == other.Start && other.inserts() {
					m.tolerate(insertion{c.fix.ID, edit.Path, string(edit.Text)}, other.Text)
				}
			}
		}
	}
}

func (m *merger) tolerate(key insertion, text []byte) {
	if m.tolerated == nil {
		m.tolerated = map[insertion]map[string]bool{}
	}
	if m.tolerated[key] == nil {
		m.tolerated[key] = map[string]bool{}
	}
	for _, line := range trimmedLines(text) {
		m.tolerated[key][line] = true
	}
}

// trimmedLines returns the lines that are not blank. NUL counts as blank for the sake of UTF-16.
func trimmedLines(text []byte) []string {
	var lines []string
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = bytes.Trim(line, " \t\x00"); len(line) > 0 {
			lines = append(lines, string(line))
		}
	}
	return lines
}
