package value

import (
	"strings"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Mode is the flags of sql_mode that bear on values and expressions.
type Mode uint16

// The flags. StrictMode stands for both STRICT_TRANS_TABLES and STRICT_ALL_TABLES.
const (
	StrictMode Mode = 1 << iota
	NoZeroDate
	NoZeroInDate
	AllowInvalidDates
	ErrorForDivisionByZero
	NoUnsignedSubtraction
	PadCharToFullLength
	TimeTruncateFractional
	NoBackslashEscapes

	// DefaultMode is that of a new session.
	DefaultMode = StrictMode | NoZeroDate | NoZeroInDate | ErrorForDivisionByZero
)

var modeFlags = map[string]Mode{
	"STRICT_TRANS_TABLES": StrictMode, "STRICT_ALL_TABLES": StrictMode, "TRADITIONAL": DefaultMode,
	"NO_ZERO_DATE": NoZeroDate, "NO_ZERO_IN_DATE": NoZeroInDate, "ALLOW_INVALID_DATES": AllowInvalidDates,
	"ERROR_FOR_DIVISION_BY_ZERO": ErrorForDivisionByZero, "NO_UNSIGNED_SUBTRACTION": NoUnsignedSubtraction,
	"PAD_CHAR_TO_FULL_LENGTH":  PadCharToFullLength,
	"TIME_TRUNCATE_FRACTIONAL": TimeTruncateFractional, "NO_BACKSLASH_ESCAPES": NoBackslashEscapes,
}

// ParseMode reads a value of sql_mode.
func ParseMode(text string) (mode Mode) {
	for name := range strings.SplitSeq(strings.ToUpper(text), ",") {
		mode |= modeFlags[name]
	}
	return mode
}

// Has reports whether one of the flags is set.
func (m Mode) Has(flags Mode) bool { return m&flags != 0 }

// Warner takes a statement's warnings. A *sql.Context is one.
type Warner interface {
	Warn(code int, format string, args ...any)
}

// Context is what conversions need to know of one execution of a statement.
type Context struct {
	Zone Zone
	Mode Mode
	// Now is when the statement began.
	Now time.Time
	// Warnings may be nil, which drops them.
	Warnings Warner
	// Strict is set for a statement that writes in a strict sql_mode, without IGNORE.
	// A warning that a value was misread is then an error, which Failure returns.
	Strict bool

	failure error
}

// The numbers of the warnings that a strict write turns into errors, beside those that sqlerr names.
const (
	PacketOverflow   sqlerr.Code = 1301
	InvalidString    sqlerr.Code = 1300
	CutByGroupConcat sqlerr.Code = 1260
	WrongForFunction sqlerr.Code = 1411
	DatetimeOverflow sqlerr.Code = 1441
	InvalidLogarithm sqlerr.Code = 3020
	InvalidJSONCast  sqlerr.Code = 3156
)

// Warn leaves a warning, or in a strict write a failure.
func (c *Context) Warn(code sqlerr.Code, format string, args ...any) {
	switch {
	case c.Strict && isGrave(code):
		if c.failure == nil {
			c.failure = sqlerr.New(code, format, args...)
		}
	case c.Warnings != nil:
		c.Warnings.Warn(int(code), format, args...)
	}
}

func isGrave(code sqlerr.Code) bool {
	switch code {
	case sqlerr.WrongValue, sqlerr.DivisionByZero, sqlerr.OutOfRange, sqlerr.WrongColumnValue,
		PacketOverflow, InvalidString, CutByGroupConcat, WrongForFunction, DatetimeOverflow, InvalidLogarithm, InvalidJSONCast:
		return true
	}
	return false
}

// Failure returns the first warning that Strict made an error, and forgets it. A
// strict statement asks before it writes each row, and once more when it ends.
func (c *Context) Failure() error {
	err := c.failure
	c.failure = nil
	return err
}

// WarnTruncated records that text was not wholly a value of the named type.
func (c *Context) WarnTruncated(typeName, text string) {
	c.Warn(sqlerr.WrongValue, "Truncated incorrect %s value: '%.128s'", typeName, text)
}

// WarnDivisionByZero records a division by zero, if the mode asks for that.
func (c *Context) WarnDivisionByZero() {
	if c.Mode.Has(ErrorForDivisionByZero) {
		c.Warn(sqlerr.DivisionByZero, "Division by 0")
	}
}
