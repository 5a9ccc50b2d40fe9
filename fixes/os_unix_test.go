//go:build unix

package fixes

import (
	"os"
	"syscall"
	"testing"
)

func TestTheOwnerIsKept(t *testing.T) {
	p := newProject(t, tree{"a": "old"})
	if err := os.Chown(p.path("a"), 1234, 5678); err != nil {
		t.Skip("only root can give a file away")
	}
	p.run(rewrite("a", "old", "new"))
	p.expect(tree{"a": "new"})
	var stat syscall.Stat_t
	must(t, syscall.Stat(p.path("a"), &stat))
	if stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("the owner became %d:%d", stat.Uid, stat.Gid)
	}
}
