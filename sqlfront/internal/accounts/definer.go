package accounts

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

const noSuchDefiner sqlerr.Code = 1449

// Definer is the account with whose privileges a view or stored program runs. It
// is the DEFINER clause of the stored text, and the local root if that has none.
type Definer struct{ name }

// ParseDefiner reads a DEFINER as the parser spells it: `user`@`host`.
func ParseDefiner(text string) Definer {
	if text == "" {
		return Definer{localRoot}
	}
	scanner := syntax.NewScanner(text, syntax.Mode{})
	end := scanner.Next().End
	unquote := func(quoted string) string {
		return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(quoted, "`"), "`"), "``", "`")
	}
	return Definer{name{unquote(text[:end]), strings.ToLower(unquote(strings.TrimPrefix(text[end:], "@")))}}
}

// Quoted returns the account as a DEFINER clause spells it.
func (d Definer) Quoted() string { return d.quoted() }

// DefinerOf returns the definer of a CREATE VIEW, TRIGGER or PROCEDURE, and
// whether its privileges apply rather than the invoker's.
func DefinerOf(create ast.Statement) (d Definer, applies bool) {
	clause, applies, _ := definerClause(create)
	return ParseDefiner(clause), applies
}

func definerClause(statement ast.Statement) (clause string, applies, defines bool) {
	ddl, ok := statement.(*ast.DDL)
	switch {
	case !ok || ddl.Action != ast.CreateStr:
	case ddl.ViewSpec != nil:
		return ddl.ViewSpec.Definer, !strings.EqualFold(ddl.ViewSpec.Security, "invoker"), true
	case ddl.TriggerSpec != nil:
		return ddl.TriggerSpec.Definer, true, true
	case ddl.ProcedureSpec != nil:
		byInvoker := slices.ContainsFunc(ddl.ProcedureSpec.Characteristics, func(c ast.Characteristic) bool {
			return c.Type == ast.CharacteristicValue_SqlSecurityInvoker
		})
		return ddl.ProcedureSpec.Definer, !byInvoker, true
	}
	return "", false, false
}

// Sign returns the text to store for a trigger or a routine: if it names no definer, with the session's account as that.
func (a *Accounts) Sign(ctx *sql.Context, s *syntax.Statement) (string, error) {
	clause, _, _ := definerClause(s.AST)
	definer, err := a.DefinerFor(ctx, clause)
	if err != nil || clause != "" {
		return s.Text, err
	}
	return syntax.WithDefiner(s.Text, syntax.ModeOf(ctx), definer.Quoted())
}

// DefinerFor returns the definer of what the session defines with a DEFINER clause, which may be empty.
// Only an administrator may make something run as another account.
func (a *Accounts) DefinerFor(ctx *sql.Context, clause string) (Definer, error) {
	own := Definer{sessionName(ctx)}
	if clause == "" || ParseDefiner(clause) == own {
		return own, nil
	}
	return ParseDefiner(clause), a.RequireAdministrator(ctx)
}

// Resolve returns a definer's account as a session's identity.
func (a *Accounts) Resolve(d Definer) (sql.Client, error) {
	rights, err := a.RightsOf(d)
	if err != nil {
		return sql.Client{}, err
	}
	return sql.Client{User: rights.who.User, Address: rights.who.Host}, nil
}

// Become gives the session a definer's privileges until restore is called.
func (a *Accounts) Become(ctx *sql.Context, d Definer) (restore func(), err error) {
	invoker := ctx.Client()
	definer, err := a.Resolve(d)
	if err != nil {
		return nil, err
	}
	definer.Capabilities = invoker.Capabilities
	ctx.SetClient(definer)
	return func() { ctx.SetClient(invoker) }, nil
}
