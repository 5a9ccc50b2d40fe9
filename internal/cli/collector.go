package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by a fixed amount between collections, instead of doubling. Most of what a run
// allocates stays in use, so a small heap is not worth collecting often, and a large one must not need twice its size.
func paceCollector() {
	const headroom, smallestHeap, leastPercent = 256 << 20, 4 << 20, 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	// The cleanup of an unreachable object runs after the next collection.
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
