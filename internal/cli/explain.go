package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/replint/replint/internal/lint"
)

func newExplain() *cobra.Command {
	return &cobra.Command{
		Use: "explain RULE", Short: "Describe a rule", Args: cobra.ExactArgs(1), ValidArgs: lint.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			rule, err := lint.Find(args[0])
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), rule.Page())
			return err
		},
	}
}
