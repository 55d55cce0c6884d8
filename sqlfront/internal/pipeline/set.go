package pipeline

import (
	"regexp"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// set computes and checks every value before it assigns any, as MySQL does.
func (c *Conn) set(q *candidate, n *ast.Set) error {
	given, err := c.assignedValues(q, n)
	if err != nil {
		return err
	}
	assignments := make([]func(), len(n.Exprs))
	for i, each := range n.Exprs {
		if assignments[i], err = c.checkAssignment(each, given[i]); err != nil {
			return err
		}
	}
	for _, assign := range assignments {
		assign()
	}
	return nil
}

// assignedValues returns the value of each assignment, or nil for DEFAULT.
func (c *Conn) assignedValues(q *candidate, n *ast.Set) ([]*Argument, error) {
	given := make([]*Argument, len(n.Exprs))
	var trees []ast.Expr
	var positions []int
	for i, each := range n.Exprs {
		word, isWord := bareWord(each.Expr, q)
		switch _, isDefault := each.Expr.(*ast.Default); {
		case each.Scope != ast.SetScope_User && isDefault:
		case each.Scope != ast.SetScope_User && isWord:
			given[i] = new(c.Argument(value.String(word)))
		default:
			trees, positions = append(trees, each.Expr), append(positions, i)
		}
	}
	if trees == nil {
		return given, nil
	}
	computed, err := c.compute(q, trees...)
	for i := range computed {
		given[positions[i]] = &computed[i]
	}
	return given, err
}

// bareWord reports whether an expression is a name that a system variable takes as text, as in sql_mode = ANSI.
func bareWord(tree ast.Expr, q *candidate) (string, bool) {
	name, ok := tree.(*ast.ColName)
	if !ok || !name.Qualifier.IsEmpty() || strings.HasPrefix(name.Name.String(), "@") {
		return "", false
	}
	if q.variables != nil {
		if _, isVariable := q.variables.Resolve("", name.Name.String()); isVariable {
			return "", false
		}
	}
	return name.Name.String(), true
}

func (c *Conn) checkAssignment(target *ast.SetVarExpr, given *Argument) (assign func(), err error) {
	global := target.Scope == ast.SetScope_Global
	switch {
	case target.Scope == ast.SetScope_User:
		return func() { c.session.AssignUserVariable(target.Name.Name.String(), given.Value, given.Type) }, nil
	case target.Scope == ast.SetScope_Persist || target.Scope == ast.SetScope_PersistOnly:
		return nil, sqlerr.Unsupported("SET PERSIST")
	case global:
		if err := c.db.accounts.RequireAdministrator(c.ctx); err != nil {
			return nil, err
		}
	}
	settings, err := c.settingsOf(target, given)
	if err != nil {
		return nil, err
	}
	for i, s := range settings {
		if global {
			settings[i], err = variables.CheckGlobal(c.ctx, s.Name, s.Value)
		} else if settings[i], err = variables.Check(c.ctx, s.Name, s.Value); err == nil {
			err = c.state.Allow(settings[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return func() {
		for _, s := range settings {
			if global {
				c.db.globals.Store(s)
			} else {
				c.session.Assign(s)
			}
		}
	}, nil
}

// settingsOf returns what one assignment asks of system variables, unchecked. SET NAMES and its like ask for several.
func (c *Conn) settingsOf(target *ast.SetVarExpr, given *Argument) (_ []variables.Assignment, err error) {
	name := strings.ToLower(strings.TrimPrefix(target.Name.Qualifier.Name.String()+"."+target.Name.Name.String(), "."))
	var setting any
	switch isCharset := name == "names" || name == "charset"; {
	case given != nil:
		setting, err = settingOf(*given)
	case isCharset:
		setting, err = c.db.globals.Get("character_set_client")
	case target.Scope == ast.SetScope_Global:
		setting, err = variables.Default(name)
	default:
		setting, err = c.session.Values.Default(name)
	}
	if err != nil {
		return nil, err
	}
	connection := setting
	switch name {
	case ast.TransactionStr:
		return []variables.Assignment{characteristic(given.Value.Str())}, nil
	case "charset":
		connection, err = c.session.GetSessionVariable(c.ctx, "character_set_database")
	case "names":
	default:
		return []variables.Assignment{{Name: name, Value: setting}}, nil
	}
	return []variables.Assignment{
		{Name: "character_set_client", Value: setting}, {Name: "character_set_results", Value: setting},
		{Name: "character_set_connection", Value: connection},
	}, err
}

// settingOf returns a value as package variables takes it.
func settingOf(given Argument) (any, error) {
	switch v := given.Value; v.Kind() {
	case value.KindNull:
		return nil, nil
	case value.KindInt:
		return v.Int(), nil
	case value.KindUint, value.KindFloat, value.KindDecimal:
		return value.ToLibrary(v, given.Type)
	}
	return new(value.Context).ToText(given.Value, given.Type), nil
}

// characteristic returns the assignment for some words of SET TRANSACTION.
func characteristic(words string) variables.Assignment {
	if level, ok := strings.CutPrefix(words, "isolation level "); ok {
		return variables.Assignment{Name: "transaction_isolation", Value: strings.ToUpper(strings.ReplaceAll(level, " ", "-"))}
	}
	return variables.Assignment{Name: "transaction_read_only", Value: words == ast.TxReadOnly}
}

// oneShot matches the assignments that MySQL applies to the next transaction
// alone. The parser does not tell them from SET SESSION.
var oneShot = regexp.MustCompile(`(?i)^SET\s*@@transaction_(isolation|read_only)\b`)

// setsNextTransaction reports whether a SET is SET TRANSACTION without a scope, or means the same.
func setsNextTransaction(n *ast.Set, text string) bool {
	first := n.Exprs[0]
	return first.Scope == ast.SetScope_None && first.Name.EqualString(ast.TransactionStr) || len(n.Exprs) == 1 && oneShot.MatchString(text)
}

func (c *Conn) setNextTransaction(q *candidate, n *ast.Set) error {
	var given []*Argument
	err := c.inspect(func() (err error) {
		given, err = c.assignedValues(q, n)
		return err
	})
	if err != nil {
		return err
	}
	var chosen transaction.Characteristics
	for i, each := range n.Exprs {
		asked, err := c.settingsOf(each, given[i])
		if err != nil {
			return err
		}
		checked, err := variables.Check(c.ctx, asked[0].Name, asked[0].Value)
		if err != nil {
			return err
		}
		if level, ok := checked.Value.(string); ok {
			chosen.Isolation = new(transaction.Level(level))
		} else {
			chosen.ReadOnly = new(checked.Value != int8(0))
		}
	}
	return c.state.SetNext(chosen)
}
