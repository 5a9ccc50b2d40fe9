package fixes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// stagedFile is a change with both of its versions in temporary files beside the target, so that neither making
// it nor undoing it needs more disk space.
type stagedFile struct {
	Change
	fixed, backup string // empty once the file is no longer there to clean up
}

// write makes all the changes or none. Their paths must be resolved and distinct.
func write(ctx context.Context, changes []Change, replace func(from, to string) error) error {
	files := make([]stagedFile, len(changes))
	defer func() {
		for _, file := range files {
			file.cleanUp()
		}
	}()
	for i, change := range changes {
		if err := ctx.Err(); err != nil {
			return err
		}
		files[i].Change = change
		if err := files[i].stage(); err != nil {
			return rollBack(nil, writeError(change.Path, err), replace)
		}
	}
	for i := range files {
		if err := ctx.Err(); err != nil {
			return rollBack(files[:i], err, replace)
		}
		if err := files[i].commit(replace); err != nil {
			return rollBack(files[:i], writeError(files[i].Path, err), replace)
		}
	}
	return nil
}

func writeError(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cause(err))
}

func (f *stagedFile) stage() error {
	info, err := inspect(f.Change)
	if err != nil {
		return err
	}
	if f.fixed, err = writeBeside(f.Path, f.After, info); err != nil {
		return err
	}
	if f.backup, err = writeBeside(f.Path, f.Before, info); err != nil {
		return err
	}
	// A restored file should not look edited to a build tool. Only the owner may set times, so this can fail.
	_ = os.Chtimes(f.backup, time.Time{}, info.ModTime())
	return nil
}

func (f *stagedFile) commit(replace func(from, to string) error) error {
	// Staging a large batch leaves an editor time to save.
	if _, err := inspect(f.Change); err != nil {
		return err
	}
	if err := replace(f.fixed, f.Path); err != nil {
		return err
	}
	f.fixed = ""
	return nil
}

func (f stagedFile) cleanUp() {
	for _, name := range []string{f.fixed, f.backup} {
		if name != "" {
			os.Remove(name)
		}
	}
}

// rollBack restores the files already replaced. It returns the failure, with what became of them.
func rollBack(replaced []stagedFile, failure error, replace func(from, to string) error) error {
	var lost []error
	for i := range replaced {
		file := &replaced[i]
		if err := replace(file.backup, file.Path); err != nil {
			lost = append(lost, fmt.Errorf("cannot restore %s: %w; its original is in %s", file.Path, cause(err), file.backup))
		}
		file.backup = ""
	}
	if len(lost) > 0 {
		return errors.Join(failure, errors.Join(lost...))
	}
	return fmt.Errorf("%w; no file was changed", failure)
}

// writeBeside creates a temporary file with the directory, mode and owner of target. It returns the name of any
// file that it created, even with an error.
func writeBeside(target string, content []byte, info fs.FileInfo) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(target), ".replint-*.tmp")
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err == nil {
		copyOwner(file, target, info) // first, because it clears the set-ID bits
		err = copyMode(file, info)
	}
	if err == nil {
		err = file.Sync()
	}
	return file.Name(), errors.Join(err, file.Close())
}

// copyMode changes nothing when it need not, because some mounts give all files one mode and refuse any change.
func copyMode(file *os.File, from fs.FileInfo) error {
	if info, err := file.Stat(); err == nil && info.Mode() == from.Mode() {
		return nil
	}
	return file.Chmod(from.Mode())
}
