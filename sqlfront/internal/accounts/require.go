package accounts

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Rights returns what the session's account may do. It takes no lock and allocates nothing.
func (a *Accounts) Rights(ctx *sql.Context) (*Rights, error) {
	who := sessionName(ctx)
	if who == localRoot {
		return rootRights, nil
	}
	if rights, ok := a.current.Load().rights[who]; ok {
		return rights, nil
	}
	return nil, sqlerr.New(sqlerr.AccessDenied, "Access denied for user %s: the account has been dropped or renamed", who)
}

// RightsOf returns what a view or stored program may do.
func (a *Accounts) RightsOf(d Definer) (*Rights, error) {
	switch rights, ok := a.current.Load().rights[d.name]; {
	case ok:
		return rights, nil
	case d.name == remoteRoot: // It exists only on a node that has a root password.
		return rootRights, nil
	}
	return nil, sqlerr.New(noSuchDefiner, "The user specified as a definer (%s) does not exist", d.name)
}

// Has reports whether the session holds a privilege on everything.
func (a *Accounts) Has(ctx *sql.Context, privilege sql.PrivilegeType) bool {
	rights, err := a.Rights(ctx)
	return err == nil && rights.global.has(privilege)
}

// RequireAdministrator refuses a session that lacks SUPER.
func (a *Accounts) RequireAdministrator(ctx *sql.Context) error {
	return a.Require(ctx, "", "", sql.PrivilegeType_Super)
}

// Require refuses a session that lacks one of the privileges on a table, on a
// database if table is empty, or on everything if both are.
func (a *Accounts) Require(ctx *sql.Context, database, table string, privileges ...sql.PrivilegeType) error {
	return a.RequireOn(ctx, Object{Database: database, Table: table}, privileges...)
}

// RequireOn refuses a session that lacks one of the privileges on an object.
func (a *Accounts) RequireOn(ctx *sql.Context, o Object, privileges ...sql.PrivilegeType) error {
	rights, err := a.Rights(ctx)
	if err != nil {
		return err
	}
	return rights.Require(o, privileges...)
}
