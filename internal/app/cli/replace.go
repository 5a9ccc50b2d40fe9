package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// replaceFile gives a file its new text whole or not at all, so that a full disk or an interruption leaves the old one.
func replaceFile(path string, text []byte) error {
	old, err := os.Stat(path)
	switch {
	case err != nil:
		err = writeAndRename(linkTarget(path), text, nil)
	case !old.Mode().IsRegular() || isOwnStream(old):
		err = os.WriteFile(path, text, 0o666) // a device or a pipe, which a rename would destroy
	default:
		err = writeAndRename(linkTarget(path), text, old)
	}
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // without the name of the temporary file
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// isOwnStream recognises /dev/stdout where the shell has sent it to a file.
func isOwnStream(file fs.FileInfo) bool {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, file) {
			return true
		}
	}
	return false
}

// linkTarget returns the file that a path leads to, which need not exist yet.
func linkTarget(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(path), target)
}

func writeAndRename(path string, text []byte, old fs.FileInfo) error {
	// Unlike os.CreateTemp, this leaves the permissions of a new file to the umask.
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".replint-%016x.tmp", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer file.Close()
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some mounts give all files one mode, and refuse
	}
	if _, err := file.Write(text); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
