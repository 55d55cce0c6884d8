package dictionary

import "slices"

// The columns of each SHOW that lists things.
var (
	variablePicks = []pick{{"VARIABLE_NAME", "Variable_name"}, {"VARIABLE_VALUE", "Value"}}
	processPicks  = []pick{
		{"ID", "Id"}, {"USER", "User"}, {"HOST", "Host"}, {"DB", "db"}, {"COMMAND", "Command"}, {"TIME", "Time"},
		{"STATE", "State"}, {"INFO", "Info"},
	}
	characterSetPicks = []pick{
		{"CHARACTER_SET_NAME", "Charset"}, {"DESCRIPTION", "Description"}, {"DEFAULT_COLLATE_NAME", "Default collation"},
		{"MAXLEN", "Maxlen"},
	}
	collationPicks = []pick{
		{"COLLATION_NAME", "Collation"}, {"CHARACTER_SET_NAME", "Charset"}, {"ID", "Id"}, {"IS_DEFAULT", "Default"},
		{"IS_COMPILED", "Compiled"}, {"SORTLEN", "Sortlen"}, {"PAD_ATTRIBUTE", "Pad_attribute"},
	}
	enginePicks = []pick{
		{"ENGINE", "Engine"}, {"SUPPORT", "Support"}, {"COMMENT", "Comment"}, {"TRANSACTIONS", "Transactions"}, {"XA", "XA"},
		{"SAVEPOINTS", "Savepoints"},
	}
	pluginPicks = []pick{
		{"PLUGIN_NAME", "Name"}, {"PLUGIN_STATUS", "Status"}, {"PLUGIN_TYPE", "Type"}, {"PLUGIN_LIBRARY", "Library"}, {"PLUGIN_LICENSE", "License"},
	}
	tableStatusPicks = []pick{
		{"TABLE_NAME", "Name"}, {"ENGINE", "Engine"}, {"VERSION", "Version"}, {"ROW_FORMAT", "Row_format"}, {"TABLE_ROWS", "Rows"},
		{"AVG_ROW_LENGTH", "Avg_row_length"}, {"DATA_LENGTH", "Data_length"}, {"MAX_DATA_LENGTH", "Max_data_length"},
		{"INDEX_LENGTH", "Index_length"}, {"DATA_FREE", "Data_free"}, {"AUTO_INCREMENT", "Auto_increment"},
		{"CREATE_TIME", "Create_time"}, {"UPDATE_TIME", "Update_time"}, {"CHECK_TIME", "Check_time"}, {"TABLE_COLLATION", "Collation"},
		{"CHECKSUM", "Checksum"}, {"CREATE_OPTIONS", "Create_options"}, {"TABLE_COMMENT", "Comment"},
	}
	columnPicks = []pick{
		{"COLUMN_NAME", "Field"}, {"COLUMN_TYPE", "Type"}, {"IS_NULLABLE", "Null"}, {"COLUMN_KEY", "Key"},
		{"COLUMN_DEFAULT", "Default"}, {"EXTRA", "Extra"},
	}
	fullColumnPicks = slices.Concat(columnPicks[:2], []pick{{"COLLATION_NAME", "Collation"}}, columnPicks[2:],
		[]pick{{"PRIVILEGES", "Privileges"}, {"COLUMN_COMMENT", "Comment"}})
	indexPicks = []pick{
		{"TABLE_NAME", "Table"}, {"NON_UNIQUE", "Non_unique"}, {"INDEX_NAME", "Key_name"}, {"SEQ_IN_INDEX", "Seq_in_index"},
		{"COLUMN_NAME", "Column_name"}, {"COLLATION", "Collation"}, {"CARDINALITY", "Cardinality"}, {"SUB_PART", "Sub_part"},
		{"PACKED", "Packed"}, {"NULLABLE", "Null"}, {"INDEX_TYPE", "Index_type"}, {"COMMENT", "Comment"},
		{"INDEX_COMMENT", "Index_comment"}, {"IS_VISIBLE", "Visible"}, {"EXPRESSION", "Expression"},
	}
	contextPicks = []pick{
		{"CHARACTER_SET_CLIENT", "character_set_client"}, {"COLLATION_CONNECTION", "collation_connection"},
		{"DATABASE_COLLATION", "Database Collation"},
	}
	triggerPicks = append([]pick{
		{"TRIGGER_NAME", "Trigger"}, {"EVENT_MANIPULATION", "Event"}, {"EVENT_OBJECT_TABLE", "Table"}, {"ACTION_STATEMENT", "Statement"},
		{"ACTION_TIMING", "Timing"}, {"CREATED", "Created"}, {"SQL_MODE", "sql_mode"}, {"DEFINER", "Definer"},
	}, contextPicks...)
	eventPicks = append([]pick{
		{"EVENT_SCHEMA", "Db"}, {"EVENT_NAME", "Name"}, {"DEFINER", "Definer"}, {"TIME_ZONE", "Time zone"}, {"EVENT_TYPE", "Type"},
		{"EXECUTE_AT", "Execute at"}, {"INTERVAL_VALUE", "Interval value"}, {"INTERVAL_FIELD", "Interval field"}, {"STARTS", "Starts"},
		{"ENDS", "Ends"}, {"STATUS", "Status"}, {"ORIGINATOR", "Originator"},
	}, contextPicks...)
	routinePicks = append([]pick{
		{"ROUTINE_SCHEMA", "Db"}, {"ROUTINE_NAME", "Name"}, {"ROUTINE_TYPE", "Type"}, {"EXTERNAL_LANGUAGE", "Language"},
		{"DEFINER", "Definer"}, {"LAST_ALTERED", "Modified"}, {"CREATED", "Created"}, {"SECURITY_TYPE", "Security_type"},
		{"ROUTINE_COMMENT", "Comment"},
	}, contextPicks...)
)
