package dataflow

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
)

// term is a symbolic value in linear normal form: a constant plus a weighted sum of atoms. Terms are interned, so equal
// ones compare equal, and Gold - Price + Price is Gold.
type term struct {
	sum      *sum // nil for a constant
	constant float64
}

type sum struct {
	id      int
	parts   []part  // by the atoms' IDs
	negated *sum    // set on first use
	atoms   []*atom // likewise; see leaves
}

type part struct {
	atom   *atom
	weight float64
}

// atom is a value that is known only by its identity, or an operation that is not linear.
type atom struct {
	atomKey
	id      int
	integer bool
	nonZero bool
	natural bool     // not below zero
	bounded bool     // the result of a Min, a Clamp or the like
	target  *ir.Path // what it points to
	alone   sum      // of only this atom; set on first use
	own     [1]part  // the parts of that
	earlier *atom    // that the same instruction made
	mark    int      // when it was last found to be live
}

type atomKey struct {
	// at is the instruction that made the value, and slot which of several that it made. A derived atom has neither.
	at   *ir.Instr
	slot *slot
	// widened is the loop at whose back edge the atom replaced a more exact value.
	widened *ir.Loop
	// A derived atom applies operator to x and y, or else is x converted to the type named. Equal and Less compare x with 0.
	operator ir.Operator
	name     string
	x, y     term
}

func (a *atom) derived() bool { return a.at == nil && a.slot == nil }

// terms interns the terms of one exploration.
type terms struct {
	*memory
	sums      map[string]*sum
	symbols   map[*ir.Instr]float64
	namesakes map[string][]*ir.Instr // the different constants of one spelling
	key       []byte
	parts     []part // scratch, like key

	atomCount, sumCount int
}

func (ts *terms) atom(key atomKey) *atom {
	known := ts.atoms[key]
	if known == nil {
		known = ts.newAtom(key)
		ts.atoms[key] = known
	}
	return known
}

func (ts *terms) newAtom(key atomKey) *atom {
	ts.atomCount++
	made := ts.atomSlab.New()
	made.atomKey, made.id = key, ts.atomCount-1
	return made
}

func (ts *terms) of(a *atom) term {
	if a.alone.parts == nil {
		a.own[0] = part{a, 1}
		a.alone = ts.newSum(a.own[:])
	}
	return term{sum: &a.alone}
}

func (ts *terms) sum(parts []part) *sum {
	if len(parts) == 0 {
		return nil
	}
	if len(parts) == 1 && parts[0].weight == 1 {
		return ts.of(parts[0].atom).sum
	}
	ts.key = ts.key[:0]
	for _, p := range parts {
		ts.key = binary.LittleEndian.AppendUint64(binary.AppendUvarint(ts.key, uint64(p.atom.id)), math.Float64bits(p.weight))
	}
	known := ts.sums[string(ts.key)]
	if known == nil {
		known = new(ts.newSum(slices.Clone(parts)))
		ts.sums[string(ts.key)] = known
	}
	return known
}

func (ts *terms) newSum(parts []part) sum {
	ts.sumCount++
	return sum{id: ts.sumCount, parts: parts}
}

// symbolStep spaces the numbers that stand for enumerators and strings, which differ from each other and from any count.
const symbolStep = 1 << 40

func (ts *terms) constant(v *ir.Instr) term {
	if number, ok := v.Number(); ok {
		return term{constant: number}
	}
	number, known := ts.symbols[v]
	if !known {
		number = ts.numberOf(v)
		ts.symbols[v] = number
	}
	return term{constant: number}
}

// numberOf gives a constant the number of an equal one, which may be another function's, or else a new one.
func (ts *terms) numberOf(v *ir.Instr) float64 {
	for _, other := range ts.namesakes[v.Text] {
		if ir.SameConstant(v, other) {
			return ts.symbols[other]
		}
	}
	ts.namesakes[v.Text] = append(ts.namesakes[v.Text], v)
	return float64(len(ts.symbols)+1) * symbolStep
}

// isSymbolic reports whether a term holds the stand-in for an enumerator, whose order and truth mean nothing.
func (t term) isSymbolic() bool { return math.Abs(t.constant) >= symbolStep/2 }

// longestSum limits a term. A longer one becomes an atom of its own.
const longestSum = 8

// combine returns x + weight * y.
func (ts *terms) combine(x term, weight float64, y term) term {
	parts := append(ts.parts[:0], x.parts()...)
	for _, p := range y.parts() {
		i, found := slices.BinarySearchFunc(parts, p.atom.id, func(other part, id int) int { return other.atom.id - id })
		if !found {
			parts = slices.Insert(parts, i, part{atom: p.atom})
		}
		if parts[i].weight += weight * p.weight; parts[i].weight == 0 {
			parts = slices.Delete(parts, i, i+1)
		}
	}
	ts.parts = parts
	return term{ts.sum(parts), x.constant + weight*y.constant}
}

func (ts *terms) minus(x, y term) term { return ts.combine(x, -1, y) }

func (t term) parts() []part {
	if t.sum == nil {
		return nil
	}
	return t.sum.parts
}

// single returns the atom that the term is, or nil.
func (t term) single() *atom {
	if parts := t.parts(); len(parts) == 1 && parts[0].weight == 1 && t.constant == 0 {
		return parts[0].atom
	}
	return nil
}

// any reports whether match accepts one of the atoms that are no operation on others.
func (t term) any(match func(*atom) bool) bool {
	return slices.ContainsFunc(t.parts(), func(p part) bool {
		if p.atom.derived() {
			return p.atom.x.any(match) || p.atom.y.any(match)
		}
		return match(p.atom)
	})
}

// size counts the atoms of a term and of its operands, up to a little more than limit.
func (t term) size(limit int) (size int) {
	for _, p := range t.parts() {
		if size++; p.atom.derived() && size <= limit {
			size += p.atom.x.size(limit-size) + p.atom.y.size(limit-size)
		}
	}
	return size
}

// interval is the values that a term may have.
type interval struct {
	low, high         float64
	openLow, openHigh bool
}

var anyNumber = interval{low: math.Inf(-1), high: math.Inf(1)}

func point(x float64) interval   { return interval{low: x, high: x} }
func atLeast(x float64) interval { return interval{low: x, high: math.Inf(1)} }
func above(x float64) interval   { return interval{low: x, high: math.Inf(1), openLow: true} }
func below(x float64) interval   { return interval{low: math.Inf(-1), high: x, openHigh: true} }

func (r interval) empty() bool { return r.low > r.high || r.low == r.high && (r.openLow || r.openHigh) }

func (r interval) meet(other interval) interval {
	if other.low > r.low || other.low == r.low && other.openLow {
		r.low, r.openLow = other.low, other.openLow
	}
	if other.high < r.high || other.high == r.high && other.openHigh {
		r.high, r.openHigh = other.high, other.openHigh
	}
	return r
}

func (r interval) within(other interval) bool { return r.meet(other) == r }

func (r interval) plus(other interval) interval {
	return interval{r.low + other.low, r.high + other.high, r.openLow || other.openLow, r.openHigh || other.openHigh}
}

func (r interval) times(factor float64) interval {
	if factor < 0 {
		return interval{r.high * factor, r.low * factor, r.openHigh, r.openLow}
	}
	return interval{r.low * factor, r.high * factor, r.openLow, r.openHigh}
}

// whole narrows the interval to the integers in it.
func (r interval) whole() interval {
	low, high := math.Ceil(r.low), math.Floor(r.high)
	if r.openLow && low == r.low {
		low++
	}
	if r.openHigh && high == r.high {
		high--
	}
	return interval{low: low, high: high}
}
