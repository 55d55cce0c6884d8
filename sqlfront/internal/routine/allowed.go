package routine

import (
	"cmp"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// isNested reports whether the program always runs inside a statement.
func (c *compiler) isNested() bool { return c.kind == syntax.Function || c.kind == syntax.Trigger }

// checkAllowed refuses the statements that this kind of program may not hold.
func (c *compiler) checkAllowed(s *syntax.Statement) {
	if s.Program != nil {
		c.fail(nestedDefinition, "Can't create a %s from within another stored routine", s.Program.Kind)
	}
	switch command := s.Command.(type) {
	case syntax.DropRoutine:
		c.fail(nestedDrop, "Can't drop or alter a %s from within another stored routine", command.Kind)
	case syntax.AlterRoutine:
		c.fail(nestedDrop, "Can't drop or alter a %s from within another stored routine", command.Kind)
	}
	switch s.AST.(type) {
	case *ast.LockTables:
		c.fail(notAllowed, "LOCK is not allowed in stored procedures")
	case *ast.UnlockTables:
		c.fail(notAllowed, "UNLOCK is not allowed in stored procedures")
	case *ast.Load:
		c.fail(notAllowed, "LOAD DATA is not allowed in stored procedures")
	case *ast.Use:
		c.fail(notAllowed, "USE is not allowed in stored procedures")
	}
	if c.isNested() && givesRows(s) {
		c.err = cmp.Or(c.err, ErrResult(c.kind))
	} else if c.isNested() {
		c.err = cmp.Or(c.err, CheckNested(s))
	}
}

func givesRows(s *syntax.Statement) bool {
	switch n := s.AST.(type) {
	case ast.SelectStatement:
		return n.GetInto() == nil
	case *ast.Show, *ast.ShowGrants, *ast.Explain, *ast.Analyze:
		return true
	}
	switch s.Command.(type) {
	case syntax.Maintenance, syntax.Show:
		return true
	}
	return false
}

// ErrResult refuses the rows of a query in a function or a trigger.
func ErrResult(within syntax.ProgramKind) error {
	return sqlerr.New(noResultAllowed, "Not allowed to return a result set from a %s", strings.ToLower(string(within)))
}

// CheckNested refuses a statement that cannot be part of another, as those of a function or a
// trigger are, and those of any procedure that it calls.
func CheckNested(s *syntax.Statement) error {
	_, commits := s.Command.(syntax.XA)
	switch n := s.AST.(type) {
	case *ast.Prepare, *ast.Execute, *ast.Deallocate:
		return sqlerr.New(notInFunction, "Dynamic SQL is not allowed in stored function or trigger")
	case *ast.Flush:
		return sqlerr.New(notInFunction, "FLUSH is not allowed in stored function or trigger")
	case *ast.DDL:
		commits = !n.Temporary
	case *ast.Begin, *ast.Commit, *ast.Rollback, *ast.AlterTable, *ast.DBDDL:
		commits = true
	}
	if commits {
		return sqlerr.New(noCommitAllowed, "Explicit or implicit commit is not allowed in stored function or trigger.")
	}
	return nil
}
