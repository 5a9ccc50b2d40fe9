package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "unresolvable-reference", Category: lint.Setup, Severity: diag.Warning,
		Summary: "A replicated pointer or RPC argument refers to an object that the other side does not have",
		Details: `A pointer crosses the network as a reference to an object that both sides know: a replicated one, an asset,
or an actor placed in the level. Widgets, HUDs, game modes, AI controllers and the like are none of these, so the
pointer arrives null.

It is a note for an actor, component or object that is created at run time and is not seen to replicate, for a member
of a struct, which may have other uses, and for a server-only object in a Server RPC, which only the server can supply.
So is a property that no client is seen to read.`,
		Silent: []string{
			"Classes and soft pointers, such as `TSubclassOf<UUserWidget>`.",
			"A parameter that the RPC's implementation never uses.",
			"A class that C++ or a Blueprint makes replicate.",
			"A pointer to an actor that may be placed in the level, or that clients may create for themselves.",
		},
		Bad: `
UFUNCTION(Server, Reliable)
void ServerBuy(UShopRowWidget* Row);`,
		Good: `
UFUNCTION(Server, Reliable)
void ServerBuy(FName Item);`,
		Run: unresolvableReference,
	})
}

func unresolvableReference(p *lint.Pass) {
	for _, v := range p.Program.Carried() {
		c := v.Type.Referent()
		if c == nil || v.Carrier().LocalKind() != nil {
			continue
		}
		if v.Property != nil && registration.Of(p.Program).Replication(v.Carrier(), v.Property).Condition == reference.CondNever {
			continue
		}
		switch {
		case c.LocalKind() != nil:
			reportLocalReference(p, v, c)
		case v.Field == nil:
			reportFreshArguments(p, v)
		case v.Field == v.Property && c.Is("AActor", "UActorComponent") && !setting.Of(p.Program).Replicates(c).On():
			reportFreshValues(p, v)
		}
	}
}

func reportLocalReference(p *lint.Pass, v sym.Carried, c *sym.Class) {
	kind := unnetworkedKind(p, c)
	if kind == nil || kind.StableName || c.Is("AActor") && setting.Of(p.Program).ReplicatesWithBlueprints(c).On() {
		return
	}
	if isIgnoredArgument(p, v) {
		return
	}
	f := diag.Finding{
		Severity: diag.Warning, Span: v.Span(), Symbol: v.Symbol(), Subject: v.Name,
		Message: fmt.Sprintf("%s arrives null on any other machine, since %s", v.Name, whereabouts(kind)),
		Help:    "send the data that the other side needs, or an identifier, instead of the pointer",
	}
	if v.Field != v.Property || v.RPC != nil && v.RPC.Direction == sym.ToServer && kind.ServerOnly {
		f.Severity = diag.Note
	}
	if v.Property != nil && !usage.Of(p.Program).ClientsMayRead(v.Field) {
		f.Severity = diag.Note
	}
	p.Report(lint.About{Class: v.Carrier(), Field: v.Property}, f)
}

// isIgnoredArgument reports whether a value is an RPC's parameter that nothing at its destination looks at.
func isIgnoredArgument(p *lint.Pass, v sym.Carried) bool {
	if v.Field != nil {
		return false
	}
	uses, declaration := usage.Of(p.Program), v.RPC.Declaration
	validator := declaration.Class.Method(declaration.ValidatorName())
	return uses.IgnoresParameter(declaration.Implementation(nil), positionOf(v)) &&
		(validator == nil || uses.IgnoresParameter(validator, positionOf(v)))
}

func positionOf(parameter sym.Carried) (position int) {
	for param := range parameter.RPC.Declaration.Origin.DeclaredParams() {
		if param.Name == parameter.Name {
			break
		}
		position++
	}
	return position
}

func reportFreshValues(p *lint.Pass, v sym.Carried) {
	for _, stored := range setting.Of(p.Program).StoredCreations(v.Field) {
		if !stored.Class.Is("AActor", "UActorComponent") || machines.Of(p.Program).MayRun(stored.Write, reference.Clients) != 0 {
			continue
		}
		if staysLocal(p, stored.Creation) {
			reportFreshReference(p, stored.Write, stored.Class, v.Name+" is null on clients")
		}
	}
}

func reportFreshArguments(p *lint.Pass, v sym.Carried) {
	declaration := v.RPC.Declaration
	for _, f := range setting.Of(p.Program).CreatorsMentioning(declaration.Name) {
		for _, send := range f.Naming(declaration.Name) {
			if rpc := send.RPC(); rpc == nil || rpc.Declaration != declaration {
				continue
			}
			if made := setting.CreationOf(send.Arg(positionOf(v))); made != nil && staysLocal(p, made) && !isIgnoredArgument(p, v) {
				class, _ := setting.Created(made)
				reportFreshReference(p, send, class, v.Name+" arrives null on any other machine")
			}
		}
	}
}

// staysLocal reports whether a call makes an object that nothing is seen to replicate.
func staysLocal(p *lint.Pass, creation *ir.Instr) bool {
	settings := setting.Of(p.Program)
	c, exact := setting.Created(creation)
	switch {
	case !c.Is("AActor", "UActorComponent"):
		subobjects, complete := settings.Subobjects()
		return complete && needsCarrier(c) && !slices.ContainsFunc(subobjects, func(sent setting.Subobject) bool { return sent.MayBe(c) })
	case creation.Function().IsConstructor() || settings.Replicates(c).By != setting.ByNothing:
		return false
	}
	return (exact || c.InProject() && settings.Blueprints(c).Complete) && !settings.ReplicatesWithBlueprints(c).On()
}

func reportFreshReference(p *lint.Pass, n *ir.Instr, c *sym.Class, consequence string) {
	p.Report(lint.About{Instr: n}, diag.Finding{
		Severity: diag.Note, Subject: c.Name, Help: "make the object replicate, or send its data instead",
		Message: fmt.Sprintf("this %s is created at run time and does not replicate, so %s", c.Name, consequence),
	})
}
