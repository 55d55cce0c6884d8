package pipeline

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/dictionary"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/system"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func (c *Conn) seesAllProcesses() bool { return c.db.accounts.Has(c.ctx, sql.PrivilegeType_Process) }

// processes leaves out other users' connections unless this one has PROCESS.
func (c *Conn) processes() (list []dictionary.Process) {
	seesAll := c.seesAllProcesses()
	states := system.RunningStates(c.db.node)
	for _, other := range c.db.connections() {
		a := other.process.snapshot()
		if other.Err() != nil || (!seesAll && a.user != c.session.Client().User) {
			continue
		}
		p := dictionary.Process{
			ID: other.id, User: a.user, Host: cmp.Or(a.peer, "localhost"), Database: a.database,
			Seconds: int64(time.Since(a.since) / time.Second),
		}
		p.Isolation, p.ReadOnly = other.state.Shown()
		if a.running {
			p.Statement, p.State = accounts.Redact(a.text), cmp.Or(a.state, states(other.id))
		}
		list = append(list, p)
	}
	slices.SortFunc(list, func(a, b dictionary.Process) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

func (c *Conn) kill(q *candidate, k syntax.Kill) error {
	computed, err := c.compute(q, k.ID)
	if err != nil {
		return err
	}
	var id uint64
	if given := computed[0]; !given.Value.IsNull() {
		id = new(value.Context).ToInt(given.Value, given.Type).Magnitude
	}
	victim := c.db.connection(uint32(id))
	switch {
	case victim == nil || id > math.MaxUint32 || victim.Err() != nil:
		return sqlerr.New(unknownThread, "Unknown thread id: %d", id)
	case victim.process.snapshot().user != c.session.Client().User && !c.db.accounts.Has(c.ctx, sql.PrivilegeType_Super):
		return sqlerr.New(notThreadOwner, "You are not owner of thread %d", id)
	case k.OnlyStatement:
		victim.Interrupt()
	default:
		victim.Kill()
	}
	return nil
}
