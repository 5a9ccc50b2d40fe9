package fixes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// candidate is a valid fix, ready to be combined with others.
type candidate struct {
	fix   Fix
	edits []Edit // sorted, with the insertions at each offset joined
}

func newCandidate(fix Fix, files map[string][]byte) (candidate, error) {
	c := candidate{fix: fix}
	sorted := slices.SortedStableFunc(slices.Values(fix.Edits), compareEdits)
	for i, edit := range sorted {
		content, ok := files[edit.Path]
		if !ok || edit.Start < 0 || edit.End < edit.Start || edit.End > len(content) {
			return c, errors.New("an edit lies outside the text that was checked")
		}
		repeated := i > 0 && sameEdit(sorted[i-1], edit) && (!edit.inserts() || balanced(edit.Text))
		if repeated || bytes.Equal(content[edit.Start:edit.End], edit.Text) {
			continue
		}
		if n := len(c.edits); n > 0 && c.edits[n-1].Path == edit.Path {
			last := &c.edits[n-1]
			if edit.Start < last.End {
				return c, errors.New("its edits overlap")
			}
			if compareEdits(*last, edit) == 0 {
				last.Text = slices.Concat(last.Text, edit.Text)
				continue
			}
		}
		c.edits = append(c.edits, edit)
	}
	if len(c.edits) == 0 {
		return c, errors.New("it changes nothing")
	}
	return c, nil
}

// exactKey is equal for candidates that make the same edits to one version of the files.
func (c candidate) exactKey() string {
	var key strings.Builder
	for _, edit := range c.edits {
		fmt.Fprintf(&key, "%q %d %d %q\n", edit.Path, edit.Start, edit.End, edit.Text)
	}
	return key.String()
}

// lastingKey recognises a candidate in a later round, by the lines that it edits instead of their offsets.
func (c candidate) lastingKey(files map[string][]byte) string {
	var key strings.Builder
	key.WriteString(c.fix.ID)
	for _, edit := range c.edits {
		content := files[edit.Path]
		before := content[bytes.LastIndexAny(content[:edit.Start], "\r\n")+1 : edit.End]
		after := content[edit.End:]
		if end := bytes.IndexAny(after, "\r\n"); end >= 0 {
			after = after[:end]
		}
		fmt.Fprintf(&key, "\n%q %q %q %q", edit.Path, before, after, edit.Text)
	}
	return key.String()
}

func (e Edit) inserts() bool { return e.Start == e.End }

func compareEdits(a, b Edit) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

func sameEdit(a, b Edit) bool { return compareEdits(a, b) == 0 && bytes.Equal(a.Text, b.Text) }

// balanced reports whether text closes the brackets that it opens and no others. Text that does not is half of a
// pair of edits: two fixes that each insert ")" at one offset need two of them.
func balanced(text []byte) bool {
	depth := 0
	for _, c := range text {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}

// apply returns a copy of overlay in which candidates, which must not conflict, have been applied to files.
func apply(overlay, files map[string][]byte, candidates []candidate) map[string][]byte {
	type identity struct {
		path, text string
		start, end int
	}
	seen := map[identity]bool{}
	byPath := map[string][]Edit{}
	for _, c := range candidates {
		for _, edit := range c.edits {
			if id := (identity{edit.Path, string(edit.Text), edit.Start, edit.End}); !seen[id] {
				seen[id] = true
				byPath[edit.Path] = append(byPath[edit.Path], edit)
			}
		}
	}
	next := make(map[string][]byte, len(overlay)+len(byPath))
	maps.Copy(next, overlay)
	for path, edits := range byPath {
		slices.SortStableFunc(edits, compareEdits)
		next[path] = splice(files[path], edits)
	}
	return next
}

func splice(content []byte, sorted []Edit) []byte {
	out, at := make([]byte, 0, len(content)), 0
	for _, edit := range sorted {
		out = append(append(out, content[at:edit.Start]...), edit.Text...)
		at = edit.End
	}
	return append(out, content[at:]...)
}
