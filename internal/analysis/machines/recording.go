package machines

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
)

// recording is a narrowing with the questions that led to it. Another fork that asks them in the same order and gets the same
// answers would work out the same, and so need not.
type recording struct {
	narrowing *narrowing
	questions []question
}

// question is asked again, and reports whether the answer has changed.
type question func(*Analysis) (changed bool)

// ask answers a question for the narrowing that is being worked out, if there is one.
func ask[K, V comparable](a *Analysis, answer func(*Analysis, K) V, key K) V {
	given := answer(a, key)
	if r := a.recording; r != nil {
		r.questions = append(r.questions, func(other *Analysis) bool { return answer(other, key) != given })
	}
	return given
}

func (a *Analysis) replayOrPropagate(f *ir.Func) *narrowing {
	if known, ok := a.common.recorded.Load(f); ok {
		if earlier := known.(*recording); !slices.ContainsFunc(earlier.questions, func(changed question) bool { return changed(a) }) {
			return earlier.narrowing
		}
	}
	made := &recording{}
	a.recording = made
	made.narrowing = a.propagate(f)
	a.common.recorded.Store(f, made)
	return made.narrowing
}
