package gcpace

import (
	"runtime/debug"
	"syscall"
)

// UseHugePages asks the kernel to back the start of the heap with large pages. A short run otherwise spends a quarter of
// its time on the faults of small ones. Only the pages that come to be used take memory.
func UseHugePages() {
	const size = 128 << 20
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // advice, which a kernel may decline
	debug.FreeOSMemory()                                           // hands the range to later allocations, known to be zero
}
