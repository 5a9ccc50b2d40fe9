package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/effect"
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
		Name: "set-on-one-side", Category: lint.Machines, Severity: diag.Warning,
		Summary: "A member that does not replicate is set on one side, and used on the other",
		Details: `Each machine has its own copy of a member that does not replicate. If only the server sets it, as in OnPossess, a
Server RPC or between a deferred spawn and its finish, clients keep the default. If only a player's own machine sets it, the
server does. A listen host is both sides at once, so the code works there.

The other side must be proven to depend on the member: it dereferences the pointer, a client's sounds, visuals, interface or
collision follow from the value, or a Server RPC changes the game by it. It is a note if the editor or a Blueprint could set
the member too.`,
		Silent: []string{
			"Code that the other side may run also sets the member, or its address escapes.",
			"The pointer is tested before it is used, or a constructor sets it.",
			"The use is behind a test of another member that the same side never sets.",
			"Clients read the value only for work that is the server's anyway, such as damage.",
			"The only value that it is given is the one that it is declared with.",
			"Only another subclass sets it, so this object never has the value on either side.",
			"The class does not replicate.",
		},
		Bad: `
void AGliderController::OnPossess(APawn* NewPawn)
{
	Super::OnPossess(NewPawn);
	Glider = NewPawn;
}

void AGliderController::Bank(float Amount) // bound to input
{
	Glider->AddMovementInput(FVector::RightVector, Amount);
}`,
		Good: `
void AGliderController::Bank(float Amount)
{
	if (APawn* Glider = GetPawn())
	{
		Glider->AddMovementInput(FVector::RightVector, Amount);
	}
}`,
		Run: setOnOneSide,
	})
}

// side is the machines that lack a member's value, and what they would need it for.
type side struct {
	// lacking are the machines that must not set the member, and using those of which one must use it.
	lacking, using reference.Machines
	needs          effect.Set
	setBy, who     string
	help           string
}

var (
	clientSide = side{
		reference.Clients, reference.Clients, effect.Presentation | effect.Interface | effect.Collision, "the server", "a client",
		"replicate it, or set it on clients too",
	}
	serverSide = side{
		reference.DedicatedServer, reference.Servers, effect.Shared | effect.ToClients, "a player's own machine", "the server",
		"pass the value in the Server RPC, or set it on the server too",
	}
)

func setOnOneSide(p *lint.Pass) {
	if !p.Program.WantsField(isPlainState) {
		return
	}
	fields := slices.DeleteFunc(membersAtTheBorder(p), func(field *sym.Field) bool {
		return !p.Program.WantsMention(field.Name) || !access.Of(p.Program).MayBeSet(field)
	})
	access.Of(p.Program).Prepare(fields)
	for _, field := range fields {
		for _, s := range [...]side{clientSide, serverSide} {
			if writes := s.missedWrites(p, field); len(writes) > 0 {
				s.check(p, field, writes)
			}
		}
	}
}

// membersAtTheBorder returns the unreplicated members of replicated objects that are touched where the server's own code starts.
// Asking about every member would mean reading every function.
func membersAtTheBorder(p *lint.Pass) (fields []*sym.Field) {
	seen, visited := map[*sym.Field]bool{}, map[*sym.Function]bool{}
	add := func(field *sym.Field) {
		if seen[field] {
			return
		}
		seen[field] = true
		if isPlainState(field) && setting.Of(p.Program).MeantToReplicate(field.Class) {
			fields = append(fields, field)
		}
	}
	for _, f := range p.Program.Bodies(serverEntries(p)) {
		p.Program.Walk(f.Function, func(r program.Reached) bool {
			r.Instr.EachField(add)
			callee := r.Instr.Callee()
			enter := callee != nil && !visited[callee] && (r.Instr.Receiver().IsThis() || r.Via == nil)
			visited[callee] = visited[callee] || enter
			return enter
		})
	}
	return fields
}

