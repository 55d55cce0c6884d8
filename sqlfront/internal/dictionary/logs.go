package dictionary

import (
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The log tables are empty, as MySQL's are with its logs off. MariaDB's dump of all databases fails without them.
var (
	generalLogTable = emptyTable(
		timestamp("event_time", value.MaxPrecision), longText("user_host"), count("thread_id"), ordinal("server_id"),
		identifier("command_type"), longText("argument"),
	)
	slowLogTable = emptyTable(
		timestamp("start_time", value.MaxPrecision), longText("user_host"), duration("query_time"), duration("lock_time"),
		integer("rows_sent"), integer("rows_examined"), varchar("db", 512), integer("last_insert_id"), integer("insert_id"),
		ordinal("server_id"), longText("sql_text"), count("thread_id"),
	)
)

// replicaColumns head an empty list: followers read the store, and no node connects to another.
var replicaColumns = columns{ordinal("Server_Id"), varchar("Host", 255), ordinal("Port"), ordinal("Source_Id"), varchar("Replica_UUID", 36)}

func emptyTable(described ...result.Column) *table {
	return &table{described, func(*Source, filter) ([]row, error) { return nil, nil }}
}

func duration(name string) result.Column {
	return result.Column{Name: name, Type: value.TimeType(value.MaxPrecision)}
}
