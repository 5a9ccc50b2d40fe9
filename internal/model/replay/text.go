package replay

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/output/report"
)

// The limits that keep a timeline short.
const (
	widestCell    = 44
	narrowestCell = 6
	mostBranches  = 8
	usualWidth    = 120
)

// Table is TableWithin for a pipe or a file.
func (t *Timeline) Table() string { return t.TableWithin(usualWidth) }

// TableWithin returns Grid, and then how the run ends.
func (t *Timeline) TableWithin(width int) string { return t.Grid(width) + "\n" + t.ending() }

// Grid returns the run with a column for each machine, in lines of at most some width. A line of code that is too long for its
// column runs on over the empty ones to its right.
func (t *Timeline) Grid(width int) string {
	const margin, separator = "   ", " | "
	rows := [][]string{slices.Concat([]string{""}, t.Machines)}
	for _, row := range t.Rows {
		label := row.Label
		if row.Span.Node() != nil { // the cells say which node it is
			label = filepath.Base(row.Span.File.Path)
		} else if row.Span.File != nil {
			label = row.Span.Brief()
		}
		rows = append(rows, slices.Concat([]string{label}, row.Cells))
	}
	limits := share(rows, width-len(margin)-len(separator)*len(t.Machines))
	var text strings.Builder
	for r, row := range rows {
		var cells [][]string
		room := width - len(margin)
		for i, cell := range row {
			if i > 0 && report.Width(cell) > limits[i] && strings.Join(row[1:], "") == cell {
				cells = append(cells, wrap(cell, room))
				break
			}
			cells, room = append(cells, wrap(cell, limits[i])), room-limits[i]-len(separator)
		}
		for n := range len(slices.MaxFunc(cells, func(a, b []string) int { return len(a) - len(b) })) {
			line := margin
			if r > 0 && n == 0 && t.Rows[r-1].Diverges {
				line = ">> "
			}
			for i, cell := range cells {
				part := ""
				if n < len(cell) {
					part = cell[n]
				}
				line += part + strings.Repeat(" ", max(0, limits[i]-report.Width(part))) + separator
			}
			fmt.Fprintln(&text, strings.TrimRight(strings.TrimSuffix(line, separator), " "))
		}
	}
	return text.String()
}

func (t *Timeline) ending() string {
	if !t.Agree() && len(t.Unknowns) > 0 {
		return list("What goes wrong in this run, from the row marked >>:", t.Disagreements) +
			list("The game may not end up so, because the run takes on trust:", t.Unknowns)
	} else if !t.Agree() {
		return list("What goes wrong, from the row marked >>:", t.Disagreements)
	}
	verdict := "On this path the machines agree on what the table shows"
	if len(t.Withheld) > 0 {
		verdict = "On this path each machine has what it is meant to of what the table shows"
	}
	if len(t.Unknowns) > 0 {
		verdict = list("Nothing goes wrong in this run, but it takes on trust:", t.Unknowns)
	} else {
		verdict += ".\n"
	}
	return verdict + list("As the conditions ask:", t.Withheld)
}

// share divides some room among the columns, taking from the widest until they fit.
func share(rows [][]string, room int) []int {
	limits, whole := make([]int, len(rows[0])), room
	for i := range limits {
		for _, row := range rows {
			if runsOn := i > 0 && i < len(row)-1 && strings.Join(row[1:], "") == row[i]; !runsOn {
				limits[i] = max(limits[i], widest(wrap(row[i], widestCell)))
			}
		}
		room -= limits[i]
	}
	shrinking := limits
	if limits[0] <= whole/3 {
		shrinking = limits[1:] // a place stays in one piece
	}
	for ; room < 0 && slices.Max(shrinking) > narrowestCell; room++ {
		shrinking[slices.Index(shrinking, slices.Max(shrinking))]--
	}
	return limits
}

func widest(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, report.Width(line))
	}
	return width
}

// wrap breaks a cell between words, and a word that is too long for a line where it must.
func wrap(cell string, limit int) (lines []string) {
	const indent = "  "
	limit = max(limit, narrowestCell)
	for paragraph := range strings.Lines(cell) {
		line := ""
		for i, word := range strings.Fields(paragraph) {
			switch word = report.Sanitize(word); {
			case i == 0:
			case report.Width(line+word) < limit:
				line += " "
			default:
				lines, line = append(lines, line), indent
			}
			for _, r := range word {
				if report.Width(line+string(r)) > limit {
					end := breakIn(line)
					lines, line = append(lines, line[:end]), indent+strings.TrimSpace(line[end:])
				}
				line += string(r)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// breakIn returns where to break a full line that ends inside a word: after punctuation, before a capital, or at its end.
func breakIn(line string) int {
	for _, end := range []int{strings.LastIndexAny(line, ".>(:+") + 1, strings.LastIndexFunc(line, unicode.IsUpper)} {
		if end > len(line)/2 {
			return end
		}
	}
	return len(line)
}

// Conditions returns the branches that decided the run, and what it had to assume.
func (t *Timeline) Conditions() string {
	var branches notes
	if t.earlier > 0 {
		branches.add(fmt.Sprintf("(%d earlier)", t.earlier))
	}
	first := map[source.Span]string{}
	for _, branch := range t.Path {
		if earlier, seen := first[branch.Span]; !seen {
			first[branch.Span] = branch.Message
		} else if earlier != branch.Message {
			branch.Message += " (when it gets there again)"
		}
		branches.add(branch.Span.Brief() + ": " + branch.Message)
	}
	assumed := slices.DeleteFunc(slices.Clone(t.Assumptions), func(a string) bool { return slices.Contains(t.Unknowns, a) }) // the ending has those
	if slices.ContainsFunc(t.path.effects, func(e effect) bool { return e.kind == writes && e.how == ir.Assign && e.instr != nil }) {
		assumed = append(assumed, `Each assignment changes its member. "old" is what was there before, the same on every machine.`)
	}
	return list("The run supposes that these hold:", branches) + list("Assumed:", assumed)
}

func list(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	for _, item := range items {
		heading += "\n  - " + report.Sanitize(item)
	}
	return heading + "\n"
}
