// Command layersql serves, queries, tests, inspects, verifies and copies stores.
// It turns flags into calls of sqlfront and engine, and has no logic of its own.
// docs/cli.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // for SET time_zone, where the system has no zone database

	"github.com/spf13/cobra"

	"github.com/layersql/layersql/engine"
)

func main() {
	err := rootCommand().Execute()
	if err == nil {
		return
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "layersql:", numbered(err))
	}
	os.Exit(1)
}

// numbered gives a point outside history the number that it has in SQL.
func numbered(err error) error {
	if engine.KindOf(err) == engine.OutsideHistory {
		return fmt.Errorf("%w (error 9109)", err)
	}
	return err
}

// errReported asks for status 1 after output that has said why.
var errReported = errors.New("failed")

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "layersql",
		Short: "A MySQL-compatible database that keeps its state in a directory or an S3 bucket",
		Long: `layersql is a MySQL-compatible database. All of its state lives in a STORE: a
directory, s3://bucket/prefix, or mem://name. One node leads, any number follow.

Each flag can also come from a variable: --cache-size from LAYERSQL_CACHE_SIZE.`,
		Example: `  layersql serve ./data --database app
  layersql sql ./data --database app -e 'SHOW TABLES'
  layersql script tests/`,
		Version:           versionLine(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return readEnvironment(cmd.Flags()) },
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(serveCommand(), sqlCommand(), scriptCommand(), inspectCommand(), verifyCommand(),
		backupCommand(), branchCommand(), versionCommand())
	return root
}

// untilSignal returns a context that the first signal ends. A second one ends the
// process, which is as safe as any crash.
func untilSignal(signals ...os.Signal) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func untilStopped() (context.Context, context.CancelFunc) {
	return untilSignal(os.Interrupt, syscall.SIGTERM)
}
