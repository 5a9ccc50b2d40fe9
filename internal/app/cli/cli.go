// Package cli is the command line: it turns flags into a run of the driver and prints the outcome.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/replint/replint/internal/base/gcpace"
	"github.com/replint/replint/internal/output/report"
)

// The exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailed   = 2
)

// errFindings ends a command that did its job and found something. It has been reported already.
var errFindings = errors.New("findings remain")

// Main runs the command line of the process and returns its exit status.
func Main() int {
	gcpace.Set(gcpace.Batch)
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error, not sudden death
	return run(arguments(), os.Stdout, os.Stderr)
}

func run(args []string, stdout, stderr io.Writer) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(stderr, "replint: internal error: %v\n%s", cause, debug.Stack())
			status = exitFailed
		}
	}()
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.Execute(); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, syscall.EPIPE):
		return exitFailed // the reader has gone, as after "| head", and needs no message
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(stderr, "replint:", report.Sanitize(line))
		}
		return exitFailed
	}
}

func newRoot() *cobra.Command {
	root := newCheck()
	root.Use, root.Short = "replint [PATH...]", "Find, explain and fix bugs in Unreal Engine replication code"
	root.Long = root.Short + ".\n\nWith no command, replint runs check. " + exitHelp
	root.Version = version()
	root.SetVersionTemplate("replint {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.AddCommand(
		newCheck(),
		newFix(),
		newMigrate(),
		newConvert(),
		newBaseline(),
		newCoverage(),
		newRules(),
		newExplain(),
		newSimulate(),
		newMap(),
		newInit(),
		newLSP(),
		newVersion(),
	)
	return root
}

const exitHelp = "The exit status is 0 if nothing at or above --fail-on remains,\n" +
	"1 if something does, and 2 if replint could not do its job."

// stamp is set by the release script.
var stamp string

func version() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "replint", version())
			return err
		},
	}
}
