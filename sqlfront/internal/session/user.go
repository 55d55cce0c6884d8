package session

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// UserVariable is the value of @name. The zero UserVariable is one that was never set.
type UserVariable struct {
	Value value.Value
	Type  value.Type
}

// UserVariable returns @name.
func (s *Session) UserVariable(name string) (value.Value, value.Type) {
	v := s.user[strings.ToLower(name)]
	return v.Value, v.Type
}

// UserVariables returns them all, by name in lower case. The caller must not change the map.
func (s *Session) UserVariables() map[string]UserVariable { return s.user }

// AssignUserVariable is SET @name. A user variable holds only numbers and strings, and
// remembers neither their lengths nor the digits of a float.
func (s *Session) AssignUserVariable(name string, v value.Value, t value.Type) {
	kept := UserVariable{v.Clone(), UserVariableType(t, s.Values.Collation)}
	if !v.IsNull() && v.Kind() != kept.Type.Kind() {
		printing := value.Context{Zone: s.Values.TimeZone}
		kept.Value = printing.Convert(v, t, kept.Type)
	} else if v.Kind() == value.KindDecimal && t.Scale != value.FreeScale {
		kept.Value = value.RoundDecimal(v, int(t.Scale), value.HalfUp)
	}
	if s.user == nil {
		s.user = map[string]UserVariable{}
	}
	s.user[strings.ToLower(name)] = kept
}

// UserVariableType returns the type of a user variable that is given a value of type t.
func UserVariableType(t value.Type, connection sql.CollationID) value.Type {
	switch {
	case t.Base == value.Null:
		return t
	case t.IsInteger():
		return value.IntegerType(value.BigInt, t.Unsigned)
	case t.Base == value.Decimal:
		return value.FreeDecimalType
	case t.IsFloat():
		return value.DoubleType
	}
	return value.StringType(-1, t.TextCollation(connection))
}
