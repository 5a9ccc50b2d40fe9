package sym

import (
	"slices"
	"strings"
)

// Access is a member's visibility.
type Access uint8

// The access levels.
const (
	Public Access = iota
	Protected
	Private
)

// Reflection is what a UCLASS, USTRUCT, UPROPERTY or UFUNCTION says. Its queries accept a nil Reflection, and ignore
// case as the engine does.
type Reflection struct {
	Specifiers []Specifier
}

// Specifier is one entry of a reflection macro. Those inside meta=(...) are not listed.
type Specifier struct {
	Name  string
	Value string // unquoted
}

func (r *Reflection) find(name string) *Specifier {
	for i := 0; r != nil && i < len(r.Specifiers); i++ {
		if written := r.Specifiers[i].Name; len(written) == len(name) && strings.EqualFold(written, name) {
			return &r.Specifiers[i]
		}
	}
	return nil
}

// Has reports whether any of the specifiers is present.
func (r *Reflection) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.find(name) != nil })
}

// Value returns the value of the first specifier with a name, or "".
func (r *Reflection) Value(name string) string {
	if s := r.find(name); s != nil {
		return s.Value
	}
	return ""
}
