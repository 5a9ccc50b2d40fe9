// Package reference is Unreal Engine's networking API as embedded, versioned data.
package reference

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Version is an engine release. The zero Version means none.
type Version struct {
	Major, Minor int
}

// Oldest returns the first release that the data describes.
func Oldest() Version { return Version{4, 27} }

// Latest returns the last release that the data describes.
func Latest() Version { return Version{5, 8} }

// ParseVersion reads "5.4" or "5.4.2". It does not check that the release exists.
func ParseVersion(text string) (Version, error) {
	parts := strings.Split(strings.TrimSpace(text), ".")
	var numbers []int
	for _, part := range parts {
		if n, err := strconv.ParseUint(part, 10, 16); err == nil {
			numbers = append(numbers, int(n))
		}
	}
	if len(numbers) != len(parts) || len(parts) < 2 || len(parts) > 3 {
		return Version{}, fmt.Errorf("%q is not an engine version such as %s", text, Latest())
	}
	return Version{numbers[0], numbers[1]}, nil
}

// ParseSupportedVersion is ParseVersion for a release from Oldest to Latest.
func ParseSupportedVersion(text string) (Version, error) {
	v, err := ParseVersion(text)
	if err == nil && v != Oldest() && (v.Major != Latest().Major || Latest().Before(v)) {
		return Version{}, fmt.Errorf("unknown engine version %s: replint knows %s to %s", v, Oldest(), Latest())
	}
	return v, err
}

// Compare orders versions by age, oldest first.
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor))
}

// Before reports whether v is older than other.
func (v Version) Before(other Version) bool { return v.Compare(other) < 0 }

// AtLeast reports whether v is other or newer.
func (v Version) AtLeast(other Version) bool { return v.Compare(other) >= 0 }

// IsZero reports whether v is no version.
func (v Version) IsZero() bool { return v == Version{} }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v, err = ParseVersion(string(text))
	return err
}
