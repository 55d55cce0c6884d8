package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/layersql/layersql/cmd/layersql/internal/progress"
	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront"
)

func verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify STORE",
		Short: "Check a store for damage",
		Long: `Read every live object of a store and check it, then check each index against
its rows. Damage is named, and the status is 1. It never writes, and works beside
a live leader.`,
		Example:           `  layersql verify ./data`,
		Args:              between(1, 1),
		ValidArgsFunction: completeStores,
		RunE: func(_ *cobra.Command, args []string) error {
			ctx, stop := untilStopped()
			defer stop()
			if err := verify(ctx, args[0]); err != nil {
				return err
			}
			fmt.Println(args[0] + ": no damage found")
			return nil
		},
	}
}

func verify(ctx context.Context, store string) (err error) {
	meter := progress.New(os.Stderr, "verifying")
	defer meter.Clear()
	if err := engine.Verify(ctx, store, meter.Bytes); err != nil {
		return err
	}
	meter.Note("indexes against rows")
	o := sqlfront.DefaultOptions()
	o.Role, o.ReadOnly, o.AnyMode, o.OwnProcess = engine.Follower, true, true, true
	db, err := sqlfront.Open(ctx, store, o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	rows, err := conn.Query(ctx, "CALL layer_verify()")
	if err != nil {
		return err
	}
	if rows.Next() && string(rows.Values()[0]) != "ok" {
		meter.Clear()
		fmt.Printf("%s: %s\n", store, rows.Values()[0])
	}
	return rows.Close()
}
