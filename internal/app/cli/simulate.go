package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/base/suggest"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/model/scenario"
	"github.com/replint/replint/internal/output/report"
	"github.com/replint/replint/internal/output/walkthrough"
	"github.com/replint/replint/reference"
	"github.com/spf13/cobra"
)

const modelCaveat = "This is replint's model of replication, not the engine."

var machineFlags = map[string]reference.Machines{
	"server": reference.DedicatedServer, "host": reference.ListenHost,
	"owning-client": reference.OwningClient, "other-client": reference.OtherClient,
}

func newSimulate() *cobra.Command {
	var scope scopeFlags
	var method, on string
	var everyRun bool
	cmd := &cobra.Command{
		Use: "simulate SCENARIO | [PATH] --call Class::Method", Short: "Run a scenario, or one of your methods, on the behavioural model",
		Long: "Run a scenario file, or one of your methods along each of its paths, on the behavioural model.\n\n" +
			"The exit status is 0 if nothing goes wrong, 1 if the machines disagree or an expectation fails,\n" +
			"and 2 if replint could not do its job.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case cmd.Flags().Changed("call"):
				opts, err := scope.options(cmd, args)
				if err != nil {
					return err
				}
				if err = new(ruleFlags).choose(cmd, &opts); err != nil {
					return err
				}
				machine, known := machineFlags[on]
				if !known && cmd.Flags().Changed("on") {
					return fmt.Errorf("--on %q: use server, host, owning-client or other-client", on)
				}
				return simulateCall(cmd.OutOrStdout(), opts, method, simulation{machine, everyRun})
			case len(args) == 0:
				return errors.New("name a scenario file, or a method with --call Class::Method")
			case cmd.Flags().NFlag() > 0:
				return errors.New("a scenario states its own settings: flags apply only with --call")
			case project.IsSource(args[0]) || project.Affects(args[0]):
				return fmt.Errorf("%s is not a scenario: to run your own code, add --call Class::Method", args[0])
			case strings.Contains(args[0], "::") && !exists(args[0]):
				return fmt.Errorf("%s is not a scenario file: to run that method, write --call %s", args[0], args[0])
			}
			return simulateScenario(cmd, args[0])
		},
	}
	scope.add(cmd)
	cmd.Flags().StringVar(&method, "call", "", "run `Class::Method` of the project at PATH")
	cmd.Flags().StringVar(&on, "on", "", "run it on `MACHINE`: server, host, owning-client or other-client (default: those that run it)")
	cmd.Flags().BoolVar(&everyRun, "every-run", false, "show the table of each path, and not only of those that go wrong")
	complete(cmd, "on", slices.Sorted(maps.Keys(machineFlags))...)
	return cmd
}

func simulateScenario(cmd *cobra.Command, name string) error {
	path, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	file, err := source.Overlay(nil).Read(path)
	if err != nil {
		return fmt.Errorf("cannot read the scenario %s: %w", name, err)
	}
	outcome, err := scenario.Run(file)
	if malformed := new(scenario.Error); errors.As(err, &malformed) {
		return fmt.Errorf("%s:%d: %s", name, malformed.Line, malformed.Cause)
	} else if err != nil {
		return err
	}
	var transcript strings.Builder
	for line := range strings.Lines(outcome.Transcript) {
		fmt.Fprintln(&transcript, report.Sanitize(strings.TrimSuffix(line, "\n")))
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), transcript.String()); err != nil || outcome.OK() {
		return err
	}
	for _, failure := range outcome.Failures {
		for line := range strings.SplitSeq(fmt.Sprintf("%s:%d: %s", name, failure.Line, failure.Cause), "\n") {
			fmt.Fprintln(cmd.ErrOrStderr(), report.Sanitize(line))
		}
	}
	return errFindings
}

// method is something that --call may mean.
type method struct {
	unit  *driver.Unit
	class *sym.Class
	body  *sym.Function
}

// simulation is how a method is to be run and shown.
type simulation struct {
	on       reference.Machines
	everyRun bool
}

func simulateCall(out io.Writer, opts driver.Options, name string, how simulation) error {
	units, err := analyse(driver.New(opts), nil)
	if err != nil {
		return err
	}
	return simulateIn(out, units, name, how)
}

func simulateIn(out io.Writer, units []*driver.Unit, name string, how simulation) error {
	methods, err := findMethods(units, name)
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n", modelCaveat)
	agree := true
	for _, m := range methods {
		outcome, err := replay.CallOn(m.unit.Program, m.class, m.body, how.on)
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "%s (%s), %s\n", report.Sanitize(m.body.Symbol()), location(m.body.Span()), describeSettings(m.unit.Project))
		fmt.Fprintln(&text, report.Sanitize(outcome.Where))
		account := walkthrough.Method(m.unit, m.class, m.body, outcome)
		for _, origin := range account.Origins {
			fmt.Fprintln(&text, report.Sanitize(origin))
		}
		const mostShown = 2
		runs := account.Runs[:min(len(account.Runs), mostShown)]
		if how.everyRun {
			runs = outcome.Runs
		}
		writeAccount(&text, account, runs, columns(out))
		agree = agree && !account.Fails
	}
	if err := writeFolded(out, strings.TrimSuffix(text.String(), "\n")); err != nil || agree {
		return err
	}
	return errFindings
}

