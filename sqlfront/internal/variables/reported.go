package variables

import (
	"math"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// reportedDefinitions are variables that tools read or set, and that the library lacks. They
// describe what is so here, or tune a part of MySQL that changes no answer.
func reportedDefinitions() []sql.SystemVariable {
	const global, both = sql.SystemVariableScope_Global, sql.SystemVariableScope_Both
	fact := func(name string, setting any) sql.SystemVariable {
		return define(name, global, false, typeFor(name, setting), setting)
	}
	hint := func(name string, scope sql.MysqlSVScopeType, setting any) sql.SystemVariable {
		return define(name, scope, true, typeFor(name, setting), setting)
	}
	const off, on = int8(0), int8(1)
	return []sql.SystemVariable{
		fact("have_compress", "YES"), fact("have_geometry", "YES"), fact("have_rtree_keys", "YES"),
		fact("have_dynamic_loading", "NO"), fact("have_profiling", "NO"), fact("have_query_cache", "NO"), fact("have_symlink", "DISABLED"),
		fact("innodb_version", mysqlVersion), fact("innodb_read_only", off), fact("innodb_default_row_format", "dynamic"),
		fact("innodb_page_size", int64(16384)), fact("innodb_rollback_on_timeout", off), fact("innodb_deadlock_detect", on),
		fact("innodb_ft_min_token_size", int64(3)), fact("innodb_ft_max_token_size", int64(84)),
		fact("innodb_force_recovery", int64(0)), fact("restrict_fk_on_non_standard_key", off),
		hint("innodb_stats_persistent", global, on), hint("innodb_stats_on_metadata", global, off),
		hint("innodb_file_per_table", global, on), hint("innodb_strict_mode", both, on), hint("innodb_table_locks", both, on),
		hint("innodb_parallel_read_threads", both, int64(4)), hint("optimizer_switch", both, ""),
		hint("innodb_ddl_threads", both, int64(4)), hint("innodb_ddl_buffer_size", both, int64(1<<20)),
		hint("optimizer_max_subgraph_pairs", both, int64(100_000)), hint("set_operations_buffer_size", both, int64(256<<10)),
		hint("query_alloc_block_size", both, int64(8<<10)), hint("query_prealloc_size", both, int64(8<<10)),
		hint("range_alloc_block_size", both, int64(4<<10)), hint("transaction_alloc_block_size", both, int64(8<<10)),
		hint("profiling_history_size", both, int64(15)), hint("show_gipk_in_create_table_and_information_schema", both, on),
		define("updatable_views_with_limit", both, true, types.NewSystemEnumType("updatable_views_with_limit", "NO", "YES"), "YES"),
		// There is no binary log for these to act on.
		hint("log_bin_trust_function_creators", global, off), hint("sync_binlog", global, int64(1)),
		hint("binlog_rows_query_log_events", both, off), hint("pseudo_replica_mode", both, off),
		define("binlog_format", both, true, types.NewSystemEnumType("binlog_format", "ROW", "STATEMENT", "MIXED"), "ROW"),
		define("terminology_use_previous", both, true,
			types.NewSystemEnumType("terminology_use_previous", "NONE", "BEFORE_8_0_26", "BEFORE_8_2_0"), "NONE"),
		// These are fixed.
		hint("innodb_ft_enable_stopword", both, on), hint("rand_seed2", sql.SystemVariableScope_Session, int64(0)),
		hint("profiling", both, off), hint("sql_generate_invisible_primary_key", both, off), hint("xa_detach_on_prepare", both, on),
	}
}

func typeFor(name string, setting any) sql.Type {
	switch setting.(type) {
	case int8:
		return types.NewSystemBoolType(name)
	case int64:
		return types.NewSystemIntType(name, 0, math.MaxInt64, false)
	}
	return types.NewSystemStringType(name)
}
