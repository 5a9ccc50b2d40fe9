package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

const namePattern = `[\pL_][\pL\pN_]*`

// Classes of letters are slow to compile, and most commands never need them.
var validName = lazy.Regexp(`^` + namePattern + `$`)

func checkName(name string) error {
	if !validName().MatchString(name) {
		return fmt.Errorf("%q is not a name: use letters, digits and underscores", name)
	}
	return nil
}

func number(word string, least, most int) (int, error) {
	n, err := strconv.Atoi(word)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%q is not a number from %d to %d", word, least, most)
	}
	return n, nil
}

func choices[T any](table map[string]T) string {
	return strings.Join(slices.Sorted(maps.Keys(table)), ", ")
}

func choose[T any](word string, table map[string]T) (T, error) {
	value, ok := table[word]
	if !ok {
		return value, fmt.Errorf("%q is not one of %s", word, choices(table))
	}
	return value, nil
}

var (
	switches   = map[string]bool{"on": true, "off": false}
	dormancies = map[string]sim.Dormancy{"awake": sim.Awake, "all": sim.DormantAll, "initial": sim.DormantInitial}
)

func condition(word string) (c reference.Condition, err error) {
	err = c.UnmarshalText([]byte(word))
	return c, err
}

func literal(word string) sim.Value {
	if word == "null" {
		return sim.Value{}
	}
	return sim.Text(word)
}

// options maps each "flag" or "key=" to what it does with its value.
type options map[string]func(value string) error

func (o options) read(words []string) error {
	for _, word := range words {
		key, value, hasValue := strings.Cut(word, "=")
		if hasValue {
			key += "="
		}
		apply, err := choose(key, o)
		if err == nil {
			err = apply(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sets[T any](to *T, value T) func(string) error {
	return func(string) error {
		*to = value
		return nil
	}
}

func reads[T any](to *T, read func(string) (T, error)) func(string) error {
	return func(word string) (err error) {
		*to, err = read(word)
		return err
	}
}

func counts(to *int, least, most int) func(string) error {
	return reads(to, func(word string) (int, error) { return number(word, least, most) })
}

func picks[T any](to *T, table map[string]T) func(string) error {
	return reads(to, func(word string) (T, error) { return choose(word, table) })
}
