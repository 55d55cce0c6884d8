package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/layersql/layersql/cmd/layersql/internal/report"
	"github.com/layersql/layersql/engine"
)

func inspectCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "inspect STORE",
		Short: "Show a store's history, checkpoints, tables, sizes and prepared transactions",
		Long: `Show a store's terms, checkpoints, tables, sizes and prepared transactions, how far
back it can be read, its pins and its latest schema changes.
It never writes, and works beside a live leader.`,
		Example: `  layersql inspect ./data
  layersql inspect s3://bucket/app --json | jq .tables`,
		Args:              between(1, 1),
		ValidArgsFunction: completeStores,
		RunE: func(_ *cobra.Command, args []string) error {
			ctx, stop := untilStopped()
			defer stop()
			found, err := engine.Inspect(ctx, args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return report.WriteJSON(os.Stdout, found)
			}
			return report.WriteText(os.Stdout, found)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object, with sizes in bytes")
	return cmd
}
