package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/internal/front/config"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/internal/output/report"
	"github.com/spf13/cobra"
)

func newExplain() *cobra.Command {
	var scope scopeFlags
	var rules ruleFlags
	cmd := &cobra.Command{
		Use:   "explain RULE | FILE:LINE | ASSET | Class::Member [PATH]",
		Short: "Describe a rule, show a line's findings happening, or say why a client may not see a member",
		Long: "Describe a rule. Or, for a line, run each of its findings on the behavioural model, with and without the fix,\n" +
			"give the verdict on each of its obligations, and say which machines run the line.\n" +
			"For a Blueprint's .uasset or .umap file, explain all of its findings.\n\n" +
			"For a property or an RPC of the project at PATH, or the line that declares one, go down the reasons why it\n" +
			"may not arrive, the likeliest first.",
		Args: cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return slices.DeleteFunc(lint.Names(), func(name string) bool {
				return !strings.HasPrefix(name, typed)
			}), cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			file, line, isPlace := splitPlace(args[0])
			if asset.IsPackage(args[0]) {
				file, isPlace = args[0], true
			}
			isMember, paths := !isPlace && strings.Contains(args[0], "::"), args[1:]
			switch {
			case !isMember && len(paths) > 0:
				return fmt.Errorf("only Class::Member is followed by a path, and %s is not one", args[0])
			case isPlace:
				found, err := locate(file)
				if err != nil {
					return err
				}
				paths = []string{found}
			case !isMember:
				return explainRule(cmd.OutOrStdout(), args[0])
			}
			opts, err := scope.options(cmd, paths)
			if err != nil {
				return err
			}
			if err = rules.choose(cmd, &opts); err != nil {
				return err
			}
			if isMember {
				return explainMember(cmd.OutOrStdout(), opts, args[0])
			}
			if asset.IsPackage(file) {
				return explainAsset(cmd.OutOrStdout(), opts, paths[0])
			}
			return explainLine(cmd.OutOrStdout(), opts, paths[0], line)
		},
	}
	scope.add(cmd)
	rules.add(cmd)
	return cmd
}

func explainRule(out io.Writer, name string) error {
	if project.IsSource(strings.TrimRight(name, ":")) {
		return fmt.Errorf("%s needs a line: write FILE:LINE", name)
	}
	rule, err := lint.Find(name)
	if name == diag.Unverified {
		rule, err = lint.Unverified, nil
	}
	if err == nil {
		_, err = io.WriteString(out, rule.Page())
	}
	return err
}

// A place may be pasted from any report: FILE:LINE, FILE:LINE:COLUMN or FILE(LINE,COLUMN).
var placePattern = lazy.Regexp(`^(.+?)(?::(\d+)(?::\d+)?|\((\d+)(?:,\d+)?\)):?$`)

func splitPlace(text string) (file string, line int, ok bool) {
	match := placePattern().FindStringSubmatch(text)
	if match == nil {
		return "", 0, false
	}
	line, _ = strconv.Atoi(match[2] + match[3]) // a number that is too big stays beyond the end of the file
	return match[1], line, true
}

// locate completes a bare file name, as timelines print it, from the projects in the working directory.
func locate(name string) (string, error) {
	if exists(name) || filepath.Base(name) != name {
		return name, nil
	}
	var found []string
	if workspace, err := project.Discover([]string{"."}, project.Options{Configs: &config.Finder{}}); err == nil {
		for _, p := range workspace.Projects {
			for _, path := range pathsLike(p, name) {
				if strings.EqualFold(filepath.Base(path), name) {
					found = append(found, report.RelativePath(workDir(), path))
				}
			}
		}
	}
	if len(found) > 1 {
		return "", fmt.Errorf("several files are named %s: %s", name, strings.Join(found, ", "))
	}
	return append(found, name)[0], nil
}

// pathsLike returns a project's Blueprints for the name of an asset, and otherwise its source files.
func pathsLike(p *project.Project, name string) (paths []string) {
	if asset.IsPackage(name) {
		for _, c := range p.Blueprints().Classes() {
			paths = append(paths, c.Asset.Path)
		}
		return paths
	}
	for _, f := range p.Files {
		paths = append(paths, f.Path)
	}
	return paths
}

