package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/rewrite/edit"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "unsupported-type", Category: lint.Build, Severity: diag.Error,
		Summary: "A map or set is replicated, or a struct's member is marked Replicated",
		Details: `The engine cannot send a TMap or a TSet. Unreal Header Tool rejects one as a replicated property, as an RPC's
parameter, or as a reflected member of a struct that is either. It also rejects Replicated and ReplicatedUsing inside
a struct, whose reflected members are all sent along with it.

A map or set is a warning where the build may let it through, so that it arrives empty: inside the elements of an
array, before Unreal 5.1, or when the version is unknown.`,
		Silent: []string{
			"The member is `NotReplicated`, has no `UPROPERTY`, or is under an `#if`.",
			"The struct has its own `NetSerialize`, with the trait.",
			"The map is in an object that the property points to.",
		},
		Bad: `
UPROPERTY(Replicated)
TMap<FName, int32> Stock;`,
		Good: `
UPROPERTY(Replicated)
TArray<FStockEntry> Stock;`,
		Fix:     "Removes `Replicated` from a struct's member. There is none for `ReplicatedUsing`, maps or sets.",
		NoModel: "The model has no maps or sets, and does not check what builds.",
		Run:     unsupportedType,
	})
}

func unsupportedType(p *lint.Pass) {
	for _, field := range p.Index.ReplicatedFields() {
		about, f := lint.About{Class: field.Class, Field: field}, diag.Finding{Span: field.Span(),
			Symbol: field.Symbol(), Subject: field.Name}
		if field.Class.IsReflectedStruct() {
			reportReplicatedMember(p, about, f)
		} else {
			reportHashedPart(p, about, f, field.Type(), "replicated property "+field.Name)
		}
	}
	for _, fn := range p.Index.ReflectedMethods() {
		if !cpp.DeclOf(fn).Reflection.Has("Server", "Client", "NetMulticast", "Remote") {
			continue
		}
		for _, param := range fn.Params() {
			f := diag.Finding{Span: fn.DeclSpan(), Symbol: fn.Symbol(), Subject: param.Name}
			reportHashedPart(p, lint.About{Function: fn}, f, param.Type, "parameter "+param.Name+" of the RPC "+fn.Name)
		}
	}
}

func reportReplicatedMember(p *lint.Pass, about lint.About, f diag.Finding) {
	field := about.Field
	f.Severity, f.Message = diag.Error, field.Name+" is marked as replicated inside a struct"+headerToolRejects
	f.Help = "remove the specifier, and put it on the property that holds the struct"
	if specifier := cpp.FieldDecl(field).Reflection.Find("Replicated"); specifier != nil && field.NotifyName() == "" {
		if drop, ok := edit.DropSpecifier(cpp.FileOf(field.Class.File), cpp.FieldDecl(field).Reflection, specifier); ok {
			f.Fix = &diag.Fix{Title: "remove Replicated", Edits: []diag.Edit{drop}}
		}
	}
	p.Report(about, f)
}

func reportHashedPart(p *lint.Pass, about lint.About, f diag.Finding, t sym.Type, what string) {
	container, path := t.HashedPart()
	if container == "" {
		return
	}
	f.Help = "send an array of entries instead, and rebuild the lookup on clients"
	f.Message = fmt.Sprintf("the %s is a %s", what, container)
	inArray := t.Name != container && t.Class == nil
	if len(path) > 0 {
		member := path[len(path)-1]
		inArray = inArray || slices.ContainsFunc(path[:len(path)-1], func(outer *sym.Field) bool { return outer.Type().Class == nil })
		f.Message = fmt.Sprintf("the %s holds the %s %s", what, container, member.Symbol())
		f.Help = "mark " + member.Name + " NotReplicated, or " + f.Help
		f.Related = []diag.Related{{Span: member.Span(), Message: "declared here"}}
	}
	switch engine := p.Project.Engine; {
	case inArray:
		f.Severity, f.Message = diag.Warning, f.Message+", which the engine cannot send: if that builds, it arrives empty"
	case engine.Known && (engine.Version.Major > 5 || engine.Version.Major == 5 && engine.Version.Minor > 0):
		f.Severity, f.Message = diag.Error, f.Message+headerToolRejects
	default:
		f.Severity, f.Message = diag.Warning, f.Message+": recent engines refuse to build it, and no older engine sends it"
	}
	p.Report(about, f)
}
