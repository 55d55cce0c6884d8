package variables

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/charset"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/blockmode"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/locale"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const (
	wrongScope      sqlerr.Code = 1238
	wrongType       sqlerr.Code = 1232
	sessionReadOnly sqlerr.Code = 1621
	unknownLocale   sqlerr.Code = 1649
)

// Assignment is a checked value that has not been stored yet.
type Assignment struct {
	Name  string // canonical
	Value any    // of the variable's type
}

// Check validates SET SESSION name = value.
func Check(ctx *sql.Context, name string, value any) (Assignment, error) {
	return check(ctx, name, value, false)
}

// CheckGlobal validates SET GLOBAL name = value.
func CheckGlobal(ctx *sql.Context, name string, value any) (Assignment, error) {
	return check(ctx, name, value, true)
}

func check(ctx *sql.Context, name string, value any, global bool) (Assignment, error) {
	name, definition, err := lookUp(name)
	switch {
	case err != nil:
		return Assignment{}, err
	case !definition.Dynamic:
		return Assignment{}, sql.ErrSystemVariableReadOnly.New(name)
	case name == "max_allowed_packet" && !global:
		return Assignment{}, sqlerr.New(sessionReadOnly, "SESSION variable '%s' is read-only. Use SET GLOBAL to assign the value", name)
	case name == "character_set_results" && value == nil:
		return Assignment{Name: name}, nil
	case name == "timestamp" && !global:
		// Zero, which the library's bounds leave out, means the clock.
		if seconds, _, err := types.Float64.Convert(ctx, value); err == nil && seconds == 0.0 {
			return Assignment{Name: name, Value: seconds}, nil
		}
	case name == "event_scheduler":
		// The library's hook on this one reaches its process-wide scheduler.
		quiet := *definition
		quiet.NotifyChanged = nil
		definition = &quiet
	}
	if value, err = normalize(ctx, name, definition, value); err != nil {
		return Assignment{}, err
	}
	converted, err := definition.SetValue(ctx, value, global)
	if err != nil {
		return Assignment{}, err
	}
	if fixed[name] && converted.Val != known().defaults[name] {
		return Assignment{}, sqlerr.Unsupported("changing " + name)
	}
	return Assignment{Name: name, Value: readable(definition, converted.Val)}, nil
}

// normalize gives a value the form in which MySQL would keep it.
func normalize(ctx *sql.Context, name string, definition *sql.MysqlSystemVariable, value any) (any, error) {
	if number, ok := value.(int64); ok {
		value = cmp.Or(namedByNumber(name, number), value)
	}
	spelled, isText := value.(string)
	_, isSigned := definition.Default.(int64)
	_, isUnsigned := definition.Default.(uint64)
	switch _, isSet := definition.Type.(sql.SetType); {
	case name == "sql_mode" && isText:
		return normalMode(spelled)
	case name == AsOf && value == nil:
		return "NULL", nil // It names no moment, and must not pass for the present.
	case name == AsOf:
		text, _, err := types.LongText.Convert(ctx, value)
		return text, err
	case name == "block_encryption_mode":
		if _, ok := blockmode.Parse(spelled); !ok {
			return nil, sqlerr.New(sqlerr.WrongVariableValue, "Variable '%s' can't be set to the value of '%v'", name, value)
		}
		return strings.ToLower(spelled), nil
	case name == "time_zone":
		return normalZone(spelled)
	case name == "lc_time_names":
		return normalLocale(value)
	case strings.HasPrefix(name, "character_set_") && strings.EqualFold(spelled, "utf8"):
		return "utf8mb3", nil
	case name == "character_set_client" && isText:
		_, err := charset.Named(strings.ToLower(spelled))
		return strings.ToLower(spelled), err
	case strings.HasPrefix(name, "character_set_") && isText, strings.HasPrefix(name, "collation_") && isText:
		return strings.ToLower(spelled), nil
	case strings.HasSuffix(name, "_storage_engine") && strings.HasPrefix(name, "default_") && isText:
		return normalEngine(spelled)
	case (isSigned || isUnsigned && !isSet) && name != Timestamp:
		return clamp(ctx, name, definition, value)
	}
	return value, nil
}

