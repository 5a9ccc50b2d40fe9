package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/model/sim"
)

type runner struct {
	script   *script
	world    *sim.World
	machines map[string]sim.Machine
	objects  map[string]*sim.Object
	failures []Error
	err      error // from a handler
	actions  int

	shown  int      // events already in the transcript
	output []string // printed by the present command
	// disagreementJudged is set while nothing has happened since an expectation about agreement.
	disagreementJudged bool
}

// context is where a command runs.
type context struct {
	*runner
	machine sim.Machine
	event   *sim.Event  // that a handler is running for
	self    *sim.Object // whose properties need no prefix
	command command
}

func newRunner(s *script) *runner {
	r := &runner{script: s, world: sim.New(s.settings), objects: map[string]*sim.Object{}}
	r.machines = map[string]sim.Machine{"server": sim.Server, r.world.Name(sim.Server): sim.Server}
	r.world.Handler = r.handle
	return r
}

func (r *runner) fail(line int, format string, args ...any) {
	r.failures = append(r.failures, Error{line, fmt.Sprintf(format, args...)})
}

// perform runs one step of the story.
func (r *runner) perform(step command) (err error) {
	c := context{runner: r}
	if step.machine != "" {
		if c.machine, err = c.findMachine(step.machine); err != nil {
			return err
		}
	}
	r.disagreementJudged = r.disagreementJudged && step.verb.observes
	return c.execute(step)
}

func (c context) execute(cmd command) error {
	c.command = cmd
	if c.event != nil {
		c.self = c.event.Object
	}
	for _, g := range cmd.guards {
		if g.test(c) == g.negated {
			return nil
		}
	}
	for range cmd.repeat {
		if c.actions++; c.actions > maxActions {
			return fmt.Errorf("%w: more than %d commands have run", sim.ErrUnsettled, maxActions)
		}
		err := cmd.verb.run(c, cmd.args)
		if err = cmp.Or(c.err, err, c.world.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) findMachine(name string) (sim.Machine, error) {
	m, ok := r.machines[name]
	if !ok {
		return m, fmt.Errorf("no machine called %q has joined", name)
	}
	return m, nil
}

func (r *runner) findClient(name string) (sim.Machine, error) {
	m, err := r.findMachine(name)
	if err == nil && m == sim.Server {
		err = fmt.Errorf("%s is not a client", name)
	}
	return m, err
}

func (r *runner) findOwner(name string) (sim.Machine, error) {
	switch name {
	case "nobody":
		return sim.Server, nil
	case "playerless":
		return sim.Playerless, nil
	}
	return r.findMachine(name)
}

func (c context) findObject(name string) (*sim.Object, error) {
	if name == "self" && c.self != nil {
		return c.self, nil
	}
	o := c.objects[name]
	if o == nil {
		return nil, fmt.Errorf("unknown object %q", name)
	}
	return o, nil
}

func (c context) findActor(name string) (*sim.Object, error) {
	o, err := c.findObject(name)
	if err == nil && o.Actor() != o {
		err = fmt.Errorf("%s is not an actor", name)
	}
	return o, err
}

// splitObject separates OBJECT.REST. Inside a handler or a construction, the object may be left out.
func (c context) splitObject(word string) (*sim.Object, string, error) {
	name, rest, dotted := strings.Cut(word, ".")
	if c.self != nil && (!dotted || name != "self" && c.objects[name] == nil) {
		return c.self, word, nil
	}
	if !dotted {
		return nil, "", fmt.Errorf("%q must start with an object, as in door.%s", word, word)
	}
	o, err := c.findObject(name)
	return o, rest, err
}

var placePattern = lazy.Regexp(`^(` + namePattern + `)(?:\[(\d{1,6}|item)\])?(?:\.(` + namePattern + `))?$`)

func (c context) findPlace(word string) (sim.Place, error) {
	o, rest, err := c.splitObject(word)
	if err != nil {
		return sim.Place{}, err
	}
	parts := placePattern().FindStringSubmatch(rest)
	if parts == nil {
		return sim.Place{}, fmt.Errorf("%q is not a place such as bag.Items[0].Count", word)
	}
	p := o.Property(parts[1]).Field(parts[3])
	switch parts[2] {
	case "":
		return p, nil
	case "item":
		if c.event == nil || c.event.Kind != sim.Callback || c.event.Item == sim.WholeArray {
			return p, errors.New("[item] needs the callback of a fast-array item")
		}
		return p.Index(c.event.Item), nil
	}
	index, err := strconv.Atoi(parts[2])
	return p.Index(index), err
}

// value reads a word, null, @OBJECT, $PLACE, $old or $arg.
func (c context) value(word string) (sim.Value, error) {
	switch {
	case word[0] == '@':
		o, err := c.findObject(word[1:])
		if err == nil && !o.Exists(c.machine) {
			err = fmt.Errorf("%s %w on %s", o.Name(), sim.ErrAbsent, c.world.Name(c.machine))
		}
		return sim.Ref(o), err
	case word == "$old":
		if c.event == nil || c.event.Kind != sim.Notified {
			return sim.Value{}, errors.New("$old needs a notify")
		}
		return c.event.Old, nil
	case word == "$arg":
		if c.event == nil || len(c.event.Args) == 0 {
			return sim.Value{}, errors.New("$arg needs an RPC that was called with an argument")
		}
		return c.event.Args[0], nil
	case word[0] == '$':
		p, err := c.findPlace(word[1:])
		if err != nil {
			return sim.Value{}, err
		}
		return c.world.View(c.machine, p)
	}
	return literal(word), nil
}

func (c context) values(words []string) ([]sim.Value, error) {
	values := make([]sim.Value, len(words))
	for i, word := range words {
		var err error
		if values[i], err = c.value(word); err != nil {
			return nil, err
		}
	}
	return values, nil
}
