package syntax

import (
	"time"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Statement is one parsed statement. Exactly one of AST and Command is set.
type Statement struct {
	// Text is the user's text without its terminator and without the marks of
	// versioned comments. Positions in AST refer to it.
	Text    string
	AST     ast.Statement
	Command Command
	// Mode is the one in which it was read.
	Mode Mode
	// Params counts the placeholders, which AST names v1, v2 and so on.
	Params int
	// Locks has an entry for each query block with a locking clause.
	Locks []Lock
	// MaxExecutionTime is the optimizer hint of that name, or 0.
	MaxExecutionTime time.Duration

	// Program is the stored program that the statement defines, or nil.
	Program *Program
	// IfNotExists is that clause of CREATE TRIGGER, PROCEDURE or FUNCTION, which AST lacks.
	IfNotExists bool
	// Ignore is that word of DELETE, which AST lacks.
	Ignore bool
	// Table is what CREATE TABLE or ALTER TABLE says beside its tree.
	Table TableClauses
	// AltersView marks ALTER VIEW, which AST shows as CREATE OR REPLACE.
	AltersView bool
	// Writers is the LOCK clause of ALTER TABLE or CREATE INDEX, which AST drops.
	Writers Writers

	// The options of START TRANSACTION, COMMIT and ROLLBACK, which AST drops.
	ConsistentSnapshot bool
	Chain, NoChain     bool
	Release, NoRelease bool
}

// Writers is what a statement asks for the writers of a table that it alters.
type Writers uint8

// The meanings of LOCK.
const (
	WritersUnspecified Writers = iota
	WritersGoOn                // NONE
	WritersWait                // SHARED or EXCLUSIVE
)

// Command is a statement that the library has no plan for: [XA], [Maintenance],
// [Show], [AlterAccount] or [Nothing].
type Command interface{ command() }

// Maintenance is CHECK, CHECKSUM, OPTIMIZE or REPAIR TABLE.
type Maintenance struct {
	Verb   string // in lower case
	Tables []TableName
}

// Kill is KILL, whose id may be any expression.
type Kill struct {
	ID            ast.Expr
	OnlyStatement bool // KILL QUERY
}

// Nothing succeeds and has no effect, as a text that holds only comments does.
type Nothing struct{}

func (Kill) command()        {}
func (XA) command()          {}
func (Maintenance) command() {}
func (Nothing) command()     {}

// TableName names a table. An empty Database means the session's.
type TableName struct{ Database, Name string }
