package value

import (
	"context"
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
)

// timeType is TIME with fewer than six digits of fraction, which the library lacks.
type timeType struct {
	types.TimespanType_
	precision int
}

// LibraryTime returns TIME with this many digits of fraction, or all six.
func LibraryTime(precision int) sql.Type {
	if precision < 0 || precision >= MaxPrecision {
		return types.Time
	}
	return timeType{precision: precision}
}

func (t timeType) Precision() int             { return t.precision }
func (t timeType) Equals(other sql.Type) bool { return other == sql.Type(t) }
func (t timeType) Promote() sql.Type          { return types.Time }

func (t timeType) String() string {
	if t.precision == 0 {
		return "time"
	}
	return fmt.Sprintf("time(%d)", t.precision)
}

func (t timeType) Convert(_ context.Context, v any) (any, sql.ConvertInRange, error) {
	if v == nil {
		return nil, sql.InRange, nil
	}
	span, err := t.ConvertToTimespan(v)
	return types.Timespan(Duration(span).Round(t.precision)), sql.InRange, err
}

func (t timeType) SQL(_ *sql.Context, dst []byte, v any) (sqltypes.Value, error) {
	if v == nil {
		return sqltypes.NULL, nil
	}
	span, err := t.ConvertToTimespan(v)
	return sqltypes.MakeTrusted(sqltypes.Time, Duration(span).Append(dst, t.precision)[len(dst):]), err
}
