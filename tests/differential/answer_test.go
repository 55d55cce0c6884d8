package differential

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/differential/internal/sqlgen"
)

// answer is what a server said.
type answer struct {
	from    string // the client's name
	number  uint16 // of the error
	message string
	columns []column
	// rows of a write are its count, and then the tables that it may have changed.
	rows     []string
	warnings []string // each level and number once, sorted
}

type column struct {
	name, typeName string
	scale          int64 // of a DECIMAL or a time
	nullable       bool
	hasNull        bool // in this answer
}

func (c column) String() string {
	text := fmt.Sprintf("%s(%d)", c.typeName, c.scale)
	if !c.nullable {
		text += " NOT NULL"
	}
	return text
}

// ask runs a statement, and undoes it if it names tables that it writes.
func (c *client) ask(s sqlgen.Statement) answer {
	if len(s.Written) == 0 {
		return c.run(s)
	}
	c.must("BEGIN")
	defer c.must("ROLLBACK")
	a := c.run(s)
	for _, table := range s.Written {
		for _, row := range c.fetch(sqlgen.Statement{Text: "SELECT * FROM " + table}).rows {
			a.rows = append(a.rows, table+": "+row)
		}
	}
	return a
}

func (c *client) run(s sqlgen.Statement) answer {
	a := c.fetch(s)
	if a.number != 0 || !s.Warns {
		return a
	}
	for _, row := range c.fetch(sqlgen.Statement{Text: "SHOW WARNINGS"}).rows {
		a.warnings = append(a.warnings, strings.Join(strings.Split(row, " | ")[:2], " "))
	}
	// Notices that a syntax is deprecated are MySQL's own affair.
	a.warnings = slices.DeleteFunc(slices.Compact(a.warnings), func(w string) bool { return slices.Contains(deprecations, w) })
	return a
}

var deprecations = []string{`"Warning" "1287"`, `"Warning" "4095"`}

func (c *client) fetch(s sqlgen.Statement) answer {
	a := answer{from: c.name}
	err := c.send(s, &a)
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return answer{from: c.name, number: failure.Number, message: failure.Message}
	}
	require.NoError(c.t, err, "%s: %s", c.name, s.Text)
	if !s.Ordered {
		slices.Sort(a.rows)
	}
	return a
}

func isWrite(s sqlgen.Statement) bool {
	verb, _, _ := strings.Cut(s.Text, " ")
	return slices.Contains([]string{"INSERT", "REPLACE", "UPDATE", "DELETE"}, verb)
}

func (c *client) send(s sqlgen.Statement, a *answer) (err error) {
	ctx := c.t.Context()
	exec := func() (sql.Result, error) { return c.conn.ExecContext(ctx, s.Text) }
	query := func() (*sql.Rows, error) { return c.conn.QueryContext(ctx, s.Text) }
	if s.Prepared {
		statement := c.prepared[s.Template]
		if statement == nil {
			if statement, err = c.conn.PrepareContext(ctx, s.Template); err != nil {
				return err
			}
			c.prepared[s.Template] = statement
		}
		exec = func() (sql.Result, error) { return statement.ExecContext(ctx, s.Parameters...) }
		query = func() (*sql.Rows, error) { return statement.QueryContext(ctx, s.Parameters...) }
	}
	if isWrite(s) {
		result, err := exec()
		if err != nil {
			return err
		}
		affected, err := result.RowsAffected()
		a.rows = []string{fmt.Sprint(affected, " affected")}
		return err
	}
	rows, err := query()
	if err != nil {
		return err
	}
	return errors.Join(a.read(rows, s.Folded), rows.Err(), rows.Close())
}

func (a *answer) read(rows *sql.Rows, folded bool) error {
	types, err := rows.ColumnTypes()
	values, targets := make([]sql.NullString, len(types)), make([]any, len(types))
	for i, t := range types {
		c := column{name: t.Name(), typeName: unsized.Replace(t.DatabaseTypeName())}
		if strings.ContainsAny(c.name, "( ") && c.typeName == "CHAR" {
			c.typeName = "VARCHAR" // No client tells them apart in a computed column.
		}
		c.nullable, _ = t.Nullable()
		if _, scale, ok := t.DecimalSize(); ok && !c.isFloat() {
			c.scale = scale
		}
		targets[i], a.columns = &values[i], append(a.columns, c)
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		cells := make([]string, len(values))
		for i, v := range values {
			cells[i] = a.columns[i].cell(v, folded)
			a.columns[i].hasNull = a.columns[i].hasNull || !v.Valid
		}
		a.rows = append(a.rows, strings.Join(cells, " | "))
	}
	return err
}

// unsized hides that MySQL gives a computed TEXT or BLOB the type code of its size.
var unsized = strings.NewReplacer("MEDIUMTEXT", "TEXT", "LONGTEXT", "TEXT", "MEDIUMBLOB", "BLOB", "LONGBLOB", "BLOB")

func (c column) isFloat() bool { return c.typeName == "DOUBLE" || c.typeName == "FLOAT" }

var accents = strings.NewReplacer("é", "e", "ñ", "n")

func (c column) cell(v sql.NullString, folded bool) string {
	if !v.Valid {
		return "NULL"
	}
	text := v.String
	if f, err := strconv.ParseFloat(text, 64); err == nil && c.isFloat() {
		text = roundedFloat(f)
	} else if folded {
		text = accents.Replace(strings.ToLower(strings.TrimRight(text, " ")))
	}
	return strconv.Quote(text)
}

// roundedFloat drops the last digits, which in a sum depend on the order of its rows.
func roundedFloat(f float64) string {
	switch {
	case math.Abs(f) < 1e-9:
		return "0"
	case f != math.Trunc(f) || math.Abs(f) > 1e18:
		return strconv.FormatFloat(f, 'g', 12, 64)
	}
	return strconv.FormatFloat(f, 'f', 0, 64)
}
