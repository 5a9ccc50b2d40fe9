package sarif

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// limits are the sizes beyond which GitHub rejects an upload or drops a part of it.
type limits struct {
	results, shownResults, flowSteps, gzippedBytes int
}

var github = limits{results: 25_000, shownResults: 5_000, flowSteps: 1_000, gzippedBytes: 9_900_000}

const (
	maxRules       = 25_000
	maxTags        = 10
	maxDescription = 1024
)

// Marshal returns the log as JSON; equal runs give equal bytes. Where the log would exceed GitHub's limits, it keeps
// the most severe results. The notices, which are also in the log, say what was left out.
func Marshal(run Run) (log []byte, notices []string, err error) {
	return marshal(run, github)
}

func marshal(run Run, limit limits) ([]byte, []string, error) {
	if err := check(run); err != nil {
		return nil, nil, err
	}
	uris := newURIs(run.Root)
	for keep := min(len(run.Results), limit.results); ; {
		fitted, notices := fit(run, keep, limit)
		report := build(fitted, uris)
		if len(report.Runs[0].Tool.Driver.Rules) > maxRules {
			return nil, nil, fmt.Errorf("sarif: more than %d rules", maxRules)
		}
		log, err := encode(report)
		if err != nil {
			return nil, nil, fmt.Errorf("sarif: %w", err)
		}
		size := len(log)
		if size > limit.gzippedBytes {
			size = gzippedSize(log)
		}
		if size <= limit.gzippedBytes {
			return log, notices, nil
		}
		if keep == 0 {
			return nil, nil, errors.New("sarif: the log is too large for GitHub even without results")
		}
		keep = int(0.95 * float64(keep) * float64(limit.gzippedBytes) / float64(size))
	}
}

func check(run Run) error {
	if run.Tool == "" {
		return errors.New("sarif: the tool has no name")
	}
	var levels []Level
	for _, rule := range run.Rules {
		if rule.ID == "" {
			return errors.New("sarif: a rule has no ID")
		}
		levels = append(levels, rule.Level)
	}
	for i, result := range run.Results {
		if result.Rule == "" || result.Message == "" || result.Location.Path == "" {
			return fmt.Errorf("sarif: result %d needs a rule, a message and a path", i+1)
		}
		for _, fix := range result.Fixes {
			if slices.ContainsFunc(fix.Edits, func(e Edit) bool { return e.Location.Path == "" || e.Location.Line < 1 }) {
				return fmt.Errorf("sarif: an edit of result %d needs a path and a line", i+1)
			}
		}
		levels = append(levels, result.Level)
	}
	for _, notification := range run.Notifications {
		levels = append(levels, notification.Level)
	}
	for _, level := range levels {
		if level.rank() < 0 {
			return fmt.Errorf("sarif: unknown level %q", level)
		}
	}
	return nil
}

func (l Level) orDefault() Level { return cmp.Or(l, LevelWarning) }

// rank is 0 for the most severe level.
func (l Level) rank() int {
	return slices.Index([]Level{LevelError, LevelWarning, LevelNote}, l.orDefault())
}

// fit returns a copy of run with keep results and short enough flows.
func fit(run Run, keep int, limit limits) (Run, []string) {
	var notices []string
	if keep < len(run.Results) {
		notices = append(notices, fmt.Sprintf(
			"the SARIF log holds only the %d most severe of %d results, to stay within GitHub's limits", keep, len(run.Results)))
	}
	if keep > limit.shownResults {
		notices = append(notices, fmt.Sprintf("GitHub shows only %d of the %d results in the SARIF log", limit.shownResults, keep))
	}
	run.Results = mostSevere(run.Results, keep)
	shortened := 0
	for i := range run.Results {
		if flows, cut := shorten(run.Results[i].Flows, limit.flowSteps); cut {
			run.Results[i].Flows = flows
			shortened++
		}
	}
	if shortened > 0 {
		notices = append(notices, fmt.Sprintf(
			"code flows in the SARIF log were cut to GitHub's limit of %d steps (results affected: %d)", limit.flowSteps, shortened))
	}
	run.Notifications = slices.Clone(run.Notifications)
	for _, notice := range notices {
		run.Notifications = append(run.Notifications, Notification{Level: LevelWarning, Message: notice})
	}
	return run, notices
}

// mostSevere returns a copy of the keep most severe results, in their original order.
func mostSevere(results []Result, keep int) []Result {
	order := make([]int, len(results))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return results[a].Level.rank() - results[b].Level.rank() })
	kept := make([]Result, 0, keep)
	for _, i := range slices.Sorted(slices.Values(order[:keep])) {
		kept = append(kept, results[i])
	}
	return kept
}

// shorten keeps the end of a flow that is too long, because that is where the result is.
func shorten(flows []Flow, room int) (short []Flow, cut bool) {
	for _, flow := range flows {
		if len(flow.Steps) > room {
			flow.Steps, cut = flow.Steps[len(flow.Steps)-room:], true
		}
		room -= len(flow.Steps)
		short = append(short, flow)
	}
	return short, cut
}

func gzippedSize(log []byte) int {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(log) // a buffer cannot fail
	_ = w.Close()
	return zipped.Len()
}

func encode(log sarifLog) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(log)
	return out.Bytes(), err
}
