package syntax

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// LockWait says what a locking read does at a row that another holds.
type LockWait uint8

// The ways to meet a held row.
const (
	Wait LockWait = iota
	NoWait
	SkipLocked
)

// Lock is the FOR UPDATE or FOR SHARE clause of one query block.
type Lock struct {
	Exclusive bool
	Wait      LockWait
	// Tables are the block's own, or those after OF, by their real names.
	Tables []TableName
}

// shareMark, as the first table after FOR UPDATE OF, stands for FOR SHARE. No
// table can have this name, since it ends in a blank.
const shareMark = "for share "

// respellLock handles the locking clause, if any, that starts with FOR at i.
func (r *reading) respellLock(i int) {
	if r.isAny(i+1, "UPDATE", "SHARE") && r.is(i+2, "OF") {
		if next := r.find(span{i + 1, len(r.tokens)}, "FOR", ")", "SELECT"); r.is(next, "FOR") {
			r.refuse("several locking clauses in one query block")
		}
	}
	switch {
	case r.is(i+1, "UPDATE"):
		r.locking = true
	case r.is(i+1, "SHARE", "OF"):
		r.locking = true
		r.replace(i+1, 2, "UPDATE OF "+QuoteName(shareMark)+",")
	case r.is(i+1, "SHARE"):
		r.locking = true
		r.replace(i+1, 1, "UPDATE OF "+QuoteName(shareMark))
	}
}

func repairLocks(tree ast.Statement) {
	Visit(tree, func(node any) {
		lock, ok := node.(*ast.Lock)
		if !ok || len(lock.Tables) == 0 || lock.Tables[0].Name.String() != shareMark {
			return
		}
		wait := [...]string{Wait: "", NoWait: " nowait", SkipLocked: " skip locked"}[waitOf(lock)]
		lock.Type, lock.Tables = " for share", lock.Tables[1:]
		if len(lock.Tables) > 0 {
			lock.Type += " of " + ast.String(lock.Tables)
		}
		lock.Type += wait
	})
}

// LockOf reads a locking clause of a tree that [Parse] made.
func LockOf(lock *ast.Lock) (exclusive bool, wait LockWait) {
	return strings.HasPrefix(lock.Type, ast.ForUpdateStr), waitOf(lock)
}

func waitOf(lock *ast.Lock) LockWait {
	switch {
	case strings.HasSuffix(lock.Type, " nowait"):
		return NoWait
	case strings.HasSuffix(lock.Type, " skip locked"):
		return SkipLocked
	}
	return Wait
}

// LocksOf returns the locking clauses of a tree that [Parse] made.
func LocksOf(tree ast.Statement) []Lock {
	var locks []Lock
	add := func(lock *ast.Lock, block ast.SelectStatement) {
		if lock != nil && lock.Type != "" {
			exclusive := strings.HasPrefix(lock.Type, ast.ForUpdateStr)
			locks = append(locks, Lock{exclusive, waitOf(lock), lockedTables(block, lock.Tables)})
		}
	}
	Visit(tree, func(node any) {
		switch n := node.(type) {
		case *ast.Select:
			add(n.Lock, n)
		case *ast.SetOp:
			add(n.Lock, n.Right) // A clause after a UNION belongs to its last block.
		}
	})
	return locks
}

func lockedTables(block ast.SelectStatement, of ast.TableNames) []TableName {
	var tables []TableName
	Visit(block, func(node any) {
		query, ok := node.(*ast.Select)
		if !ok || block == nil {
			return
		}
		block = nil // Only the outermost block counts.
		for _, source := range sources(query.From) {
			table, ok := source.Expr.(ast.TableName)
			alias := source.As
			if alias.IsEmpty() {
				alias = table.Name
			}
			listed := func(name ast.TableName) bool { return strings.EqualFold(name.Name.String(), alias.String()) }
			if ok && (len(of) == 0 || slices.ContainsFunc(of, listed)) {
				tables = append(tables, TableName{table.DbQualifier.String(), table.Name.String()})
			}
		}
	})
	return tables
}

// sources flattens the joins of a FROM clause.
func sources(from ast.TableExprs) []*ast.AliasedTableExpr {
	var all []*ast.AliasedTableExpr
	for _, each := range from {
		switch e := each.(type) {
		case *ast.AliasedTableExpr:
			all = append(all, e)
		case *ast.ParenTableExpr:
			all = append(all, sources(e.Exprs)...)
		case *ast.JoinTableExpr:
			all = append(all, sources(ast.TableExprs{e.LeftExpr, e.RightExpr})...)
		}
	}
	return all
}
