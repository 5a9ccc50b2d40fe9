package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "not-replicated", Category: lint.Setup, Severity: diag.Warning,
		Summary: "An actor or component has replicated members or RPCs, but nothing switches its replication on",
		Details: `Actors and components do not replicate unless told to. Until then their Replicated properties stay on the
server, and an actor's RPCs reach no other machine.

A Blueprint can tick the Replicates box, so this is a warning only when all of the project's Blueprints could be read
and the class is in use, or when clients need a value from an instance that no Blueprint can edit: one that C++ creates by its
exact class during play, or keeps in a member that the editor does not show. It is a note when a constructor switches replication off, when a call on an object of
unknown class may switch it on, and for a component that has only RPCs, which work if both sides build it with the actor.
So is a class without RPCs whose values all reach clients another way, such as a multicast.`,
		Silent: []string{
			"The class, an ancestor, a subclass, its owner or its spawner switches it on, in a constructor or later.",
			"The engine's base class replicates, as pawns, player states and ability system components do.",
			"A Blueprint that derives from the class, or holds the component, mentions the setting.",
			"A component that has only RPCs and is a default subobject, or part of a Blueprint.",
			"A base class or a constructor is not in the project.",
		},
		Bad: `
UPROPERTY(Replicated)
float Charge;

UBattery::UBattery()
{
}`,
		Good: `
UBattery::UBattery()
{
	SetIsReplicatedByDefault(true);
}`,
		Fix: `Switches replication on in the constructor. It is unsafe: code that creates the object on every machine then gives clients
two. Where such code is in sight, there is no fix.`,
		Run: notReplicated,
	})
}

func notReplicated(p *lint.Pass) {
	for _, c := range p.Program.AllClasses() {
		if !c.Reflected() || !c.Is("AActor", "UActorComponent") || c.LocalKind() != nil {
			continue
		}
		fields, rpcs := c.OwnReplicatedFields(), c.OwnRPCs()
		if len(fields)+len(rpcs) == 0 {
			continue
		}
		if native := setting.Of(p.Program).Replicates(c); native.On() || defaultIsUnknown(c, native) {
			continue
		}
		if len(fields) == 0 && hasStableName(p, c) {
			continue
		}
		if c.InBlueprint() {
			checkUnreplicatedBlueprint(p, c)
		} else if enabling := setting.Of(p.Program).ReplicatesWithBlueprints(c); !enabling.On() {
			p.Report(lint.About{Class: c}, neverSwitchedOn(p, c, enabling))
		}
	}
}

// defaultIsUnknown tells a class whose own construction is in doubt from one that some other code may switch on.
func defaultIsUnknown(c *sym.Class, enabling setting.Enabling) bool {
	if enabling.By != setting.ByUnknown {
		return false
	}
	return enabling.Instr == nil || !outsideConstructor(enabling.Instr) && c.Derives(enabling.Instr.Function().Class)
}

// hasStableName reports whether a component is only ever built with its actor, which lets it carry RPCs as it is.
func hasStableName(p *lint.Pass, c *sym.Class) bool {
	if !c.Is("UActorComponent") {
		return false
	}
	made := setting.Of(p.Program).Creations(c)
	if slices.ContainsFunc(made, outsideConstructor) {
		return false
	}
	return len(made) > 0 || c.Is("UCharacterMovementComponent") || len(setting.Of(p.Program).Blueprints(c).Holders) > 0
}

// madeOnClients returns a call with which clients create an object of a class during play, as the server does, or nil.
func madeOnClients(p *lint.Pass, c *sym.Class) *ir.Instr {
	for _, made := range setting.Of(p.Program).Creations(c) {
		if outsideConstructor(made) && usage.Of(p.Program).RouteOf(made).Means != usage.NoMeans {
			return made
		}
	}
	return nil
}

func warnOfSecondCopy(f *diag.Finding, made *ir.Instr) {
	f.Help = "clients make their own, and would get a second: create it on the server alone before you " +
		"switch replication on, or remove the specifiers"
	f.Related = append(f.Related, diag.Related{Span: made.Span(), Message: "clients create it here"})
}

