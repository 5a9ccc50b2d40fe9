package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/constant"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lifecycle"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp/lower"
	"github.com/replint/replint/internal/rewrite/edit"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "onrep-skipped-on-host", Category: lint.Notifies, Severity: diag.Warning, Lane: lint.MachinesLane,
		Summary: "The listen-server host never runs a notify's work",
		Details: `A notify runs only where a value is received, so a write in C++ never runs it on the server. On a listen
server the host is a player too, and misses the effects that every other player sees.

It is a warning where another write of the property calls the notify by hand, which shows that the host needs it, and this one
leaves out something that is seen or heard. Otherwise it is a note, once for each property. The rule is off when the
configuration says that the game has only dedicated servers.`,
		Silent: []string{
			"The writing function, something that it calls or one of its callers runs the notify or its work. For a note, some is enough.",
			"A listener of a delegate that it invokes does so, or the senders of the Server RPC refresh the same widget.",
			"No client receives the property, as on a game mode. See `never-networked`.",
			"A tick does the same work.",
			"The notify only logs or keeps records in members, or its work is for clients alone.",
			"In a game, the notify only broadcasts a delegate that nothing binds, and that is closed to Blueprints.",
			"The property skips its owner or goes only to simulated proxies, which implies separate local code.",
			"The notify does nothing for the constant or empty struct that is written, as when it returns for a null pointer or switches on an enumerator.",
			"The write sets the object up, fills an actor that was just spawned or its component, or is not known to be the server's.",
		},
		Bad: `
void AGate::ServerOpen_Implementation()
{
	bOpen = true;
}`,
		Good: `
void AGate::ServerOpen_Implementation()
{
	bOpen = true;
	OnRep_Open();
}`,
		Fix: `Calls a notify that takes no parameter after the write. It is unsafe, because a dedicated server then runs the
notify too.`,
		Run: onRepSkippedOnHost,
	})
}

func onRepSkippedOnHost(p *lint.Pass) {
	if !p.Project.Topology.HasListen() {
		return
	}
	host := newHostWrites(p.Program)
	for _, field := range p.Program.AllReplicatedFields() {
		notify := field.Notify()
		if !notify.HasBody() || field.IsAttribute() || !access.Of(p.Program).Wants(field) {
			continue
		}
		if machines.PresenceOf(field.Class)&reference.Clients == 0 || unnetworkedKind(p, field.Class) != nil {
			continue
		}
		if !registration.Of(p.Program).Replication(field.Class, field).Condition.Sends(reference.Connection{Owner: true}) {
			continue
		}
		work := lifecycle.Of(p.Program).Work(notify)
		effects := slices.DeleteFunc(slices.Clone(work.Effects), func(effect program.Reached) bool {
			return slices.ContainsFunc(append(effect.Calls(), effect.Instr), host.isKeptOut) || host.doesNothingIn(effect.Instr)
		})
		if work.Partial || host.firstVisible(effects, field, nil) == nil {
			continue
		}
		if reportUnlikeSibling(p, host, field, effects) {
			continue
		}
		w, found := host.withoutNotify(field, effects)
		if !found {
			continue
		}
		if visible := host.firstVisible(slices.DeleteFunc(effects, host.isUnheard), field, assignedTo(field, w)); visible != nil {
			p.Report(lint.About{Field: field, Instr: w.Instr}, diag.Finding{
				Severity: diag.Note, Subject: field.Name, Fix: callNotify(notify, w),
				Message: fmt.Sprintf("changing %s here does not run %s on the server, ", field.Name, notify.Name) +
					"so a listen-server host misses what the other players see",
				Help:    "if a host's player needs that work and gets it nowhere else, call " + notify.Name + ", or a helper that it shares, after the write",
				Related: []diag.Related{{Span: visible.Span(), Message: "only clients do this"}},
			})
		}
	}
}

// hostWrites finds the writes that a listen-server host makes during play, and no client does.
type hostWrites struct {
	p          *program.Program
	machines   *machines.Analysis
	onlySetsUp func(*sym.Function) bool
	// seenToSetUp is onlySetsUp by the callers in sight, whoever else could call a UFUNCTION.
	seenToSetUp func(*sym.Function) bool
}

func newHostWrites(p *program.Program) *hostWrites {
	m := machines.Of(p)
	setsUp := func(fn *sym.Function) bool {
		return m.Start(fn).Phase == reference.PhaseSetUp || m.Start(fn).Phase == reference.PhaseTearDown
	}
	open := func(fn *sym.Function) bool { return m.Start(fn).Outside }
	runByEngine := func(fn *sym.Function) bool { return open(fn) && (fn.Reflection() == nil || fn.RPC() != nil) }
	return &hostWrites{p, m, p.OnlyFrom(setsUp, open), p.OnlyFrom(setsUp, runByEngine)}
}

