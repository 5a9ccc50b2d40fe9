package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/rewrite/edit"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "missing-serializer-trait", Category: lint.Setup, Severity: diag.Warning,
		Summary: "A struct's network serializer lacks the trait that makes the engine use it",
		Details: `The engine calls NetSerialize or NetDeltaSerialize only if the struct's TStructOpsTypeTraits says so, and
traits are not inherited. Otherwise it sends the reflected members one by one, and nothing else. A fast array then
replicates as an ordinary array: its data arrives, but its callbacks never run.

It is a note when no replicated property or RPC is seen to carry the struct, or when the project also calls the method
itself. So is a fast array whose callbacks do nothing, or a NetSerialize that handles only reflected members, since only
bandwidth is lost. It stays a warning if the method leaves out a member that clients set for themselves.`,
		Silent: []string{
			"A base struct whose derived structs have the trait.",
			"A method that only the project's own serializers call, directly or as a virtual function.",
			"A struct that derives from `FIrisFastArraySerializer`, which Iris knows by its base.",
			"The trait is spelt out as false.",
			"The project uses Iris, which needs no trait. See `iris-serializer-ignored`.",
		},
		Bad: `
USTRUCT()
struct FAim
{
	bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess);
};`,
		Good: `
template<>
struct TStructOpsTypeTraits<FAim> : public TStructOpsTypeTraitsBase2<FAim>
{
	enum { WithNetSerializer = true };
};`,
		Fix: "Adds the traits after the struct, if it has the method and no traits yet. It is " +
			"unsafe, because a serializer that has never run starts to.",
		Run: missingSerializerTrait,
	})
}

func missingSerializerTrait(p *lint.Pass) {
	if p.Project.Settings.Iris.On {
		return
	}
	for _, c := range p.Program.Classes() {
		if !c.Reflected() || c.IsObject() || cpp.ClassDecl(c).Broken {
			continue
		}
		if fn := c.OwnMethod("NetSerialize"); fn != nil && len(fn.Params()) == 3 {
			checkTrait(p, c, fn, "WithNetSerializer")
		}
		if c.Is("FIrisFastArraySerializer") {
			continue
		}
		if fn := c.OwnMethod("NetDeltaSerialize"); fn != nil || c.FastArray() != nil && !c.HasTrait("WithNetSerializer") {
			checkTrait(p, c, fn, "WithNetDeltaSerializer")
		}
	}
}

// checkTrait reports a struct that needs a trait. The method is nil for a fast array that defines none.
func checkTrait(p *lint.Pass, c *sym.Class, method *sym.Function, trait string) {
	if traits := cpp.TraitsOf(c); c.HasTrait(trait) || traits != nil && (traits.Constants[trait] != "" || traits.Broken) {
		return
	}
	at, unregistered := carrierOf(p, c)
	called := method != nil && len(p.Program.Callers(method).Sites) > 0
	if at < 0 && (method == nil || called || slices.ContainsFunc(c.Descendants(), func(d *sym.Class) bool { return d.HasTrait(trait) })) {
		return
	}
	onlyPacks := trait == "WithNetSerializer" && !needsSerializer(p, method)
	if onlyPacks && at < 0 {
		return
	}
	var withheld *sym.Field
	if onlyPacks {
		withheld = keptLocal(p, method)
		onlyPacks = withheld == nil
	}
	if at < 0 && method.IsVirtual() && !c.Is(polymorphicStructs...) {
		return // whatever holds it by its base calls it
	}
	f := diag.Finding{
		Severity: diag.Note, Span: c.Span(), Symbol: c.Name, Subject: trait,
		Help: fmt.Sprintf("set %s = true in TStructOpsTypeTraits<%s>", trait, c.Name),
	}
	f.Message = fmt.Sprintf("%s lacks the %s trait, so ", c.Name, trait)
	switch {
	case c.IsFastArray() && trait == "WithNetDeltaSerializer":
		f.Message += "it replicates as an ordinary array: its add, change and remove callbacks never run on clients"
	case c.Is(polymorphicStructs...):
		f.Message += "the ability system's handle cannot use its " + method.Name + " to send it"
	case withheld != nil:
		f.Message += "the engine never calls its " + method.Name + ": " + withheld.Name +
			", which the method leaves out, is sent after all, and replaces what clients have set"
	case onlyPacks:
		f.Message += "the engine never calls its " + method.Name + ": every member still arrives, but without the method's packing"
	default:
		f.Message += "the engine never calls its " + method.Name + ": anything that is not a reflected member is not sent"
	}
	if method != nil {
		f.Span, f.Symbol, f.Fix = method.Span(), method.Symbol(), addTraits(c, method, trait)
	} else if c.Method("NetDeltaSerialize") == nil {
		f.Help = "add a NetDeltaSerialize that calls FastArrayDeltaSerialize, and " + f.Help
	}
	if at >= 0 {
		f.Related = []diag.Related{{Span: p.Program.Carried()[at].Span(), Message: "sent here"}}
	}
	if (at >= 0 || c.Is(polymorphicStructs...)) && !called && !onlyPacks {
		f.Severity = diag.Warning
	}
	if array := c.FastArray(); array != nil && trait == "WithNetDeltaSerializer" && len(workingCallbacks(p, c, array)) == 0 {
		f.Severity = diag.Note
		f.Message = fmt.Sprintf("%s lacks the %s trait, so it replicates as an ordinary array, which costs more bandwidth", c.Name, trait)
	}
	if unregistered != nil {
		f.Message += " (once " + unregistered.Name + " is registered: for now that property is not sent at all)"
	}
	p.Report(lint.About{Class: c}, f)
}

