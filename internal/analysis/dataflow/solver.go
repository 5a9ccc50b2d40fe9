// Package dataflow holds the solvers that the analyses share. It knows nothing of Unreal.
package dataflow

// Solver computes the least fixed point of a system of equations on demand, as in Le Charlier and Van Hentenryck's top-down
// solver. An equation asks for other unknowns with Get. Where that closes a cycle it sees the value so far, and is run again
// if the value grows. The result does not depend on the order of the questions, provided that the equations are monotone.
//
// An equation may ask another Solver, but that one must not ask back. A Solver is for one goroutine at a time.
type Solver[K comparable, V any] struct {
	equation func(K) V
	equal    func(a, b V) bool

	cells   map[K]*cell[K, V]
	current *cell[K, V]
	latest  *cell[K, V] // the final one that was last asked for, which is mostly asked for next
	pending []*cell[K, V]
	open    []*cell[K, V] // those whose value may still change
}

type cell[K comparable, V any] struct {
	key           K
	value         V // starts as the zero value, which is the least
	readers       []*cell[K, V]
	queued, final bool
}

// NewSolver returns a solver for values that can be compared with ==.
func NewSolver[K, V comparable](equation func(K) V) *Solver[K, V] {
	return NewSolverFunc(equation, func(a, b V) bool { return a == b })
}

// NewSolverFunc returns a solver that compares values with equal. Of two equal values it keeps the first, so a value may
// carry a witness that equal ignores.
func NewSolverFunc[K comparable, V any](equation func(K) V, equal func(a, b V) bool) *Solver[K, V] {
	return &Solver[K, V]{equation: equation, equal: equal, cells: map[K]*cell[K, V]{}}
}

// Get returns the value of an unknown.
func (s *Solver[K, V]) Get(key K) V {
	if c := s.latest; c != nil && c.key == key {
		return c.value
	}
	c := s.cells[key]
	if c == nil {
		c = &cell[K, V]{key: key}
		s.cells[key], s.open = c, append(s.open, c)
		s.evaluate(c, true)
	}
	if s.current == nil {
		s.settle()
	} else if !c.final {
		c.readers = append(c.readers, s.current)
	}
	if c.final {
		s.latest = c
	}
	return c.value
}

func (s *Solver[K, V]) evaluate(c *cell[K, V], first bool) {
	outer := s.current
	s.current = c
	defer func() { s.current = outer }()
	value := s.equation(c.key)
	same := s.equal(value, c.value)
	if !same || first {
		c.value = value
	}
	if same {
		return
	}
	for _, reader := range c.readers {
		if !reader.queued {
			reader.queued, s.pending = true, append(s.pending, reader)
		}
	}
	c.readers = nil
}

func (s *Solver[K, V]) settle() {
	for ; len(s.pending) > 0; s.pending = s.pending[1:] {
		s.pending[0].queued = false
		s.evaluate(s.pending[0], false)
	}
	for _, c := range s.open {
		c.final, c.readers = true, nil
	}
	s.open = s.open[:0]
}

// Memo remembers the results of a function that does not depend on itself. Use a Solver for one that does.
func Memo[K comparable, V any](compute func(K) V) func(K) V {
	known := map[K]V{}
	return func(key K) V {
		value, ok := known[key]
		if !ok {
			value = compute(key)
			known[key] = value
		}
		return value
	}
}
