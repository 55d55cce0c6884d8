package variables

import (
	"math"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/charset"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Settings are the session variables that most statements need, decoded when
// they are assigned so that no statement looks one up by name.
type Settings struct {
	// Revision differs after any assignment that could change a plan.
	Revision uint64

	Autocommit bool
	Isolation  string // as @@transaction_isolation spells it
	ReadOnly   bool
	Completion string // @@completion_type
	Timestamp  uint64 // @@layer_timestamp; 0 if unset
	FastPath   bool
	Clock      time.Time // @@timestamp; zero for the real clock
	TimeZone   value.Zone

	RowLockWait   time.Duration
	TableLockWait time.Duration
	ExecutionTime time.Duration // 0 for no limit
	IdleTimeout   time.Duration
	WriteTimeout  time.Duration
	MaxPacket     int
	SortBuffer    int64
	PartRows      int64 // @@layer_parallel_rows
	KeptWarnings  int
	Notes         bool
	Recursion     int64 // rounds of a recursive common table expression

	ForeignKeyChecks          bool
	SafeUpdates               bool
	KeepsZero                 bool // NO_AUTO_VALUE_ON_ZERO
	AutoIncrement, AutoOffset uint64
	InsertID                  uint64 // 0 if unset

	DivisionDigits    uint8
	GroupConcatLength uint32
	SelectLimit       uint64
	ExplainFormat     string

	Mode      *sql.SqlMode
	ModeText  string
	ValueMode value.Mode
	Syntax    syntax.Mode
	Collation sql.CollationID
	Results   sql.CharacterSetID
	Client    charset.Set
}

var decoders = map[string]func(*Settings, any){
	"autocommit":               func(s *Settings, v any) { s.Autocommit = integer(v) != 0 },
	"transaction_isolation":    func(s *Settings, v any) { s.Isolation = text(v) },
	"transaction_read_only":    func(s *Settings, v any) { s.ReadOnly = integer(v) != 0 },
	"completion_type":          func(s *Settings, v any) { s.Completion = text(v) },
	Timestamp:                  func(s *Settings, v any) { s.Timestamp = uint64(integer(v)) },
	FastPath:                   func(s *Settings, v any) { s.FastPath = integer(v) != 0 },
	PartRows:                   func(s *Settings, v any) { s.PartRows = integer(v) },
	"innodb_lock_wait_timeout": func(s *Settings, v any) { s.RowLockWait = duration(v, time.Second) },
	"lock_wait_timeout":        func(s *Settings, v any) { s.TableLockWait = duration(v, time.Second) },
	"max_execution_time":       func(s *Settings, v any) { s.ExecutionTime = duration(v, time.Millisecond) },
	"wait_timeout":             func(s *Settings, v any) { s.IdleTimeout = duration(v, time.Second) },
	"net_write_timeout":        func(s *Settings, v any) { s.WriteTimeout = duration(v, time.Second) },
	"max_allowed_packet":       func(s *Settings, v any) { s.MaxPacket = int(integer(v)) },
	"sort_buffer_size":         func(s *Settings, v any) { s.SortBuffer = integer(v) },
	"max_error_count":          func(s *Settings, v any) { s.KeptWarnings = int(integer(v)) },
	"foreign_key_checks":       func(s *Settings, v any) { s.ForeignKeyChecks = integer(v) != 0 },
	"sql_safe_updates":         func(s *Settings, v any) { s.SafeUpdates = integer(v) != 0 },
	"auto_increment_increment": func(s *Settings, v any) { s.AutoIncrement = uint64(integer(v)) },
	"auto_increment_offset":    func(s *Settings, v any) { s.AutoOffset = uint64(integer(v)) },
	"insert_id":                func(s *Settings, v any) { s.InsertID = uint64(integer(v)) },
	"sql_notes":                func(s *Settings, v any) { s.Notes = integer(v) != 0 },
	"cte_max_recursion_depth":  func(s *Settings, v any) { s.Recursion = integer(v) },
	"div_precision_increment":  func(s *Settings, v any) { s.DivisionDigits = uint8(integer(v)) },
	"group_concat_max_len":     func(s *Settings, v any) { s.GroupConcatLength = uint32(min(integer(v), math.MaxUint32)) },
	"sql_select_limit": func(s *Settings, v any) {
		// The SQL library's default, the largest INT, stands for no limit.
		if s.SelectLimit = uint64(integer(v)); s.SelectLimit >= math.MaxInt32 {
			s.SelectLimit = math.MaxUint64
		}
	},
	"explain_format": func(s *Settings, v any) { s.ExplainFormat = strings.ToUpper(text(v)) },
	"timestamp": func(s *Settings, v any) {
		s.Clock = time.Time{}
		if seconds, _ := v.(float64); seconds > 0 {
			s.Clock = time.UnixMicro(int64(math.Round(seconds * 1e6)))
		}
	},
	"sql_mode": func(s *Settings, v any) {
		s.ModeText, s.Mode = text(v), sql.NewSqlModeFromString(text(v))
		s.ValueMode = value.ParseMode(text(v))
		s.KeepsZero = s.Mode.ModeEnabled(sql.NoAutoValueOnZero)
		s.Syntax = syntax.NewMode(s.Mode)
	},
	// These names were validated when they were assigned; NULL decodes as unspecified.
	"time_zone":             func(s *Settings, v any) { s.TimeZone, _ = value.ParseZone(text(v)) },
	"collation_connection":  func(s *Settings, v any) { s.Collation, _ = sql.ParseCollation("", text(v), false) },
	"character_set_client":  func(s *Settings, v any) { s.Client, _ = charset.Named(text(v)) },
	"character_set_results": func(s *Settings, v any) { s.Results, _ = sql.ParseCharacterSet(text(v)) },
}

func text(v any) string {
	s, _ := v.(string)
	return s
}

func integer(v any) int64 {
	switch n := v.(type) {
	case int8:
		return int64(n)
	case int64:
		return n
	case uint64:
		return int64(min(n, math.MaxInt64))
	}
	return 0
}

// duration reads a count of units, and saturates instead of overflowing.
func duration(v any, unit time.Duration) time.Duration {
	const longest = 100 * 365 * 24 * time.Hour
	return time.Duration(min(max(integer(v), 0), int64(longest/unit))) * unit
}
