package exec

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// frameState is what a call remembers of the last row's frame. Neither end of a frame ever moves back.
type frameState struct {
	start, end int // where the searches for the ends of a RANGE go on
	// The accumulator holds the rows in [from, to).
	accumulator expr.Accumulator
	from, to    int
}

// overFrame computes a call that reads the current row's frame.
func (w *window) overFrame(call *windowCall) (value.Value, error) {
	start, err := w.edge(call.Frame.Start, call.Frame.Rows, false, &call.start)
	if err != nil {
		return value.Value{}, err
	}
	end, err := w.edge(call.Frame.End, call.Frame.Rows, true, &call.end)
	if err != nil {
		return value.Value{}, err
	}
	row := start
	switch call.Function {
	case logical.WindowAggregate:
		return w.aggregate(call, start, max(start, end))
	case logical.LastValue:
		row = end - 1
	case logical.NthValue:
		n, err := w.positive(call, 1)
		if err != nil {
			return value.Value{}, err
		}
		row = start + n - 1
	}
	if row < start || row >= end {
		return value.Value{}, nil
	}
	return w.argument(call, 0, row)
}

// aggregate adds to the last frame's rows if this one starts at the same row, and otherwise starts anew.
func (w *window) aggregate(call *windowCall, start, end int) (value.Value, error) {
	if call.accumulator == nil {
		call.accumulator = call.Aggregate.New()
	}
	if start != call.from || end < call.to {
		call.accumulator.Reset()
		call.from, call.to = start, start
	}
	for ; call.to < end; call.to++ {
		if err := w.visit(call.to); err != nil {
			return value.Value{}, err
		}
		if err := call.accumulator.Add(&w.run.Env); err != nil {
			return value.Value{}, err
		}
	}
	return call.accumulator.Result(&w.run.Env)
}

// edge returns the frame's first row, or with after the row after its last.
func (w *window) edge(bound logical.Bound, rows, after bool, search *int) (int, error) {
	past := 0
	if after {
		past = 1
	}
	switch {
	case bound.Kind == logical.UnboundedPreceding:
		return 0, nil
	case bound.Kind == logical.UnboundedFollowing:
		return w.rows.len(), nil
	case !rows && bound.Kind == logical.CurrentRow:
		return w.peers[w.peer+past], nil
	case !rows:
		return w.rangeEdge(bound, past, search)
	case bound.Kind == logical.CurrentRow:
		return w.at + past, nil
	}
	distance, err := rowCount(&w.run.Env, bound.Distance, "EXECUTE")
	if bound.Kind == logical.Preceding {
		distance = -distance
	}
	return int(min(max(int64(w.at+past)+distance, 0), int64(w.rows.len()))), err
}

// rangeEdge returns the first row that does not lie before the bound's limit, or if past is 1, the first that lies after it.
func (w *window) rangeEdge(bound logical.Bound, past int, search *int) (int, error) {
	env := &w.run.Env
	if err := w.visit(w.at); err != nil {
		return 0, err
	}
	own, err := bound.Key.Eval(env)
	if own.IsNull() || err != nil {
		return w.peers[w.peer+past], err
	}
	limit, err := bound.Limit.Eval(env)
	if err != nil {
		return 0, err
	}
	descending, domain := w.node.Source.Order[0].Descending, value.DomainOf(bound.Key.Type)
	for ; *search < w.rows.len(); *search++ {
		if err := w.visit(*search); err != nil {
			return 0, err
		}
		key, err := bound.Key.Eval(env)
		if err != nil {
			return 0, err
		}
		order := domain.Compare(key, limit)
		switch {
		case key.IsNull():
			order = -1
		case limit.IsNull() && (bound.Kind == logical.Following) != descending: // It lies beyond the last date.
			order = -1
		}
		if descending {
			order = -order
		}
		if order >= past {
			break
		}
	}
	return *search, nil
}