// namedByNumber returns the name of the modes, character set or collation that a variable takes a number for, or nil.
func namedByNumber(variable string, number int64) any {
	isCollation := strings.HasPrefix(variable, "collation_")
	if variable == "sql_mode" {
		return numberedModes(number)
	} else if !isCollation && !strings.HasPrefix(variable, "character_set_") {
		return nil
	}
	all := sql.NewCollationsIterator()
	for collation, ok := all.Next(); ok; collation, ok = all.Next() {
		if int64(collation.ID) == number && isCollation {
			return collation.Name
		} else if int64(collation.ID) == number {
			return collation.CharacterSet.Name()
		}
	}
	return nil
}

func normalEngine(name string) (string, error) {
	switch strings.ToUpper(name) {
	case "HEAP":
		return "MEMORY", nil
	case "ARCHIVE", "BLACKHOLE", "CSV", "FEDERATED", "MRG_MYISAM", "PERFORMANCE_SCHEMA":
		return "", sqlerr.Unsupported("ENGINE=" + name)
	}
	return name, nil
}

// normalLocale names the locale that is given by its name or its number.
func normalLocale(given any) (string, error) {
	spelled := fmt.Sprint(given)
	found, ok := locale.Named(spelled)
	if number, err := strconv.Atoi(spelled); err == nil {
		found, ok = locale.Numbered(number)
	}
	if !ok {
		return "", sqlerr.New(unknownLocale, "Unknown locale: '%s'", spelled)
	}
	return found.Name, nil
}

// normalZone spells a zone so that the library's functions read it too.
func normalZone(name string) (string, error) {
	switch _, ok := value.ParseZone(name); {
	case !ok:
		return "", sql.ErrInvalidTimeZone.New(name)
	case strings.EqualFold(name, "SYSTEM"), strings.EqualFold(name, "UTC"):
		return strings.ToUpper(name), nil
	case strings.IndexByte(name, ':') == len("+1"):
		return name[:1] + "0" + name[1:], nil
	}
	return name, nil
}

// clamp moves an integer into a variable's bounds, with a warning. The library
// tells them only by what it refuses.
func clamp(ctx *sql.Context, name string, definition *sql.MysqlSystemVariable, value any) (any, error) {
	accepts := func(v any) bool {
		_, _, err := definition.Type.Convert(ctx, v)
		return err == nil
	}
	if accepts(value) {
		return value, nil
	}
	if !types.IsInteger(types.ApproximateTypeFromValue(value)) {
		return nil, sqlerr.New(wrongType, "Incorrect argument type to variable '%s'", name)
	}
	good, bad := integer(definition.Default), int64(math.MaxInt64)
	if asked, inRange, err := types.Int64.Convert(ctx, value); err == nil && inRange == sql.InRange {
		bad = asked.(int64)
	}
	for {
		middle := good/2 + bad/2 + (good%2+bad%2)/2
		if middle == good || middle == bad {
			ctx.Warn(int(sqlerr.WrongValue), "Truncated incorrect %s value: '%v'", name, value)
			return good, nil
		}
		if accepts(middle) {
			good = middle
		} else {
			bad = middle
		}
	}
}

// withCompanion adds the assignment that goes with a, since a character set and
// its collation change together.
func (a Assignment) withCompanion() []Assignment {
	all := []Assignment{a}
	// Both kinds of name have been checked.
	switch a.Name {
	case "character_set_connection", "character_set_server", "character_set_database":
		set, _ := sql.ParseCharacterSet(text(a.Value))
		return append(all, Assignment{strings.Replace(a.Name, "character_set", "collation", 1), set.DefaultCollation().Name()})
	case "collation_connection", "collation_server", "collation_database":
		collation, _ := sql.ParseCollation("", text(a.Value), false)
		return append(all, Assignment{strings.Replace(a.Name, "collation", "character_set", 1), collation.CharacterSet().Name()})
	}
	return all
}
