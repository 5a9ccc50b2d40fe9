package replay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/reference"
)

// setUps says, by rule, which experiment suits its findings.
var setUps = map[string]func(*experiment, lint.About){
	"push-unmarked":              (*experiment).runOnServer,
	"fastarray-unmarked-item":    (*experiment).runOnServer,
	"fastarray-unmarked-removal": (*experiment).runOnServer,
	"subobject-list-disabled":    (*experiment).runOnServer,
	"onrep-not-idempotent":       (*experiment).deliverNotify,
	"missing-registration":       (*experiment).changeField,
	"dormant-write":              (*experiment).runWhileDormant,
	"not-replicated":             (*experiment).changeOwn,
	"subobject-not-registered":   (*experiment).storeSubobject,
	"client-write":               (*experiment).runOnClient,
	"rpc-wrong-side":             (*experiment).callFromWrongSide,
	"rpc-unowned":                (*experiment).callUnowned,
	"multicast-holds-state":      (*experiment).multicast,
	"missing-super":              (*experiment).changeInherited,
}

// Supports reports whether Finding has an experiment for a rule's findings.
func Supports(rule string) bool { return setUps[rule] != nil }

// Choice says which of the runs that show a finding is wanted.
type Choice uint8

const (
	// FirstRun is the first that a shorter search finds. It is for output that has a run for every finding.
	FirstRun Choice = iota
	// PlainestRun is the one that supposes least, among a few dozen rival paths.
	PlainestRun
)

// Finding returns a run in which the code of a finding leaves the machines in disagreement. If the project's settings
// hide the defect, the run has the setting that exposes it. The error says in plain words why there is no such run.
// Like the analysis, it must be used from one goroutine at a time.
func Finding(p *program.Program, f lint.Finding, choice Choice) (*Timeline, error) {
	setUp := setUps[f.Rule]
	if setUp == nil {
		if rule, err := lint.Find(f.Rule); err == nil && rule.NoModel != "" {
			return nil, fmt.Errorf("the model does not cover %s. %s", f.Rule, excerpt(rule.NoModel, len(rule.NoModel)))
		}
		return nil, fmt.Errorf("the model does not run your own code for this rule, which replint explain %s describes", f.Rule)
	}
	if made := UnsentObject(p, f.Field); made != nil && f.Rule == "missing-registration" {
		return nil, fmt.Errorf("the object that %s is given at %s is never replicated, so clients get null for it, registered or not",
			f.Field.Name, where(made.Span()))
	}
	if f.Rule == "missing-registration" && f.Field.InProject() && machines.IsLocalToEachMachine(f.Field.Class) {
		return nil, fmt.Errorf("each machine makes its own %s, so nothing of it is sent, registered or not", f.Field.Class.Name)
	}
	if f.Build != nil {
		defer func(was *project.Project) { p.Project = was }(p.Project)
		p.Project = f.Build
	}
	if about, plain := f.About, codeOf(p).plainCalls(f); len(plain) < len(f.Calls) {
		x := &experiment{code: codeOf(p), terms: newTerms(), class: f.Class}
		about.Calls = plain
		if setUp(x, about); x.entry != nil {
			x.premises = append(x.premises, fmt.Sprintf("Something calls %s on the server, and does not mark the change either. "+
				"replint cannot tell which of its callers bring a real change.", x.entry.Func.Function.Symbol()))
			if t, err := x.search(choice); err == nil {
				return t, nil
			}
		}
	}
	for about := f.About; ; about.Calls = about.Calls[:len(about.Calls)/2] {
		x := &experiment{code: codeOf(p), terms: newTerms(), class: f.Class}
		if setUp(x, about); x.entry == nil && len(x.fields) == 0 {
			return nil, ErrNotCovered
		}
		if len(about.Calls) < len(f.Calls) {
			x.premises = append(x.premises, fmt.Sprintf("The callers of %s, which were too involved to run, do nothing about it.",
				x.entry.Func.Function.Symbol()))
		}
		// A whole chain of callers may have no path that a bounded walk can find. Part of it is then the next best.
		if t, err := x.search(choice); !errors.Is(err, errNoPath) || len(about.Calls) == 0 {
			return t, err
		}
	}
}

