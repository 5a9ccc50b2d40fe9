package asset

import "slices"

const (
	// headSize holds the summary of any package, and the tables of many.
	headSize = 8 << 10
	// readAhead covers the next few exports, which tend to be of the same class, and wanted too.
	readAhead   = 4 << 10
	streamAhead = 16 << 10
)

// window is the part of a file that was read last.
type window struct {
	offset int64
	data   []byte
}

// from returns what the window holds from an offset on.
func (w window) from(offset int64) []byte {
	if offset < w.offset || offset > w.offset+int64(len(w.data)) {
		return nil
	}
	return w.data[offset-w.offset:]
}

// view returns a part of the file, which stays valid while the file is open, or until the next call of stream.
func (f *file) view(offset, size int64) []byte {
	if !f.check(0 <= offset && 0 <= size && size <= f.size-offset, "it is cut short") {
		return nil
	}
	if held := f.window.from(offset); int64(len(held)) < size {
		ahead := min(readAhead, f.size-offset)
		// With scattered exports, reading ahead would take memory without bound.
		if f.allotted > f.size || offset < int64(f.headerSize) {
			ahead = 0
		}
		data := f.allot(int(max(size, ahead)))
		rest := data[copy(data, held):]
		if n, err := f.source.ReadAt(rest, offset+int64(len(held))); n < len(rest) {
			f.failure = inaccessible(f.asset.Path, err)
			return nil
		}
		f.window = window{offset, data}
	}
	return f.window.from(offset)[:size:size]
}

// allot returns room for some bytes. Earlier views keep the memory that they have.
func (f *file) allot(size int) []byte {
	if f.allotted += int64(size); size > cap(f.bytes)-len(f.bytes) {
		f.bytes = make([]byte, 0, cap(f.bytes)+size)
	}
	used := len(f.bytes)
	f.bytes = f.bytes[:used+size]
	return f.bytes[used:]
}

// stream brings an export into the window, for a reader that goes through the file in order and keeps no bytes. One small
// buffer then serves for all the nodes, which can take megabytes.
func (f *file) stream(o object) {
	e := f.export(o)
	if f.failure != nil || int64(len(f.window.from(e.offset))) >= e.size {
		return
	}
	size := max(e.size, min(streamAhead, f.size-e.offset))
	f.streamed = slices.Grow(f.streamed[:0], int(size))[:size]
	f.window = window{e.offset, f.streamed}
	if n, err := f.source.ReadAt(f.streamed, e.offset); n < len(f.streamed) {
		f.failure = inaccessible(f.asset.Path, err)
	}
}
