package dictionary

import (
	"maps"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Process is one connection.
type Process struct {
	ID                   uint32
	User, Host, Database string
	Seconds              int64  // since its last statement began or ended
	Statement, State     string // empty if it is idle
	// Isolation and ReadOnly are those of its transaction, if it has one.
	Isolation string
	ReadOnly  bool
}

var processTable = &table{columns{
	count("ID"), varchar("USER", 32), varchar("HOST", 261), optional(identifier("DB")), varchar("COMMAND", 16), integer("TIME"),
	optional(identifier("STATE")), optional(longText("INFO")),
}, func(s *Source, _ filter) (rows []row, _ error) {
	for _, p := range s.Host.Processes() {
		running := p.Statement != ""
		rows = append(rows, row{
			unsigned(p.ID), text(p.User), text(p.Host), textOrNull(p.Database), either(running, "Query", "Sleep"), value.Int(p.Seconds),
			text(p.State), textOrNull(p.Statement),
		})
	}
	return rows, nil
}}

var variableColumns = columns{identifier("VARIABLE_NAME"), optional(varchar("VARIABLE_VALUE", 1024))}

func variablesTable(global bool) *table {
	return &table{variableColumns, func(s *Source, _ filter) ([]row, error) { return byName(s.Host.Variables(global)), nil }}
}

var statusTable = &table{variableColumns, func(s *Source, _ filter) ([]row, error) { return byName(s.Host.Status()), nil }}

func byName(values map[string]string) (rows []row) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		rows = append(rows, row{text(name), text(values[name])})
	}
	return rows
}

// userVariablesTable has the session's own variables, under its connection's id.
var userVariablesTable = &table{columns{count("THREAD_ID"), identifier("VARIABLE_NAME"), optional(longText("VARIABLE_VALUE"))},
	func(s *Source, _ filter) (rows []row, _ error) {
		values := s.Host.UserVariables()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			rows = append(rows, row{unsigned(s.Ctx.ID()), text(name), values[name]})
		}
		return rows, nil
	}}

var userAttributesTable = &table{columns{varchar("USER", 32), varchar("HOST", 255), optional(longText("ATTRIBUTE"))},
	func(s *Source, _ filter) (rows []row, _ error) {
		for _, account := range s.Accounts.List(s.Rights) {
			attributes := null
			if account.Attributes != nil {
				attributes = text(*account.Attributes)
			}
			rows = append(rows, row{text(account.User), text(account.Host), attributes})
		}
		return rows, nil
	}}

var (
	userPrivilegesTable   = privilegesTable()
	schemaPrivilegesTable = privilegesTable("TABLE_SCHEMA")
	tablePrivilegesTable  = privilegesTable("TABLE_SCHEMA", "TABLE_NAME")
)

// privilegesTable lists the grants on the objects that these columns name.
func privilegesTable(naming ...string) *table {
	described := columns{varchar("GRANTEE", 292), varchar("TABLE_CATALOG", 512)}
	for _, name := range naming {
		described = append(described, identifier(name))
	}
	described = append(described, identifier("PRIVILEGE_TYPE"), varchar("IS_GRANTABLE", 3))
	return &table{described, func(s *Source, _ filter) (rows []row, _ error) {
		for _, account := range s.Accounts.List(s.Rights) {
			for _, g := range account.Grants {
				if names, ok := namesOf(g.Object); ok && len(names) == len(naming) {
					rows = append(rows, slices.Concat(row{text(account.String()), catalog}, names, row{text(g.Privilege), yesOrNo(g.Grantable)}))
				}
			}
		}
		return rows, nil
	}}
}

// namesOf reports false for a routine.
func namesOf(o accounts.Object) (names row, ok bool) {
	for _, name := range []string{o.Database, o.Table} {
		if name != "" {
			names = append(names, text(name))
		}
	}
	return names, o.Procedure == "" && o.Function == ""
}

// shortInfo is how much of a statement SHOW PROCESSLIST gives without FULL.
const shortInfo = 100

func shorten(statement value.Value) value.Value {
	if characters := strings.SplitAfterN(statement.Str(), "", shortInfo+1); len(characters) > shortInfo {
		return text(strings.Join(characters[:shortInfo], ""))
	}
	return statement
}