// UnsentObject returns a write by which the server alone points a property at a new object that nothing sends, or nil.
func UnsentObject(p *program.Program, f *sym.Field) *ir.Instr {
	if !f.InProject() || f.Type().Referent() == nil {
		return nil
	}
	subobjects, complete := setting.Of(p).Subobjects()
	for _, stored := range setting.Of(p).StoredCreations(f) {
		isSent := stored.Class.Is("AActor", "UActorComponent") ||
			slices.ContainsFunc(subobjects, func(sent setting.Subobject) bool { return sent.MayBe(stored.Class) })
		if complete && !isSent && machines.Of(p).MayRun(stored.Write, reference.Servers) != 0 &&
			usage.Of(p).RouteOf(stored.Write).Means == usage.NoMeans {
			return stored.Write
		}
	}
	return nil
}

// ErrNotCovered is the error for a finding that its rule's experiment does not suit.
var ErrNotCovered = errors.New("the model does not cover what this code does")

var errNoPath = errors.New("no feasible path to this line was found")

// search returns a run that ends in disagreement: the first, or for PlainestRun one of the next few if that supposes less.
func (x *experiment) search(choice Choice) (*Timeline, error) {
	const mostRivals, findingsPerBound = 32, 4
	if choice == FirstRun {
		x.sharers = findingsPerBound // or one line that no walk gets to costs more than the whole check
	}
	var best *Timeline
	tried, acted := 0, false
	for p := range x.paths() {
		if tried++; !x.takesEffect(p) {
			continue
		}
		acted = acted || signature(p.effects) != ""
		for _, e := range x.exposures() {
			t, err := x.perform(p, e)
			if err != nil && best == nil {
				return nil, fmt.Errorf("the model cannot run this code: %w", err)
			}
			if err == nil && !t.Agree() && (best == nil || e <= best.exposure && t.farFetched() < best.farFetched()) {
				if best == nil {
					x.spareWalks = mostRivals
				}
				best = t
				break
			}
		}
		if best != nil && (choice == FirstRun || best.farFetched() == 0) {
			break
		}
	}
	switch {
	case best != nil:
		return x.shortest(best).abridged(), nil
	case x.incomplete && !x.sliced:
		x.sliced, x.incomplete = true, false
		return x.search(choice)
	case tried == 0:
		return nil, errNoPath
	case !acted:
		return nil, ErrNotCovered
	case x.incomplete:
		return nil, errors.New("the machines agree on the paths that were tried, and there are too many to try them all")
	}
	return nil, errors.New("on the model, the machines agree on every path through this line")
}

// takesEffect reports whether the write under test changes anything on a path, whose own tests may say that it does not.
func (x *experiment) takesEffect(p *path) bool {
	goal := x.goal()
	if x.kind != runCode || x.sentAs != nil || !goal.Is(ir.OpStore) {
		return true
	}
	return slices.ContainsFunc(p.effects, func(e effect) bool {
		return e.instr == goal && (x.watched == nil || x.watches(e.property)) // a pointer may lead into one of several properties
	})
}

// exposures lists the project's settings, and then the changes to them that could matter.
func (x *experiment) exposures() []exposure {
	all, settings := []exposure{asConfigured}, x.program.Project.Settings
	if x.kind == runCode && !settings.PushModel() {
		all = append(all, pushModelOn)
	}
	if x.kind == changeState && settings.AutoRegistration.On && (!x.program.Project.Engine.Known || !x.watchesLeaks) {
		all = append(all, autoRegistrationOff)
	}
	return all
}

// shortest narrows a run that changes many properties to the first that goes wrong alone, and one with many writes to that of
// the line under test.
func (x *experiment) shortest(t *Timeline) *Timeline {
	const fewWrites = 8
	others := 0
	for _, e := range t.path.effects {
		if e.kind == writes && e.instr != x.goal() {
			others++
		}
	}
	isElsewhere := func(f fault) bool { return f.about.object != t.faults[0].about.object } // it may be the same object, by another pointer
	if (others > fewWrites || others > 0 && slices.ContainsFunc(t.faults, isElsewhere)) && x.kind == runCode {
		narrow := *x
		narrow.alone = true
		narrow.premises = append(slices.Clip(x.premises), fmt.Sprintf("The other writes on this path (%d) are left out.", others))
		if shorter, err := narrow.perform(&narrow.walk(t.path.machine, t.path.choices).path, t.exposure); err == nil && !shorter.Agree() {
			return shorter
		}
	}
	for _, f := range x.fields {
		narrow := *x
		narrow.fields = []*sym.Field{f}
		if shorter, err := narrow.perform(&narrow.walk(t.path.machine, nil).path, t.exposure); err == nil && !shorter.Agree() {
			return shorter
		}
	}
	return t
}