// madeBeyondBlueprints returns a call that creates exactly this class in such a way that no Blueprint can tick its box, or nil.
// See assume.NoGraphSwitchesOn.
func madeBeyondBlueprints(p *lint.Pass, c *sym.Class) *ir.Instr {
	for _, made := range setting.Of(p.Program).Creations(c) {
		if class, exact := setting.Created(made); class != c || !exact || usage.Of(p.Program).OnlyInTests(made.Function()) {
			continue
		}
		if outsideConstructor(made) || isHiddenFromEditor(made) {
			return made
		}
	}
	return nil
}

// isHiddenFromEditor reports whether a constructor keeps a component in members that the editor does not show. Its settings are
// then closed to Blueprints.
func isHiddenFromEditor(made *ir.Instr) (hidden bool) {
	for _, n := range made.Func().Instrs[made.ID:] {
		if n.Op != ir.OpStore || n.Path.LastField() == nil || setting.CreationOf(n.Stored()) != made {
			continue
		}
		if holder := n.Path.LastField(); !holder.InProject() || holder.Reflection().Has(reference.AboutUsage().ShownSpecifiers...) {
			return false
		}
		hidden = true
	}
	return hidden
}

// losesValues reports whether clients are proven to read a property of the class that the server changes.
func losesValues(p *lint.Pass, c *sym.Class) bool {
	return slices.ContainsFunc(c.OwnReplicatedFields(), func(field *sym.Field) bool { return stakeIn(p, field).certain })
}

func neverSwitchedOn(p *lint.Pass, c *sym.Class, enabling setting.Enabling) diag.Finding {
	fields, statement := c.OwnReplicatedFields(), "bReplicates = true;"
	consequence := "calls of " + listOf(rpcNames(c.OwnRPCs())) + " reach no other machine"
	if c.Is("UActorComponent") {
		statement, consequence = "SetIsReplicatedByDefault(true);", consequence+
			" unless both sides create the component under the same name"
	}
	if len(fields) > 0 {
		consequence = "clients never receive " + listOf(fieldNames(fields))
	}
	f := diag.Finding{
		Severity: diag.Note, Span: c.Span(), Symbol: c.Name, Help: "add " + statement + " to the constructor",
		Message: fmt.Sprintf("nothing switches replication on for %s: %s", c.Name, consequence),
	}
	hasNoOtherRoute := func(field *sym.Field) bool { return usage.Of(p.Program).OtherRoute(field).Means == usage.NoMeans }
	switch blueprints := setting.Of(p.Program).Blueprints(c); {
	case enabling.Instr != nil && enabling.By == setting.ByNothing:
		f.Message = fmt.Sprintf("replication is switched off for %s: %s", c.Name, consequence)
		f.Help = "switch it on instead, or remove the specifiers"
		f.Related = []diag.Related{{Span: enabling.Instr.Span(), Message: "switched off here"}}
		return f
	case !blueprints.Complete && enabling.Instr == nil && madeBeyondBlueprints(p, c) != nil && losesValues(p, c):
		f.Severity = diag.Warning
		f.Related = []diag.Related{{Span: madeBeyondBlueprints(p, c).Span(), Message: "no Blueprint sets the defaults of this one"}}
	case !blueprints.Complete:
		f.Message = fmt.Sprintf("no C++ switches replication on for %s: unless a Blueprint does, %s", c.Name, consequence)
		f.Help += " (Blueprints were not all read: " + blueprints.Reason + ")"
	case enabling.Instr != nil:
		f.Message = fmt.Sprintf("%s does not replicate by default: unless other code switches it on, %s", c.Name, consequence)
		f.Related = []diag.Related{{Span: enabling.Instr.Span(), Message: "this may, if it is given one"}}
	case len(c.OwnRPCs()) == 0 && !slices.ContainsFunc(fields, hasNoOtherRoute):
		f.Message += "; they get the values another way today"
	case len(fields) == 0 && (!c.Is("AActor") || !needsToSend(p, c)):
	case len(blueprints.Descendants)+len(blueprints.Holders)+len(setting.Of(p.Program).Creations(c)) > 0:
		f.Severity = diag.Warning
	}
	if made := madeOnClients(p, c); made != nil {
		warnOfSecondCopy(&f, made)
		return f
	}
	hasDefaultSetter := c.Is("AActor") || p.Project.Engine.Version.AtLeast(defaultSetterSince)
	if hasDefaultSetter {
		f.Fix = setInConstructors(c, statement, "switch replication on")
	}
	return f
}
