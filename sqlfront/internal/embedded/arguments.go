package embedded

import (
	"bytes"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// CheckNamedValue implements driver.NamedValueChecker. It gives an argument the
// form in which go-sql-driver's would have reached the pipeline.
func (c *Conn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	if arg.Name != "" {
		return errors.New("layersql: parameters have no names; use ?")
	}
	switch arg.Value.(type) {
	case int, int64:
		return nil
	}
	given, err := plain(arg.Value)
	if err != nil {
		return err
	}
	switch v := given.(type) {
	case bool:
		if given = int64(0); v {
			given = int64(1)
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return Error(sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to EXECUTE: SQL has no number %v", v))
		}
	case string:
		if !utf8.ValidString(v) {
			given = []byte(v)
		}
	case []byte:
		given = fromBytes(v)
	case time.Time:
		given, err = c.fromTime(v)
	}
	arg.Value = given
	return err
}

// plain reduces a value to a driver.Value or a uint64.
func plain(given any) (any, error) {
	switch v := given.(type) {
	case nil, int64, uint64, float64, bool, string, []byte, time.Time:
		return given, nil
	case int:
		return int64(v), nil
	}
	reflected := reflect.ValueOf(given)
	valuer, isValuer := given.(driver.Valuer)
	switch isPointer := reflected.Kind() == reflect.Pointer; {
	case isValuer && (!isPointer || !reflected.IsNil()):
		return fromValuer(valuer)
	case !isValuer && isPointer && !reflected.IsNil():
		return plain(reflected.Elem().Interface())
	case reflected.CanUint():
		return reflected.Uint(), nil
	}
	return driver.DefaultParameterConverter.ConvertValue(given)
}

func fromValuer(valuer driver.Valuer) (any, error) {
	given, err := valuer.Value()
	if _, unsigned := given.(uint64); err == nil && !unsigned && !driver.IsValue(given) {
		err = fmt.Errorf("non-Value type %T returned from Value", given)
	}
	return given, err
}

// fromBytes copies, since a statement reads its arguments until its rows are
// closed. Text in bytes, such as encoded JSON, counts as text.
func fromBytes(given []byte) any {
	switch {
	case given == nil:
		return nil
	case utf8.Valid(given):
		return string(given)
	}
	return bytes.Clone(given)
}

// fromTime returns the wall clock in the connection's zone. SQL's times have none.
func (c *Conn) fromTime(t time.Time) (any, error) {
	if t.IsZero() {
		return "0000-00-00", nil
	}
	t = t.In(c.options.Location)
	if year := t.Year(); year < 1 || year > 9999 {
		return nil, fmt.Errorf("year is not in the range [1, 9999]: %d", year)
	}
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second).Round(time.Microsecond), nil
}

// argument converts what CheckNamedValue has left.
func (c *Conn) argument(checked any) pipeline.Argument {
	var v value.Value
	switch given := checked.(type) {
	case int:
		v = value.Int(int64(given))
	case int64:
		v = value.Int(given)
	case uint64:
		v = value.Uint(given)
	case float64:
		v = value.Float(given)
	case string:
		v = value.String(given)
	case time.Time:
		v = value.CivilOf(given).Value()
	case []byte:
		return pipeline.BytesArgument(given)
	}
	return c.session.Argument(v)
}