// startAt aims the experiment at an instruction, from the outermost call that runs it directly.
func (x *experiment) startAt(about lint.About) {
	if about.Instr == nil {
		return
	}
	for _, n := range slices.Concat([]*ir.Instr{about.Instr}, about.Calls) {
		if n.Op == ir.OpClosure && n != about.Instr {
			break
		}
		if x.waypoints, x.entry = slices.Insert(x.waypoints, 0, n), n.Block.Entry(); n.InClosure() {
			break
		}
	}
	x.class = x.entry.Func.Function.Class
	if about.Class.Derives(x.class) {
		x.class = about.Class
	}
}

const alreadyReplicated = "The object replicates, is relevant to every client, and has been sent before."

func (x *experiment) runOnServer(about lint.About) {
	x.startAt(about)
	x.machines, x.watched, x.premises = x.among(reference.Servers), about.Field, []string{alreadyReplicated}
	x.chooseHost(about)
	isPushed := func(c *sym.Class) bool { return registration.Of(x.program).Replication(c, about.Field).Push }
	if f := about.Field; f.Replicated() && !isPushed(f.Class) {
		// The registration that matters may be a subclass's.
		subclasses := f.Class.Descendants()
		if i := slices.IndexFunc(subclasses, isPushed); i >= 0 && !isPushed(x.class) {
			if x.watchedIn = subclasses[i]; x.watchedIn.Derives(x.class) {
				x.class = x.watchedIn
			}
			x.premises = append(x.premises, "It is an instance of "+x.watchedIn.Name+".")
		}
	}
}

// chooseHost runs a player's code on a listen host, which is then the owner, unless only the owner would miss the change.
func (x *experiment) chooseHost(about lint.About) {
	if about.Instr == nil || len(x.among(reference.ListenHost)) == 0 {
		return
	}
	onlyHost := func(n *ir.Instr) bool {
		return x.machinesOf.Reach(n).Possible&reference.Servers == reference.ListenHost
	}
	if slices.ContainsFunc(x.waypoints, onlyHost) {
		x.machines = []reference.Machines{reference.ListenHost}
		x.premises = append(x.premises, "The server is a listen host, which runs this for its own player. A dedicated server does not get here this way.")
		x.hostOwns = about.Field.Replicated() &&
			registration.Of(x.program).Replication(about.Field.Class, about.Field).Condition.Sends(reference.Connection{Simulated: true})
	}
}

func (x *experiment) runWhileDormant(about lint.About) {
	x.runOnServer(about)
	x.dormant = true
	if flushes := x.callersFlushes(); len(flushes) > 0 {
		x.unproven = []string{"No caller's flush covers the change. The run leaves out the callers, which can flush at " +
			strings.Join(flushes, ", ") + ". Where one of those covers it, clients get the change."}
	} else if flush := x.otherFlush(); flush != nil {
		x.premises = append(x.premises, "The run ends before any other flush, such as that at "+where(flush.Span())+
			", which would send the change. If clients need it only from then on, they miss nothing.")
	}
}

// otherFlush returns a flush of its own object by another method of the class, or nil.
func (x *experiment) otherFlush() *ir.Instr {
	if x.entry == nil || x.class == nil {
		return nil
	}
	for _, f := range x.program.Bodies(x.class.Methods()) {
		for _, n := range f.Instrs {
			if n.Effect() == reference.Flushes && n.Receiver().IsThis() && f != x.entry.Func {
				return n
			}
		}
	}
	return nil
}

// callersFlushes returns the places of the nearest few flushes in the functions that lead to the entry.
func (x *experiment) callersFlushes() (places notes) {
	const mostCallers, mostShown = 50, 3
	if x.entry == nil {
		return nil
	}
	for caller := range x.program.Above(x.entry.Func.Function, mostCallers, func(*ir.Instr) bool { return true }) {
		for _, n := range x.program.Body(caller).Instrs {
			if n.Effect() == reference.Flushes && len(places) < mostShown {
				places.add(where(n.Span()))
			}
		}
	}
	return places
}

