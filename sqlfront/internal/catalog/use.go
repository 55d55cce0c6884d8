package catalog

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// use is what a statement does with one mention of a table. The zero value is a
// plain read; Prepare fills in the rest.
type use struct {
	lock    rowstore.Lock
	wait    rowstore.Wait
	view    rowstore.View
	changes bool // the rows that it reads may be updated or deleted

	// twins is set where the library takes equal rows of a keyless table for one,
	// as it does when a join updates them. An update then goes to all of them.
	twins     bool
	generated []sql.Expression // by position; see markGenerated

	condition      sql.Expression // on its rows alone; see rowstore.Read.Match
	semiConsistent bool
	search         *search // the only rows that can pass the statement's filter

	onDuplicate rowstore.Lock     // ForUpdate if an insert goes on to change the row in its way
	conflicts   *conflictTriggers // of such an insert; nil if the table has no triggers
	sequence    rowstore.Sequence
	ids         IDs
}

func (u *use) apply(txn *rowstore.Txn, read *rowstore.Read) {
	read.Lock, read.Wait, read.View, read.SemiConsistent = u.lock, u.wait, u.view, u.semiConsistent
	if read.Lock == rowstore.NoLock {
		read.Lock = txn.ImplicitLock()
	}
}

// dependsOnRowAlone looks at one node of an expression, not at its children.
func dependsOnRowAlone(e sql.Expression, columns sql.Schema) bool {
	switch e := e.(type) {
	case *expression.GetField:
		return e.Index() >= 0 && e.Index() < len(columns) && strings.EqualFold(columns[e.Index()].Name, e.Name())
	case *plan.Subquery, *expression.MatchAgainst, *expression.UserVar, *expression.SetField:
		return false
	case sql.NonDeterministicExpression:
		return !e.IsNonDeterministic()
	}
	return true
}
