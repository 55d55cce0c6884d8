package pipeline

import (
	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/summary"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// notePlan lets the request be counted under its plan, which spares reading its text again.
// The first plan of a query or a write is its own, and any later ones are those of programs.
func (c *Conn) notePlan(s *plancache.Statement) {
	if r := &c.result.request; r.plan == nil && r.verb >= verbSelect && r.verb <= verbDelete {
		r.plan, r.database = s, c.Database()
	}
}

// frequentTotals leads to where a connection's [frequent] statements are added up.
type frequentTotals struct {
	database  string
	shortcuts [len(frequent)]summary.Shortcut
}

func (f *frequentTotals) in(database string, statement int) *summary.Shortcut {
	if f.database != database {
		*f = frequentTotals{database: database}
	}
	return &f.shortcuts[statement]
}

// summarize adds a request that has ended to layersql.statements.
func (c *Conn) summarize(r *request, o outcome, err error) {
	x := summary.Execution{
		Took: o.took, Failed: o.failed, RowsRead: c.session.Txn().RowsRead() - r.readBefore,
		RowsReturned: int64(r.rows - r.changed), RowsChanged: int64(r.changed),
	}
	text, mode, shortcut := r.text, r.mode, (*summary.Shortcut)(nil)
	if r.plan != nil {
		text, mode, shortcut = r.plan.Parsed.Text, r.plan.Parsed.Mode, &r.plan.Totals
	} else if i := frequentIndex(text); i >= 0 {
		shortcut = c.frequentTotals.in(r.database, i)
	}
	c.db.statements.Count(x, shortcut, func() summary.Key {
		if sqlerr.Is(err, sqlerr.Syntax) { // In a text that does not parse, a literal can pass for a name.
			return summary.Key{}
		}
		return summary.Key{Database: r.database, Shape: syntax.Digest(text, mode)}
	})
}
