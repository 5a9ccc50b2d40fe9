package dataflow

import "github.com/replint/replint/internal/analysis/ir"

// A function of fewer blocks is searched at once. In a longer one, this many states that follow a change, and as many that do
// not, are tried first at each block.
const worthSampling, sampledStates = 32, 2

// sample follows a few of the paths, and drops the rest. All that it finds are real, so if they already give the worst
// possible answer, no other path can change that.
func (x *explorer) sample() (answer Answer, settled bool) {
	if len(x.f.Blocks) < worthSampling {
		return answer, false
	}
	x.sampling = true
	answer = x.search()
	x.sampling = false
	for change := range x.Changes {
		if !x.isWorst(answer.Changes[change]) {
			return answer, false
		}
	}
	return answer, len(x.Changes) > 0 || x.isWorst(answer.Through)
}

func (x *explorer) joinsSample(s *state, b *ir.Block) bool {
	alike := 0
	for _, other := range x.seen[b.Index] {
		if (other.follows == nil) == (s.follows == nil) {
			alike++
		}
	}
	return alike < sampledStates && s.excuse.Level == Unexcused
}

// isWorst reports whether unexcused paths get out in every build, with every result, and with any flags that are not given.
func (x *explorer) isWorst(o Outcome) bool {
	var given state
	for _, param := range x.flags {
		x.define(&given, param)
	}
	return o.Results == AnyResult && o.Excuse.Level == Unexcused && o.Builds == x.Builds && o.Flags == x.flagsOn(&given)
}
