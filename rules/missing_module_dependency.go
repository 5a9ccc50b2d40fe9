package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/internal/rewrite/edit"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "missing-module-dependency", Category: lint.Setup, Severity: diag.Warning, BreaksBuild: true,
		Summary: "A module uses push-model marks or fast arrays but does not depend on NetCore",
		Details: `Dirty marks and, in Unreal 5, fast arrays call into the NetCore module. Without the dependency the code
compiles and then fails to link, but only in some targets: a monolithic build hides the omission, and marks are empty
unless push model is compiled in. Each module is reported once. A fast array is a note when the engine's version is unknown.`,
		Silent: []string{
			"NetCore is a public dependency of another of the project's modules that this one uses.",
			"Build.cs adds dependencies in a way that cannot be read.",
		},
		Bad:     `PublicDependencyModuleNames.AddRange(new string[] { "Core", "Engine" });`,
		Good:    `PublicDependencyModuleNames.AddRange(new string[] { "Core", "Engine", "NetCore" });`,
		Fix:     "Adds NetCore to Build.cs, as a public dependency if a header uses it. It is safe if the engine's version is known.",
		NoModel: "This is a link error, not behaviour at run time.",
		Run:     missingModuleDependency,
	})
}

func missingModuleDependency(p *lint.Pass) {
	const module = "NetCore"
	reported := map[*project.Module]bool{}
	lacks := func(f *cpp.File) bool {
		return f != nil && f.Reported && !reported[f.Module] && !p.Project.MaySee(f.Module, module)
	}
	report := func(about lint.About, file *cpp.File, f diag.Finding, use string) {
		reported[file.Module] = true
		f.Severity, f.Subject = diag.Warning, file.Module.Name
		f.Help = fmt.Sprintf("add %q to the dependencies in %s.Build.cs", module, file.Module.Name)
		f.Message = fmt.Sprintf("module %s does not depend on %s, so %s", file.Module.Name, module, use)
		if edits, ok := edit.Dependency(p.Project, file, module); ok {
			if f.Fix = (&diag.Fix{Title: "depend on " + module, Edits: edits}); !p.Project.Engine.Known {
				f.Fix.Safety = diag.Unsafe
			}
		}
		if about.Instr == nil && !p.Project.Engine.Known {
			f.Severity = diag.Note
		}
		p.Report(about, f)
	}
	for _, array := range p.Index.FastArrays() {
		if c := array.Class; p.Project.Engine.Version.Major >= 5 && c.Reflected() && lacks(cpp.FileOf(c.File)) {
			report(lint.About{Class: c}, cpp.FileOf(c.File), diag.Finding{Span: c.Span(), Symbol: c.Name},
				"this fast array fails to link in modular Unreal 5 builds, such as the editor's")
		}
	}
	for _, fn := range p.Program.MentionsInCpp(macroNames(reference.MacroMarkDirty, reference.MacroAssignAndMark)...) {
		if !lacks(cpp.FileOf(fn.File)) {
			continue
		}
		instrs := p.Program.Body(fn).Instrs
		if i := slices.IndexFunc(instrs, func(n *ir.Instr) bool { return n.Op == ir.OpMark }); i >= 0 {
			report(lint.About{Instr: instrs[i]}, cpp.FileOf(fn.File), diag.Finding{},
				"this mark fails to link in modular builds that have push model compiled in")
		}
	}
}