func isPlainState(field *sym.Field) bool {
	ofActor := field.InProject() && field.Class.Is("AActor", "UActorComponent") && field.Class.LocalKind() == nil
	return ofActor && !field.Replicated() && !field.Static && !field.Type().IsDelegate()
}

// serverEntries returns the Server RPCs, the hooks that only a server runs, and the functions that finish a deferred spawn.
func serverEntries(p *lint.Pass) []*sym.Function {
	entries := p.Program.MentionsInCpp(reference.SpawnFinishers()...)
	for _, rpc := range setting.Of(p.Program).RPCs() {
		if rpc.Direction == sym.ToServer {
			entries = append(entries, rpc.Declaration.Implementation(nil))
		}
	}
	for _, c := range p.Program.Classes() {
		if !c.Is("APawn", "APlayerController") {
			continue
		}
		for _, fn := range c.Methods() {
			if len(reference.LookupHooks(fn.Name)) > 0 && machines.Of(p.Program).Start(fn).Machines == reference.Servers {
				entries = append(entries, fn)
			}
		}
	}
	return entries
}

// missedWrites returns the writes that the other side is proven to run, if this side can run none that sets the member.
func (s side) missedWrites(p *lint.Pass, field *sym.Field) (missed []*ir.Instr) {
	who, changes := machines.Of(p.Program), access.Of(p.Program).Changes(field)
	escapesHere := func(e access.Escape) bool { return mayRun(p, e.Instr, s.lacking) }
	if len(changes.Unread) > 0 || slices.ContainsFunc(changes.Escapes, escapesHere) {
		return nil
	}
	for _, w := range changes.Writes {
		switch cleared := w.Store().Stored().IsZero() && !who.Field(field).StartsSet; {
		case usage.Constructs(w) && (cleared || !field.Type().IsPointer()):
		case cleared && (field.Type().IsPointer() || len(who.Field(field).Sets) > 0) && !constructedSet(changes):
		case mayRun(p, w.Instr, s.lacking):
			return nil
		case restatesDefault(p, field, w) && !constructedSet(changes):
		case who.ReachAmong(w.Instr, reference.AllMachines&^s.using).Proven != 0:
			missed = append(missed, w.Instr)
		}
	}
	return missed
}

// restatesDefault reports whether a write assigns the constant that a member is declared with.
func restatesDefault(p *lint.Pass, field *sym.Field, w access.Write) bool {
	stored := w.Store().Stored().Constant()
	if stored == "" || w.How != ir.Assign || w.Path.LastField() != field {
		return false
	}
	return slices.ContainsFunc(p.Program.Initialisers(field.Origin), func(f *ir.Func) bool {
		return f != nil && slices.ContainsFunc(slices.Collect(f.Entry().Returns()), func(n *ir.Instr) bool { return n.Arg(0).Constant() == stored })
	})
}

// constructedSet reports whether a constructor may leave a member other than zero, so that clearing it is a change.
func constructedSet(changes *access.Changes) bool {
	return slices.ContainsFunc(changes.Writes, func(w access.Write) bool { return usage.Constructs(w) && !w.Store().Stored().IsZero() })
}

// check reports the first use in each class.
func (s side) check(p *lint.Pass, field *sym.Field, writes []*ir.Instr) {
	uses, reported := usage.Of(p.Program), map[*sym.Class]bool{}
	for _, read := range uses.Reads(field) {
		write := slices.IndexFunc(writes, func(w *ir.Instr) bool { return !usage.OnSiblings(field, w, read) })
		if write < 0 || reported[read.Function().Class] {
			continue
		}
		use, consequence := s.dependent(p, field, read)
		if use == nil || s.isKeptOut(p, use, field) {
			continue
		}
		f := diag.Finding{
			Severity: diag.Warning, Subject: field.Name, Help: s.help,
			Message: fmt.Sprintf("%s does not replicate and only %s sets it: %s %s", field.Name, s.setBy, s.who, consequence),
			Related: []diag.Related{{Span: writes[write].Span(), Message: "only " + s.setBy + " sets it, here"}},
		}
		if usage.Authored(field) && field.Type().IsPointer() || uses.BlueprintMaySet(field) {
			f.Severity, f.Message = diag.Note, f.Message+", unless the editor or a Blueprint sets it there"
		}
		routeTo(p, use, s.using).report(p, field, f)
		reported[read.Function().Class] = true
	}
}

