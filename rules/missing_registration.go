package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/rewrite/edit"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "missing-registration", Category: lint.Core, Severity: diag.Error, Convention: true,
		Summary: "A replicated property is not registered in GetLifetimeReplicatedProps",
		Details: `Up to Unreal 5.5, or with auto-registration off, an unregistered property never leaves the server. From 5.6
the engine registers it by itself, so it works only while that setting is on, and cannot have a condition or use the push
model. A class that declares replicated properties and never defines the function does not link on any version.

It is an error if the module does not link, or if the property is not sent although the server changes it and clients read
it. Otherwise it is a warning, which says so when nothing is lost today. A registration that a build switch leaves out of a
build that can be a server is a warning too.`,
		Silent: []string{
			"A `DISABLE_` or `RESET_` macro names the property.",
			"It is registered through a wrapper macro, a helper, or under an `#if` whose value is unknown.",
			"Every subclass registers it. If only some do, that is a note.",
			"The class's source file is not in the project, or was not understood.",
		},
		Bad: `
UPROPERTY(Replicated)
int32 Loot;

void ACrate::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
}`,
		Good: `
void ACrate::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(ACrate, Loot);
}`,
		Fix: `Adds a plain ` + "`DOREPLIFETIME`" + `, with the function and the include if they are missing. An attribute gets
` + "`REPNOTIFY_Always`" + `. It is safe where the engine already sends the property that way, and unsafe elsewhere. There is no
fix where clients set the property themselves and it is not sent, since the server's value would start to overwrite theirs,
nor for a class that never replicates.`,
		Run: missingRegistration,
	})
}

func missingRegistration(p *lint.Pass) {
	for _, field := range p.Index.ReplicatedFields() {
		c := field.Class
		handled := func(c *sym.Class) bool { return registration.Of(p.Program).Handles(c, field) }
		lifetime := registration.Of(p.Program).Lifetime(c)
		if c.IsObject() && lifetime != nil {
			checkBuilds(p, field, lifetime)
		}
		if !c.IsObject() || handled(c) || lifetime == nil && !c.HasSources() {
			continue
		}
		if slices.ContainsFunc(c.Descendants(), handled) {
			checkSubclasses(p, field, handled)
			continue
		}
		p.Report(lint.About{Class: c, Field: field}, unregistered(p, field, lifetime))
	}
}

func unregistered(p *lint.Pass, field *sym.Field, lifetime *registration.Lifetime) diag.Finding {
	c, auto := field.Class, p.Project.Settings.AutoRegistration.On
	f := diag.Finding{
		Severity: diag.Error, Span: field.Span(), Symbol: field.Symbol(), Fix: addRegistration(p, field),
		Help: fmt.Sprintf("add %s, with a condition if not every player should have it, or remove the specifier%s",
			registrationOf(c.Name, field), removalCaution(p, field)),
	}
	if f.Fix != nil && (!auto || !p.Project.Engine.Known || field.IsAttribute()) {
		f.Fix.Safety = diag.Unsafe
	}
	if lifetime == nil {
		f.Message = fmt.Sprintf("%s is replicated but %s never defines %s, so the module does not link",
			field.Name, c.Name, registration.LifetimeFunction)
		return f
	}
	f.Message = field.Name + " is replicated but never registered: " + fateOfUnregistered(p, field)
	f.Related = []diag.Related{{Span: lifetime.Function.Span(), Message: "not registered here"}}
	if kind := unnetworkedKind(p, c); kind != nil && !c.Is("AActor") { // an actor's replication may be switched on
		f.Fix = nil
		f.Help = fmt.Sprintf("registering it would not help, since %s: remove the specifier, and move the value to %s if other machines need it",
			whereabouts(kind), kind.Instead)
	}
	if auto && p.Project.Engine.Known {
		f.Severity = diag.Warning
		return f
	}
	lost := stakeIn(p, field)
	if auto || !lost.certain {
		f.Severity = diag.Warning
	}
	if lost.partial {
		f.Message += "; " + lost.spared + ", but only to a constant, and the server gives it other values too"
	} else if lost.spared != "" {
		if lost.route.Means == usage.NoMeans {
			f.Message += "; nothing is lost today, since " + lost.spared
		} else { // another route need not carry every value
			f.Message += "; clients may not miss it today, since " + lost.spared
		}
		if f.Fix != nil {
			f.Help = fmt.Sprintf("remove the specifier, or, if clients are to receive it, add %s, with a condition if not every player should have it",
				registrationOf(c.Name, field))
		}
	}
	if lost.route.Means != usage.NoMeans {
		f.Fix = nil
		f.Help = "remove the specifier, or register it and remove the clients' own write, which the server's value would overwrite"
		f.Related = append(f.Related, diag.Related{Span: lost.route.Write.Span(), Message: "clients set it here"})
	}
	return f
}

// removalCaution says when the specifier can go. It names a write or read that may need the property to replicate, if its machine is unproven.
func removalCaution(p *lint.Pass, field *sym.Field) string {
	uses := usage.Of(p.Program)
	if write, proven := uses.ServerWrite(field); write != nil && !proven {
		return ", but only if the server never writes it, as it may at " + write.Span().Brief()
	}
	if read, proven := uses.ClientRead(field); read != nil && !proven {
		return ", but only if no client reads it, as one may at " + read.Span().Brief()
	}
	return " if no client needs it"
}