func (x *experiment) storeSubobject(about lint.About) {
	x.runOnServer(about)
	x.storesSubobject = true
	x.premises = append(x.premises, "No code outside this run puts the stored object on a subobject list.")
}

func (x *experiment) changeOwn(about lint.About) {
	x.changeField(lint.About{})
	x.fields, x.asConstructed = about.Class.OwnReplicatedFields(), true
	x.premises = []string{"The object replicates only if the project's C++ says so."}
}

// runOnClient declines code that the server runs at about the same time, as in a tick: the order would be a guess.
func (x *experiment) runOnClient(about lint.About) {
	if x.startAt(about); x.entry == nil {
		return
	}
	x.chooseClient(about)
	x.supposeSameStart(about)
	start := x.entry.Func.Function
	shared := x.machinesOf.Enters(start).Proven & reference.DedicatedServer
	for _, n := range x.waypoints {
		shared &= x.machinesOf.Passes(n)
	}
	switch x.watched = about.Field; {
	case slices.ContainsFunc(about.Calls, machines.BindsInput):
	case start.RPC() != nil && start.RPC().Direction == sym.Multicast:
		x.serverFirst = true
		x.premises = append(x.premises,
			"The server's new value reaches the client before the multicast runs there. The engine promises no order.")
	case shared == 0:
	case start.Name == reference.Authority().AfterFirstValues:
		x.onJoining, x.machines, x.unproven = true, x.among(reference.OtherClient), nil
		x.premises = []string{"The machines that were there ran this earlier, and the server has changed the property since."}
	default:
		x.entry = nil
	}
}

// supposeSameStart owns up to the other assignments by which a client may have left the server's value before the run begins.
func (x *experiment) supposeSameStart(about lint.About) {
	if about.Field == nil {
		return
	}
	writes := usage.Of(x.program).Writes(about.Field)
	var part *sym.Field
	var store *ir.Instr
	for _, w := range writes {
		if w.Instr == about.Instr && w.How == ir.Assign {
			part, store = w.Path.Part(), w.Store()
		}
	}
	for _, w := range writes {
		if part != nil && w.Path.Part() == part && w.Instr != about.Instr && !ir.SameConstant(w.Store().Stored(), store.Stored()) && x.machinesOf.ClientsInPlay(w.Instr) {
			premise := fmt.Sprintf("All machines start with the same %s. Clients can also write it elsewhere (%s), so they may differ already",
				part.Name, where(w.Instr.Span()))
			if value := store.Stored(); value.Is(ir.OpConst) && (value.IsZero() || part.Type().Name == "bool") {
				x.unproven = append(x.unproven, premise+", and this line may only put back what the server holds.")
			} else {
				x.premises = append(x.premises, premise+".")
			}
			return
		}
	}
}

func (x *experiment) chooseClient(about lint.About) {
	x.machines, x.premises = x.among(x.machinesOf.Reach(about.Instr).Proven&reference.Clients), []string{alreadyReplicated}
	if len(x.machines) == 0 {
		x.machines, x.premises = x.among(reference.Clients), append(x.premises, "A client runs this code, and the server does not.")
	}
}

func (x *experiment) callFromWrongSide(about lint.About) {
	if x.startAt(about); x.entry == nil {
		return
	}
	if x.chooseClient(about); about.Instr.RPC().Direction == sym.ToServer {
		x.machines = x.among(reference.OtherClient)
	}
}

func (x *experiment) callUnowned(about lint.About) {
	if x.startAt(about); x.entry == nil {
		return
	}
	x.unowned, x.machines, x.premises = true, x.among(reference.Clients), []string{alreadyReplicated, "No client owns it."}
	if about.Instr.RPC().Direction == sym.ToClient {
		x.machines = x.among(reference.Servers)
	}
}

func (x *experiment) multicast(about lint.About) {
	if x.startAt(lint.About{Instr: about.Instr}); x.entry == nil {
		return
	}
	x.locals, x.sentAs, x.machines, x.premises = true, x.entry.Func.Function.RPC(), x.among(reference.OtherClient),
		[]string{alreadyReplicated}
}

