package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 32 << 20

// Overlay holds bytes that stand in for files on disk, by absolute path: unsaved buffers and fixes not yet written.
// A nil Overlay reads the disk alone.
type Overlay map[string][]byte

// Read returns the decoded file at path. Its errors give the cause without the path.
func (o Overlay) Read(path string) (*File, error) {
	if raw, ok := o[path]; ok {
		return New(path, raw), nil
	}
	raw, err := readRegular(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, err
	}
	return New(path, raw), nil
}

func readRegular(path string) ([]byte, error) {
	// An ordinary open of a named pipe would wait for ever.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)
	}
	raw := make([]byte, info.Size())
	if _, err := io.ReadFull(file, raw); err != nil {
		return nil, err
	}
	return raw, nil
}