func analyse(d *driver.Driver, overlay source.Overlay) ([]*driver.Unit, error) {
	result, units, err := d.Analyse(overlay)
	if err == nil && len(result.InternalErrors) > 0 {
		err = fmt.Errorf("internal error in %s", result.InternalErrors[0])
	}
	return units, err
}

// findMethods returns every overload of Class::Method. For an RPC or a native event that is its implementation.
func findMethods(units []*driver.Unit, name string) (methods []method, err error) {
	if !namesMember(name) {
		return nil, fmt.Errorf("--call %q: write Class::Method", name)
	}
	classes, member, err := findClasses(units, name)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, c := range classes {
		for ancestor := range c.Lineage() {
			for _, fn := range ancestor.Methods() {
				names = append(names, fn.Name)
			}
		}
		overloads := c.Overloads(member)
		if len(overloads) == 0 { // the event may be an interface's or the engine's
			overloads = c.Overloads(member + sym.ImplementationSuffix)
		}
		for _, fn := range overloads {
			if body := fn.Implementation(c.Class); body != nil {
				fn = body
			}
			methods = append(methods, method{c.unit, c.Class, fn})
		}
	}
	if len(methods) == 0 {
		return nil, fmt.Errorf("%s has no method %s%s", classes[0].Name, member, suggest.Hint(member, names))
	}
	return methods, nil
}

func describeSettings(p *project.Project) string {
	engine, push := "Unreal "+p.Engine.Version.String(), "off"
	if !p.Engine.Known {
		engine += " (assumed)"
	}
	if p.Settings.PushModel() {
		push = "on"
	} else if p.Settings.PushModelInEditorOnly() {
		push = "on in the editor only"
	}
	return engine + ", push model " + push
}

func writeAccount(text *strings.Builder, account *walkthrough.Account, runs []*replay.Timeline, width int) {
	text.WriteString("\nWhat happens, on all paths together (the game may never take some). Left out: tests of pointers that every " +
		"machine has, most engine calls made for their result, and helpers' minor statements.\n")
	for i, step := range account.Steps {
		fmt.Fprintf(text, "  %d. %s\n", i+1, report.Sanitize(step.Heading))
		for _, line := range step.Lines {
			fmt.Fprintf(text, "     %s- %s\n", strings.Repeat("  ", line.Level), report.Sanitize(line.Text))
		}
	}
	writeList(text, "\nWhat crosses the network, where a value really changes and the actor is relevant:", account.Players)
	writeList(text, "\nWhat the model shows, which holds only replicated values and RPCs:", account.Model)
	for _, t := range runs {
		writeTimeline(text, t, width)
	}
	writeList(text, "\nWhere machines differ, which may be meant or made up for elsewhere (no rule objects):", account.Remarks)
	writeList(text, "\nWhat is unknown:", account.Unknowns)
	text.WriteString("\nWhat to change:\n")
	if account.Verdict != "" {
		fmt.Fprintf(text, "  %s\n", report.Sanitize(account.Verdict))
	}
	listFindings(text, account.Findings)
	for _, advice := range slices.Concat(account.Repairs, account.Checks) {
		fmt.Fprintf(text, "  - %s\n", report.Sanitize(advice))
	}
	if len(account.Distant) > 0 {
		text.WriteString("  In other code, which leads to it or follows from it:\n")
		listFindings(text, account.Distant)
	}
	text.WriteByte('\n')
}

func writeList(text *strings.Builder, heading string, items []string) {
	if len(items) > 0 {
		fmt.Fprintln(text, heading)
	}
	for _, item := range items {
		fmt.Fprintf(text, "  - %s\n", report.Sanitize(item))
	}
}

func writeTimeline(text *strings.Builder, t *replay.Timeline, width int) {
	if setting := t.Setting(); setting != "" {
		fmt.Fprintf(text, "\n%s\n", setting)
	}
	model := strings.TrimSuffix("On the model with "+t.Latent, " with ")
	fmt.Fprintf(text, "\n%s, %s.\n%s\n\n%s%s", model, report.Sanitize(t.Title), t.Suppositions(), t.TableWithin(width), t.Conditions())
}

func location(span source.Span) string {
	return report.Sanitize(span.Cite(report.RelativePath(workDir(), span.File.Path)))
}
