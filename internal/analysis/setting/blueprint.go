package setting

import (
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
)

// switchedByName returns a Blueprint that switches replication on for a default subobject of a class, or "". An asset records
// the class that the subobject had when it was saved, so only the name shows that it is the same one.
func (a *Analysis) switchedByName(c *sym.Class) (path string) {
	if !c.Is("UActorComponent") || c.InBlueprint() || len(a.p.Blueprints()) == 0 {
		return ""
	}
	for _, made := range a.Creations(c) {
		holder := made.Function().Class
		if !made.Function().IsConstructor() {
			continue
		}
		made.Arg(0).DependsOn(func(v *ir.Instr) bool {
			if _, name, quoted := strings.Cut(strings.TrimSuffix(v.Constant(), `"`), `"`); quoted {
				path = a.p.Project.Blueprints().ReplicatingSubobject(name, familyNames(holder)...)
			}
			return path != ""
		})
		if path != "" {
			break
		}
	}
	return path
}
