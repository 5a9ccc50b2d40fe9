//go:build unix

package asset

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// diskFile is a bare descriptor. An os.File, with its poller and cleanup, costs about as much as reading a package's tables.
type diskFile int

func openFile(path string) (diskFile, stamp, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0) })
	if err != nil {
		return 0, stamp{}, err
	}
	var info unix.Stat_t
	if _, err := uninterrupted(func() (int, error) { return 0, unix.Fstat(fd, &info) }); err != nil {
		diskFile(fd).close()
		return 0, stamp{}, err
	}
	return diskFile(fd), stamp{info.Size, info.Mtim.Nano()}, nil
}

func (d diskFile) ReadAt(into []byte, offset int64) (done int, err error) {
	for done < len(into) {
		n, err := uninterrupted(func() (int, error) { return unix.Pread(int(d), into[done:], offset+int64(done)) })
		if err != nil {
			return done, err
		} else if n == 0 {
			return done, io.EOF
		}
		done += n
	}
	return done, nil
}

func (d diskFile) close() { _ = unix.Close(int(d)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
