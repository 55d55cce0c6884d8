package engine

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/layersql/layersql/engine/internal/lock"
)

// Client says whose a transaction is.
type Client struct {
	// ID is the caller's number for a connection.
	ID uint64
	// Statement, unless nil, returns what the connection is running, for the log of a
	// deadlock. Any goroutine may call it.
	Statement func() string
	// Started, unless nil, is when its statement began. It spares each transaction a look at the clock.
	Started *time.Time
}

// Holder is one that holds or wants locks: a [Client], or a prepared transaction.
// The zero value is a transaction that nobody has identified.
type Holder struct {
	Client   uint64
	Prepared *Prepared
}

// OpenTransaction describes a transaction that holds a snapshot or locks.
type OpenTransaction struct {
	Holder
	// The rest is zero for a prepared transaction. Writes counts those to every tree.
	Began         time.Time
	Locks, Writes int64
}

// LockWait is a request that waits, and one holder that stands before it.
type LockWait struct {
	Waiter, Blocker Holder
	Since           time.Time
	// Kind is "name", "table", "key", "range" or, for the place of a new key, "insert".
	Kind string
	Mode LockMode
	// Name is the name that is wanted, or the table's.
	Name Name
	// Tree and Key are set below a table. A range's Key is the one on which it ends, if any.
	Tree TreeID
	Key  []byte
}

// activity is what any goroutine may learn of a transaction.
type activity struct {
	began  atomic.Int64 // in nanoseconds since 1970; zero until it is used
	writes atomic.Int64
}

// identified is the transactions that have a client.
type identified struct {
	mu   sync.Mutex
	txns map[*Txn]Client
}

// Identify makes the transaction and its successors a client's, and lists them in
// [Node.Transactions] until forget is called. It must come before their first use.
func (t *Txn) Identify(c Client) (forget func()) {
	all := &t.node.identified
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.txns == nil {
		all.txns = map[*Txn]Client{}
	}
	all.txns[t], t.client = c, c
	t.node.locks.Label(&t.owner, c)
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.txns, t)
	}
}

func (t *Txn) noteUse() {
	switch {
	case t.activity.began.Load() != 0:
	case t.client.Started != nil:
		t.activity.began.Store(t.client.Started.UnixNano())
	default:
		t.activity.began.Store(time.Now().UnixNano())
	}
}

func (a *activity) reset() {
	if a.began.Load() != 0 {
		a.began.Store(0)
	}
	if a.writes.Load() != 0 {
		a.writes.Store(0)
	}
}

// Transactions lists those that are prepared, and then the identified ones that are open, the oldest first.
func (n *Node) Transactions() (open []OpenTransaction) {
	for _, branch := range n.Prepared() {
		open = append(open, OpenTransaction{Holder: Holder{Prepared: &branch}})
	}
	n.identified.mu.Lock()
	defer n.identified.mu.Unlock()
	for t, c := range n.identified.txns {
		if began := t.activity.began.Load(); began != 0 {
			open = append(open, OpenTransaction{
				Holder: Holder{Client: c.ID}, Began: time.Unix(0, began),
				Locks: int64(n.locks.Count(&t.owner)), Writes: t.activity.writes.Load(),
			})
		}
	}
	slices.SortStableFunc(open, func(a, b OpenTransaction) int { return a.Began.Compare(b.Began) })
	return open
}

// LockWaits lists who waits for whom, the longest wait first.
func (n *Node) LockWaits() (waits []LockWait) {
	for _, w := range n.locks.Waits() {
		waits = append(waits, LockWait{
			Waiter: holderOf(w.Waiter), Blocker: holderOf(w.Blocker), Since: w.Since,
			Kind: w.Kind, Mode: w.Mode, Name: n.nameOf(w.Target), Tree: TreeID(w.Tree), Key: w.Key,
		})
	}
	return waits
}

func holderOf(label any) Holder {
	switch label := label.(type) {
	case Client:
		return Holder{Client: label.ID}
	case Prepared:
		return Holder{Prepared: &label}
	}
	return Holder{}
}

func (n *Node) nameOf(target lock.Target) Name {
	if c := n.state.Load().Find(target.Table); c != nil && target.Name == (Name{}) {
		return c.Table.Name()
	}
	return target.Name
}

func (t *Txn) logDeadlock(d *lock.DeadlockError) {
	line := t.node.logger.Info().Str("lock", d.Kind).Stringer("table", t.node.nameOf(d.Target))
	for prefix, label := range map[string]any{"": t.client, "other_": d.Other} {
		if c, ok := label.(Client); ok && c.Statement != nil && line.Enabled() {
			line = line.Uint64(prefix+"connection", c.ID).Str(prefix+"statement", c.Statement())
		}
	}
	line.Msg("a deadlock: the transaction that closed the cycle is refused")
}
