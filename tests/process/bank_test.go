//go:build unix

package process

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/internal/node"
)

const (
	accounts = 200
	tellers  = 6
)

// fate is what a client may conclude about its transfer.
type fate uint8

const (
	unknown fate = iota // wholly there or wholly absent
	acknowledged
	refused
)

// bank moves money between accounts that start at zero, and logs each move in the
// same transaction. So the balances must always be the sum of the log.
type bank struct {
	t     *testing.T
	pause time.Duration // between one teller's transfers

	mu       sync.Mutex
	fates    []fate         // by transfer id
	refusals map[uint16]int // by error number
}

func openBank(t *testing.T, leader *node.Node) *bank {
	fill := "INSERT INTO account VALUES (0, 0)"
	for id := 1; id < accounts; id++ {
		fill += fmt.Sprintf(", (%d, 0)", id)
	}
	require.NoError(t, leader.Exec(
		"CREATE TABLE account (id INT PRIMARY KEY, balance BIGINT NOT NULL, KEY (balance))",
		"CREATE TABLE transfer (id INT PRIMARY KEY, payer INT NOT NULL, payee INT NOT NULL, amount INT NOT NULL, KEY (payer))",
		fill))
	return &bank{t: t, refusals: map[uint16]int{}}
}

// load is the tellers of one node. They stay with it whatever befalls it, so that
// a deposed leader has every chance to acknowledge what it should not.
type load struct {
	t        *testing.T
	done     atomic.Int64
	stopping atomic.Bool
	running  sync.WaitGroup
}

func (b *bank) load(n *node.Node) *load {
	l := &load{t: b.t}
	for range tellers {
		l.running.Go(func() {
			for !l.stopping.Load() {
				if b.transfer(n.DB) == acknowledged {
					l.done.Add(1)
				} else {
					time.Sleep(20 * time.Millisecond)
				}
				time.Sleep(b.pause)
			}
		})
	}
	b.t.Cleanup(func() { l.stopping.Store(true) })
	return l
}

// awaitMore waits for that many further transfers.
func (l *load) awaitMore(transfers int64) {
	l.t.Helper()
	target := l.done.Load() + transfers
	await(l.t, "transfers to go through", func() bool { return l.done.Load() >= target })
}

func (l *load) stop() {
	l.stopping.Store(true)
	l.running.Wait()
}

// transfer makes one, by XA for every fifth. A prepared branch counts as
// acknowledged, since settle commits those that are left.
func (b *bank) transfer(db *sql.DB) fate {
	ctx := context.Background()
	conn, err := db.Conn(ctx)
	if err != nil {
		return refused
	}
	defer func() { _ = conn.Close() }()
	run := func(statements ...string) (err error) {
		for i := 0; i < len(statements) && err == nil; i++ {
			_, err = conn.ExecContext(ctx, statements[i])
		}
		return err
	}

	id, payer, payee, amount := b.newTransfer(), rand.N(accounts), rand.N(accounts), 1+rand.N(100)
	work := []string{
		"SET innodb_lock_wait_timeout = 1",
		"BEGIN",
		fmt.Sprintf("UPDATE account SET balance = balance - %d WHERE id = %d", amount, payer),
		fmt.Sprintf("INSERT INTO transfer VALUES (%d, %d, %d, %d)", id, payer, payee, amount),
		fmt.Sprintf("UPDATE account SET balance = balance + %d WHERE id = %d", amount, payee),
	}
	decide, xid := "COMMIT", fmt.Sprintf("'%d'", id)
	if id%5 == 0 {
		work[1], decide = "XA START "+xid, "XA PREPARE "+xid
		work = append(work, "XA END "+xid)
	}
	outcome := refused
	if err = run(work...); err == nil {
		err = run(decide)
		outcome = fateOf(err)
	}
	b.record(id, outcome, err)
	if err != nil {
		// Dropping the connection ends whatever state the failure left it in.
		_ = conn.Raw(func(any) error { return driver.ErrBadConn })
	} else if id%5 == 0 {
		_ = run("XA COMMIT " + xid)
	}
	return outcome
}

const (
	errUnavailable    = 1030
	errNotLeader      = 1290
	errOutcomeUnknown = 9105
	errSnapshotTooOld = 9108
)

func numberOf(err error) uint16 {
	if answer, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return answer.Number
	}
	return 0
}

func fateOf(decision error) fate {
	switch number := numberOf(decision); {
	case decision == nil:
		return acknowledged
	case number == 0 || number == errOutcomeUnknown:
		return unknown
	default:
		return refused
	}
}

func (b *bank) newTransfer() (id int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.fates = append(b.fates, unknown)
	return len(b.fates) - 1
}

func (b *bank) record(id int, f fate, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.fates[id] = f
	if number := numberOf(err); number != 0 {
		b.refusals[number]++
	}
}

// errorsSeen counts the server's errors by number.
func (b *bank) errorsSeen() map[uint16]int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.refusals)
}
