package usage

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// part is code that was written together: a variant of one of the engine's templates, by its folder's name, or one of these.
type part string

const (
	plugins part = "plugins"
	game    part = "game"
)

func partOf(file *sym.File) part {
	for folder := range strings.SplitSeq(filepath.ToSlash(file.Path), "/") {
		if slices.Contains(reference.AboutUsage().TemplateVariants, folder) {
			return part(folder)
		}
	}
	if file.Module != nil && file.Module.Plugin != nil {
		return plugins
	}
	return game
}

// SinglePlayer reports whether some instructions all lie in a part of a networked project that shows no sign of networking, and
// send no RPC. See assume.SinglePlayerPart.
func (a *Analysis) SinglePlayer(route ...*ir.Instr) bool {
	return !slices.ContainsFunc(route, func(n *ir.Instr) bool {
		in := partOf(n.Function().File)
		return in == plugins || n.RPC() != nil || a.networkedParts()[in] || len(a.networkedParts()) == 0
	})
}

func (a *Analysis) findNetworkedParts() map[part]bool {
	networked := map[part]bool{}
	for _, field := range a.p.AllReplicatedFields() {
		networked[partOf(field.Class.File)] = true
	}
	names := slices.Concat(authorityTests(), reference.AboutMachines().Roles, reference.AboutMachines().NetModes)
	for _, rpc := range setting.Of(a.p).AllRPCs() {
		networked[partOf(rpc.Declaration.Class.File)], names = true, append(names, rpc.Declaration.Name)
	}
	for _, fn := range a.p.MentionsInCpp(names...) {
		networked[partOf(fn.File)] = true
	}
	return networked
}

// authorityTests names the tests that tell servers from clients. One for the local player is as common in single-player code.
func authorityTests() []string {
	return slices.DeleteFunc(reference.MachineTestNames(), func(name string) bool {
		test, _ := reference.LookupMachineTest(name)
		return test.True&reference.Servers != 0 && test.True&reference.Clients != 0
	})
}
