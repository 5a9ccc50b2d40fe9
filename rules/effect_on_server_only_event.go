package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/cadence"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// checkEvents reports the delegates of replicated classes that widgets listen to and only the server broadcasts.
func (s serverEffects) checkEvents() {
	if !s.Program.WantsAny(func(n *ir.Instr) bool { return program.Invoked(n) != nil }) {
		return
	}
	binders := reference.CallNames(reference.Binds, reference.BindsOnce, reference.Defers)
	for _, class := range s.Program.Classes() {
		if !class.InProject() || !class.Is("AActor", "UActorComponent") {
			continue
		}
		for _, field := range class.Fields() {
			t := field.Type()
			mayBeDelegate := t.Class == nil && !t.IsPointer() && !t.IsContainer() && !t.IsScalar()
			if !mayBeDelegate || !s.Program.WantsMention(field.Name) {
				continue
			}
			mayListen := func(fn *sym.Function) bool {
				return isOnScreen(fn) && (t.OwnsCode() || fn.InBlueprint() || s.Program.FunctionMentions(fn, binders...))
			}
			users := s.Program.MentionsInCpp(field.Name)
			if len(s.Program.Blueprints()) > 0 {
				users = s.Program.MentionsMember(class, field.Name)
			}
			if slices.ContainsFunc(users, mayListen) && setting.Of(s.Program).MeantToReplicate(class) {
				s.checkEvent(field)
			}
		}
	}
}

func isOnScreen(fn *sym.Function) bool { return fn.Class.Is("UUserWidget", "AHUD") }

func (s serverEffects) checkEvent(field *sym.Field) {
	delegate := s.Program.Delegate(field)
	if delegate.Escapes || len(delegate.Invocations) == 0 || field.Reflection().Has("BlueprintCallable") {
		return
	}
	listener := slices.IndexFunc(delegate.Closures, s.isOnlyUpdate)
	if listener < 0 {
		return
	}
	var routes []route
	for _, n := range delegate.Invocations {
		r, serverAlone := s.serversOwn(n)
		if !serverAlone || s.isHandedOver(r, reference.EffectInterface) {
			return
		}
		// A client's widget is made after the server has set the object up, and so would not hear of that anyway.
		if r.phase(s.Pass) != reference.PhaseSetUp {
			routes = append(routes, r)
		}
	}
	if len(routes) == 0 {
		return
	}
	routes[0].report(s.Pass, nil, diag.Finding{
		Severity: diag.Warning, Subject: field.Name, Help: "broadcast it from the notify of the property that changes, too",
		Message: field.Name + " is broadcast only on the server: " + delegate.Closures[listener].Function().Class.Name +
			" listens to it, and is not told on clients",
	})
}

// isOnlyUpdate reports whether a closure is how a client's widget listens, and neither a tick nor another event runs its handler.
func (s serverEffects) isOnlyUpdate(closure *ir.Instr) bool {
	if !isOnScreen(closure.Function()) || !mayRun(s.Pass, closure, reference.Clients) {
		return false
	}
	handler := closure.Closure.Bound
	if handler == nil {
		return true
	}
	return !cadence.Of(s.Program).InFrame(handler) && !slices.ContainsFunc(s.Program.Callers(handler).Sites, func(site *ir.Instr) bool {
		return site.Op == ir.OpClosure && program.HeldIn(site).LastField() != program.HeldIn(closure).LastField()
	})
}
