package reference

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

//go:embed data/*.toml
var dataFiles embed.FS

// load decodes data/<name>. It panics on bad data, which is compiled in and so is a defect that the tests catch.
func load[T any](name string) T {
	text, err := dataFiles.ReadFile("data/" + name)
	if err != nil {
		panic(err)
	}
	value, err := decode[T](text)
	if err != nil {
		panic(fmt.Errorf("reference data %s: %w", name, err))
	}
	return value
}

// decode reads TOML and rejects keys that T lacks.
func decode[T any](text []byte) (T, error) {
	var value T
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&value)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err = fmt.Errorf("%w\n%s", err, unknown.String())
	}
	return value, err
}

// valid unwraps the result of validating embedded data, and panics like load.
func valid[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("reference data: %w", err))
	}
	return value
}

// problems collects everything wrong with a data file, so that one run lists it all.
type problems []error

func (p *problems) addIf(wrong bool, entry, what string) {
	if wrong {
		*p = append(*p, fmt.Errorf("%s: %s", entry, what))
	}
}

func (p problems) err() error { return errors.Join(p...) }

// parseEnum sets *value to the position of text in names.
func parseEnum[T ~uint8](value *T, names []string, text []byte) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(names, ", "))
	}
	*value = T(i)
	return nil
}

// released reports whether v is zero or a release from 4.0 to Latest.
func released(v Version) bool {
	ue4 := v.Major == Oldest().Major && !Oldest().Before(v)
	ue5 := v.Major == Latest().Major && !Latest().Before(v)
	return v.IsZero() || ue4 || ue5
}
