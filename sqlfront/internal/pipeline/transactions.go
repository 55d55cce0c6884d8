package pipeline

import (
	"cmp"
	"fmt"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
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

func (c *Conn) xa(x syntax.XA) (result.Table, error) {
	switch x.Verb {
	case syntax.XAStart:
		if x.Resume {
			return result.Table{}, c.state.ResumeXA(x.XID)
		}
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