// registrationOf spells the macro. An attribute's notify must also run when a client has predicted the value.
func registrationOf(class string, field *sym.Field) string {
	if field.IsAttribute() && field.NotifyName() != "" {
		return fmt.Sprintf("DOREPLIFETIME_CONDITION_NOTIFY(%s, %s, COND_None, REPNOTIFY_Always)", class, field.Name)
	}
	return fmt.Sprintf("DOREPLIFETIME(%s, %s)", class, field.Name)
}

// checkBuilds reports a property that is registered, but not in every build that has it and can be a server.
func checkBuilds(p *lint.Pass, field *sym.Field, lifetime *registration.Lifetime) {
	fn, lacking := lifetime.Function, registration.Of(p.Program).LackingBuilds(field)
	if lacking == 0 {
		return
	}
	p.Report(lint.About{Class: field.Class, Field: field}, diag.Finding{
		Severity: diag.Warning, Span: field.Span(), Symbol: field.Symbol(),
		Message: fmt.Sprintf("%s is replicated but not registered in %s: %s", field.Name, lacking, fateOfUnregistered(p, field)),
		Help:    "register it in every build, or disable it with DISABLE_REPLICATED_PROPERTY in the others",
		Related: []diag.Related{{Span: fn.Span(), Message: "registered here for some builds"}},
	})
}

func fateOfUnregistered(p *lint.Pass, field *sym.Field) string {
	with := "it reaches every player, but only while the engine's auto-registration is on"
	if field.IsAttribute() && field.NotifyName() != "" {
		with = "the engine sends it without REPNOTIFY_Always, so a client that predicted the value skips " + field.NotifyName()
	}
	return byAutoRegistration(p, "clients never receive it", with)
}

// checkSubclasses notes a property that is left to the subclasses to register, when some of them do not.
func checkSubclasses(p *lint.Pass, field *sym.Field, handled func(*sym.Class) bool) {
	var lacking []string
	for _, c := range field.Class.Descendants() {
		if !handled(c) && len(c.Descendants()) == 0 && c.HasSources() {
			lacking = append(lacking, c.Name)
		}
	}
	if len(lacking) > 0 {
		p.Report(lint.About{Class: field.Class, Field: field}, diag.Finding{
			Severity: diag.Note, Span: field.Span(), Symbol: field.Symbol(),
			Message: fmt.Sprintf("%s is registered only by some subclasses: for %s, ", field.Name,
				listOf(lacking)) + fateOfUnregistered(p, field),
			Help: "register it in " + field.Class.Name + " instead",
		})
	}
}

const registrationHeader = "Net/UnrealNetwork.h"

func addRegistration(p *lint.Pass, field *sym.Field) *diag.Fix {
	c := field.Class
	if cpp.FileOf(c.File).InConditional(cpp.FieldDecl(field).NamePos) {
		return nil // the registration would need the same #if
	}
	statement := func(class string) string { return registrationOf(class, field) + ";" }
	var (
		added diag.Edit
		file  *cpp.File
		ok    bool
	)
	if lifetime := registration.Of(p.Program).Lifetime(c); lifetime == nil {
		header := fmt.Sprintf("void %s::%s(TArray<FLifetimeProperty>& OutLifetimeProps) const", c.Name, registration.LifetimeFunction)
		added, file, ok = edit.Define(c, header, "Super::"+registration.LifetimeFunction+"(OutLifetimeProps);", statement(c.Name))
	} else if fn := lifetime.Function; len(fn.Params()) == 1 && fn.Params()[0].Name == "OutLifetimeProps" &&
		!namedInOtherBuild(fn, field) { // the macros use that name
		file = cpp.FileOf(fn.File)
		added, ok = edit.Append(fn, statement(edit.ClassName(c, fn)))
	}
	if !ok {
		return nil
	}
	fix := &diag.Fix{Title: "register " + field.Name, Edits: []diag.Edit{added}}
	showsInclude := func(step registration.Registration) bool {
		return step.Macro != nil && cpp.FileOf(step.Function.File) == file &&
			!file.InConditional(cppparse.Pos{Start: int32(step.Span().Start), End: int32(step.Span().End)})
	}
	if lifetime := registration.Of(p.Program).Lifetime(c); lifetime == nil || !slices.ContainsFunc(lifetime.Steps, showsInclude) {
		fix.Edits = append(fix.Edits, edit.Include(file, registrationHeader)...)
	}
	return fix
}

// namedInOtherBuild reports whether an arm that is not compiled names the property. A second registration would conflict there.
func namedInOtherBuild(fn *sym.Function, field *sym.Field) bool {
	body := cpp.FileOf(fn.File).Span(cpp.DefOf(fn).Body)
	return slices.ContainsFunc(cppparse.Lex(body.Text()), func(t cppparse.Token) bool {
		return t.Text == field.Name && cpp.FileOf(fn.File).Syntax.Skipped(body.Start+int(t.Start))
	})
}
