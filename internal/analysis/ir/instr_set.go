package ir

// instrSet holds instructions of one function. For most functions it needs no allocation.
type instrSet struct {
	first [8]uint64
	rest  []uint64
}

// add reports whether an instruction was not in the set. A constant never is.
func (s *instrSet) add(n *Instr) bool {
	if n.ID < 0 {
		return true
	}
	words, at := s.first[:], n.ID/64
	if at >= len(words) {
		if at -= len(words); at >= len(s.rest) {
			s.rest = append(s.rest, make([]uint64, at+1-len(s.rest))...)
		}
		words = s.rest
	}
	before := words[at]
	words[at] |= 1 << (n.ID % 64)
	return words[at] != before
}
