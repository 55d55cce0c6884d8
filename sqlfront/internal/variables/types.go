package variables

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// TypeOf returns the type of @@name. The scope is "global", "session", or empty for whichever it has.
func TypeOf(name, scope string) (value.Type, error) {
	name, definition, err := lookUp(name)
	switch {
	case err != nil:
		return value.Type{}, err
	case scope == "session" && definition.IsGlobalOnly():
		return value.Type{}, sqlerr.New(wrongScope, "Variable '%s' is a GLOBAL variable", name)
	case scope == "global" && definition.Scope.IsSessionOnly():
		return value.Type{}, sqlerr.New(wrongScope, "Variable '%s' is a SESSION variable", name)
	}
	switch t := value.TypeOf(definition.Type); {
	case t.IsInteger():
		return value.IntegerType(value.BigInt, t.Unsigned), nil
	case t.IsNumber():
		return value.DoubleType, nil
	}
	const longest = 21845
	return value.Type{Base: value.VarChar, Length: longest, Collation: sql.Collation_utf8mb3_general_ci}, nil
}
