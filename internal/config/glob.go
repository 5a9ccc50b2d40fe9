package config

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// globs are lower-case patterns relative to the configuration file. They ignore case on every system,
// so that one file means the same on a Windows desk and a Linux build machine.
type globs []string

func parseGlob(text string) (string, error) {
	pattern := path.Clean(strings.ToLower(strings.ReplaceAll(text, `\`, "/")))
	switch {
	case text == "" || !doublestar.ValidatePattern(pattern):
		return "", fmt.Errorf("%q is not a valid path pattern", text)
	case path.IsAbs(pattern) || strings.HasPrefix(pattern[1:], ":/"):
		return "", fmt.Errorf("%q must be relative to the configuration file", text)
	}
	return pattern, nil
}

// match reports whether a pattern matches target or a folder above it.
func (g globs) match(configPath, target string) bool {
	if len(g) == 0 {
		return false
	}
	relative, err := filepath.Rel(filepath.Dir(configPath), target)
	if err != nil {
		return false
	}
	for name := strings.ToLower(filepath.ToSlash(relative)); name != "."; name = path.Dir(name) {
		for _, pattern := range g {
			if pattern == "." || doublestar.MatchUnvalidated(pattern, name) {
				return true
			}
		}
	}
	return false
}
