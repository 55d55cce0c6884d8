package session

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/objects"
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
	case "collation_database", "character_set_database":
		if setting, ok := s.ofDatabase(strings.ToLower(name)); ok {
			return setting, nil
		}
	case "timestamp":
		return float64(ctx.QueryTime().UnixMicro()) / 1e6, nil
	}
	return s.Values.Get(name)
}

// ofDatabase returns the current database's collation or character set, unless the session has assigned the variable.
func (s *Session) ofDatabase(variable string) (string, bool) {
	database, ok := s.txn.Engine().Catalog().Database(s.GetCurrentDatabase())
	if !ok || s.Values.IsAssigned(variable) {
		return "", false
	}
	collation, err := objects.CollationOf(database)
	if variable == "collation_database" {
		return collation.Name(), err == nil
	}
	return collation.CharacterSet().Name(), err == nil
}

// GetSessionVariableDefault returns what SET SESSION name = DEFAULT restores.
func (s *Session) GetSessionVariableDefault(_ *sql.Context, name string) (any, error) {
	return s.Values.Default(name)
}

// AllVariables returns the value of every system variable, as @@name gives it.
func (s *Session) AllVariables(ctx *sql.Context) map[string]any {
	all := s.Values.All()
	for name := range all {
		if setting, err := s.GetSessionVariable(ctx, name); err == nil {
			all[name] = setting
		}
	}
	return all
}

// GetCollation returns the connection's collation.
func (s *Session) GetCollation() sql.CollationID { return s.Values.Collation }

// GetCharacterSet returns the connection's character set.
func (s *Session) GetCharacterSet() sql.CharacterSetID { return s.Values.Collation.CharacterSet() }

// GetCharacterSetResults returns the character set that results are sent in.
func (s *Session) GetCharacterSetResults() sql.CharacterSetID { return s.Values.Results }

// GetGlobalVariable returns @@global.name.
func (s *Session) GetGlobalVariable(name string) (any, error) { return s.Values.Default(name) }
