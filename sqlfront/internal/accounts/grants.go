package accounts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

const (
	noSuchGrant        sqlerr.Code = 1141
	illegalGrant       sqlerr.Code = 1144
	noSuchTableGrant   sqlerr.Code = 1147
	wrongUsage         sqlerr.Code = 1221
	noSuchRoutineGrant sqlerr.Code = 1403
	grantToNobody      sqlerr.Code = 1410
	illegalLevel       sqlerr.Code = 3619
)

// dynamicPrivileges can be granted and are shown. The statements that they guard in MySQL do not exist.
var dynamicPrivileges = []string{"clone_admin", "replication_slave_admin"}

// request is what a GRANT or REVOKE names.
type request struct {
	Object
	set     privileges
	dynamic []string
	all     bool
}

func requestOf(ctx *sql.Context, kind ast.GrantObjectType, level ast.PrivilegeLevel, list []ast.Privilege) (r request, err error) {
	if r.Object, err = objectOf(ctx, kind, level); err != nil {
		return r, err
	}
	for _, p := range list {
		switch dynamic := strings.ToLower(p.DynamicName); {
		case len(p.Columns) > 0:
			return r, sqlerr.Unsupported("column privileges")
		case p.Type == ast.PrivilegeType_Usage:
		case p.Type == ast.PrivilegeType_All:
			r.set, r.all = r.grantable()&^grantOption, true
		case p.Type != ast.PrivilegeType_Dynamic:
			known, _ := sql.PrivilegeTypeFromString(strings.ToUpper(p.String())) // The grammar has no others.
			r.set |= setOf(known)
		case r.Database != "":
			return r, sqlerr.New(illegalLevel, "Illegal privilege level specified for %s", strings.ToUpper(dynamic))
		case !slices.Contains(dynamicPrivileges, dynamic):
			return r, sqlerr.Unsupported("the privilege " + strings.ToUpper(dynamic))
		default:
			r.dynamic = append(r.dynamic, dynamic)
		}
	}
	switch {
	case r.set&^r.grantable() == 0:
		return r, nil
	case r.grantable() == databasePrivileges:
		return r, sqlerr.New(wrongUsage, "Incorrect usage of DB GRANT and GLOBAL PRIVILEGES")
	}
	return r, errIllegalGrant()
}

func errIllegalGrant() error {
	return sqlerr.New(illegalGrant, "Illegal GRANT/REVOKE command; please consult the manual to see which privileges can be used")
}

func objectOf(ctx *sql.Context, kind ast.GrantObjectType, level ast.PrivilegeLevel) (Object, error) {
	isRoutine := kind == ast.GrantObjectType_Procedure || kind == ast.GrantObjectType_Function
	o := Object{Database: cmp.Or(level.Database, ctx.GetCurrentDatabase())}
	switch {
	case level.TableRoutine == "*" && isRoutine:
		return o, errIllegalGrant()
	case level.Database == "*":
		return Object{}, nil
	case o.Database == "":
		return o, sqlerr.New(sqlerr.NoDatabase, "No database selected")
	case level.TableRoutine == "*":
	case kind == ast.GrantObjectType_Procedure:
		o.Procedure = level.TableRoutine
	case kind == ast.GrantObjectType_Function:
		o.Function = level.TableRoutine
	default:
		o.Table = level.TableRoutine
	}
	return o, nil
}

// mayPassOn refuses an account that could not grant what a request names.
func (r *Rights) mayPassOn(asked request) error {
	needed := asked.set | grantOption
	if r.Has(Object{Database: grantDatabase}, sql.PrivilegeType_Update) || r.held(asked.Object)&needed == needed && asked.dynamic == nil {
		return nil
	}
	return r.Denied(Object{}, "GRANT OPTION")
}

