package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/dormancy"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Outcome is what running a method along each of its paths shows.
type Outcome struct {
	// Where says, in a sentence, which machines ran it and why those.
	Where string
	// Runs holds one run for each path that does something of its own to replicated state.
	Runs []*Timeline
	// Latent is a run that goes wrong under another setting. It is set only if all of Runs agree.
	Latent *Timeline
	// Incomplete is set if there were too many paths to try them all.
	Incomplete bool
	// On holds the machines that run the method, or are taken to. Perhaps holds others that nothing shows to run it, or
	// not to: any clients if On has none, and otherwise those that a caller may bring there.
	On, Perhaps reference.Machines
	// Possible holds the machines that callers may run it on.
	Possible reference.Machines
	// Constructs is set if only constructors call the method.
	Constructs bool
	// Supposed is set if On is only a guess.
	Supposed bool
	// Asked is set if the user chose the machine.
	Asked bool
	// Unknowns says what the runs as a whole leave open. Each run has its own as well.
	Unknowns []string
	// Changed names the replicated properties of all the runs.
	Changed []string
}

// Agree reports whether the machines agree after every run.
func (o *Outcome) Agree() bool {
	return !slices.ContainsFunc(o.Runs, func(t *Timeline) bool { return !t.Agree() })
}

func (o *Outcome) doubt(sentences ...string) { (*notes)(&o.Unknowns).add(sentences...) }

// Call runs a method of an instance of class on the machines that run it in the game. A notify is delivered twice.
func Call(p *program.Program, class *sym.Class, fn *sym.Function) (*Outcome, error) {
	return CallOn(p, class, fn, 0)
}

// CallOn is Call on one kind of machine, unless that is zero.
func CallOn(p *program.Program, class *sym.Class, fn *sym.Function, on reference.Machines) (*Outcome, error) {
	g := p.Body(fn)
	switch {
	case g == nil:
		return nil, fmt.Errorf("the body of %s is not in the project", fn.Symbol())
	case fn.IsConstructor():
		return nil, fmt.Errorf("%s is a constructor: every machine runs it for itself, so there is nothing to replicate", fn.Symbol())
	case !g.Understood():
		return nil, fmt.Errorf("%s was not understood: %s", fn.Symbol(), g.Problem)
	}
	x := &experiment{
		code: codeOf(p), terms: newTerms(), class: class, entry: g.Entry(), sleepers: dormancy.Of(p).Classes(), explores: true,
		premises: []string{alreadyReplicated}, unowned: IsUnowned(class),
	}
	outcome := &Outcome{Asked: on != 0}
	alongside := x.chooseMachines(outcome, on)
	if outcome.Constructs {
		return outcome, nil
	}
	asClient := *x
	asClient.kind, asClient.premises = runCode, []string{alreadyReplicated}
	if rpc := fn.RPC(); rpc != nil && rpc.Direction == sym.Multicast && x.machines[0]&reference.Servers != 0 {
		x.broadcasts, alongside = rpc, 0
		outcome.On, outcome.Perhaps = outcome.On|x.machinesOf.Presence(fn)&reference.Clients, 0
	}
	if x.placeInLifetime(outcome, fn); x.beforeReplication && fn.Name != reference.Authority().AfterFirstValues {
		alongside = 0 // what arrives replaces whatever a client does
	}
	feasible, err := x.explore(outcome, true)
	if err == nil && x.incomplete && x.kind == runCode {
		err = x.exploreSlices(outcome)
	}
	if err == nil && alongside != 0 {
		err = asClient.exploreAlongside(outcome, alongside)
	}
	switch {
	case err != nil:
		outcome.doubt(fmt.Sprintf("What becomes of the replicated values: the model cannot run this code (%v).", err))
	case !feasible:
		outcome.doubt(fmt.Sprintf("What becomes of the replicated values: the model could follow no path to its end on the %s.", x.machines[0]))
	case !outcome.Agree():
		outcome.Latent = nil
	}
	if outcome.Incomplete = x.incomplete; x.incomplete {
		outcome.doubt("Whether a path that the model did not try goes wrong: there are too many to try them all.")
	}
	for _, t := range outcome.Runs {
		outcome.tally(t.path.effects)
	}
	return outcome, nil
}

func (o *Outcome) tally(effects []effect) {
	for _, e := range effects {
		if e.kind == writes && !e.property.local {
			(*notes)(&o.Changed).add(e.property.name)
		} else if e.kind == callsRPC {
			o.tally(e.onAnyReceiver())
		}
	}
}

// explore adds the runs of each path: all of them, or only those that go wrong.
func (x *experiment) explore(o *Outcome, all bool) (feasible bool, err error) {
	for way := range x.paths() {
		if feasible = true; signature(way.effects) == "" && signature(way.again) == "" {
			continue
		}
		for _, e := range x.exposures() {
			t, err := x.perform(way, e)
			switch {
			case err != nil:
				return feasible, err
			case e == asConfigured && (all || !t.Agree()):
				o.Runs = append(o.Runs, t)
				o.doubt(t.open...)
			case e != asConfigured && !t.Agree() && o.Latent == nil:
				o.Latent = t
			}
		}
	}
	return feasible, nil
}

// exploreSlices tries the paths again for one property at a time, which leaves out the branches that concern only others.
func (x *experiment) exploreSlices(o *Outcome) error {
	var fields []*sym.Field
	x.program.Walk(x.entry.Func.Function, func(r program.Reached) bool {
		if r.Instr.Op != ir.OpStore {
			return true
		}
		for _, at := range x.program.Resolve(r.Instr.Path) {
			_, f := at.Property()
			if items := at.Find(isItems); items != nil {
				f = items.Field
			}
			if f != nil && !slices.Contains(fields, f) {
				fields = append(fields, f)
			}
		}
		return true
	})
	x.incomplete = len(fields) == 0
	var cutShort []string
	for _, f := range fields {
		slice := *x
		slice.watched, slice.sliced, slice.incomplete, slice.sharers = f, true, false, len(fields)
		if _, err := slice.explore(o, false); err != nil {
			return err
		}
		if slice.incomplete {
			x.incomplete = true
			(*notes)(&cutShort).add(f.Name)
		}
	}
	if len(cutShort) > 0 {
		o.doubt("What becomes of " + strings.Join(cutShort, ", ") + " on the paths that the model left out to save time.")
	}
	return nil
}

// exploreAlongside runs the method on a client by itself. What goes wrong then does not count: the server's own run may mend it.
func (x *experiment) exploreAlongside(o *Outcome, clients reference.Machines) error {
	x.machines = x.among(clients)[:1]
	alone := &Outcome{}
	if _, err := x.explore(alone, true); err != nil {
		return err
	}
	o.Runs = append(o.Runs, slices.DeleteFunc(alone.Runs, func(t *Timeline) bool { return !t.Agree() })...)
	return nil
}
