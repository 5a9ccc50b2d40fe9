package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// unnetworkedKind is sym.Class.LocalKind, but nil if the project has made the class cross the network after all.
func unnetworkedKind(p *lint.Pass, c *sym.Class) *reference.LocalClass {
	kind, routing := c.LocalKind(), reference.Authority().Routing
	if kind == nil || c.FamilyDefines(routing.Callspace, routing.Sender, "IsSupportedForNetworking") {
		return nil
	}
	if c.Is("AActor") && setting.Of(p.Program).Replicates(c).On() || slices.ContainsFunc(c.Methods(), isForeignRPC) {
		return nil
	}
	return kind
}

// isForeignRPC recognises an RPC in a direction that only a modified engine knows, where other classes may be networked.
func isForeignRPC(fn *sym.Function) bool {
	return fn.Reflection().Has("Reliable", "Unreliable") && fn.RPC() == nil
}

func whereabouts(kind *reference.LocalClass) string {
	if kind.ServerOnly {
		return kind.Noun + " exists only on the server"
	}
	return kind.Noun + " is local to its machine"
}

// needsCarrier reports whether a run-time instance of the class replicates only if the project makes it a subobject.
func needsCarrier(c *sym.Class) bool {
	if !c.Is("UObject") || c.EngineBase().Networkable {
		return false
	}
	return c.LocalKind() == nil && !c.FamilyDefines("IsNameStableForNetworking", "IsFullNameStableForNetworking")
}

// outsideConstructor reports whether an instruction is in any other function than a constructor.
func outsideConstructor(n *ir.Instr) bool { return !n.Function().IsConstructor() }

func fieldNames(fields []*sym.Field) (names []string) {
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return names
}

func rpcNames(rpcs []*sym.RPC) (names []string) {
	for _, rpc := range rpcs {
		names = append(names, rpc.Declaration.Name)
	}
	return names
}

// macroNames returns the names of the engine's macros of some kinds.
func macroNames(kinds ...reference.MacroKind) (names []string) {
	for _, macro := range reference.Macros() {
		if slices.Contains(kinds, macro.Kind) {
			names = append(names, macro.Name)
		}
	}
	return names
}

// isBitField is the guess assume.FlagName.
func isBitField(field *sym.Field) bool {
	what, prefixed := strings.CutPrefix(field.Name, "b")
	isUnsigned := field.Type().Name == "uint8" || field.Type().Name == "uint32"
	return isUnsigned && prefixed && what != "" && unicode.IsUpper(rune(what[0]))
}
