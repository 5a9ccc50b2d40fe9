package flow

import (
	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/index"
)

// Lowered returns the definitions whose graphs have been built and understood so far.
func (a *Analysis) Lowered() map[*cppparse.Function]bool {
	lowered := map[*cppparse.Function]bool{}
	for fn, g := range a.graphs.Range {
		if g.(*Graph).Understood() {
			lowered[fn.(*index.Function).Def] = true
		}
	}
	return lowered
}

// Warm builds on all processors the graphs that an earlier analysis needed, which rules would ask for a few at a time.
func (a *Analysis) Warm(lowered map[*cppparse.Function]bool) {
	if len(lowered) > 0 {
		a.Graphs(a.Index.FunctionsOf(lowered))
	}
}
