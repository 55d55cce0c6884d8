package pipeline

import (
	"cmp"
	"net/netip"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/dictionary"
	"github.com/layersql/layersql/sqlfront/internal/namedlock"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/summary"
)

// services is a connection as SQL's functions and the system tables see it.
type services struct{ conn *Conn }

// connOf returns the connection whose statement runs in ctx.
func connOf(ctx *sql.Context) *Conn { return session.Of(ctx).Connection.(services).conn }

func (s services) Login() string {
	a := s.conn.process.snapshot()
	var host string
	if peer, err := netip.ParseAddrPort(a.peer); err == nil && !peer.Addr().IsLoopback() {
		host = peer.Addr().String()
	}
	return a.user + "@" + cmp.Or(host, "localhost")
}

func (s services) NamedLocks() *namedlock.Table { return s.conn.db.namedLocks }

func (s services) LoadFile(ctx *sql.Context, name string, limit int64) ([]byte, bool) {
	return s.conn.db.accounts.LoadFile(ctx, name, limit)
}

func (s services) Processes() []dictionary.Process { return s.conn.processes() }

func (s services) SeesAllProcesses() bool { return s.conn.seesAllProcesses() }

func (s services) Statements() []summary.Totals { return s.conn.db.statements.All() }

func (s services) Waiting(state string) (done func()) {
	s.conn.process.setState(state)
	return func() { s.conn.process.setState("") }
}
