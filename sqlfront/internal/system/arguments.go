package system

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// call is one run of a procedure.
type call struct {
	ctx  *sql.Context
	node *engine.Node
	name string
	args []any
}

// spelled returns an argument as text, which is exact for every numeric type.
func (c call) spelled(i int) string {
	converted, _, err := types.LongText.Convert(c.ctx, c.args[i])
	if spelled, ok := converted.(string); ok && err == nil {
		return spelled
	}
	return "NULL"
}

func (c call) whole(i int, what string, broken sqlerr.Code) (uint64, error) {
	spelled := c.spelled(i)
	digits, fraction, _ := strings.Cut(spelled, ".")
	n, err := strconv.ParseUint(digits, 10, 63)
	if err != nil || strings.Trim(fraction, "0") != "" {
		return 0, sqlerr.New(broken, "%s needs a whole number up to %d as its %s, not %.64s", c.name, math.MaxInt64, what, spelled)
	}
	return n, nil
}

func (c call) epoch(i int) (engine.Epoch, error) {
	n, err := c.whole(i, "epoch", sqlerr.EpochRule)
	return engine.Epoch(n), err
}

func (c call) timestamp(i int) (engine.Timestamp, error) {
	n, err := c.whole(i, "timestamp", sqlerr.TimestampRule)
	return engine.Timestamp(n), err
}

func (c call) duration(i int) (time.Duration, error) {
	const longest = 1 << 31 // seconds
	seconds, err := strconv.ParseFloat(c.spelled(i), 64)
	if err != nil || seconds < 0 || math.IsNaN(seconds) {
		return 0, sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to %s: it needs a number of seconds, not %.64s", c.name, c.spelled(i))
	}
	return time.Duration(min(seconds, longest) * float64(time.Second)), nil
}

// table reads 'table' or 'db.table'. A part with a dot in it goes in backquotes.
func (c call) table(i int, broken sqlerr.Code) (engine.Name, error) {
	spelled := c.spelled(i)
	first, rest := cutName(spelled)
	name := engine.Name{Database: c.ctx.GetCurrentDatabase(), Table: first}
	if after, ok := strings.CutPrefix(rest, "."); ok {
		name.Database = first
		name.Table, rest = cutName(after)
	}
	switch {
	case c.args[i] == nil || name.Table == "" || rest != "":
		return name, sqlerr.New(broken, "%s needs 'table' or 'db.table', not %.200s", c.name, spelled)
	case name.Database == "":
		return name, sqlerr.New(sqlerr.NoDatabase, "No database selected")
	}
	return name, nil
}

func cutName(text string) (name, rest string) {
	scanner := syntax.NewScanner(text, syntax.Mode{})
	if token := scanner.Next(); strings.HasPrefix(text, "`") && token.Kind != syntax.Invalid {
		return strings.ReplaceAll(text[1:token.End-1], "``", "`"), text[token.End:]
	}
	if dot := strings.IndexByte(text, '.'); dot >= 0 {
		return text[:dot], text[dot:]
	}
	return text, ""
}