func explainLine(out io.Writer, opts driver.Options, name string, line int) error {
	opts.Reuse, opts.IncludeThirdParty, opts.Coverage = true, true, true
	d := driver.New(opts)
	units, err := analyse(d, nil)
	if err != nil {
		return err
	}
	at, file := findFile(units, name)
	if file == nil {
		return fmt.Errorf("%s is not a C++ file that replint could read", name)
	}
	if last := file.Source.LineCount(); line < 1 || line > last {
		return fmt.Errorf("%s has no line %d: its lines are 1 to %d", name, line, last)
	}
	reanalyse := func(overlay source.Overlay) (*program.Program, error) {
		fixed, err := analyse(d, overlay)
		if err != nil {
			return nil, err
		}
		if len(fixed) != len(units) {
			return nil, errors.New("the projects changed in the meantime")
		}
		return fixed[at].Program, nil
	}
	var text strings.Builder
	defects := slices.DeleteFunc(slices.Clone(units[at].Findings), func(f lint.Finding) bool { return f.Rule == diag.Unverified })
	defects = findingsOn(defects, file, line)
	explainFindings(&text, units[at], defects, reanalyse, columns(out))
	writeSilenced(&text, findingsOn(units[at].Silenced, file, line))
	quiet := text.Len() == 0
	if quiet {
		fmt.Fprintf(&text, "%s has no finding%s.\n\n", location(file.Source.Line(line)), amongRulesOf(units[at]))
	}
	lists := declaredOn(units[at], file.Source, line)
	if len(lists) > 0 { // the findings about a member are in other files too
		opts.Paths = []string{units[at].Project.Root}
		whole, err := analyse(driver.New(opts), nil)
		if err != nil {
			return err
		}
		if i, same := findFile(whole, name); same != nil {
			lists = declaredOn(whole[i], same.Source, line)
		}
	}
	writeVerdicts(&text, units[at].Obligations, defects, file.Source, line, quiet && len(lists) == 0)
	for _, list := range lists {
		writeChecklist(&text, list, defects)
	}
	runningMatters := quiet || slices.ContainsFunc(defects, dependsOnMachines)
	if g, _, _ := instrOn(units[at], file, line); len(lists) == 0 && runningMatters && (g != nil || quiet) {
		writeReach(&text, units[at], file, line, defects)
		text.WriteByte('\n')
	}
	writeRepairs(&text, defects, lists)
	return writeFolded(out, strings.TrimRight(text.String(), "\n")+"\n")
}

func writeSilenced(text *strings.Builder, findings []lint.Finding) {
	for _, f := range findings {
		fmt.Fprintf(text, "%s: %s is silenced here, by a comment or a per-path ignore.\n\n", location(f.Span), f.Rule)
	}
}

// amongRulesOf qualifies "no finding" where some rules are switched off.
func amongRulesOf(u *driver.Unit) string {
	if len(u.Rules()) < len(lint.Rules()) {
		return " among the rules that are switched on"
	}
	return ""
}

// findFile returns the one file that the run reports on, and the position of its project.
func findFile(units []*driver.Unit, name string) (int, *cpp.File) {
	for i, u := range units {
		for _, f := range u.Index.Files {
			if f.Reported && sameFile(f.Path, name) {
				return i, f
			}
		}
	}
	return 0, nil
}

// findingsOn returns the findings that start on a line, or else those that reach onto it.
func findingsOn(findings []lint.Finding, file *cpp.File, line int) []lint.Finding {
	covering := slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool {
		return f.Span.File != file.Source || f.Span.From().Line > line || f.Span.To().Line < line
	})
	startsElsewhere := func(f lint.Finding) bool { return f.Span.From().Line != line }
	if starting := slices.DeleteFunc(slices.Clone(covering), startsElsewhere); len(starting) > 0 {
		return starting
	}
	return covering
}
