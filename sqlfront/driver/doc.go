// Package driver registers "layersql", a database/sql driver that runs the
// database inside the program, with no server and no socket.
//
//	import _ "github.com/layersql/layersql/sqlfront/driver"
//
//	db, err := sql.Open("layersql", "./data?database=app")
//
// The name is STORE?parameter=value&..., where STORE is a directory,
// s3://bucket/prefix or mem://name. A bare mem:// is a fresh database for each
// sql.Open, and mem://?from=STORE one that starts as that store is now.
// The other parameters are the node's flags (see [sqlfront.Options.Flags]),
// log-level, and go-sql-driver's parseTime, loc, multiStatements,
// clientFoundRows, allowAllFiles and charset. Any other is refused.
//
// Handles on one store share a node. It opens with the first connection, and the
// last Close releases it. Values and errors are those of go-sql-driver/mysql, so
// errors.As finds a *mysql.MySQLError.
//
// Caveats: parseTime and multiStatements are on unless turned off. Build with
// -tags gms_pure_go, or with cgo and ICU. To serve the same node to MySQL clients,
// open it with package sqlfront and use [sqlfront.DB.Connector].
package driver
