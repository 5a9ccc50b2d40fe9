// Package hugepages is imported for its effect: on Linux it asks the kernel to back the heap with large pages. A short run
// otherwise spends a quarter of its time on the faults of small ones.
package hugepages