func (d draft) grant(ctx *sql.Context, catalog *engine.Catalog, by *Rights, s *ast.GrantPrivilege) error {
	asked, err := requestOf(ctx, s.ObjectType, s.PrivilegeLevel, s.Privileges)
	switch {
	case err != nil:
		return err
	case s.As != nil:
		return sqlerr.Unsupported("GRANT ... AS")
	case asked.grantable() == databasePrivileges && strings.Contains(asked.Database, "%"):
		return sqlerr.Unsupported("patterns for a database's name in GRANT")
	case s.WithGrantOption && (asked.set != 0 || asked.dynamic == nil):
		asked.set |= grantOption
	}
	if err := by.mayPassOn(asked); err != nil {
		return err
	}
	// MySQL demands this of a procedure too. Released versions did not, and scripts rely on that.
	if asked.Function != "" {
		if _, found, err := objects.Routines(syntax.Function).Get(catalog, asked.Database, asked.Function); !found {
			return cmp.Or[error](err, sqlerr.New(sqlerr.NoSuchRoutine, "FUNCTION %s does not exist", asked.Function))
		}
	}
	for _, account := range s.To {
		r, exists := d[nameOf(account)]
		if !exists {
			return sqlerr.New(grantToNobody, "You are not allowed to create a user with GRANT")
		}
		r.setGrant(asked.Object, r.grantOn(asked.Object)|asked.set)
		for _, privilege := range asked.dynamic {
			grantable := s.WithGrantOption || slices.Contains(r.Dynamic, dynamic{privilege, true})
			r.removeDynamic(privilege)
			r.Dynamic = append(r.Dynamic, dynamic{privilege, grantable})
		}
		d[r.name] = r
	}
	return nil
}

func (d draft) revoke(ctx *sql.Context, by *Rights, s *ast.RevokePrivilege) error {
	asked, err := requestOf(ctx, s.ObjectType, s.PrivilegeLevel, s.Privileges)
	if err != nil {
		return err
	}
	everywhere := s.Auth.AuthType == ast.AuthType_REVOKE_ALL
	if err := by.mayPassOn(asked); err != nil && (!everywhere || !by.global.has(sql.PrivilegeType_CreateUser)) {
		return err
	}
	for _, account := range s.From {
		r, exists := d[nameOf(account)]
		held := r.grantOn(asked.Object)
		switch {
		case !exists && s.IgnoreUnknownUser:
			warnNoAccount(ctx, nameOf(account))
			continue
		case !exists || held == 0 && asked.Database != "" && !s.IfExists:
			return errNoGrant(nameOf(account), asked.Object)
		case held == 0 && asked.Database != "":
			refusal := errNoGrant(r.name, asked.Object)
			ctx.Warn(refusal.Num, "%s", refusal.Message)
		case everywhere:
			r.Grants, r.Dynamic = nil, nil
		case asked.all && asked.Database == "":
			r.setGrant(asked.Object, 0)
			r.Dynamic = nil
		default:
			r.setGrant(asked.Object, held&^asked.set)
			r.removeDynamic(asked.dynamic...)
		}
		d[r.name] = r
	}
	return nil
}

func errNoGrant(who name, o Object) *sqlerr.Error {
	const wording = "There is no such grant defined for user '%s' on host '%s'"
	switch {
	case o.Table != "":
		return sqlerr.New(noSuchTableGrant, wording+" on table '%s'", who.User, who.Host, o.Table)
	case o.routine() != "":
		return sqlerr.New(noSuchRoutineGrant, wording+" on routine '%s'", who.User, who.Host, o.routine())
	}
	return sqlerr.New(noSuchGrant, wording, who.User, who.Host)
}

// grantOn returns what is granted on exactly this object.
func (r *record) grantOn(o Object) privileges {
	for _, g := range r.Grants {
		if g.folded() == o.folded() {
			return g.set()
		}
	}
	return 0
}

// setGrant keeps the grants in order of their objects, so the global one is first.
func (r *record) setGrant(o Object, set privileges) {
	r.Grants = slices.DeleteFunc(slices.Clone(r.Grants), func(g grant) bool { return g.folded() == o.folded() })
	if set != 0 {
		r.Grants = append(r.Grants, grant{o, set.names()})
	}
	slices.SortFunc(r.Grants, func(a, b grant) int {
		return cmp.Or(cmp.Compare(a.Database, b.Database), cmp.Compare(a.routine(), b.routine()), cmp.Compare(a.Table, b.Table))
	})
}

func (r *record) removeDynamic(names ...string) {
	r.Dynamic = slices.DeleteFunc(r.Dynamic, func(d dynamic) bool { return slices.Contains(names, d.Privilege) })
}
