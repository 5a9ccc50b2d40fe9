package fixes

import "errors"

// maxStalls is above one because a sound fix can uncover or copy a finding with its own ID.
const maxStalls = 5

// progress follows the fixes with one ID through the rounds in which they were applied.
type progress struct {
	firstRound int
	fewest     int // the lowest number of them on offer
	stalls     int // rounds that did not lower it
}

func measureProgress(history []state) map[string]*progress {
	all := map[string]*progress{}
	before := countByID(history[0].report.Fixes)
	for round := 1; round < len(history); round++ {
		after := countByID(history[round].report.Fixes)
		applied := map[string]bool{}
		for _, c := range history[round].applied {
			applied[c.fix.ID] = true
		}
		for id := range applied {
			if all[id] == nil {
				all[id] = &progress{firstRound: round, fewest: before[id]}
			}
			if p := all[id]; after[id] < p.fewest {
				p.fewest = after[id]
			} else {
				p.stalls++
			}
		}
		before = after
	}
	return all
}

func (p *progress) verdict() error {
	switch {
	case p.stalls < maxStalls:
		return nil
	case p.fewest == 0:
		return errors.New("another fix keeps bringing its finding back")
	}
	return errors.New("it does not remove its finding")
}

func countByID(fixes []Fix) map[string]int {
	counts := map[string]int{}
	for _, fix := range fixes {
		counts[fix.ID]++
	}
	return counts
}

// bestState returns the index of the earliest state with the fewest fixes on offer.
func bestState(history []state) int {
	best := 0
	for i, s := range history {
		if len(s.report.Fixes) < len(history[best].report.Fixes) {
			best = i
		}
	}
	return best
}
