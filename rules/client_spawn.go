package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "client-spawn", Category: lint.Machines, Severity: diag.Warning,
		Summary: "A client spawns an actor that replicates",
		Details: `Only the server's actors replicate. One that a client spawns exists on that client alone, has authority there and is
unknown to the server. Where the server runs the same line, as in a multicast or an anim notify, each client ends up
with two: its own and the server's.`,
		Silent: []string{
			"The class does not replicate by default, or is not known.",
			"The same function, or a method that it calls, switches replication off on the new actor.",
			"It is one player's preview, kept in an unreplicated member and destroyed again.",
			"The spawn shares a path with a Server RPC, or is part of an ability: that is prediction.",
		},
		Bad: `
void ATurret::MulticastFire_Implementation()
{
	GetWorld()->SpawnActor<AShell>(ShellClass, GetActorTransform());
}`,
		Good: `
void ATurret::ServerFire_Implementation()
{
	GetWorld()->SpawnActor<AShell>(ShellClass, GetActorTransform());
}`,
		Run: whenNetworked(clientSpawn),
	})
}

func clientSpawn(p *lint.Pass) {
	settings, switches := setting.Of(p.Program), newOffSwitches(p.Program)
	fates := dataflow.Memo(findSpawnFates)
	destroyed := dataflow.Memo(func(holder *sym.Field) bool { return isDestroyedAgain(p, holder) })
	for _, n := range p.Program.WantedAt(engineCallsInCpp(p, reference.CallNames(reference.SpawnsActor)...)) {
		fate := fates(n.Func())[n]
		class, exact := setting.Created(n)
		if !exact && fate.expectsOneClass() && !settings.ReplicatesByDefault(class) {
			class = fate.casts[0]
		}
		if !settings.ReplicatesByDefault(class) {
			continue
		}
		r, proven := clientRoute(p, n)
		if !proven || r.predicts(p) || switches.mayFollow(n) {
			continue
		}
		f := diag.Finding{
			Severity: diag.Warning, Subject: class.Name, Help: "spawn it on the server only, or use a class that does not replicate",
			Message: class.Name + " replicates but is spawned on a client: that player alone sees it, and it has no effect on the server",
		}
		playersOnly, reach := r.onPlayersSide(p), machines.Of(p.Program).Reach(n)
		forOnePlayer := playersOnly || r.startsIn(sym.ToClient) || reach.Proven&^reference.Players == 0
		if forOnePlayer && slices.ContainsFunc(fate.holders, destroyed) {
			continue // see assume.LocalPreview
		}
		if !playersOnly && reach.Proven&reference.Servers != 0 {
			f.Message = class.Name + " replicates but is spawned on clients as well as the server: " +
				"each client has two, the server's and one of its own that the server knows nothing of"
			f.Help = "spawn it on the server only, and replicate whatever clients need of what is then set on it; or use a class that does not replicate"
		}
		r.report(p, nil, f)
	}
}

// offSwitches finds where code switches an actor's replication off.
type offSwitches struct {
	// lent is the summary of a function: those among its own object and its arguments that it may switch off.
	lent *dataflow.Solver[*sym.Function, []*ir.Path]
	// last gives, for each call in a function that makes an object, the position of the last switch on that object. Those on
	// objects of unknown origin are under nil.
	last func(*ir.Func) map[*ir.Instr]int
}

func newOffSwitches(p *program.Program) *offSwitches {
	s := &offSwitches{}
	s.lent = dataflow.NewSolverFunc(func(fn *sym.Function) (lent []*ir.Path) {
		for _, n := range p.Body(fn).Instrs {
			for _, object := range s.objects(n, isLentObject) {
				if !slices.Contains(lent, object) {
					lent = append(lent, object)
				}
			}
		}
		return lent
	}, func(a, b []*ir.Path) bool { return len(a) == len(b) })
	s.last = dataflow.Memo(func(f *ir.Func) map[*ir.Instr]int {
		last := map[*ir.Instr]int{}
		for _, n := range f.Instrs {
			for _, object := range s.objects(n, func(object *ir.Path) bool { return object.Is(ir.Deref) }) {
				last[setting.Creation(object.Pointer(), n)] = n.ID
			}
		}
		return last
	})
	return s
}

func isLentObject(object *ir.Path) bool {
	param := object.Pointer().Local()
	return object.IsThis() || param != nil && param.Param >= 0
}

// objects returns the wanted objects that an instruction may switch off, itself or in a callee.
func (s *offSwitches) objects(n *ir.Instr, wanted func(*ir.Path) bool) (objects []*ir.Path) {
	if change, ok := setting.ActorReplicates.Change(n); ok {
		if on, _ := change.Value.Truth(); !on {
			objects = append(objects, change.Object)
		}
	}
	given := func(arg *ir.Instr) bool { return arg.Type().IsPointer() && wanted(arg.Target()) }
	if n.Callee() != nil && (wanted(n.Receiver()) || slices.ContainsFunc(n.Args, given)) {
		for _, target := range program.Targets(n) {
			for _, object := range s.lent.Get(target) {
				objects = append(objects, program.ToCaller(n, object))
			}
		}
	}
	return slices.DeleteFunc(objects, func(object *ir.Path) bool { return !wanted(object) })
}

// mayFollow reports whether the spawning function may go on to switch the new actor's replication off.
func (s *offSwitches) mayFollow(spawn *ir.Instr) bool {
	last := s.last(spawn.Func())
	return max(last[spawn], last[nil]) > spawn.ID
}

// spawnFate is what a function does with an actor that it spawns.
type spawnFate struct {
	casts    []*sym.Class // the classes that it expects
	holders  []*sym.Field // the members that it keeps it in
	usedAsIs bool         // it works on the actor without a cast, and so serves other classes too
}

func (fate spawnFate) expectsOneClass() bool { return len(fate.casts) == 1 && !fate.usedAsIs }

func findSpawnFates(f *ir.Func) map[*ir.Instr]spawnFate {
	fates := map[*ir.Instr]spawnFate{}
	for _, n := range f.Instrs {
		if made := n.Arg(0); n.Op == ir.OpUse && setting.Creates(made) {
			fate := fates[made]
			fate.usedAsIs = true
			fates[made] = fate
		}
		if n.Op != ir.OpConvert && n.Op != ir.OpStore || n.Arg(0) == nil {
			continue
		}
		spawn := setting.CreationOf(n.Args[0])
		fate := fates[spawn]
		if holder := n.Path.Member(); holder != nil {
			fate.holders = append(fate.holders, holder)
		} else if class := n.Type().Object(); n.Op == ir.OpConvert && class.InProject() && !slices.Contains(fate.casts, class) {
			fate.casts = append(fate.casts, class)
		}
		fates[spawn] = fate
	}
	return fates
}

// isDestroyedAgain reports whether a member is local, and its object destroys the actor in it.
func isDestroyedAgain(p *lint.Pass, holder *sym.Field) bool {
	return !holder.Replicated() && slices.ContainsFunc(access.Of(p.Program).Uses(holder), func(n *ir.Instr) bool {
		return n.Effect() == reference.Destroys && n.Receiver().Member() == holder
	})
}
