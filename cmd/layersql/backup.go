package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/layersql/layersql/cmd/layersql/internal/progress"
	"github.com/layersql/layersql/engine"
)

func backupCommand() *cobra.Command {
	return copyCommand(engine.BackupAt, "copying", "copied", &cobra.Command{
		Use:   "backup SRC DST",
		Short: "Copy a live store to a new one",
		Long: `Copy a consistent state of the store SRC, which may be in use, to the new store
DST. It never overwrites. The copy is a store like any other: to restore it, serve it.`,
		Example: `  layersql backup ./data /backups/monday
  layersql backup ./data s3://bucket/backups/monday --at '2026-03-02 09:00:00'`,
	})
}

func branchCommand() *cobra.Command {
	return copyCommand(engine.Branch, "branching", "branched", &cobra.Command{
		Use:   "branch SRC DST",
		Short: "Make a writable store that starts as another, without reading its data",
		Long: `Make the new store DST from the store SRC, which may be in use, by hard links in a
directory or by the server's own copies on S3. Neither store depends on the other
afterwards. It never overwrites. Across file systems or servers, use backup.`,
		Example: `  layersql branch ./data ./trial
  layersql branch s3://bucket/app s3://bucket/before-the-deploy --at 10m`,
	})
}

type copier func(ctx context.Context, from, to string, at engine.Point, progress engine.Progress) (engine.CheckpointInfo, error)

// copyCommand completes a command that makes one store from another.
func copyCommand(copyStore copier, doing, done string, cmd *cobra.Command) *cobra.Command {
	var at pointValue
	cmd.Args, cmd.ValidArgsFunction = between(2, 2), completeStores
	cmd.Flags().Var(&at, "at", "take a past moment: a timestamp, a local or RFC 3339 time, a pin, or a duration ago such as 10m")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := untilStopped()
		defer stop()
		meter := progress.New(os.Stderr, doing)
		info, err := copyStore(ctx, args[0], args[1], at.Point, meter.Bytes)
		meter.Clear()
		if err != nil {
			return err
		}
		moment := ""
		if at.text != "" {
			moment = fmt.Sprintf(", as of timestamp %d", info.Timestamp)
		}
		fmt.Printf("%s %s to %s%s\n", done, args[0], args[1], moment)
		return nil
	}
	return cmd
}

// pointValue is a point in history, or a duration that means so long ago.
type pointValue struct {
	engine.Point
	text string
}

func (*pointValue) Type() string     { return "point" }
func (v *pointValue) String() string { return v.text }

func (v *pointValue) Set(text string) error {
	if text == "" {
		return errors.New("a point cannot be empty")
	}
	v.Point, v.text = engine.ParsePoint(text, time.Local), text
	if ago, err := time.ParseDuration(text); err == nil && text != "0" {
		v.Point = engine.AtTime(time.Now().Add(-ago))
	}
	return nil
}
