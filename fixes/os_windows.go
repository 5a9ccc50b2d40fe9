package fixes

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// commandLineLimit is just under the 32,767 characters that CreateProcess takes.
const commandLineLimit = 32000

// replaceFile keeps trying for a second, because virus scanners and indexers briefly hold new files open.
func replaceFile(from, to string) error {
	for delay := time.Millisecond; ; delay *= 2 {
		err := os.Rename(from, to)
		busy := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || delay > time.Second {
			return err
		}
		time.Sleep(delay)
	}
}

// copyOwner copies the owner and the access list, as far as this account and file system allow.
func copyOwner(file *os.File, from string, _ fs.FileInfo) {
	const object = windows.SE_FILE_OBJECT
	security, err := windows.GetNamedSecurityInfo(from, object, windows.OWNER_SECURITY_INFORMATION|windows.DACL_SECURITY_INFORMATION)
	if err != nil || security == nil {
		return
	}
	if owner, _, err := security.Owner(); err == nil && owner != nil {
		_ = windows.SetNamedSecurityInfo(file.Name(), object, windows.OWNER_SECURITY_INFORMATION, owner, nil, nil, nil)
	}
	if list, _, err := security.DACL(); err == nil && list != nil {
		what := windows.SECURITY_INFORMATION(windows.DACL_SECURITY_INFORMATION)
		if control, _, err := security.Control(); err == nil && control&windows.SE_DACL_PROTECTED != 0 {
			what |= windows.PROTECTED_DACL_SECURITY_INFORMATION
		}
		_ = windows.SetNamedSecurityInfo(file.Name(), object, what, nil, nil, list, nil)
	}
}