func (h *hostWrites) isKeptOut(n *ir.Instr) bool {
	return h.machines.Passes(n)&reference.ListenHost == 0
}

// doesNothingIn reports whether a call only looks something up, or all its work is kept from a host.
func (h *hostWrites) doesNothingIn(call *ir.Instr) bool {
	targets := program.Targets(call)
	if known := reference.LookupCall(call.Called()); len(targets) == 0 && call.Receiver() == nil && len(known.Writes) > 0 {
		return true
	}
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(fn *sym.Function) bool {
		work := lifecycle.Of(h.p).Work(fn)
		return work.Partial || len(work.Effects) == 0 || slices.ContainsFunc(work.Effects, func(effect program.Reached) bool {
			return !slices.ContainsFunc(append(effect.Calls(), effect.Instr), h.isKeptOut)
		})
	})
}

// isUnheard reports whether an effect is the broadcast of a game's event that nothing binds, and no code out of sight could.
func (h *hostWrites) isUnheard(effect program.Reached) bool {
	event := program.Invoked(effect.Instr)
	if !event.InProject() || !event.Class.IsObject() || event.Reflection() != nil || event.Type().IsPointer() || !h.p.Project.IsGame() {
		return false
	}
	return !h.p.Delegate(event).Hidden && len(h.p.Delegate(event).Closures) == 0
}

func (h *hostWrites) isHostOnly(n *ir.Instr) bool {
	return h.machines.MayRun(n, reference.Clients) == 0 && h.machines.MayRun(n, reference.ListenHost) != 0
}

// assignedTo returns the value that a write gives a property, or an element of it, as a whole; or nil.
func assignedTo(field *sym.Field, w access.Write) *ir.Instr {
	if !isValueOf(w.Path, field) {
		return nil
	}
	return w.Instr.Stored()
}

func isValueOf(path *ir.Path, field *sym.Field) bool {
	return path.LastField() == field || path.Is(ir.Element) && path.Parent.LastField() == field
}

// firstVisible returns the first call among a notify's effects that can run when its property has a value, which may be nil.
func (h *hostWrites) firstVisible(effects []program.Reached, field *sym.Field, value *ir.Instr) *ir.Instr {
	truth, known := value.Truth()
	given := ir.Given(func(v *ir.Instr) *ir.Instr {
		if value.Is(ir.OpConst) && h.p.Source(v).LastField() == field && h.p.Source(v).Parent.IsThis() {
			return value
		}
		return nil
	})
	excluded := func(n *ir.Instr) bool {
		for guard := range n.Guards() {
			if guard.Cond().Operator == ir.Equal && given.RulesOut(guard) {
				return true
			}
			tested := h.p.Source(guard.Cond())
			if failsCast := guard.Cond().Nullable && !guard.Holds; known && isValueOf(tested, field) && guard.Holds != truth && !failsCast {
				return true
			}
		}
		return false
	}
	misses := func(n *ir.Instr) bool {
		return value.Is(ir.OpConst) && excluded(n) || h.failsForDefault(n, field, value)
	}
	for _, effect := range effects {
		if effect.Instr.Op == ir.OpCall && !slices.ContainsFunc(append(effect.Calls(), effect.Instr), misses) {
			return effect.Instr
		}
	}
	return nil
}

// failsForDefault reports whether a value is a struct as its default constructor leaves it, and an instruction stands behind a test
// of one of the property's flags that such a struct fails.
func (h *hostWrites) failsForDefault(n *ir.Instr, field *sym.Field, value *ir.Instr) bool {
	class := field.Type().Class
	if value == nil || !class.InProject() || len(value.Args) > 0 || value.Called() != class.Name && value.Form != ir.Braced {
		return false
	}
	for guard := range n.Guards() {
		flag := h.p.Source(guard.Cond())
		if flag.LastField() == nil || flag.Parent.LastField() != field || !flag.Parent.Parent.IsThis() {
			continue
		}
		if set, known := h.startingTruth(flag.Field); known && set != guard.Holds {
			return true
		}
	}
	return false
}

// startingTruth returns what a struct's flag is declared as, if no constructor says otherwise.
func (h *hostWrites) startingTruth(flag *sym.Field) (set, known bool) {
	set, known = constant.Of(h.p).Initial(flag).Truth()
	return set, known && !slices.ContainsFunc(access.Of(h.p).WritesTo(flag), func(w access.Write) bool {
		stored, isConstant := w.Instr.Stored().Truth()
		return w.Instr.Function().IsConstructor() && w.Instr.Function().Class.Related(flag.Class) && (!isConstant || stored != set)
	})
}

