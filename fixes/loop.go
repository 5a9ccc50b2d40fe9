package fixes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

const (
	maxRounds = 100
	// maxAttempts also counts the rounds that were undone.
	maxAttempts = 10 * maxRounds
)

// state is one version of the files, with what the checker says about it.
type state struct {
	overlay map[string][]byte
	report  Report
	applied []candidate // the round that led here
}

// loop applies fixes in memory until none is left.
type loop struct {
	ctx     context.Context
	check   CheckFunc
	skipped skipList
	history []state // from the files on disk to the present
	merger  merger
	futile  map[string]error // by Fix.ID
	broken  map[string]bool  // by lastingKey
}

func converge(ctx context.Context, check CheckFunc, skipped skipList) (*Outcome, error) {
	l := &loop{ctx: ctx, check: check, skipped: skipped, futile: map[string]error{}, broken: map[string]bool{}}
	first, err := l.try(state{}, nil)
	if err != nil {
		return nil, err
	}
	l.history = []state{first}
	for attempt := 0; ; attempt++ {
		candidates, _ := l.triage()
		if len(candidates) == 0 {
			return l.outcome(), nil
		}
		if len(l.history) > maxRounds || attempt == maxAttempts {
			l.history = l.history[:bestState(l.history)+1]
			return l.outcome(), nil
		}
		next, err := l.applySound(l.present(), l.merger.choose(candidates))
		if err != nil {
			return nil, err
		}
		if len(next.applied) > 0 {
			l.history = append(l.history, next)
			l.undoFutile()
		}
	}
}

func (l *loop) present() state { return l.history[len(l.history)-1] }

// try checks what applying candidates to from would give.
func (l *loop) try(from state, candidates []candidate) (state, error) {
	if err := l.ctx.Err(); err != nil {
		return state{}, err
	}
	overlay := apply(from.overlay, from.report.Files, candidates)
	report, err := l.check(overlay)
	if err == nil {
		err = l.ctx.Err() // a cancelled check may have stopped early
	}
	return state{overlay, report, candidates}, err
}

// triage divides the fixes now on offer into those worth trying and the rest.
func (l *loop) triage() (candidates []candidate, abandoned []Abandoned) {
	for _, fix := range l.present().report.Fixes {
		if c, err := l.admit(fix); err != nil {
			abandoned = append(abandoned, Abandoned{fix, err.Error()})
		} else {
			candidates = append(candidates, c)
		}
	}
	return candidates, abandoned
}

func (l *loop) admit(fix Fix) (candidate, error) {
	now := l.present()
	c, err := newCandidate(fix, now.report.Files)
	if err != nil {
		return c, err
	}
	for _, edit := range c.edits {
		if reason, ok := l.skipped[edit.Path]; ok {
			return c, errors.New("it edits a skipped file: " + reason)
		}
		if content, ok := now.overlay[edit.Path]; ok && !bytes.Equal(content, now.report.Files[edit.Path]) {
			return c, errors.New("it was made for another version of the file")
		}
	}
	if len(l.broken) > 0 && l.broken[c.lastingKey(now.report.Files)] {
		return c, errors.New("it would introduce a parse error")
	}
	return c, l.futile[fix.ID]
}

// applySound applies those of the candidates that add no syntax problem. It finds the others by splitting the set:
// along the damaged files where that helps, otherwise in half.
func (l *loop) applySound(from state, candidates []candidate) (state, error) {
	sound := state{overlay: from.overlay, report: from.report}
	for groups := [][]candidate{candidates}; len(groups) > 0; {
		group := groups[0]
		groups = groups[1:]
		next, err := l.try(from, slices.Concat(sound.applied, group))
		if err != nil {
			return state{}, err
		}
		damaged := damagedFiles(from.report, next.report)
		switch {
		case len(damaged) == 0:
			sound = next
		case len(group) > 1:
			groups = append(splitSuspects(group, damaged), groups...)
		default:
			if err := l.blame(from, group[0], len(sound.applied) == 0); err != nil {
				return state{}, err
			}
		}
	}
	return sound, nil
}

// blame abandons a fix that does damage on its own. One that only clashed with others gets another round.
func (l *loop) blame(from state, c candidate, triedAlone bool) error {
	if !triedAlone {
		alone, err := l.try(from, []candidate{c})
		if err != nil || len(damagedFiles(from.report, alone.report)) == 0 {
			return err
		}
	}
	l.broken[c.lastingKey(from.report.Files)] = true
	return nil
}

func damagedFiles(before, after Report) map[string]bool {
	damaged := map[string]bool{}
	for path, count := range after.SyntaxProblems {
		if count > before.SyntaxProblems[path] {
			damaged[path] = true
		}
	}
	return damaged
}

func splitSuspects(group []candidate, damaged map[string]bool) [][]candidate {
	var others, suspects []candidate
	for _, c := range group {
		if slices.ContainsFunc(c.edits, func(e Edit) bool { return damaged[e.Path] }) {
			suspects = append(suspects, c)
		} else {
			others = append(others, c)
		}
	}
	if len(others) == 0 || len(suspects) == 0 {
		return [][]candidate{group[:len(group)/2], group[len(group)/2:]}
	}
	return [][]candidate{others, suspects}
}

// undoFutile abandons the fixes that get nowhere, and goes back to before the first of them was applied.
func (l *loop) undoFutile() {
	keep := len(l.history)
	for id, p := range measureProgress(l.history) {
		if err := p.verdict(); err != nil {
			l.futile[id] = err
			keep = min(keep, p.firstRound)
		}
	}
	if keep < len(l.history) {
		l.history, l.merger = l.history[:keep], merger{}
	}
}

func (l *loop) outcome() *Outcome {
	outcome := &Outcome{}
	var unfinished []candidate
	unfinished, outcome.Abandoned = l.triage()
	for _, c := range unfinished {
		outcome.Abandoned = append(outcome.Abandoned, Abandoned{c.fix, fmt.Sprintf("fixing did not settle in %d rounds", maxRounds)})
	}
	originals := map[string][]byte{}
	for round, s := range l.history {
		for _, c := range s.applied {
			outcome.Applied = append(outcome.Applied, c.fix)
			for _, edit := range c.edits {
				if _, ok := originals[edit.Path]; !ok {
					originals[edit.Path] = l.history[round-1].report.Files[edit.Path]
				}
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(originals)) {
		if before, after := originals[path], l.present().overlay[path]; !bytes.Equal(before, after) {
			outcome.Changes = append(outcome.Changes, Change{path, before, after})
		}
	}
	return outcome
}
