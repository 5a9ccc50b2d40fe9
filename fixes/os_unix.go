//go:build unix

package fixes

import (
	"io/fs"
	"os"
	"syscall"
)

// commandLineLimit leaves room for the environment within the smallest limit in use, which is 256 KiB.
const commandLineLimit = 128 << 10

func replaceFile(from, to string) error { return os.Rename(from, to) }

// copyOwner does what it is allowed to: only root can give a file away, but anyone can choose among their groups.
func copyOwner(file *os.File, _ string, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
