package accounts

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func errDropped(who name) error {
	return sqlerr.New(sqlerr.AccessDenied, "Access denied for user %s: the account has been dropped or renamed", who)
}

func errDenied(who name, privilege, database, table string) error {
	return (&Rights{who: who}).Denied(Object{Database: database, Table: table}, privilege)
}

// authorizer corrects the checks that the library makes while it plans.
type authorizer struct {
	library  sql.AuthorizationHandler
	accounts *Accounts
}

// queryState belongs to the planning of one statement. Root's is nil, which
// spares every statement of root the library's lock.
type queryState struct {
	library  sql.AuthorizationQueryState
	err      error
	database string // of the table or view that was named last
}

func (*queryState) AuthorizationQueryStateImpl() {}

func (s *queryState) Error() error {
	if s == nil {
		return nil
	}
	return s.err
}

// NewQueryState implements sql.AuthorizationHandler.
func (h authorizer) NewQueryState(ctx *sql.Context) sql.AuthorizationQueryState {
	return h.stateOf(ctx, nil)
}

func (h authorizer) stateOf(ctx *sql.Context, given sql.AuthorizationQueryState) *queryState {
	if state, ok := given.(*queryState); ok {
		return state
	}
	switch who := sessionName(ctx); {
	case who == localRoot:
		return nil
	case !h.accounts.exists(who):
		return &queryState{err: errDropped(who)}
	}
	library := h.library.NewQueryState(ctx)
	return &queryState{library: library, err: library.Error()}
}

// ask leaves a question to the library, unless the session's account settles it.
func (h authorizer) ask(ctx *sql.Context, given sql.AuthorizationQueryState, question func(sql.AuthorizationQueryState) error) error {
	state := h.stateOf(ctx, given)
	if state == nil || state.err != nil {
		return state.Error()
	}
	return question(state.library)
}

// HandleAuthNode implements sql.AuthorizationHandler.
func (h authorizer) HandleAuthNode(ctx *sql.Context, state sql.AuthorizationQueryState, node sql.AuthorizationCheckerNode) error {
	return h.ask(ctx, state, func(s sql.AuthorizationQueryState) error { return h.library.HandleAuthNode(ctx, s, node) })
}

// CheckDatabase implements sql.AuthorizationHandler.
func (h authorizer) CheckDatabase(ctx *sql.Context, state sql.AuthorizationQueryState, database string) error {
	return h.ask(ctx, state, func(s sql.AuthorizationQueryState) error { return h.library.CheckDatabase(ctx, s, database) })
}

// CheckSchema implements sql.AuthorizationHandler.
func (h authorizer) CheckSchema(ctx *sql.Context, state sql.AuthorizationQueryState, database, _ string) error {
	return h.CheckDatabase(ctx, state, database)
}

// CheckTable implements sql.AuthorizationHandler.
func (h authorizer) CheckTable(ctx *sql.Context, state sql.AuthorizationQueryState, database, schema, table string) error {
	return h.ask(ctx, state, func(s sql.AuthorizationQueryState) error {
		return h.library.CheckTable(ctx, s, database, schema, table)
	})
}

// HandleAuth implements sql.AuthorizationHandler.
func (h authorizer) HandleAuth(ctx *sql.Context, given sql.AuthorizationQueryState, auth ast.AuthInformation) error {
	state := h.stateOf(ctx, given)
	if state == nil || state.err != nil {
		return state.Error()
	}
	if view, ok := auth.Extra.(*storedView); ok {
		return h.accounts.authorizeInView(ctx, state, view, auth)
	}
	if namesSource(auth) {
		state.database = cmp.Or(auth.TargetNames[0], ctx.GetCurrentDatabase())
		return h.accounts.requireSource(ctx, state.database, auth)
	}
	who := sessionName(ctx)
	switch {
	case checkedOnExecution(auth):
		return nil
	case auth.AuthType != ast.AuthType_ALTER_USER:
		err := h.library.HandleAuth(ctx, state.library, auth)
		if sql.ErrPrivilegeCheckFailed.Is(err) || sql.ErrTableAccessDeniedForUser.Is(err) || sql.ErrDatabaseAccessDeniedForUser.Is(err) {
			return reword(ctx, who, auth)
		}
		return err
	case who == name{auth.TargetNames[0], cmp.Or(auth.TargetNames[1], "%")}:
		return nil
	}
	return h.accounts.Require(ctx, "", "", sql.PrivilegeType_CreateUser)
}

// checkedOnExecution picks out the statements of which the library asks more
// than MySQL does. Build checks them, since it sees what they name.
func checkedOnExecution(auth ast.AuthInformation) bool {
	switch auth.AuthType {
	case ast.AuthType_FILE, ast.AuthType_SUPER: // LOAD DATA, KILL
		return true
	case ast.AuthType_SELECT: // SHOW GRANTS
		return auth.TargetType == ast.AuthTargetType_DatabaseIdentifiers
	}
	return false
}

// reword gives a refusal MySQL's number and text.
func reword(ctx *sql.Context, who name, auth ast.AuthInformation) error {
	privilege := strings.ReplaceAll(auth.AuthType, "_", " ")
	names := append(auth.TargetNames[:len(auth.TargetNames):len(auth.TargetNames)], "", "")
	database := cmp.Or(names[0], ctx.GetCurrentDatabase())
	switch auth.AuthType {
	case ast.AuthType_CALL:
		return sqlerr.New(routineDenied, "execute command denied to user %s for routine '%s.%s'", who, database, names[1])
	case ast.AuthType_RENAME:
		return errDenied(who, "DROP, ALTER", database, names[1])
	case ast.AuthType_GRANT_PRIVILEGE, ast.AuthType_REVOKE_PRIVILEGE, ast.AuthType_REVOKE_ALL:
		return errDenied(who, "GRANT OPTION", "", "")
	case ast.AuthType_GRANT_ROLE, ast.AuthType_REVOKE_ROLE:
		return errDenied(who, "WITH ADMIN, SUPER", "", "")
	case ast.AuthType_RELOAD:
		return errDenied(who, privilege, "", "")
	case ast.AuthType_ALTER_ROUTINE:
		return sqlerr.New(routineDenied, "alter routine command denied to user %s in database '%s'", who, database)
	}
	switch auth.TargetType {
	case ast.AuthTargetType_Global, ast.AuthTargetType_Ignore:
		return errDenied(who, privilege, "", "")
	case ast.AuthTargetType_DatabaseIdentifiers:
		if auth.AuthType == ast.AuthType_CREATE_VIEW {
			return sqlerr.New(sqlerr.TableDenied, "%s command denied to user %s in database '%s'", privilege, who, database)
		}
		return errDenied(who, privilege, database, "")
	}
	return errDenied(who, privilege, database, names[1])
}