// carrierOf returns the place of a struct among the carried values, or -1. If every property that holds it is unregistered, it
// also returns the first.
func carrierOf(p *lint.Pass, c *sym.Class) (at int, unregistered *sym.Field) {
	at = -1
	for i, v := range p.Program.Carried() {
		switch {
		case v.Struct() != c:
		case v.Property == nil || !registration.Of(p.Program).NeverSent(v.Property):
			return i, nil
		case at < 0:
			at, unregistered = i, v.Property
		}
	}
	return at, unregistered
}

// needsSerializer reports whether a NetSerialize may do more than send what reflection would.
func needsSerializer(p *lint.Pass, method *sym.Function) bool {
	if !method.HasBody() || method.Class.Is(polymorphicStructs...) {
		return true
	}
	return p.Program.May(func(n *ir.Instr) (needs bool) {
		n.EachField(func(field *sym.Field) { needs = needs || field.InProject() && !isSentWhole(field) })
		outOfSight := n.Callee() != nil && !n.Callee().HasBody() || n.Receiver().IsThis() && n.Callee() == nil
		return needs || outOfSight || n.Op == ir.OpUnknown
	}, program.Targets)(method)
}

// keptLocal returns a reflected member that a NetSerialize leaves out and that clients set for themselves, or nil.
func keptLocal(p *lint.Pass, method *sym.Function) *sym.Field {
	onClients := func(w access.Write) bool {
		return machines.Of(p.Program).ReachAmong(w.Instr, reference.Clients).Proven != 0
	}
	for _, field := range method.Class.Fields() {
		sends := p.Program.May(func(n *ir.Instr) bool { return n.NamesField(field) }, program.Targets)
		if field.SentInStruct() && !sends(method) && slices.ContainsFunc(usage.Of(p.Program).Writes(field), onClients) {
			return field
		}
	}
	return nil
}

// isSentWhole reports whether reflection sends all of a struct's member.
func isSentWhole(field *sym.Field) bool {
	if !field.SentInStruct() || field.Type().IsKeyed() {
		return false
	}
	inner := field.Type().Single()
	if inner.IsPointer() || !inner.Class.InProject() || inner.Class.SerialisesItself() {
		return true
	}
	return !slices.ContainsFunc(inner.Class.Fields(), func(part *sym.Field) bool { return !part.Static && !part.SentInStruct() })
}

func addTraits(c *sym.Class, method *sym.Function, trait string) *diag.Fix {
	if !method.InClassBody || !method.HasBody() || method.Access != sym.Public {
		return nil
	}
	if cpp.TraitsOf(c) != nil || cpp.FileOf(c.File).InConditional(cpp.DeclOf(method).NamePos) {
		return nil
	}
	added, ok := edit.AfterClass(c, "template<>",
		fmt.Sprintf("struct TStructOpsTypeTraits<%[1]s> : public TStructOpsTypeTraitsBase2<%[1]s>", c.Name),
		"{", edit.IndentUnit(c.File.Source)+"enum { "+trait+" = true };", "};")
	if !ok {
		return nil
	}
	return &diag.Fix{Title: "add the " + trait + " trait", Safety: diag.Unsafe, Edits: []diag.Edit{added}}
}
