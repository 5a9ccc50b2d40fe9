// Package hugepages is imported for its effect: on Linux it asks the kernel to back the start of the heap with large pages. A short
// run otherwise spends a fifth of its time on the faults of small ones. Only the pages that come to be used take memory.
package hugepages
