package accounts

import (
	"cmp"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Handles reports whether Run takes a statement.
func Handles(statement ast.Statement) bool {
	switch statement.(type) {
	case *ast.CreateUser, *ast.RenameUser, *ast.DropUser, *ast.CreateRole, *ast.DropRole,
		*ast.GrantPrivilege, *ast.GrantRole, *ast.GrantProxy, *ast.RevokePrivilege, *ast.RevokeRole, *ast.RevokeProxy:
		return true
	}
	return false
}

// Run carries out a statement that changes accounts or their grants, and commits it.
func (a *Accounts) Run(ctx *sql.Context, statement ast.Statement) error {
	rights, err := a.Rights(ctx)
	if err != nil {
		return err
	}
	manages := rights.Require(Object{}, sql.PrivilegeType_CreateUser)
	managesOr := func(p sql.PrivilegeType) error {
		if manages == nil {
			return nil
		}
		return rights.Require(Object{}, p)
	}
	return a.change(ctx, func(d draft) error {
		// A refusal comes first, so that it tells nothing of which accounts exist.
		switch s := statement.(type) {
		case *ast.CreateUser:
			return cmp.Or(manages, d.createUsers(ctx, s))
		case *ast.RenameUser:
			return cmp.Or(manages, d.rename(ctx, s))
		case *ast.DropUser:
			return cmp.Or(manages, d.drop(ctx, "DROP USER", s.AccountNames, s.IfExists))
		case *ast.CreateRole:
			return cmp.Or(managesOr(sql.PrivilegeType_CreateRole), d.createRoles(ctx, s))
		case *ast.DropRole:
			if manages != nil && d.anyCanLogIn(s.Roles) {
				return manages
			}
			return cmp.Or(managesOr(sql.PrivilegeType_DropRole), d.drop(ctx, "DROP ROLE", s.Roles, s.IfExists))
		case *ast.GrantPrivilege:
			return d.grant(ctx, a.node.Catalog(), rights, s)
		case *ast.RevokePrivilege:
			return d.revoke(ctx, rights, s)
		case *ast.GrantRole:
			return d.grantRoles(rights, s)
		case *ast.RevokeRole:
			return d.revokeRoles(ctx, rights, s)
		}
		return sqlerr.Unsupported("proxy users")
	})
}