// fillsNewObject reports whether a write is to an object that its function, or each caller of that, has just made.
func (h *hostWrites) fillsNewObject(w access.Write) bool {
	if h.isInNewActor(w.Path, w.Instr) {
		return true
	}
	object := holderOfComponent(w.Path)
	if !isLentObject(object) {
		return false
	}
	callers := h.p.Callers(w.Instr.Function())
	return !callers.Hidden && len(callers.Sites) > 0 && !slices.ContainsFunc(callers.Sites, func(site *ir.Instr) bool {
		return site.Op != ir.OpCall || !h.isInNewActor(program.ToCaller(site, object), site)
	})
}

// isInNewActor reports whether a path is stored in a new object, or in a component that one holds.
func (h *hostWrites) isInNewActor(path *ir.Path, at *ir.Instr) bool {
	return path != nil && (setting.Of(h.p).InNewObject(path, at) || setting.Of(h.p).InNewObject(holderOfComponent(path), at))
}

// holderOfComponent returns the object that stores a path or, if that is a component reached through a member, the member's object.
func holderOfComponent(path *ir.Path) *ir.Path {
	pointer := path.Object().Pointer()
	if member := pointer.LastField(); member != nil && member.Type().Object().Is("UActorComponent") {
		return pointer.Object()
	}
	return path.Object()
}

// withoutNotify returns the first write to a property around which nothing stands in for its notify.
func (h *hostWrites) withoutNotify(field *sym.Field, effects []program.Reached) (access.Write, bool) {
	standsIn := lifecycle.Of(h.p).StandsIn(field.Notify(), effects)
	mayStandIn := lifecycle.Of(h.p).MayDo(standsIn)
	covered := dataflow.Memo(func(fn *sym.Function) bool {
		return h.isCovered(fn, mayStandIn) || h.sendersDo(fn, standsIn, mayStandIn)
	})
	standsInHere := dataflow.Memo(func(f *ir.Func) bool { return slices.ContainsFunc(f.Instrs, standsIn) })
	for _, w := range access.Of(h.p).WritesTo(field) {
		fn := w.Instr.Function()
		if fn.Name == "PreReplication" || standsInHere(w.Instr.Func()) || h.firstVisible(effects, field, assignedTo(field, w)) == nil {
			continue
		}
		if h.isDuringPlay(w) && !covered(fn) {
			return w, true
		}
	}
	return access.Write{}, false
}

func (h *hostWrites) isDuringPlay(w access.Write) bool {
	return h.isHostOnly(w.Instr) && !h.onlySetsUp(w.Instr.Function()) && !h.fillsNewObject(w)
}

// isCovered reports whether a function, one of its callers or its class's tick may do something.
func (h *hostWrites) isCovered(fn *sym.Function, mayDo func(*sym.Function) bool) bool {
	if mayDo(fn) || mayDo(fn.Class.Method("Tick")) || mayDo(fn.Class.Method("TickComponent")) {
		return true
	}
	return slices.ContainsFunc(h.p.Callers(fn).Sites, func(site *ir.Instr) bool {
		return site.Op != ir.OpClosure && mayDo(site.Function())
	})
}

// sendersDo reports whether a function is a Server RPC whose senders all go on to stand in for a notify. The host's own call
// runs at once, so its sender sees the new value.
func (h *hostWrites) sendersDo(fn *sym.Function, standsIn func(*ir.Instr) bool, mayDo func(*sym.Function) bool) bool {
	rpc := fn.RPC()
	if rpc == nil || rpc.Direction != sym.ToServer {
		return false
	}
	does := func(n *ir.Instr) bool { return standsIn(n) || slices.ContainsFunc(program.Targets(n), mayDo) }
	senders := h.p.Senders(rpc)
	return len(senders) > 0 && !slices.ContainsFunc(senders, func(send *ir.Instr) bool {
		return !send.Reaches(does, func(*ir.Instr) bool { return false })
	})
}

func callNotify(notify *sym.Function, w access.Write) *diag.Fix {
	owner, _ := w.Path.Property()
	private := !notify.InClassBody || notify.Access == sym.Private && notify.Class != w.Instr.Function().Class
	if len(notify.Params()) > 0 || private || !owner.IsThis() {
		return nil
	}
	code, ok := lower.CodeOf(w.Instr)
	if !ok || code.InLambda() || !code.IsWholeStatement() {
		return nil
	}
	edits, ok := edit.After(code.Info, code.Stmt, notify.Name+"();")
	if !ok {
		return nil
	}
	return &diag.Fix{Title: "call " + notify.Name, Safety: diag.Unsafe, Edits: edits}
}
