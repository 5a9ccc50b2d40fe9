package hugepages

import (
	"runtime/debug"
	"syscall"
)

// padding is never touched. It keeps later allocations out of the large page in which the heap began, which has small ones by now.
var padding []byte

// This package imports little, so it loads before the others have allocated.
func init() {
	const hugePage, size = 2 << 20, 128 << 20
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	padding = make([]byte, hugePage)
	for _, memory := range [...][]byte{padding, make([]byte, size)} {
		_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // advice, which a kernel may decline
	}
	debug.FreeOSMemory() // hands the range to later allocations, known to be zero
}