func (x *experiment) deliverNotify(about lint.About) {
	x.startAt(about)
	x.kind, x.machines = deliverTwice, x.among(reference.Clients)
	x.premises = []string{
		"Both clients receive the property, and tests of its value come out the same each time.",
		"So this happens only if the game can send two such values, or the same one again, and nothing cleans up in between.",
	}
}

func (x *experiment) changeField(about lint.About) {
	x.kind, x.machines, x.premises = changeState, x.among(reference.Servers)[:1], []string{alreadyReplicated}
	if about.Field != nil {
		x.fields, x.builds = []*sym.Field{about.Field}, registration.Of(x.program).LackingBuilds(about.Field)
	}
	if about.Field.InProject() {
		x.premises = append(x.premises, x.otherSources(about.Field)...)
	}
	if x.builds != 0 {
		x.proviso = " in " + x.builds.String()
	} else if about.Field != nil && registration.Of(x.program).Lifetime(about.Field.Class) == nil {
		x.watchesLeaks = true // a module that does not link is no latent defect
		x.proviso = ", supposing that an empty " + registration.LifetimeFunction + " made the module link"
	}
}

// otherSources owns up to what a run that only has the server change a field leaves out of the field's life.
func (x *experiment) otherSources(f *sym.Field) (premises []string) {
	uses := usage.Of(x.program)
	if n := uses.Construction(f); n != nil {
		premises = append(premises, fmt.Sprintf("Every machine starts with what construction gives %s (%s), which is its default here. "+
			"Clients miss only later changes.", f.Name, where(n.Span())))
	}
	if route := uses.OtherRoute(f); route.Means != usage.NoMeans {
		premises = append(premises, fmt.Sprintf("The run leaves out that clients also set %s themselves, by way of %s (%s), which can hide this.",
			f.Name, route.Start.Symbol(), where(route.Write.Span())))
	}
	if write, proven := uses.ServerWrite(f); !proven && write != nil {
		premises = append(premises, fmt.Sprintf("The server runs the write of %s at %s. Only the machine that runs it is unproven.",
			f.Name, where(write.Span())))
	} else if !proven {
		premises = append(premises, "The server changes "+f.Name+" in play, which no code in sight proves. If it never does, nothing is missed.")
	} else if read, proven := uses.ClientRead(f); !proven && f.NotifyName() == "" && read != nil {
		premises = append(premises, fmt.Sprintf("A client runs the read of %s at %s. Only the machine that runs it is unproven.",
			f.Name, where(read.Span())))
	} else if !proven && f.NotifyName() == "" {
		premises = append(premises, "Something on a client reads "+f.Name+", which no code in sight proves. If nothing does, no player notices.")
	}
	if f.Type().Referent() != nil {
		premises = append(premises, "Clients have or can load what "+f.Name+" points to. If not, they get null even once it is sent.")
	}
	return premises
}

func (x *experiment) changeInherited(about lint.About) {
	x.changeField(lint.About{})
	x.watchesLeaks = true
	for ancestor := range about.Class.Parent.Lineage() {
		for _, f := range ancestor.Fields() {
			if (f.Replicated() || f.Property != nil) && !slices.ContainsFunc(x.fields,
				func(other *sym.Field) bool { return other.Name == f.Name }) {
				x.fields = append(x.fields, f)
			}
		}
	}
	if !x.program.Project.Settings.AutoRegistration.On || !x.program.Project.Engine.Known {
		return
	}
	// What is lost here is conditions, so the properties that have the strictest come first.
	openness := func(f *sym.Field) int {
		switch r := registration.Of(x.program).Replication(about.Class.Parent, f); {
		case !r.Registered || r.Condition == reference.CondNever:
			return 3
		case r.Condition == reference.CondNone:
			return 2
		case r.Condition.Sends(reference.Connection{Initial: true, Simulated: true}):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(x.fields, func(a, b *sym.Field) int { return openness(a) - openness(b) })
}

// Annotate adds to each finding the run that shows it, where there is one.
func Annotate(p *program.Program, findings []lint.Finding) {
	for i := range findings {
		if t, err := Finding(p, findings[i], FirstRun); err == nil {
			findings[i].Flows = append(findings[i].Flows, t.Flow(findings[i].Span))
		}
	}
}
