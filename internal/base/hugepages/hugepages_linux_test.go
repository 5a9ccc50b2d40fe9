package hugepages

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"
)

var onHeap []byte

func TestTheHeapIsAdvised(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no large pages")
	}
	onHeap = make([]byte, 8<<20)
	address := uintptr(unsafe.Pointer(&onHeap[0]))
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	holdsIt := false
	for line := range strings.Lines(string(mappings)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x ", &start, &end); err == nil {
			holdsIt = start <= address && address < end
		} else if holdsIt && strings.HasPrefix(line, "VmFlags:") && strings.Contains(line, " hg") {
			return
		}
	}
	t.Error("the heap's mapping lacks the flag hg")
}
