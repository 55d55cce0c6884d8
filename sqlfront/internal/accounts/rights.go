package accounts

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

const routineDenied sqlerr.Code = 1370

// privileges is a set, with a bit for each sql.PrivilegeType.
type privileges uint32

func setOf(list ...sql.PrivilegeType) (set privileges) {
	for _, p := range list {
		set |= 1 << p
	}
	return set
}

func (s privileges) has(p sql.PrivilegeType) bool { return s&(1<<p) != 0 }

// list returns the privileges in the order in which MySQL shows them.
func (s privileges) list() (list []sql.PrivilegeType) {
	for p := sql.PrivilegeType_Select; p <= sql.PrivilegeType_DropRole; p++ {
		if s.has(p) {
			list = append(list, p)
		}
	}
	return list
}

func (s privileges) names() (names []string) {
	for _, p := range s.list() {
		names = append(names, p.String())
	}
	return names
}

// What can be granted at each level. ALL leaves out grantOption.
var (
	grantOption       = setOf(sql.PrivilegeType_GrantOption)
	routinePrivileges = grantOption | setOf(sql.PrivilegeType_Execute, sql.PrivilegeType_AlterRoutine)
	tablePrivileges   = grantOption | setOf(
		sql.PrivilegeType_Select, sql.PrivilegeType_Insert, sql.PrivilegeType_Update, sql.PrivilegeType_Delete,
		sql.PrivilegeType_Create, sql.PrivilegeType_Drop, sql.PrivilegeType_References, sql.PrivilegeType_Index,
		sql.PrivilegeType_Alter, sql.PrivilegeType_CreateView, sql.PrivilegeType_ShowView, sql.PrivilegeType_Trigger)
	databasePrivileges = tablePrivileges | routinePrivileges | setOf(
		sql.PrivilegeType_CreateTempTable, sql.PrivilegeType_LockTables, sql.PrivilegeType_CreateRoutine, sql.PrivilegeType_Event)
	globalPrivileges = privileges(1)<<(sql.PrivilegeType_DropRole+1) - 1
)

// Object is what a privilege is held on: everything if it is zero, a database, or one
// table, procedure or function in a database.
type Object struct {
	Database  string `json:"database,omitempty"`
	Table     string `json:"table,omitempty"`
	Procedure string `json:"procedure,omitempty"`
	Function  string `json:"function,omitempty"`
}

// Routine returns the object for a procedure or a function.
func Routine(kind syntax.ProgramKind, name engine.Name) Object {
	if kind == syntax.Function {
		return Object{Database: name.Database, Function: name.Table}
	}
	return Object{Database: name.Database, Procedure: name.Table}
}

func (o Object) folded() Object {
	return Object{strings.ToLower(o.Database), strings.ToLower(o.Table), strings.ToLower(o.Procedure), strings.ToLower(o.Function)}
}

func (o Object) routine() string { return o.Procedure + o.Function }

// grantable returns the privileges that exist at the object's level.
func (o Object) grantable() privileges {
	switch {
	case o.Database == "":
		return globalPrivileges
	case o.Table != "":
		return tablePrivileges
	case o.routine() != "":
		return routinePrivileges
	}
	return databasePrivileges
}

// Rights is what one account may do, with what its roles may. It is immutable.
type Rights struct {
	who       name
	global    privileges
	granted   map[Object]privileges // by folded object
	databases map[string]bool       // in which anything is granted, in lower case
}

var rootRights = &Rights{who: localRoot, global: globalPrivileges}

// rightsOf adds up the grants of some accounts, and of the roles that they reach.
func rightsOf(records map[name]record, who name, roles ...name) *Rights {
	r := &Rights{who: who, granted: map[Object]privileges{}, databases: map[string]bool{}}
	for _, account := range withRoles(records, append(roles, who)) {
		for _, g := range account.Grants {
			if g.Database == "" {
				r.global |= g.set()
				continue
			}
			r.granted[g.folded()] |= g.set()
			r.databases[strings.ToLower(g.Database)] = true
		}
	}
	if r.global.has(sql.PrivilegeType_Super) {
		r.global = globalPrivileges
	}
	return r
}

// withRoles returns some accounts and every role that they reach, each once.
func withRoles(records map[name]record, pending []name) (reached []record) {
	seen := map[name]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if who := pending[0]; !seen[who] {
			seen[who] = true
			reached = append(reached, records[who])
			for _, role := range records[who].Roles {
				pending = append(pending, role.name)
			}
		}
	}
	return reached
}

func (r *Rights) held(o Object) privileges {
	if o.Database == "" || r.global == globalPrivileges {
		return r.global
	}
	o = o.folded()
	return r.global | r.granted[Object{Database: o.Database}] | r.granted[o]
}

// Has reports whether the account holds a privilege on an object.
func (r *Rights) Has(o Object, p sql.PrivilegeType) bool { return r.held(o).has(p) }

// Require refuses an account that lacks one of the privileges.
func (r *Rights) Require(o Object, needed ...sql.PrivilegeType) error {
	held := r.held(o)
	for _, p := range needed {
		if !held.has(p) {
			return r.Denied(o, p.String())
		}
	}
	return nil
}

// Sees reports whether the account may learn that an object exists: it holds some privilege on it, or within it.
func (r *Rights) Sees(o Object) bool {
	isDatabase := o == Object{Database: o.Database}
	if isDatabase && (r.global.has(sql.PrivilegeType_ShowDB) || r.databases[strings.ToLower(o.Database)]) {
		return true
	}
	return r.held(o)&o.grantable()&^grantOption != 0
}

// Is reports whether the rights are those of a definer.
func (r *Rights) Is(d Definer) bool { return r.who == d.name }

// Denied returns MySQL's refusal for the object's level.
func (r *Rights) Denied(o Object, privilege string) error {
	switch {
	case o.Table != "":
		return sqlerr.New(sqlerr.TableDenied, "%s command denied to user %s for table '%s'", privilege, r.who, o.Table)
	case o.routine() != "":
		return sqlerr.New(routineDenied, "%s command denied to user %s for routine '%s.%s'",
			strings.ToLower(privilege), r.who, o.Database, o.routine())
	case o.Database != "":
		return sqlerr.New(sqlerr.DatabaseDenied, "Access denied for user %s to database '%s'", r.who, o.Database)
	}
	return sqlerr.New(sqlerr.PrivilegeNeeded, "Access denied; you need (at least one of) the %s privilege(s) for this operation", privilege)
}
