package project

import (
	"strings"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
)

const gitConflict, perforceConflict = "<<<<<<< ", ">>>> ORIGINAL "

// damage returns why a descriptor, ini file or build script does not hold what its author wrote, or nil.
func damage(file *source.File) *diag.Incomplete {
	switch {
	case strings.Contains(file.Text, "\x00"):
		return &diag.Incomplete{Line: 1, Reason: "not a text file"}
	case strings.HasPrefix(file.Text, "version https://git-lfs"):
		return &diag.Incomplete{Line: 1, Reason: "a Git LFS pointer, not the file itself"}
	}
	number := 0
	for line := range strings.Lines(file.Text) {
		if number++; strings.HasPrefix(line, gitConflict) || strings.HasPrefix(line, perforceConflict) {
			return &diag.Incomplete{Line: number, Reason: "a merge conflict is not resolved"}
		}
	}
	return nil
}
