// Package replay runs users' C++ on the behavioural model.
//
// A walk follows one feasible path through the IR with symbolic values, and yields its effects.
// A stage builds the classes that those touch, with their real registrations, lets them replicate, plays the effects
// and compares the machines. A finding says only where to start and what to watch: the outcome is the model's.
package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
)

// Timeline is one run of the model.
type Timeline struct {
	Title    string   // such as "the server runs ATurret::Fire"
	Machines []string // the columns
	Rows     []Row
	// Disagreements says how the machines end up wrong. It is empty if they agree.
	Disagreements []string
	// Repairs says what would remove their causes.
	Repairs []string
	// Withheld lists the differences that a condition asks for.
	Withheld []string
	// Unknowns holds the assumptions, and the limits, that keep a run with no disagreement from showing that there is none.
	Unknowns []string
	// Latent is set when the project's settings hide the defect. It names the setting that the run used instead.
	Latent      string
	Path        []diag.Related // the last of the branches that bear on the outcome
	Assumptions []string

	experiment *experiment
	path       *path
	exposure   exposure
	faults     []fault
	open       notes
	earlier    int // branches before those in Path
}

// Row is one moment of a run.
type Row struct {
	Span     source.Span // the user's code; its File is nil for the model's doing
	Label    string      // for a row without code, such as "settled"
	Cells    []string    // by machine; a cell may be empty or hold several lines
	Diverges bool        // the first row at which a machine is wrong
}

// Agree reports whether the run found nothing wrong. See also Unknowns.
func (t *Timeline) Agree() bool { return len(t.Disagreements) == 0 }

// abridged keeps, of a long run of code, the rows at its ends and around the line under test.
func (t *Timeline) abridged() *Timeline {
	const context = 6
	var goal source.Span
	if n := t.experiment.goal(); n != nil {
		goal = n.Span()
	}
	centre := slices.IndexFunc(t.Rows, func(r Row) bool { return goal.File != nil && r.Span == goal })
	var rows []Row
	skipped := 0
	for i, row := range t.Rows {
		near := i <= context || i >= len(t.Rows)-2*context || centre >= 0 && max(i-centre, centre-i) <= context
		if !near && (row.Span.File != nil || centre < 0 && row.Label == "network") {
			skipped++
			continue
		}
		if skipped > 0 {
			gap := Row{Label: "...", Cells: make([]string, len(t.Machines))}
			gap.Cells[0] = fmt.Sprintf("steps not shown: %d", skipped)
			rows, skipped = append(rows, gap), 0
		}
		rows = append(rows, row)
	}
	shorter := *t
	shorter.Rows = rows
	return &shorter
}

// Flow returns the run as steps. Those that are the model's doing stay at the last code that ran, or else at start.
func (t *Timeline) Flow(start source.Span) diag.Flow {
	run := diag.Flow{Kind: diag.ModelRun, Title: "On replint's model, " + t.Title}
	if t.Latent != "" {
		run.Title += ", with " + t.Latent
	}
	at := start
	for _, row := range t.Rows {
		var parts []string
		for i, cell := range row.Cells {
			if cell != "" {
				parts = append(parts, t.Machines[i]+": "+strings.ReplaceAll(cell, "\n", ", "))
			}
		}
		message := strings.Join(parts, "; ")
		if row.Span.File != nil {
			at = row.Span
		} else if row.Label != "" {
			message = "(" + row.Label + ") " + message
		}
		run.Steps = append(run.Steps, diag.Related{Span: at, Message: message})
	}
	for _, disagreement := range t.Disagreements {
		run.Steps = append(run.Steps, diag.Related{Span: start, Message: disagreement})
	}
	return run
}

// notes is a list of sentences without repeats.
type notes []string

func (n *notes) add(sentences ...string) {
	for _, sentence := range sentences {
		if !slices.Contains(*n, sentence) {
			*n = append(*n, sentence)
		}
	}
}

// excerpt returns code on one line, cut to a number of characters.
func excerpt(code string, limit int) string {
	text := []rune(strings.Join(strings.Fields(code), " "))
	if len(text) > limit {
		return string(text[:limit-3]) + "..."
	}
	return string(text)
}

// Setting says under which setting the run was made, if that is not the project's, and what happens without it.
func (t *Timeline) Setting() string {
	const latent = "This bug is latent: the project's settings hide it. "
	switch {
	case t.exposure == asConfigured:
		return ""
	case t.exposure == pushModelOn && t.experiment.program.Project.Settings.PushModelInEditorOnly():
		return "This bug can show in the editor, which has push model compiled in, as the ini files enable it. A packaged game hides it " +
			"until its target sets bWithPushModel. The next run has " + t.Latent + "."
	case t.exposure == pushModelOn:
		return latent + "Push model is off, as the settings do not switch on Net.IsPushModelEnabled. Until that changes, the engine " +
			"compares every property and needs no mark. The next run has " + t.Latent + "."
	case !t.experiment.program.Project.Engine.Known:
		return "The engine version is not known, and decides what happens. The next run has " + t.Latent + "."
	}
	return latent + "Today the engine registers the property by itself and sends it to every player, with no condition and " +
		"without REPNOTIFY_Always. The next run has " + t.Latent + "."
}
