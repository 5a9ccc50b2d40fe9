package reference

import (
	"fmt"
	"strings"
	"sync"
)

// Member is a field, a method or a free function of any supported release, deprecated ones included. The data holds
// those that matter for replication or lead to another engine object, so a missing name proves nothing.
type Member struct {
	Name      string
	Type      string // the field's or result's type as C++ spells it, with T* for TObjectPtr<T>
	Method    bool
	Templated bool // given a template argument T, the result is T*
}

// UnmarshalText reads a declaration: "float Score", "AActor* GetOwner()", or "AActor* GetOwner<>()" when templated.
func (m *Member) UnmarshalText(text []byte) error {
	rest, method := strings.CutSuffix(string(text), "()")
	rest, templated := strings.CutSuffix(rest, "<>")
	space := strings.LastIndexByte(rest, ' ')
	name := rest[space+1:]
	if space <= 0 || name == "" || strings.ContainsAny(name, "*&<>(),") || templated && !method {
		return fmt.Errorf("%q is not a declaration such as \"AActor* GetOwner()\"", text)
	}
	*m = Member{Name: name, Type: rest[:space], Method: method, Templated: templated}
	return nil
}

// LookupFunction returns a free function such as "Cast" or a static one such as
// "UGameplayStatics::GetPlayerController", or nil.
func LookupFunction(name string) *Member { return functions()[name] }

type memberFile struct {
	Functions []Member
	Classes   map[string][]Member
}

var (
	members   = sync.OnceValue(func() memberFile { return load[memberFile]("members.toml") })
	functions = sync.OnceValue(func() map[string]*Member { return valid(buildFunctions(members().Functions)) })
)

func buildFunctions(list []Member) (map[string]*Member, error) {
	var found problems
	checkNames(&found, "functions", list, func(m Member) string { return m.Name })
	byName := make(map[string]*Member, len(list))
	for i, function := range list {
		found.addIf(!function.Method, function.Name, "is not a function")
		byName[function.Name] = &list[i]
	}
	return byName, found.err()
}

// Functions returns every free and static function, sorted by name.
func Functions() []*Member { return sortedValues(functions()) }
