package mappage

import (
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/model/replay"
)

// timeline is a finding's run on the model, with a column for each machine.
type timeline struct {
	Title         string    `json:"title"`
	Machines      []string  `json:"machines"`
	Rows          []moment  `json:"rows"`
	Disagreements []string  `json:"disagreements"`
	Latent        string    `json:"latent,omitempty"`
	Path          []passage `json:"path,omitempty"`
	Assumptions   []string  `json:"assumptions,omitempty"`
}

type moment struct {
	passage
	Cells    []string `json:"cells"`
	Diverges bool     `json:"diverges,omitempty"`
}

// newTimeline returns the run that shows a finding, or else why there is none. A rule without runs gives neither.
func newTimeline(u *driver.Unit, f lint.Finding, shown bool) (*timeline, string) {
	if !replay.Supports(f.Rule) {
		return nil, ""
	}
	if !shown {
		return nil, "this finding is in the baseline or below the minimum severity, so ask replint explain FILE:LINE for one"
	}
	run, err := replay.Finding(u.Program, f, replay.FirstRun)
	if err != nil {
		return nil, err.Error()
	}
	t := &timeline{Title: run.Title, Machines: run.Machines, Disagreements: run.Disagreements,
		Latent: run.Latent, Assumptions: run.Assumptions}
	for _, row := range run.Rows {
		t.Rows = append(t.Rows,
			moment{newPassage(u.Project.Root, diag.Related{Span: row.Span, Message: row.Label}, 0), row.Cells, row.Diverges})
	}
	for _, branch := range run.Path {
		t.Path = append(t.Path, newPassage(u.Project.Root, branch, 0))
	}
	return t, ""
}
