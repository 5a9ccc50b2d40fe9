package driver

import (
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/front/project"
)

// runLanes returns the findings in the order of the rules, and the names of the rules that ran to their end.
func (d *Driver) runLanes(u *Unit) (found []lint.Finding, ran []string) {
	byRule, finished := make([][]lint.Finding, len(u.opts.Rules)), make([]bool, len(u.opts.Rules))
	workers, judged := d.workers, false
	if u.Project.Builds() != nil { // the index has the settings of one build at a time
		workers = parallel.NewPool(1)
	}
	// Every lane starts with these, and would wait while another worked them out alone.
	u.guard("listing members", func() {
		parallel.Both(d.workers, u.Index.PrepareMentions, func() { u.Index.ReplicatedFields() })
	})
	// Those that can take long start first, and the last shares its work, so that no processor is left working alone.
	lanes := []lint.Lane{lint.MachinesLane, lint.MarksLane, lint.CallsLane, lint.DeclarationsLane, lint.VersionsLane}
	parallel.Each(workers, lanes, func(_ int, lane lint.Lane) {
		on := u.Program // whose verdicts the coverage needs too
		if lane != lint.MarksLane {
			on = on.Fork()
			on.Leads = lane == lanes[0]
		}
		for i, rule := range u.opts.Rules {
			if rule.RunsIn() == lane {
				u.guard("rule "+rule.Name, func() { byRule[i], finished[i] = u.runRule(rule, on), true })
			}
		}
		if lane == lint.MarksLane && u.opts.Coverage {
			u.guard("judging obligations", func() { u.Obligations, judged = u.obligations(), true })
		}
	})
	for i, rule := range u.opts.Rules {
		if found = append(found, byRule[i]...); finished[i] {
			ran = append(ran, rule.Name)
		}
	}
	if judged {
		u.guard("judging obligations", func() { found, ran = append(found, u.judge()...), append(ran, diag.Unverified) })
	}
	return found, ran
}

func (u *Unit) runRule(rule *lint.Rule, on *program.Program) []lint.Finding {
	on.StopIfInterrupted()
	on.HelpLeader()
	found := u.underEachSetting(on, func(p *project.Project) []lint.Finding {
		pass := &lint.Pass{Project: p, Index: u.Index, Program: on, Migration: u.opts.Migration}
		if rule.Run != nil {
			rule.Run(pass)
		}
		return pass.Findings
	})
	for i := range found {
		found[i].Rule = rule.Name
	}
	return found
}
