package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "onrep-not-idempotent", Category: lint.Core, Severity: diag.Warning,
		Summary: "A notify does harm when it runs twice",
		Details: `A notify does not run once for each change on the server. It can run again for the same value, when an
object reference resolves or an actor wakes with REPNOTIFY_Always, and it runs once for several changes that arrive
together. A notify, or a helper that it calls, that counts, toggles, appends, binds a delegate, spawns an actor or
creates a widget therefore leaves each client in a different state. Overrides of the engine's notifies are checked too.

It is a note if the bound handler only sets state, since the bindings pile up without changing the result. That does not
hold for AddDynamic, where a duplicate fails an ensure.`,
		Silent: []string{
			"The target is a local, or the add is unique or by key.",
			"The target is overwritten, unbound or destroyed first.",
			"Reaching the statement depends on the old value, or on what the notify changes: a flag, a pointer, an array it searches.",
			"The amount is a difference from the old value, or from one that the notify records.",
			"The binding is on the notify's own object, and the property is only ever given a new object.",
			"The same function steps the counter back, empties the target, or limits the life of the actor or widget.",
			"The property is a bool without `REPNOTIFY_Always`, and its other value undoes the effect.",
			"The engine sets the property once: a controller's player state, or a pawn's unless the project possesses pawns that are not new.",
			"The target is a queue that the tick works off.",
			"The actor's class limits its own life, or the actor is not kept and its class is chosen in data.",
			"Broadcasts, sounds, particles and other cosmetics.",
		},
		Bad: `
void AHero::OnRep_Stats()
{
	Stats->OnChanged.AddUObject(this, &AHero::Refresh);
}`,
		Good: `
void AHero::OnRep_Stats()
{
	Stats->OnChanged.RemoveAll(this);
	Stats->OnChanged.AddUObject(this, &AHero::Refresh);
}`,
		Run: onRepNotIdempotent,
	})
}

func onRepNotIdempotent(p *lint.Pass) {
	if !p.Program.WantsAny(func(n *ir.Instr) bool { return isAddition(n) || buildsUp(n) }) {
		return
	}
	reported, mayAdd := map[*ir.Instr]bool{}, p.Program.FamiliesMentioning(reference.CallNames(additions...)...)
	for _, f := range p.Program.Bodies(p.Program.Notifies()) {
		notify := f.Function
		if !mayAdd(notify.Class) && !mayBuildUp(p.Program, notify) {
			continue
		}
		var lastBind *ir.Instr
		effects, _ := newRerun(p.Program, notify, true).repeated(func(n *ir.Instr) bool {
			return isAddition(n) || buildsUp(n) && isOwnState(p.Program.Place(n.Path))
		})
		for _, effect := range effects {
			n := effect.Instr
			if reported[n] || isAbsorbed(p.Program, notify, n) {
				continue
			}
			onlyPilesUp := n.Effect() == reference.Binds && bindsIdempotentHandler(p.Program, n)
			if !onlyPilesUp && isNotifiedOnce(p, notify) {
				continue
			}
			reported[n] = true
			if n.Effect() == reference.Binds && !onlyPilesUp {
				// A run of bindings to one object is one mistake.
				if owner := delegateOwner(n); lastBind != nil && delegateOwner(lastBind) == owner && !owner.IsThis() {
					previous := &p.Findings[len(p.Findings)-1]
					previous.Related = append(previous.Related, diag.Related{Span: n.Span(), Message: "and here"})
					continue
				}
				lastBind = n
			} else {
				lastBind = nil
			}
			reportRepeat(p, notify, effect, onlyPilesUp)
		}
	}
}

// additions are what the calls do that add a binding, an actor or a widget to those that there are.
var additions = []reference.CallEffect{reference.Binds, reference.SpawnsActor, reference.CreatesWidget}

func isAddition(n *ir.Instr) bool { return slices.Contains(additions, n.Effect()) }

// mayBuildUp reports whether a notify or a helper has a store that goes further each time.
func mayBuildUp(p *program.Program, notify *sym.Function) (found bool) {
	p.Walk(notify, func(at program.Reached) bool {
		found = found || buildsUp(at.Instr)
		return !found && staysInRun(at.Instr) && !at.Instr.IsQuery()
	})
	return found
}

// buildsUp reports whether an instruction is a store that goes further each time.
func buildsUp(n *ir.Instr) bool {
	return n.Op == ir.OpStore && (n.How == ir.Accumulate || n.How == ir.Toggle || n.How == ir.Add)
}

// isOwnState reports whether a path is a member, or lies in an object that a getter gives, as GetCharacterMovement()->MaxWalkSpeed does.
func isOwnState(path *ir.Path) bool {
	if getter := path.RootValue(); getter.Receiver().IsThis() {
		return len(getter.Args) == 0 && path.Depth > 1 && path.Prefix(1).Is(ir.Deref)
	}
	return path.Member() != nil
}

// actedOn returns what an instruction stores to, or calls a method of.
func actedOn(p *program.Program, n *ir.Instr) *ir.Path { return p.Place(cmp.Or(n.Path, n.Receiver())) }

func reportRepeat(p *lint.Pass, notify *sym.Function, effect program.Reached, onlyPilesUp bool) {
	subject := actedOn(p.Program, effect.Instr).String()
	harm, help := describeRepeat(effect.Instr, subject)
	f := diag.Finding{
		Severity: diag.Warning, Subject: subject, Help: help,
		Message: fmt.Sprintf("%s can run more than once on a client, and each run %s", notify.Name, harm),
	}
	if onlyPilesUp {
		f.Severity, f.Message = diag.Note, f.Message+"; today it only sets state, so that costs time and memory alone"
	}
	if effect.Via != nil {
		f.Related = []diag.Related{{Span: effect.Start().Span(), Message: "reached from the notify here"}}
	}
	p.Report(lint.About{Function: notify, Instr: effect.Instr, Calls: effect.Calls()}, f)
}

// isNotifiedOnce reports whether the engine normally sets a notify's property once, and no code is seen to have it set again.
func isNotifiedOnce(p *lint.Pass, notify *sym.Function) bool {
	engine := notify.EngineNotify()
	if engine == nil || !engine.Once {
		return false
	}
	return engine.Unless == "" || !slices.ContainsFunc(engineCalls(p, engine.Unless), func(call *ir.Instr) bool {
		given := call.ArgType(0).Object()
		related := given == nil || given.Related(notify.Class)
		return related && (call.Arg(0) == nil || !setting.Of(p.Program).IsNew(call.Arg(0)))
	})
}

func describeRepeat(n *ir.Instr, target string) (harm, help string) {
	const derive = "compute it from the replicated value instead"
	switch {
	case n.Effect() == reference.Binds:
		return "adds another binding, so the handler is called several times", "remove the binding first, or bind only once"
	case n.Effect() == reference.SpawnsActor:
		return "spawns another actor", "first reuse or destroy the actor that the last run spawned"
	case n.Effect() == reference.CreatesWidget:
		return "creates another widget", "first reuse or remove the widget that the last run created"
	case n.How == ir.Toggle:
		return "flips " + target + " again, so clients disagree on it", derive
	case n.How == ir.Add:
		return "appends to " + target + " again", "empty it first, or use AddUnique"
	}
	return "changes " + target + " further, so clients disagree on it", derive
}

func delegateOwner(bind *ir.Instr) *ir.Path {
	delegate := bind.Receiver()
	if delegate != nil && delegate.Parent != nil {
		return delegate.Parent
	}
	return cmp.Or(delegate.RootValue().Receiver(), delegate)
}
