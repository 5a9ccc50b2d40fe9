package cli

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/replint/replint/internal/diag"
	"github.com/replint/replint/internal/driver"
	"github.com/replint/replint/internal/repair"
	"github.com/replint/replint/internal/source"
)

// repairFlags are shared by the commands that edit files.
type repairFlags struct {
	repair.Options
}

func (f *repairFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Diff, "diff", false, "write nothing, and print a patch for git apply")
	flags.BoolVar(&f.Unsafe, "unsafe", false, "also apply the fixes that need review")
	flags.StringVar(&f.CheckoutCommand, "checkout-command", "", "run `COMMAND` on the files first, such as \"p4 edit\"")
}

// repair applies the fixes of the findings that pass the gate, prints the patch if one was asked for, and says what
// it did.
func (f *repairFlags) repair(cmd *cobra.Command, p plan) (*repair.Outcome, error) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	p.opts.Reuse, f.WorkDir = true, workDir()
	d := driver.New(p.opts)
	outcome, err := repair.Run(ctx, func(overlay source.Overlay) (*diag.Result, error) {
		result, err := d.Verify(overlay)
		if err != nil {
			return nil, err
		}
		if len(result.InternalErrors) > 0 {
			return nil, fmt.Errorf("nothing was changed, because of an internal error in %s", result.InternalErrors[0])
		}
		return p.gate.apply(result), nil
	}, f.Options)
	if err != nil {
		return nil, err
	}
	if _, err := cmd.OutOrStdout().Write(outcome.Patch); err != nil {
		return nil, err
	}
	return outcome, nil
}

func newFix() *cobra.Command {
	var flags checkFlags
	var writing repairFlags
	cmd := &cobra.Command{
		Use: "fix [PATH...]", Short: "Repair what check finds, then report what is left",
		RunE: func(cmd *cobra.Command, paths []string) error {
			p, err := flags.plan(cmd, paths)
			if err != nil {
				return err
			}
			outcome, err := writing.repair(cmd, p)
			if err != nil {
				return err
			}
			if writing.Diff {
				p.reports = p.reports.inFiles() // the patch has standard output to itself
			}
			if err := p.reports.write(cmd, paths, outcome.Result); err != nil {
				return err
			}
			if err := outcome.WriteSummary(cmd.ErrOrStderr()); err != nil {
				return err
			}
			return p.gate.verdict(cmd, outcome.Result)
		},
	}
	flags.add(cmd)
	writing.add(cmd)
	return cmd
}
