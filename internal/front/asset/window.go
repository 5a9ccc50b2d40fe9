package asset

const (
	// headSize holds the summary of any package and the tables of most, so that one read settles them.
	headSize = 8 << 10
	// readAhead covers the next few exports, which tend to be of the same class, and wanted too.
	readAhead = 8 << 10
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

// view returns a part of the file, which stays valid while the file is open.
func (f *file) view(offset, size int64) []byte {
	if !f.check(0 <= offset && 0 <= size && size <= f.size-offset, "it is cut short") {
		return nil
	}
	if held := f.window.from(offset); int64(len(held)) < size {
		ahead := min(readAhead, f.size-offset)
		if int64(len(f.bytes)) > f.size { // the exports are scattered, and reading ahead would take memory without bound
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
	used := len(f.bytes)
	if size > cap(f.bytes)-used {
		f.bytes = make([]byte, used, 2*used+size)
	}
	f.bytes = f.bytes[:used+size]
	return f.bytes[used:]
}

// prefetch reads some exports at once, unless they are mostly far apart.
func (f *file) prefetch(objects []object) {
	start, end, wanted := f.size, int64(0), int64(0)
	for _, o := range objects {
		if e := f.export(o); e.size > 0 {
			start, end, wanted = min(start, e.offset), max(end, e.offset+e.size), wanted+e.size
		}
	}
	if wanted > 0 && end-start <= 4*wanted {
		f.view(start, end-start)
	}
}
