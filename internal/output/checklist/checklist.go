// Package checklist answers "why does a client not see this?" for one property or RPC. It asks the questions that a programmer
// would, in the same order, and answers each from the analyses.
package checklist

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/output/netmap"
)

// List is the answers for one member of one class.
type List struct {
	Question string
	Steps    []Step // the likeliest cause first
	Findings []lint.Finding
}

// Step is one question with its answer.
type Step struct {
	Question string
	Standing Standing
	Reason   string
	Advice   string // what to change or to look at; may be empty
	Places   []diag.Related
	// Moots is set if mending the declaration is of no use until this is settled.
	Moots bool
}

// Standing is an answer, graded by how well it would explain that a client sees nothing. Greater is likelier.
type Standing uint8

// The standings.
const (
	Holds   Standing = iota
	Varies           // it depends on the game as it is played, as it does for most members
	Lacks            // it is not so, but that keeps nothing from a client
	Unclear          // something that decides it is out of sight
	Limits           // some clients or moments are left out, which may be meant
	Breaks           // some changes or calls are lost
	Blocks           // nothing arrives
)

// Answer returns "yes", "no" or "unknown".
func (s Standing) Answer() string {
	switch s {
	case Holds:
		return "yes"
	case Varies, Unclear:
		return "unknown"
	default:
		return "no"
	}
}

// Summary names the likeliest cause, or says that none is certain.
func (l *List) Summary() string {
	// A defect of the declaration that no step asks about comes before them all.
	unasked := slices.IndexFunc(l.Findings, func(f lint.Finding) bool {
		rule, err := lint.Find(f.Rule)
		return err == nil && (rule.BreaksBuild || rule.NoModel != "") && f.Severity >= diag.Warning && f.Instr == nil && f.Function == nil
	})
	switch first := l.Steps[0]; {
	case unasked >= 0:
		return "Likeliest cause: " + l.Findings[unasked].Message + "."
	case first.Standing >= Breaks:
		return "Likeliest cause: " + first.Reason + "."
	case slices.ContainsFunc(l.Findings, func(f lint.Finding) bool { return f.Severity >= diag.Warning }):
		return "No step shows that it fails to arrive, but a rule reports a defect: start with the findings."
	case first.Standing == Limits:
		return "No step shows a defect. Likeliest cause, which may be meant: " + first.Reason + "."
	case first.Standing == Unclear:
		return "No step shows a defect. Check first what replint cannot tell: " + first.Reason + "."
	}
	return "No step shows a defect, so it should arrive. Check any unknowns, and that both sides mean the same object."
}

// inquiry is a list in the making.
type inquiry struct {
	p        *program.Program
	class    *sym.Class
	standing netmap.Standing
	// needsOwner is set if the member is a Server or Client RPC.
	needsOwner bool
	List
}

func newInquiry(u *driver.Unit, c *sym.Class, question string, about func(lint.Finding) bool) *inquiry {
	q := &inquiry{p: u.Program, class: c, standing: netmap.DescribeStanding(u.Program, c), List: List{Question: question}}
	for _, f := range u.Findings {
		if f.Rule != diag.Unverified && about(f) {
			q.Findings = append(q.Findings, f)
		}
	}
	slices.SortStableFunc(q.Findings, func(a, b lint.Finding) int { return int(b.Severity) - int(a.Severity) })
	return q
}

func (q *inquiry) ask(steps ...func() Step) *List {
	for _, answer := range steps {
		if step := answer(); step.Question != "" {
			q.Steps = append(q.Steps, step)
		}
	}
	slices.SortStableFunc(q.Steps, func(a, b Step) int { return int(b.Standing) - int(a.Standing) })
	return &q.List
}

// warning returns the finding by which one of some rules holds an instruction to be a defect, or nil.
func (q *inquiry) warning(n *ir.Instr, rules ...string) *lint.Finding {
	for i, f := range q.Findings {
		if f.Instr == n && f.Severity >= diag.Warning && slices.Contains(rules, f.Rule) {
			return &q.Findings[i]
		}
	}
	return nil
}

func (s Step) is(standing Standing, reason, advice string) Step {
	s.Standing, s.Reason, s.Advice = standing, reason, advice
	return s
}

// at adds the place of an instruction, which may be nil.
func (s *Step) at(n *ir.Instr, message string) {
	if n == nil {
		return
	}
	if place := (diag.Related{Span: n.Span(), Message: message}); !slices.Contains(s.Places, place) {
		s.Places = append(s.Places, place)
	}
}

// site adds the place of an instruction, with the machines that run it, unless its function is listed so already.
func (q *inquiry) site(s *Step, n *ir.Instr) { q.writeSite(s, access.Write{Instr: n}) }

func (q *inquiry) writeSite(s *Step, w access.Write) {
	n, site := w.Instr, netmap.DescribeWrite(q.p, w)
	message := site.Function + " (" + strings.Replace(site.Where(), "at most", "if it is called:", 1) + ")"
	if !slices.ContainsFunc(s.Places, func(place diag.Related) bool { return place.Message == message }) {
		s.at(n, message)
	}
}
