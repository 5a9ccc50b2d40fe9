// Package lazy puts off the work on a package's variables that most runs never need.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles an expression on first use.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
