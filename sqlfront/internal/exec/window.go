package exec

import (
	"bytes"

	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// window keeps one partition at a time. A call reads another row of it by restoring that row.
type window struct {
	run              *Run
	node             *plan.Window
	input            iterator
	partition, order keyMaker
	calls            []windowCall

	rows rowBuffer
	// peers has the first row of each run of rows that tie in the order, and then the number of rows.
	peers   []int
	at      int // the current row
	peer    int // its run
	ahead   saved
	pending bool // ahead has the first row of the next partition
	started bool
}

// windowCall is the state of one call within a partition.
type windowCall struct {
	*logical.WindowCall
	frameState
	result value.Value
}

func (r *Run) newWindow(n *plan.Window) *window {
	w := &window{
		run: r, node: n, input: r.build(n.Input), rows: rowBuffer{account: account{run: r}}, ahead: newSaved(n.Carry),
		partition: newKeyMaker(&r.Env, logical.Ascending(n.Source.Partition)), order: newKeyMaker(&r.Env, n.Source.Order),
	}
	for i := range n.Source.Calls {
		w.calls = append(w.calls, windowCall{WindowCall: &n.Source.Calls[i]})
	}
	r.onClose(func() {
		w.forgetPartition()
		w.peers = nil
		clear(w.ahead.values)
	})
	return w
}

func (w *window) forgetPartition() {
	w.rows.release()
	w.peers, w.at, w.peer = w.peers[:0], 0, 0
	for i := range w.calls {
		w.calls[i].frameState, w.calls[i].result = frameState{}, value.Value{}
	}
}

func (w *window) open() error {
	w.forgetPartition()
	w.started, w.pending = false, false
	return w.input.open()
}

// readPartition keeps the rows up to the first of the next partition.
func (w *window) readPartition() (err error) {
	w.forgetPartition()
	env, found := &w.run.Env, w.pending
	if found {
		w.ahead.restore(env)
	} else if !w.started {
		w.started = true
		found, err = w.input.next()
	}
	w.pending = false
	var partition, peer []byte
	for ; found && err == nil; found, err = w.input.next() {
		key, err := w.partition.make()
		if err != nil {
			return err
		}
		if w.rows.len() == 0 {
			partition = bytes.Clone(key)
		} else if w.pending = !bytes.Equal(key, partition); w.pending {
			w.ahead.save(env)
			break
		}
		if key, err = w.order.make(); err != nil {
			return err
		}
		if w.rows.len() == 0 || !bytes.Equal(key, peer) {
			peer, w.peers = append(peer[:0], key...), append(w.peers, w.rows.len())
		}
		if err := w.rows.add(w.node.Carry); err != nil {
			return err
		}
	}
	w.peers = append(w.peers, w.rows.len())
	return err
}

func (w *window) next() (_ bool, err error) {
	if w.at == w.rows.len() {
		if err := w.readPartition(); err != nil || w.rows.len() == 0 {
			return false, err
		}
	}
	if w.at == w.peers[w.peer+1] {
		w.peer++
	}
	for i := range w.calls {
		if w.calls[i].result, err = w.compute(&w.calls[i]); err != nil {
			return false, err
		}
	}
	for i := range w.calls {
		w.run.Env.Columns[w.calls[i].Column] = w.calls[i].result
	}
	w.at++
	return true, w.visit(w.at - 1)
}

// visit makes a row of the partition the one that expressions see.
func (w *window) visit(row int) error {
	if err := w.run.tick(); err != nil {
		return err
	}
	return w.rows.restore(row, w.node.Carry)
}

// argument evaluates one of a call's arguments on a row.
func (w *window) argument(call *windowCall, arg, row int) (value.Value, error) {
	if err := w.visit(row); err != nil {
		return value.Value{}, err
	}
	return call.Args[arg].Eval(&w.run.Env)
}

// positive evaluates an argument that counts from 1.
func (w *window) positive(call *windowCall, arg int) (int, error) {
	n, err := rowCount(&w.run.Env, call.Args[arg], call.Name)
	if n == 0 && err == nil {
		err = sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to %s", call.Name)
	}
	return int(n), err
}

func (w *window) compute(call *windowCall) (value.Value, error) {
	size := w.rows.len()
	switch call.Function {
	case logical.RowNumber:
		return value.Uint(uint64(w.at + 1)), nil
	case logical.Rank:
		return value.Uint(uint64(w.peers[w.peer] + 1)), nil
	case logical.DenseRank:
		return value.Uint(uint64(w.peer + 1)), nil
	case logical.PercentRank:
		return value.Float(float64(w.peers[w.peer]) / float64(max(size-1, 1))), nil
	case logical.CumeDist:
		return value.Float(float64(w.peers[w.peer+1]) / float64(size)), nil
	case logical.Ntile:
		return w.bucket(call)
	case logical.Lag, logical.Lead:
		return w.shifted(call)
	}
	return w.overFrame(call)
}

// bucket is NTILE. The first buckets have one row more than the others.
func (w *window) bucket(call *windowCall) (value.Value, error) {
	buckets, err := w.positive(call, 0)
	if err != nil {
		return value.Value{}, err
	}
	small, larger := w.rows.len()/buckets, w.rows.len()%buckets
	if inLarger := larger * (small + 1); w.at >= inLarger {
		return value.Uint(uint64(larger + (w.at-inLarger)/small + 1)), nil
	}
	return value.Uint(uint64(w.at/(small+1) + 1)), nil
}

func (w *window) shifted(call *windowCall) (value.Value, error) {
	distance, err := rowCount(&w.run.Env, call.Args[1], call.Name)
	if err != nil {
		return value.Value{}, err
	}
	if call.Function == logical.Lag {
		distance = -distance
	}
	if row := int64(w.at) + distance; row >= 0 && row < int64(w.rows.len()) {
		return w.argument(call, 0, int(row))
	}
	return w.argument(call, 2, w.at)
}
