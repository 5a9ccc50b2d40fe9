// Package walkthrough tells what a method does in a networked game: which machine does what, what crosses the network, and
// what to change. A run on the model shows the replicated values of one path; this covers every path, and the rest of the code.
//
// Four rules keep it from misleading. A statement is told under its own function's tests, or else as something that may happen.
// What is sent is drawn only from the statements that are told, and what they leave out is named. A conclusion is as strong
// as its evidence. Advice comes from a finding or from a run that is shown, or else begins with what it depends on.
package walkthrough

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/reference"
)

// Account is the story of one method.
type Account struct {
	Origins []string // of the values that a notify is about
	Steps   []Step
	Players []string // what the network carries to and from each kind of player
	// Model says what the runs came to. Runs holds one for each thing that goes wrong, and Fails is set unless those are latent.
	Model []string
	Runs  []*replay.Timeline
	Fails bool
	// Unknowns names what was not followed, and could change the rest.
	Unknowns []string
	// Remarks are the differences between machines that the steps leave, and that no rule objects to.
	Remarks []string
	// Findings and Repairs are what to change: what the rules report in this code, and what goes wrong in a run that is shown.
	Findings []lint.Finding
	Repairs  []string
	// Checks are the changes to make if the code is meant in a way that replint cannot know.
	Checks []string
	// Distant holds the errors and warnings in code that the method leads to only by a long way, or that leads to it.
	Distant []lint.Finding
	// Verdict says that replint sees nothing to change, and what it has not judged. It is empty if there are errors, warnings or repairs.
	Verdict string
}

// Step is a stretch of code that some machines run in one go.
type Step struct {
	Heading string
	Lines   []Line
}

// Line tells some statements. It is one level deeper than the line that calls their function.
type Line struct {
	Level int
	Text  string
}

// Method gives the account of a method of an instance of class, whose runs on the model had some outcome.
func Method(u *driver.Unit, class *sym.Class, fn *sym.Function, outcome *replay.Outcome) *Account {
	on := outcome.On
	if fn.IsNotify() && !outcome.Asked {
		on = notifiedOn(u.Program, class, fn, on)
	}
	if ownerOnly, _ := checklist.Carriers(u.Program, class); ownerOnly && !outcome.Asked && on != reference.OtherClient {
		on &^= reference.OtherClient
	}
	if fn.RPC() != nil && !outcome.Asked && on&reference.Servers != 0 && isUnrouted(u.Program, class) && !class.RunsRPCsInPlace() {
		on &= reference.Servers
	}
	s := newSurvey(u.Program, class, fn, on)
	s.untried, s.perhaps = outcome.Possible&s.present&^outcome.On, outcome.Perhaps&s.present
	if s.constructs = outcome.Constructs; outcome.Asked {
		s.asked = on
	}
	s.doubted, s.supposed = s.doubtedCallers(outcome), outcome.Supposed
	steps := s.tell()
	a := &adviser{survey: s, outcome: outcome, findings: s.findings(u.Findings), reported: u.Findings}
	if s.perhaps != 0 {
		a.asOthers = newSurvey(u.Program, class, fn, s.perhaps)
		steps = append(steps, a.othersCall())
	}
	a.advise()
	return &Account{
		Steps: steps, Players: s.players(),
		Unknowns: a.unknowns, Findings: a.findings, Repairs: a.repairs, Remarks: a.remarks,
		Verdict: a.verdict(), Model: a.summary(), Runs: a.runs, Fails: a.wrong > 0, Origins: s.origins(),
		Distant: a.distant, Checks: a.checks,
	}
}

// names is a list without repeats.
type names []string

func (n *names) add(items ...string) {
	for _, item := range items {
		if item != "" && !slices.Contains(*n, item) {
			*n = append(*n, item)
		}
	}
}

func (n *names) addf(format string, args ...any) { n.add(fmt.Sprintf(format, args...)) }

// String lists the first few.
func (n names) String() string { return n.list(8, "and") }

func (n names) few() string { return n.list(3, "and") }

func (n names) list(mostShown int, conjunction string) string {
	if len(n) > mostShown+1 {
		n = append(n[:mostShown:mostShown], fmt.Sprintf("%d more", len(n)-mostShown))
	}
	if last := len(n) - 1; last > 0 {
		return strings.Join(n[:last], ", ") + " " + conjunction + " " + n[last]
	}
	return strings.Join(n, "")
}

// either lists the first few as alternatives, which take a verb in the singular.
func (n names) either() string { return n.list(8, "or") }

// number chooses the word that suits how many there are.
func (n names) number(one, several string) string {
	if len(n) == 1 {
		return one
	}
	return several
}

// prose joins phrases as a sentence does.
func prose(phrases names) string { return phrases.list(len(phrases), "and") }

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
