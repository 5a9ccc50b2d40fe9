package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/rewrite/edit"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "subobject-not-networkable", Category: lint.Setup, Severity: diag.Note,
		Summary: "A replicated subobject's class does not override IsSupportedForNetworking",
		Details: `An object made at run time does not support networking unless its class says so. As a subobject it
replicates all the same, but a reference that is sent before it can arrive null, and an RPC on it raises an ensure.`,
		Silent: []string{
			"An ancestor or a subclass overrides the method, or the engine's base class supports networking.",
			"The object is only ever a default subobject, whose name is stable.",
		},
		Bad: `
class UQuest : public UObject
{
};`,
		Good: `
class UQuest : public UObject
{
public:
	virtual bool IsSupportedForNetworking() const override { return true; }
};`,
		Fix: "Adds the override at the end of the class. It is safe.",
		Run: subobjectNotNetworkable,
	})
}

func subobjectNotNetworkable(p *lint.Pass) {
	const method = "IsSupportedForNetworking"
	subobjects, _ := setting.Of(p.Program).Subobjects()
	seen := map[*sym.Class]bool{}
	for _, subobject := range subobjects {
		c := subobject.Class
		if seen[c] || !c.Reflected() || cpp.ClassDecl(c).Broken {
			continue
		}
		if seen[c] = true; !needsCarrier(c) || c.FamilyDefines(method) {
			continue
		}
		if made := setting.Of(p.Program).Creations(c); len(made) > 0 && !slices.ContainsFunc(made, outsideConstructor) {
			continue
		}
		f := diag.Finding{
			Severity: diag.Note, Span: c.Span(), Symbol: c.Name, Help: "override " + method + " to return true",
			Message: fmt.Sprintf("%s replicates as a subobject but does not override %s: references to it can arrive null on clients",
				c.Name, method),
			Related: []diag.Related{{Span: subobject.Instr.Span(), Message: "replicated here"}},
		}
		if added, ok := edit.PublicMember(c, "virtual bool "+method+"() const override { return true; }"); ok {
			f.Fix = &diag.Fix{Title: "override " + method, Edits: []diag.Edit{added}}
		}
		p.Report(lint.About{Class: c}, f)
	}
}
