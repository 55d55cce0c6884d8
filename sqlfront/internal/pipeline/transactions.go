package pipeline

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

func (c *Conn) begin(n *ast.Begin, snapshot bool) error {
	var chosen transaction.Characteristics
	if n.TransactionCharacteristic != "" {
		chosen.ReadOnly = new(n.TransactionCharacteristic == ast.TxReadOnly)
	}
	return c.state.Begin(chosen, snapshot)
}

// complete is COMMIT or ROLLBACK.
func (c *Conn) complete(s *syntax.Statement, commit bool) error {
	completion := c.Settings().Completion
	chain := s.Chain || (completion == "CHAIN" && !s.NoChain)
	err := c.state.End(commit, chain)
	if err == nil && (s.Release || (completion == "RELEASE" && !s.NoRelease)) {
		c.process.stopped.CompareAndSwap(nil, new(error(errClosed)))
		go c.awaitRelease()
	}
	return err
}

// oneShot matches the assignments that MySQL applies to the next transaction
// alone. The parser does not tell them from SET SESSION.
var oneShot = regexp.MustCompile(`(?i)^SET\s*@@transaction_(isolation|read_only)\b`)

// setNextTransaction handles SET TRANSACTION without a scope.
func (c *Conn) setNextTransaction(n *ast.Set, text string) (handled bool, err error) {
	var chosen transaction.Characteristics
	first := n.Exprs[0]
	switch {
	case first.Scope == ast.SetScope_None && first.Name.EqualString(ast.TransactionStr):
		for _, each := range n.Exprs {
			words := strings.Trim(ast.String(each.Expr), "'")
			if level, ok := strings.CutPrefix(words, "isolation level "); ok {
				chosen.Isolation = new(transaction.Level(strings.ToUpper(strings.ReplaceAll(level, " ", "-"))))
			} else {
				chosen.ReadOnly = new(words == ast.TxReadOnly)
			}
		}
	case len(n.Exprs) == 1 && oneShot.MatchString(text):
		if chosen, err = c.characteristicOf(first); err != nil {
			return true, err
		}
	default:
		return false, nil
	}
	return true, c.state.SetNext(chosen)
}

func (c *Conn) characteristicOf(e *ast.SetVarExpr) (chosen transaction.Characteristics, err error) {
	var given any
	name := e.Name.Name.Lowered()
	if _, ok := e.Expr.(*ast.Default); ok {
		given, err = c.session.Values.Default(name)
	} else {
		var v routine.Value
		if v, err = c.evaluate(&candidate{parsed: routine.Selecting(e.Expr)}, false); err == nil {
			given, err = value.ToLibrary(v.Value, *v.Type)
		}
	}
	if err != nil {
		return chosen, err
	}
	assignment, err := variables.Check(c.ctx, name, given)
	if level, ok := assignment.Value.(string); ok {
		chosen.Isolation = new(transaction.Level(level))
	} else {
		chosen.ReadOnly = new(assignment.Value != int8(0))
	}
	return chosen, err
}

func (c *Conn) xa(x syntax.XA) (result.Table, error) {
	switch x.Verb {
	case syntax.XAStart:
		return result.Table{}, c.state.StartXA(x.XID)
	case syntax.XAEnd:
		return result.Table{}, c.state.EndXA(x.XID)
	case syntax.XAPrepare:
		return result.Table{}, c.state.PrepareXA(x.XID)
	case syntax.XACommit:
		return result.Table{}, c.state.CommitXA(x.XID, x.OnePhase)
	case syntax.XARollback:
		return result.Table{}, c.state.RollbackXA(x.XID)
	}
	return c.recoverXA(x.ConvertXID)
}

func (c *Conn) recoverXA(hexadecimal bool) (result.Table, error) {
	if err := cmp.Or(c.db.accounts.RequireAdministrator(c.ctx), c.db.node.Settled()); err != nil {
		return result.Table{}, err
	}
	table := result.Table{Columns: result.Text("formatID", "gtrid_length", "bqual_length", "data")}
	for i := range 3 {
		table.Columns[i].Type = value.BigIntType
	}
	for _, p := range c.db.node.Prepared() {
		data := p.XID.Global + p.XID.Branch
		if hexadecimal {
			data = fmt.Sprintf("0x%X", data)
		}
		table.Add(value.Int(p.XID.Format), value.Int(int64(len(p.XID.Global))), value.Int(int64(len(p.XID.Branch))), value.String(data))
	}
	return table, nil
}
