package session

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// SetSessionVariable is SET SESSION.
func (s *Session) SetSessionVariable(ctx *sql.Context, name string, value any) error {
	assignment, err := variables.Check(ctx, name, value)
	if err == nil {
		err = s.State.Allow(assignment)
	}
	if err == nil {
		s.Assign(assignment)
	}
	return err
}

// Assign makes a checked assignment take effect.
func (s *Session) Assign(a variables.Assignment) {
	if id, ok := a.Value.(int64); ok && a.Name == "last_insert_id" {
		s.last.LastInsertId.Store(id)
		return
	}
	s.Values.Store(a)
	s.State.Apply(a)
}

// InitSessionVariable is the same as SetSessionVariable.
func (s *Session) InitSessionVariable(ctx *sql.Context, name string, value any) error {
	return s.SetSessionVariable(ctx, name, value)
}

// InitSessionVariableDefault is the same as SetSessionVariable.
func (s *Session) InitSessionVariableDefault(ctx *sql.Context, name string, value any) error {
	return s.SetSessionVariable(ctx, name, value)
}

// GetSessionVariable returns @@name.
func (s *Session) GetSessionVariable(ctx *sql.Context, name string) (any, error) {
	switch strings.ToLower(name) {
	case "warning_count":
		return s.diagnostics.previous.all, nil
	case "error_count":
		return s.diagnostics.previous.errors, nil
	case "last_insert_id", "identity":
		return s.last.LastInsertId.Load(), nil
	case "pseudo_thread_id":
		return int64(s.ID()), nil
	case "timestamp":
		return float64(ctx.QueryTime().UnixMicro()) / 1e6, nil
	}
	return s.Values.Get(name)
}

// GetSessionVariableDefault returns what SET SESSION name = DEFAULT restores.
func (s *Session) GetSessionVariableDefault(_ *sql.Context, name string) (any, error) {
	return s.Values.Default(name)
}

// GetAllSessionVariables backs SHOW VARIABLES.
func (s *Session) GetAllSessionVariables() map[string]any { return s.Values.All() }

// SetUserVariable is SET @name.
func (s *Session) SetUserVariable(ctx *sql.Context, name string, value any, t sql.Type) error {
	switch _, isSystem := t.(sql.SystemVariableType); {
	case value == nil:
		t = types.Null
	case !isSystem && (types.IsEnum(t) || types.IsSet(t) || types.IsJSON(t) || scalar.Describe(t).Class.IsTemporal()):
		// A user variable holds only numbers and strings.
		text, err := compat.Text(ctx, t, nil, value)
		if err != nil {
			return err
		}
		value, t = text.ToString(), types.CreateLongText(s.GetCollation())
	case isSystem || !types.IsText(t):
		t = types.ApproximateTypeFromValue(value)
	}
	return s.user.SetUserVariable(ctx, name, value, t)
}

// GetUserVariable returns @name.
func (s *Session) GetUserVariable(ctx *sql.Context, name string) (sql.Type, any, error) {
	return s.user.GetUserVariable(ctx, name)
}

// Zone returns the connection's time zone.
func (s *Session) Zone() scalar.Zone { return s.Values.Zone }

// GetCollation returns the connection's collation.
func (s *Session) GetCollation() sql.CollationID { return s.Values.Collation }

// GetCharacterSet returns the connection's character set.
func (s *Session) GetCharacterSet() sql.CharacterSetID { return s.Values.Collation.CharacterSet() }

// GetCharacterSetResults returns the character set that results are sent in.
func (s *Session) GetCharacterSetResults() sql.CharacterSetID { return s.Values.Results }