// dependent returns an instruction that this side is proven to run and that goes wrong without a member's value, and how.
func (s side) dependent(p *lint.Pass, field *sym.Field, read *ir.Instr) (use *ir.Instr, consequence string) {
	if !s.runs(p, read) {
		return nil, ""
	}
	isRead := func(n *ir.Instr) bool { return n == read }
	for _, n := range read.Func().Instrs[read.ID:] {
		switch {
		case n.Op == ir.OpUse && n.Arg(0).Bare() == read && read.Path.LastField() == field:
			if !isTestedBefore(n, field) && s.runs(p, n) {
				return n, "crashes on the null pointer here"
			}
		case field.Type().IsPointer():
		case n.Op == ir.OpCall && n.DependsOn(isRead):
			if s.needsWork(p, n) && s.runs(p, n) {
				return read, "gives " + n.Called() + " the default value"
			}
		case n.Op == ir.OpStore && n.Path.LastField().Replicated() && n.Stored().DependsOn(isRead):
			if s.needsWork(p, n) && s.runs(p, n) {
				return read, "gives " + n.Path.Name + " a value that follows from the default"
			}
		case n.Op == ir.OpIf && n.Arg(0) == read && !machines.Of(p.Program).Field(field).StartsSet:
			if skipped := s.workBehind(p, ir.Edge{If: n, Holds: true}); skipped != nil {
				return read, "never passes this test, and so skips " + skipped.Called()
			}
		}
	}
	return nil, ""
}

// isKeptOut reports whether an instruction is behind a test of another member, which this side leaves unset as well.
func (s side) isKeptOut(p *lint.Pass, n *ir.Instr, field *sym.Field) bool {
	for guard := range n.Guards() {
		if !guard.Holds || guard.If.Assertion || !guard.Cond().Is(ir.OpLoad) {
			continue
		}
		flag := guard.Cond().Path.LastField()
		if flag == nil || flag == field || !isPlainState(flag) {
			continue
		}
		if !machines.Of(p.Program).Field(flag).StartsSet && len(s.missedWrites(p, flag)) > 0 {
			return true
		}
	}
	return false
}

// runs reports whether the side is proven to run an instruction. A host has set the member for its own player, so the server
// counts only in what it does for a remote one.
func (s side) runs(p *lint.Pass, n *ir.Instr) bool {
	r := routeTo(p, n, s.using)
	return r.machine != 0 && (s.using == reference.Clients || r.startsIn(sym.ToServer) && guardsAdmit(p, n, s.lacking))
}

func (s side) needsWork(p *lint.Pass, n *ir.Instr) bool {
	work := effect.Of(p.Program).At(n)
	return work.Has(s.needs) && (s.using != reference.Clients || !work.Has(effect.ToClients))
}

// workBehind returns a call that the side needs, and would make but for one outcome of a test.
func (s side) workBehind(p *lint.Pass, edge ir.Edge) *ir.Instr {
	for _, n := range edge.If.Func().Instrs[edge.If.ID:] {
		behind := n.Op == ir.OpCall && slices.Contains(slices.Collect(n.Guards()), edge)
		if behind && guardsAdmit(p, n, s.lacking) && s.needsWork(p, n) {
			return n
		}
	}
	return nil
}

func isTestedBefore(n *ir.Instr, field *sym.Field) bool {
	for guard := range n.Guards() {
		if !guard.If.Fatal && guard.Cond().DependsOn(func(v *ir.Instr) bool { return v.NamesField(field) }) {
			return true
		}
	}
	return false
}
