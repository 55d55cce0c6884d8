package system

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/dictionary"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/summary"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Name is the name of the system database.
const Name = "layersql"

// Connection is what the tables ask of the connection that reads them.
type Connection interface {
	// Processes lists the connections that its account may see.
	Processes() []dictionary.Process
	// SeesAllProcesses reports whether those include other users'.
	SeesAllProcesses() bool
	// Statements returns the totals of the whole node.
	Statements() []summary.Totals
}

func connectionOf(ctx *sql.Context) Connection { return session.Of(ctx).Connection.(Connection) }

// Tables returns those of a node's system database, and the one of information_schema that shows its transactions.
func Tables(node *engine.Node) []*bind.Virtual {
	tables := []*bind.Virtual{innodbTransactionsView.on(node, engine.Name{Database: dictionary.Name, Table: "innodb_trx"})}
	for name, v := range views {
		tables = append(tables, v.on(node, engine.Name{Database: Name, Table: name}))
	}
	return tables
}

func (v view) on(node *engine.Node, name engine.Name) *bind.Virtual {
	rows := func(env *expr.Env, _ []logical.Equality) ([][]value.Value, error) { return v.rows(env.Ctx, node) }
	return bind.NewVirtual(name, v.columns, rows)
}
