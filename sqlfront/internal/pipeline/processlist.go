package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/system"
)

// processList is the list as one connection may see it. The library reports
// progress to it too, which is dropped.
type processList struct {
	sql.EmptyProcessList
	conn *Conn
}

// connOf returns the connection whose statement runs in ctx.
func connOf(ctx *sql.Context) *Conn { return ctx.ProcessList.(processList).conn }

// Processes leaves out other users' connections unless this one has PROCESS.
func (l processList) Processes() []sql.Process {
	viewer := l.conn
	seesAll := viewer.db.accounts.Has(viewer.ctx, sql.PrivilegeType_Process)
	var processes []sql.Process
	for _, c := range viewer.db.connections() {
		a := c.process.snapshot()
		if c.Err() != nil || (!seesAll && a.user != viewer.session.Client().User) {
			continue
		}
		p := sql.Process{
			Connection: c.id, User: a.user, Host: cmp.Or(a.peer, "localhost"), Database: a.database,
			Command: sql.ProcessCommandSleep, StartedAt: a.since,
		}
		if a.running {
			p.Command, p.Query = sql.ProcessCommandQuery, accounts.Redact(a.text)
		}
		processes = append(processes, p)
	}
	slices.SortFunc(processes, func(a, b sql.Process) int { return cmp.Compare(a.Connection, b.Connection) })
	return processes
}

func (c *Conn) showProcesses(full bool) result.Table {
	table := result.Table{Columns: result.Text("Id", "User", "Host", "db", "Command", "Time", "State", "Info")}
	table.Columns[0].Type, table.Columns[5].Type, table.Columns[7].Type = types.Uint64, types.Int64, types.LongText
	states := system.RunningStates(c.db.node)
	for _, p := range c.ctx.ProcessList.Processes() {
		var database, info any
		state := ""
		if p.Database != "" {
			database = p.Database
		}
		if p.Command == sql.ProcessCommandQuery {
			if state, info = states(p.Connection), p.Query; !full {
				info = fmt.Sprintf("%.100s", p.Query)
			}
		}
		table.Rows = append(table.Rows, sql.Row{uint64(p.Connection), p.User, p.Host, database, string(p.Command), int64(p.Seconds()), state, info})
	}
	return table
}

// kill is KILL QUERY, or with whole, KILL CONNECTION.
func (c *Conn) kill(id uint32, whole bool) error {
	victim := c.db.connection(id)
	switch {
	case victim == nil || victim.Err() != nil:
		return sqlerr.New(unknownThread, "Unknown thread id: %d", id)
	case victim.process.snapshot().user != c.session.Client().User && !c.db.accounts.Has(c.ctx, sql.PrivilegeType_Super):
		return sqlerr.New(notThreadOwner, "You are not owner of thread %d", id)
	case whole:
		victim.Kill()
	default:
		victim.Interrupt()
	}
	return nil
}
