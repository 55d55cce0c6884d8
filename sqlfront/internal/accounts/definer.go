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

// Sign returns a statement as it must be stored: if it creates a view, trigger or
// procedure and names no definer, with the session's account as that.
func (a *Accounts) Sign(ctx *sql.Context, s *syntax.Statement) (*syntax.Statement, error) {
	clause, _, defines := definerClause(s.AST)
	who := sessionName(ctx)
	switch {
	case !defines || who == localRoot:
		return s, nil
	case isTriggerElsewhere(ctx, s.AST.(*ast.DDL)) && !a.Has(ctx, sql.PrivilegeType_Super):
		// Its body would be checked in one database and run in another.
		return nil, sqlerr.Unsupported("CREATE TRIGGER outside the current database; USE that database first")
	case clause != "":
		return s, a.guardDefiner(ctx, clause)
	}
	mode := syntax.ModeOf(ctx)
	start, end := definerPlace(s.Text, mode)
	signed, _, err := syntax.Parse(s.Text[:start]+" DEFINER="+Definer{who}.quoted()+" "+s.Text[end:], mode)
	if err != nil {
		return nil, err
	}
	if d, _ := DefinerOf(signed.AST); d.name != who {
		return nil, sqlerr.Unsupported("this form of definition without a DEFINER clause")
	}
	return signed, nil
}

func isTriggerElsewhere(ctx *sql.Context, ddl *ast.DDL) bool {
	return ddl.TriggerSpec != nil && slices.ContainsFunc([]ast.TableIdent{ddl.Table.DbQualifier, ddl.TriggerSpec.TrigName.Qualifier},
		func(database ast.TableIdent) bool {
			return !database.IsEmpty() && !strings.EqualFold(database.String(), ctx.GetCurrentDatabase())
		})
}

// definerPlace returns the span of DEFINER=CURRENT_USER, or the empty one where
// that clause would stand.
func definerPlace(text string, mode syntax.Mode) (start, end int) {
	scanner := syntax.NewScanner(text, mode)
	for token := scanner.Next(); token.Kind != syntax.End; token = scanner.Next() {
		switch strings.ToUpper(text[token.Start:token.End]) {
		case "DEFINER":
			start = token.Start
		case "SQL", "VIEW", "TRIGGER", "PROCEDURE":
			if start == 0 {
				start = token.Start
			}
			return start, token.Start
		}
	}
	return 0, 0
}

// guardDefiner lets only an administrator make something run as another account.
func (a *Accounts) guardDefiner(ctx *sql.Context, clause string) error {
	if clause == "" || ParseDefiner(clause).name == sessionName(ctx) {
		return nil
	}
	return a.RequireAdministrator(ctx)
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
	held, counter := ctx.GetPrivilegeSet()
	definer.Capabilities = invoker.Capabilities
	ctx.SetClient(definer)
	ctx.SetPrivilegeSet(nil, 0) // the library reads them afresh
	return func() {
		ctx.SetClient(invoker)
		ctx.SetPrivilegeSet(held, counter)
	}, nil
}
