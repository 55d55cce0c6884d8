package enginetest

import (
	"fmt"
	"time"

	q "github.com/dolthub/go-mysql-server/enginetest/queries"
	s "github.com/dolthub/go-mysql-server/enginetest/scriptgen/setup"
)

func setClock(now time.Time) string { return fmt.Sprint("SET timestamp = ", now.Unix()) }

// onAFixedDay stops the clock for a script whose answer depends on the date, so that its digest holds tomorrow.
func onAFixedDay(name string, scripts []script) []script {
	for i, each := range scripts {
		if each.name == name {
			after(scripts[i:i+1], setClock(q.Jan1Noon))
		}
	}
	return scripts
}

// suites pairs the library's lists of cases with the fixtures that its own tests give them.
//
// Left out are the lists that the library marks as broken or skipped, those that
// compare plans, and those that need Go code of its memory backend: tables AS OF a
// version, table functions, external procedures and authentication plugins. So are
// the cases that it writes as Go code and not as data.
func suites() []suite {
	return []suite{
		newSuite("Queries", fromQueries(q.QueryTests, q.FunctionQueryTests, q.KeylessQueries), s.SimpleSetup...),
		newSuite("ErrorQueries", fromErrors(q.ErrorQueries), s.MydbData, s.MytableData, s.Pk_tablesData, s.MyhistorytableData, s.OthertableData, s.SpecialtableData, s.DatetimetableData, s.NiltableData, s.FooData),
		newSuite("ComplexIndexes", fromQueries(q.ComplexIndexQueries), s.ComplexIndexSetup...),
		newSuite("NullRanges", fromQueries(q.NullRangeTests), s.NullsSetup...),
		newSuite("DateParse", fromQueries(q.DateParseQueries)),
		newSuite("Convert", fromConversions(), s.MydbData, s.TypestableData),
		newSuite("JoinQueries", fromQueries(q.JoinQueryTests), s.MydbData, s.MytableData, s.Pk_tablesData, s.OthertableData, s.NiltableData, s.XyData, s.FooData, s.Comp_index_tablesData, s.EmptytableData),
		newSuite("JoinScripts", fromScripts(q.JoinScriptTests), s.MydbData, s.MytableData, s.Pk_tablesData, s.OthertableData, s.NiltableData, s.XyData, s.FooData, s.Comp_index_tablesData, s.EmptytableData),
		newSuite("Subqueries", fromScripts(q.LateralJoinScriptTests, q.DerivedTableOuterScopeVisibilityQueries, q.SQLLogicJoinTests, q.SQLLogicSubqueryTests)),
		newSuite("OrderByGroupBy", fromScripts(q.OrderByGroupByScriptTests)),
		newSuite("ColumnAliases", fromScripts(q.ColumnAliasQueries), s.Mytable...),
		newSuite("Windows", fromScripts(q.WindowFunctionsScriptTests, q.WindowRowFramesScriptTests, q.WindowRangeFramesScriptTests, q.NamedWindowsScriptTests), s.MydbData, s.MytableData),
		newSuite("Scripts", onAFixedDay("UNIX_TIMESTAMP function preserves trailing 0s",
			fromScripts(q.ScriptTests, q.NumericErrorQueries, q.AnsiQuotesTests, q.PreparedScriptTests, q.RegexScriptTests, q.CharsetCollationEngineTests))),
		newSuite("Variables", fromScripts(q.VariableQueries)),
		newSuite("VariableErrors", fromErrors(q.VariableErrorTests)),
		newSuite("JSONTableQueries", fromQueries(q.JSONTableQueryTests), s.MydbData, s.Pk_tablesData),
		newSuite("JSON", fromScripts(q.JSONTableScriptTests, q.JsonScripts), s.MydbData, s.BlobData),
		newSuite("SpatialQueries", fromQueries(q.SpatialQueryTests), s.SpatialSetup...),
		newSuite("SpatialWrites", fromWrites(q.SpatialInsertQueries, q.SpatialUpdateTests, q.SpatialDeleteTests), s.SpatialSetup...),
		newSuite("SpatialScripts", fromScripts(q.SpatialScriptTests, q.LargeGeometryScriptTests, q.SpatialIndexScriptTests)),
		newSuite("BlobQueries", fromQueries(q.BlobQueries), s.MydbData, s.BlobData, s.MytableData),
		newSuite("BlobWrites", fromWrites(q.BlobWriteQueries), s.MydbData, s.BlobData, s.MytableData),
		newSuite("BlobErrors", fromErrors(q.BlobErrors), s.MydbData, s.BlobData, s.MytableData),
		newSuite("Insert", fromWrites(q.InsertQueries), s.MydbData, s.MytableData, s.Mytable_del_idxData, s.KeylessData, s.Keyless_idxData, s.NiltableData, s.TypestableData, s.EmptytableData, s.AutoincrementData, s.OthertableData, s.Othertable_del_idxData),
		newSuite("InsertScripts", fromScripts(q.InsertScripts, q.InsertDuplicateKeyKeyless, q.InsertIgnoreScripts, q.IgnoreWithDuplicateUniqueKeyKeylessScripts, q.InsertErrorScripts)),
		newSuite("InsertErrors", fromAnyErrors(q.InsertErrorTests), s.Mytable...),
		newSuite("Replace", fromWrites(q.ReplaceQueries), s.MydbData, s.MytableData, s.Mytable_del_idxData, s.TypestableData),
		newSuite("ReplaceErrors", fromAnyErrors(q.ReplaceErrorTests), s.MydbData, s.MytableData),
		newSuite("Update", fromWrites(q.UpdateWriteQueryTests, q.UpdateIgnoreTests), s.MydbData, s.MytableData, s.Mytable_del_idxData, s.FloattableData, s.NiltableData, s.TypestableData, s.Pk_tablesData, s.OthertableData, s.TabletestData),
		newSuite("UpdateScripts", fromScripts(q.UpdateScriptTests, q.UpdateIgnoreScripts), s.MydbData, s.MytableData, s.Mytable_del_idxData, s.FloattableData, s.NiltableData, s.TypestableData, s.Pk_tablesData, s.OthertableData, s.TabletestData),
		newSuite("UpdateAnyErrors", fromAnyErrors(q.GenericUpdateErrorTests), s.MydbData, s.MytableData, s.FloattableData, s.TypestableData),
		newSuite("UpdateErrors", fromErrors(q.UpdateErrorTests), s.MydbData, s.KeylessData, s.Keyless_idxData, s.PeopleData, s.Pk_tablesData),
		newSuite("UpdateErrorScripts", fromScripts(q.UpdateErrorScripts), s.MydbData, s.KeylessData, s.Keyless_idxData, s.PeopleData, s.Pk_tablesData),
		newSuite("Delete", fromWrites(q.DeleteTests, q.DeleteJoinTests), s.MydbData, s.MytableData, s.TabletestData),
		newSuite("DeleteErrors", after(fromScripts(q.DeleteErrorTests), "create table test.other (pk int primary key)"),
			s.MydbData, s.MytableData, s.TabletestData, s.TestdbData),
		newSuite("LoadData", fromScripts(q.LoadDataScripts, q.LoadDataErrorScripts)),
		newSuite("OnUpdate", before(after(fromScripts(q.OnUpdateExprScripts), setClock(q.Jan1Noon)), setClock(q.Dec15_1_30))),
		newSuite("Time", after(fromScripts(q.TimeQueryTests), setClock(time.Date(2025, time.July, 23, 16, 43, 21, 0, time.UTC)))),
		newSuite("Transactions", fromTransactions(q.TransactionTests)),
		newSuite("CreateTable", fromWrites(q.CreateTableQueries), s.MydbData, s.MytableData, s.FooData),
		newSuite("CreateTableScripts", fromScripts(q.CreateTableScriptTests, q.CreateTableInSubroutineTests, q.CreateTableAutoIncrementTests), s.MydbData, s.MytableData, s.FooData),
		newSuite("Databases", fromScripts(q.CreateDatabaseScripts, q.DropDatabaseScripts)),
		newSuite("RenameTable", chained(fromScripts(q.RenameTableScripts)), s.MydbData, s.MytableData, s.OthertableData, s.NiltableData, s.EmptytableData),
		newSuite("RenameColumn", chained(fromScripts(q.RenameColumnScripts)), s.MydbData, s.MytableData, s.TabletestData),
		newSuite("DropColumn", chained(fromScripts(q.DropColumnScripts)), s.MydbData, s.MytableData, s.TabletestData),
		newSuite("DropKeylessColumn", chained(fromScripts(q.DropColumnKeylessTablesScripts)), s.MydbData, s.TabletestData),
		newSuite("AddColumn", chained(fromScripts(q.AddColumnScripts)), s.MydbData, s.MytableData),
		newSuite("ModifyColumn", chained(fromScripts(q.ModifyColumnScripts)), s.MydbData, s.MytableData, s.Mytable_del_idxData),
		newSuite("AlterTable", fromScripts(q.AlterTableScripts, q.AlterTableAddAutoIncrementScripts), s.MydbData, s.Pk_tablesData),
		newSuite("PrimaryKeys", fromScripts(q.AddDropPrimaryKeyScripts)),
		newSuite("KeyOrderQueries", fromQueries(q.OrdinalDDLQueries), s.OrdinalSetup...),
		newSuite("KeyOrderWrites", fromWrites(q.OrdinalDDLWriteQueries), s.OrdinalSetup...),
		newSuite("Columns", fromScripts(q.ColumnDefaultTests, q.GeneratedColumnTests, q.RowLimitTests)),
		newSuite("Indexes", fromScripts(q.IndexQueries, q.IndexPrefixQueries, q.IndexedExpressionsScriptTests, q.FulltextTests)),
		newSuite("Vectors", fromScripts(q.VectorDDLQueries, q.VectorFunctionQueries, q.VectorIndexQueries)),
		newSuite("Statistics", fromScripts(q.StatisticsQueries, q.StatsIndexTests)),
		newSuite("ForeignKeys", fromScripts(q.ForeignKeyTests), s.MydbData, s.Parent_childData),
		newSuite("ForeignKeyDDL", fromScripts(q.CreateForeignKeyTests, q.DropForeignKeyTests), s.MydbData, s.MytableData),
		newSuite("CreateChecks", fromScripts(q.CreateCheckConstraintsScripts), s.ChecksSetup...),
		newSuite("Checks", fromScripts(q.ChecksOnInsertScripts, q.ChecksOnUpdateScriptTests, q.DisallowedCheckConstraintsScripts, q.DropCheckConstraintsScripts)),
		newSuite("ViewQueries", after(fromQueries(q.ViewTests), "CREATE VIEW myview2 AS SELECT * FROM myview WHERE i = 1"), s.MydbData, s.MytableData),
		newSuite("Views", onAFixedDay("view with column names", fromScripts(q.ViewScripts, q.ViewCreateInSubroutineTests))),
		newSuite("Triggers", fromScripts(q.TriggerTests, q.TriggerCreateInSubroutineTests, q.RollbackTriggerTests, q.TriggerErrorTests), s.MydbData, s.FooData),
		newSuite("Procedures", fromScripts(q.ProcedureLogicTests, q.ProcedureCallTests, q.ProcedureCreateInSubroutineTests, q.ProcedureDropTests, q.ProcedureShowStatus, q.ProcedureShowCreate)),
		newSuite("Events", fromScripts(q.EventTests, q.EventCreateInSubroutineTests)),
		newSuite("InfoSchemaQueries", fromQueries(q.InfoSchemaQueries), s.MydbData, s.MytableData, s.Fk_tblData, s.FooData),
		newSuite("InfoSchemaScripts", fromScripts(q.InfoSchemaScripts), s.MydbData, s.MytableData, s.Fk_tblData, s.FooData),
		newSuite("TableStatusQueries", fromQueries(q.ShowTableStatusQueries), s.MydbData, s.MytableData, s.OthertableData),
		newSuite("TableStatusScripts", fromScripts(q.ShowTableStatusScripts), s.MydbData, s.MytableData, s.OthertableData),
		newSuite("GrantTables", fromScripts(q.MySqlDbTests)),
		newSuite("Privileges", fromPrivileges(q.UserPrivTests), s.MydbData, s.MytableData),
	}
}
