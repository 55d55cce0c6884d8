package embedded

import (
	"context"

	"github.com/go-sql-driver/mysql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// errBusy has the number that MySQL's client library gives the same mistake.
var errBusy = sqlerr.New(2014, "Commands out of sync; close the connection's open rows before its next statement")

// Error returns a failure as go-sql-driver would have received it.
func Error(err error) error {
	if err == nil {
		return nil
	}
	from := sqlerr.From(err)
	to := &mysql.MySQLError{Number: uint16(from.Num), Message: from.Message}
	copy(to.SQLState[:], from.State)
	return to
}

// Interrupted reports whether a statement failed because its context ended.
func Interrupted(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() != nil && (sqlerr.Is(err, sqlerr.QueryInterrupted) || sqlerr.Is(err, sqlerr.QueryTimeout))
}

// failure returns a statement's error as its caller gets it.
func (c *Conn) failure(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if Interrupted(ctx, err) || !c.wasInTransaction && c.session.Settings().Autocommit && c.session.InTransaction() {
		c.cutShort = true
	}
	return statementError(ctx, err)
}

func statementError(ctx context.Context, err error) error {
	if Interrupted(ctx, err) {
		return ctx.Err()
	}
	return Error(err)
}
