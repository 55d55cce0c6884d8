package variables

import (
	"math"
	"strings"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	library "github.com/dolthub/go-mysql-server/sql/variables"
)

// Version is the server version that clients see.
const Version = mysqlVersion + "-layersql"

const mysqlVersion = "9.6.0"

// The variables that MySQL does not have.
const (
	Timestamp   = "layer_timestamp"
	AsOf        = "layer_as_of"
	FastPath    = "layer_fast_path"
	QueryMemory = "layer_query_memory"
	SortSpace   = "layer_sort_space"
	PartRows    = "layer_parallel_rows"
)

const defaultCollation = "utf8mb4_0900_ai_ci"

func define(name string, scope sql.MysqlSVScopeType, dynamic bool, t sql.Type, setting any) sql.SystemVariable {
	return &sql.MysqlSystemVariable{Name: name, Scope: sql.GetMysqlScope(scope), Dynamic: dynamic, Type: t, Default: setting}
}

// ownDefinitions are the variables that the library lacks or bounds wrongly.
func ownDefinitions() []sql.SystemVariable {
	number := func(name string, scope sql.MysqlSVScopeType, low, high, value int64) sql.SystemVariable {
		return define(name, scope, true, types.NewSystemIntType(name, low, high, false), value)
	}
	count := func(name string) sql.SystemVariable {
		return define(name, sql.SystemVariableScope_Session, false, types.NewSystemIntType(name, 0, math.MaxInt64, false), int64(0))
	}
	return []sql.SystemVariable{
		number(Timestamp, sql.SystemVariableScope_Session, 0, math.MaxInt64, 0),
		define(AsOf, sql.SystemVariableScope_Session, true, types.NewSystemStringType(AsOf), ""),
		number(QueryMemory, sql.SystemVariableScope_Global, 1<<20, math.MaxInt64, 256<<20),
		number(SortSpace, sql.SystemVariableScope_Global, 0, math.MaxInt64, 8<<30),
		number(PartRows, sql.SystemVariableScope_Both, 0, math.MaxInt32, 8192),
		number("innodb_lock_wait_timeout", sql.SystemVariableScope_Both, 1, 1<<30, 50),
		define(FastPath, sql.SystemVariableScope_Both, true, types.NewSystemBoolType(FastPath), int8(1)),
		define("local_infile", sql.SystemVariableScope_Global, true, types.NewSystemBoolType("local_infile"), int8(1)),
		// As a set, the library's would reorder the modes and leave the combined ones unexpanded.
		define("sql_mode", sql.SystemVariableScope_Both, true, types.NewSystemStringType("sql_mode"), defaultMode),
		number("identity", sql.SystemVariableScope_Session, math.MinInt64, math.MaxInt64, 0),
		number("innodb_flush_log_at_trx_commit", sql.SystemVariableScope_Global, 1, 1, 1),
		define("explain_format", sql.SystemVariableScope_Both, true,
			types.NewSystemEnumType("explain_format", "TRADITIONAL", "TRADITIONAL_STRICT", "TREE", "JSON"), "TRADITIONAL"),
		number("explain_json_format_version", sql.SystemVariableScope_Both, 1, 2, 2),
		count("warning_count"),
		count("error_count"),
	}
}

// ownDefaults replace the library's defaults.
var ownDefaults = map[string]any{
	"version":                Version,
	"version_comment":        "layersql",
	"collation_connection":   defaultCollation,
	"collation_database":     defaultCollation,
	"collation_server":       defaultCollation,
	"lower_case_table_names": int64(2),
	"lc_time_names":          "en_US",
	"max_allowed_packet":     uint64(64 << 20),
	"max_connections":        int64(1000),
	"sort_buffer_size":       uint64(32 << 20),
	"secure_file_priv":       nil,
	"timestamp":              float64(0),
}

// aliases are older names for the same value.
var aliases = map[string]string{
	"identity":     "last_insert_id",
	"tx_isolation": "transaction_isolation",
	"tx_read_only": "transaction_read_only",
}

// fixed variables would change what statements do, and only their default
// behaviour exists. Another value is refused rather than ignored.
var fixed = map[string]bool{
	"character_set_filesystem":           true,
	"check_proxy_users":                  true,
	"default_password_lifetime":          true,
	"default_table_encryption":           true,
	"ft_boolean_syntax":                  true,
	"show_create_table_verbosity":        true,
	"gtid_next":                          true,
	"partial_revokes":                    true,
	"password_history":                   true,
	"password_require_current":           true,
	"password_reuse_interval":            true,
	"profiling":                          true,
	"innodb_ft_enable_stopword":          true,
	"rand_seed2":                         true,
	"updatable_views_with_limit":         true,
	"rand_seed1":                         true,
	"require_row_format":                 true,
	"resultset_metadata":                 true,
	"sql_if_exists":                      true,
	"default_collation_for_utf8mb4":      true,
	"explain_json_format_version":        true,
	"explicit_defaults_for_timestamp":    true,
	"general_log":                        true,
	"max_user_connections":               true,
	"slow_query_log":                     true,
	"gtid_mode":                          true,
	"init_connect":                       true,
	"mandatory_roles":                    true,
	"offline_mode":                       true,
	"require_secure_transport":           true,
	"sql_auto_is_null":                   true,
	"sql_generate_invisible_primary_key": true,
	"xa_detach_on_prepare":               true,
}

// registry is every variable's definition and default, by lower-case name.
type registry struct {
	definitions map[string]*sql.MysqlSystemVariable
	defaults    map[string]any
}

var known = sync.OnceValue(func() registry {
	sql.SystemVariables.AddSystemVariables(append(ownDefinitions(), reportedDefinitions()...))
	if sql.StatusVariables == nil {
		library.InitStatusVariables() // The planner counts statements there; nothing reads them.
	}
	r := registry{definitions: map[string]*sql.MysqlSystemVariable{}, defaults: map[string]any{}}
	for name, entry := range sql.SystemVariables.NewSessionMap() {
		definition, ok := entry.Var.(*sql.MysqlSystemVariable)
		if !ok {
			continue
		}
		name = strings.ToLower(name)
		r.definitions[name] = definition
		r.defaults[name] = readable(definition, definition.Default)
		if value, ok := ownDefaults[name]; ok {
			r.defaults[name] = value
		}
	}
	return r
})

// lookUp returns a variable's canonical name and its definition.
func lookUp(name string) (string, *sql.MysqlSystemVariable, error) {
	name = strings.ToLower(name)
	if canonical, ok := aliases[name]; ok {
		name = canonical
	}
	definition, ok := known().definitions[name]
	if !ok {
		return "", nil, sql.ErrUnknownSystemVariable.New(name)
	}
	return name, definition, nil
}

// readable turns the bits of a SET-typed variable into the text that is read back.
func readable(definition *sql.MysqlSystemVariable, value any) any {
	set, isSet := definition.Type.(sql.SetType)
	bits, isBits := value.(uint64)
	if isSet && isBits {
		if text, err := set.BitsToString(bits); err == nil {
			return text
		}
	}
	return value
}
