package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "rpc-overtakes-property", Category: lint.Machines, Severity: diag.Warning,
		Summary: "An RPC reads a property that was written just before it was sent",
		Details: `A Client RPC or a reliable multicast leaves when it is called. A property leaves later, when its actor is next considered
for replication. So the RPC arrives first, and on clients it reads the value from before the write. The host of a listen server
reads the new one.

It is a note if the RPC is also given the new value and uses it, since it may read the property only to undo the old state.`,
		Silent: []string{
			"The multicast is unreliable, and so waits for the actor's next update.",
			"The RPC writes the property itself, or the clients that read it do.",
			"The RPC reads it only on the server, or later from a timer.",
			"The property's notify does the same work again when the value arrives.",
			"The actor is still being set up, so its first update goes out with the RPC.",
		},
		Bad: `
void AMortar::ServerLob_Implementation()
{
	Impact = Aim();
	MulticastFlash(); // which reads Impact
}`,
		Good: `
void AMortar::ServerLob_Implementation()
{
	Impact = Aim();
	MulticastFlash(Impact);
}`,
		Run: whenNetworked(rpcOvertakesProperty),
	})
}

func rpcOvertakesProperty(p *lint.Pass) {
	if !p.Program.WantsField((*sym.Field).Replicated) {
		return
	}
	seen := oncePerFunction{}
	for _, rpc := range setting.Of(p.Program).RPCs() {
		if rpc.Direction != sym.ToClient && (rpc.Direction != sym.Multicast || !rpc.Reliable) {
			continue
		}
		for _, send := range rpcCalls(p, rpc) {
			checkOvertaking(p, send, seen)
		}
	}
}

func checkOvertaking(p *lint.Pass, send *ir.Instr, seen oncePerFunction) {
	var gravest diag.Finding
	var about lint.About
	for _, write := range send.Func().Instrs[:send.ID] {
		owner, property := p.Program.Place(write.Path).Property()
		if write.Op != ir.OpStore || property == nil || owner != p.Program.Place(send.Receiver()) || !precedes(write, send) {
			continue
		}
		read := staleRead(p, send, property)
		if read == nil || !admitsAll(p, write, []*ir.Instr{send}, reference.DedicatedServer) || !mayRun(p, send, reference.Servers) {
			continue
		}
		if routeTo(p, send, reference.Servers).phase(p) == reference.PhaseSetUp || setting.Of(p.Program).InNewObject(write.Path, write) {
			continue
		}
		if f := overtaken(p, write, send, property); f.Severity > gravest.Severity {
			f.Related[0].Span = writeOfPart(read, write, send).Span()
			gravest, about = f, lint.About{Field: property, Instr: read}
		}
		if gravest.Severity == diag.Warning {
			break
		}
	}
	if gravest.Severity != 0 && seen.first(about.Instr, send.Called()) {
		p.Report(about, gravest)
	}
}

// writeOfPart returns the write before an RPC of the very member of a struct that is read, or else the first write.
func writeOfPart(read, first, send *ir.Instr) *ir.Instr {
	for _, n := range send.Func().Instrs[first.ID:send.ID] {
		if n.Op == ir.OpStore && read.Path.Part() != nil && n.Path.Part() == read.Path.Part() && n.Path.Parent == first.Path.Parent && precedes(n, send) {
			return n
		}
	}
	return first
}

func overtaken(p *lint.Pass, write, send *ir.Instr, property *sym.Field) diag.Finding {
	f := diag.Finding{
		Severity: diag.Warning, Subject: property.Name,
		Help: "pass the value as an argument, or have clients do the work in the property's notify",
		Message: send.Called() + " arrives before the " + property.Name + " that was written just before it: " +
			"clients use the previous value",
		Related: []diag.Related{{Span: write.Span(), Message: "written here"}, {Span: send.Span(), Message: "sent here"}},
	}
	if worksFromArgument(p, write, send) {
		f.Severity, f.Help = diag.Note, "use the argument here too, unless the previous value is meant"
	}
	return f
}

// worksFromArgument reports whether an RPC is passed the value that a write stores, and uses that parameter.
func worksFromArgument(p *lint.Pass, write, send *ir.Instr) bool {
	for i, arg := range send.Args {
		source := arg.Bare().Source()
		same := arg.Bare() == write.Stored().Bare() || source != nil && (source == write.Path || source == write.Stored().Bare().Source())
		if same && !usage.Of(p.Program).IgnoresParameter(program.Remote(send), i) {
			return true
		}
	}
	return false
}

// staleRead returns the first use that an RPC makes of a property on a client which has no other way to its value, or nil.
func staleRead(p *lint.Pass, send *ir.Instr, property *sym.Field) (read *ir.Instr) {
	who, written := machines.Of(p.Program), false
	receivers := reference.Clients
	if send.RPC().Direction == sym.ToClient {
		receivers = reference.OwningClient
	}
	p.Program.Walk(program.Remote(send), func(at program.Reached) bool {
		n := at.Instr
		if read != nil || written || n.InClosure() || who.Passes(n)&receivers == 0 {
			return false
		}
		if n.Path.Member() == property || n.Receiver().Member() == property {
			if written = n.Op == ir.OpStore && n.Path.In(property) != nil; !written && matters(p, n) && !isRedone(p, property, at) {
				read = n
			}
		}
		return n.Receiver().IsThis()
	})
	if read == nil {
		return nil
	}
	readers := receivers & who.Passes(read)
	for _, w := range access.Of(p.Program).WritesTo(property) {
		if writer := w.Instr.Function().Class; writer != send.Call.Class && writer.Derives(send.Call.Class) {
			continue // which does nothing for instances of the parent
		}
		if who.Mirrored(w.Instr) || readers == reference.OwningClient && who.ClientsInPlay(w.Instr) {
			return nil
		}
	}
	return read
}

// matters reports whether anything but a log depends on a read.
func matters(p *lint.Pass, read *ir.Instr) bool {
	return slices.ContainsFunc(read.Func().Instrs[read.ID:], func(n *ir.Instr) bool {
		acts := n.Op == ir.OpIf || n.Op == ir.OpReturn || effectsAt(p, n) != 0
		return acts && n.DependsOn(func(v *ir.Instr) bool { return v == read })
	})
}

// isRedone reports whether a property's notify runs the function that holds a read, or makes the same calls.
func isRedone(p *lint.Pass, property *sym.Field, read program.Reached) bool {
	if property.Notify() == nil {
		return false
	}
	reader := read.Instr.Func()
	return property.Notify() == reader.Function || p.Program.May(func(n *ir.Instr) bool {
		sameWork := n.Call != nil && n.Call.Discarded && effectsAt(p, n) != 0 && len(reader.Naming(n.Called())) > 0
		return sameWork || n.Callee() == reader.Function
	}, program.Targets)(property.Notify())
}
