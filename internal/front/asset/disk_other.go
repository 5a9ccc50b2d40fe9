//go:build !unix

package asset

import "os"

type diskFile struct{ *os.File }

func openFile(path string) (diskFile, stamp, error) {
	source, err := os.Open(path)
	if err != nil {
		return diskFile{}, stamp{}, err
	}
	info, err := source.Stat()
	if err != nil {
		diskFile{source}.close()
		return diskFile{}, stamp{}, err
	}
	return diskFile{source}, stamp{info.Size(), info.ModTime().UnixNano()}, nil
}

func (d diskFile) close() { _ = d.Close() }
