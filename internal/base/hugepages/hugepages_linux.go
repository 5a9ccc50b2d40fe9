package hugepages

// Go has no setting for this. In a program with C code, its runtime gets memory from the C library's mmap, which the linker can
// lead through a wrapper. Should the runtime come to ask in other sizes, only speed is lost.

/*
#cgo LDFLAGS: -Wl,--wrap=mmap
#include <sys/mman.h>

enum {
	heap_step = 4 << 20,       // the least by which the heap grows, inside a range that it has reserved
	records_block = 256 << 10, // holds the runtime's own records, and is soon used up
};

void *__real_mmap(void *, size_t, int, int, int, off_t);

void *__wrap_mmap(void *address, size_t length, int protection, int flags, int file, off_t offset) {
	int is_memory = flags & MAP_ANONYMOUS && protection & PROT_WRITE;
	if (is_memory && length == records_block) flags |= MAP_POPULATE;
	void *mapped = __real_mmap(address, length, protection, flags, file, offset);
	if (is_memory && mapped != MAP_FAILED && flags & MAP_FIXED && length >= heap_step) {
		madvise(mapped, length, MADV_HUGEPAGE); // advice, which a kernel may decline
	}
	return mapped;
}
*/
import "C"
