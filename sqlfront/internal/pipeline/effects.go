package pipeline

import (
	"cmp"
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
)

// effects is what a statement may do, as far as its syntax tells.
type effects struct {
	transaction.Statement
	defines bool // it changes stored definitions or accounts
}

func effectsOf(s *syntax.Statement) (effects, error) {
	var e effects
	switch n := s.AST.(type) {
	case *ast.Insert, *ast.Update, *ast.Delete, *ast.Load:
		e.Kind = rowstore.Write
	case *ast.DDL:
		e.Kind, e.Alone, e.defines = rowstore.DDL, !n.Temporary, !n.Temporary
	case *ast.AlterTable, *ast.DBDDL, *ast.CreateSpatialRefSys:
		e.Kind, e.Alone, e.defines = rowstore.DDL, true, true
	case *ast.Analyze:
		e.Alone = true
	case *ast.Set:
		if err := checkAssignments(n); err != nil {
			return e, err
		}
	case *ast.Explain:
		if !n.Analyze {
			return e, nil
		}
	}
	return e, e.addLocks(s)
}

// addLocks merges the locking clauses. All their tables get the strongest lock.
func (e *effects) addLocks(s *syntax.Statement) error {
	locks := s.Locks
	if len(locks) == 0 {
		return nil
	}
	waits := [...]rowstore.Wait{syntax.Wait: rowstore.Block, syntax.NoWait: rowstore.NoWait, syntax.SkipLocked: rowstore.SkipLocked}
	for _, lock := range locks {
		if lock.Wait != locks[0].Wait {
			return sqlerr.Unsupported("locking clauses that wait in different ways")
		}
		e.Lock, e.Wait = cmp.Or(e.Lock, rowstore.ForShare), waits[lock.Wait]
		if lock.Exclusive {
			e.Lock = rowstore.ForUpdate
		}
		for _, table := range lock.Tables {
			e.LockOf = append(e.LockOf, table.Name)
		}
	}
	e.LockOf = lockedAliases(s.AST, e.LockOf)
	return nil
}

// lockedAliases returns the names by which a statement knows the locked tables.
// If that is all of them it returns nil, which also covers those under a view.
func lockedAliases(tree ast.Statement, tables []string) []string {
	aliases, sources := []string{}, 0
	syntax.Visit(tree, func(node any) {
		if source, ok := node.(*ast.AliasedTableExpr); ok {
			sources++
			if table, ok := source.Expr.(ast.TableName); ok && slices.Contains(tables, table.Name.String()) {
				aliases = append(aliases, cmp.Or(source.As.String(), table.Name.String()))
			}
		}
	})
	if _, isQuery := tree.(ast.SelectStatement); isQuery && sources == len(tables) {
		return nil
	}
	return aliases
}
