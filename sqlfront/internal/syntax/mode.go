package syntax

import (
	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Mode is the part of sql_mode that changes how text is read.
type Mode struct {
	AnsiQuotes         bool
	PipesAsConcat      bool
	NoBackslashEscapes bool
	HighNotPrecedence  bool
	RealAsFloat        bool
}

// ModeOf returns the session's mode.
func ModeOf(ctx *sql.Context) Mode { return NewMode(sql.LoadSqlMode(ctx)) }

// NewMode returns the mode of a value of sql_mode.
func NewMode(mode *sql.SqlMode) Mode {
	options := mode.ParserOptions()
	return Mode{
		AnsiQuotes: options.AnsiQuotes, PipesAsConcat: options.PipesAsConcat, RealAsFloat: mode.ModeEnabled("REAL_AS_FLOAT"),
		NoBackslashEscapes: mode.ModeEnabled("NO_BACKSLASH_ESCAPES"), HighNotPrecedence: mode.ModeEnabled("HIGH_NOT_PRECEDENCE"),
	}
}

func (m Mode) options() ast.ParserOptions {
	return ast.ParserOptions{AnsiQuotes: m.AnsiQuotes, PipesAsConcat: m.PipesAsConcat}
}

// ParseMode is NewMode for the text of sql_mode.
func ParseMode(sqlMode string) Mode { return NewMode(sql.NewSqlModeFromString(sqlMode)) }
