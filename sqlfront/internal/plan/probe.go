package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// probeSelectivity is the share of a table that a probe is taken to find.
const probeSelectivity = 0.001

// probe returns a search of an index whose entries are not in the order of its columns, or nil.
func (s scanner) probe(index *rowstore.Index, conditions []*expr.Expr) *keyrange.Search {
	for _, e := range conditions {
		var found *keyrange.Probe
		switch call := s.nonZeroIn(e); {
		case call.Function == nil:
		case index.Kind == codec.FullText:
			found = s.textProbe(index, call)
		case index.Kind == codec.Spatial:
			found = s.boxProbe(index, call)
		}
		if found != nil {
			return &keyrange.Search{Index: index, Probe: found}
		}
	}
	return nil
}

// nonZeroIn returns an expression that is neither NULL nor zero whenever a condition is true.
func (s scanner) nonZeroIn(condition *expr.Expr) *expr.Expr {
	if condition.Op == expr.OpTruth {
		return condition.Args[0]
	}
	if !condition.Op.IsComparison() || condition.Args[0].Op != expr.OpCall || !condition.Args[1].Type.IsNumber() {
		return condition
	}
	// A comparison such as f(x) > 0 or f(x) = 1 is false for zero.
	zero := s.x.Literal(condition.Args[0].Type.Zero(), condition.Args[0].Type)
	if withZero, err := s.x.Compare(condition.Op, zero, condition.Args[1]); err == nil && s.isProbed(condition.Args[0]) {
		if holds, known := s.x.Constant(withZero); known && !holds.IsTrue() {
			return condition.Args[0]
		}
	}
	return condition
}

func (s scanner) isProbed(call *expr.Expr) bool {
	return s.matchOf(call) != nil || slices.Contains(needTouchingBoxes, call.Function.Name)
}

func (s scanner) matchOf(call *expr.Expr) *logical.Match {
	if i := slices.IndexFunc(s.source.Matches, func(m *logical.Match) bool { return m.Function == call.Function }); i >= 0 {
		return s.source.Matches[i]
	}
	return nil
}

// isGiven reports whether an expression has its value before the table's row is read.
func (s scanner) isGiven(e *expr.Expr) bool { return !isVolatile(e) && !s.reads(e).Overlaps(s.own) }

func (s scanner) textProbe(index *rowstore.Index, call *expr.Expr) *keyrange.Probe {
	match := s.matchOf(call)
	if match == nil || match.Index != index || !s.isGiven(call.Args[len(call.Args)-1]) {
		return nil
	}
	find := func(env *expr.Env, text value.Value, read *rowstore.Read) error {
		rows, err := match.Rows(env, *read, text.Str())
		read.Index, read.Ranges = nil, rowstore.RowRanges(rows)
		return err
	}
	return &keyrange.Probe{Value: s.x.AsString(call.Args[len(call.Args)-1]), Find: find}
}

// needTouchingBoxes are the relations that are false of two geometries whose bounding boxes do not touch.
var needTouchingBoxes = []string{
	"st_intersects", "st_within", "st_contains", "st_equals", "st_equal", "mbrintersects", "mbrwithin", "mbrcontains",
	"mbrcovers", "mbrcoveredby", "mbrequals", "mbroverlaps", "mbrtouches",
}

func (s scanner) boxProbe(index *rowstore.Index, call *expr.Expr) *keyrange.Probe {
	if s.Plain || !slices.Contains(needTouchingBoxes, call.Function.Name) {
		return nil
	}
	column := s.source.Column(index.Parts[0].Position)
	for side, arg := range call.Args {
		if other := call.Args[1-side]; arg.Op == expr.OpColumn && arg.Column == column && s.isGiven(other) {
			return &keyrange.Probe{Value: s.x.AsBytes(other), Find: findInBox}
		}
	}
	return nil
}

// findInBox reads the whole index for what is no geometry, so that the condition gives its error.
func findInBox(_ *expr.Env, geometry value.Value, read *rowstore.Read) error {
	if box, ok := builtin.BoxOf(geometry); ok {
		read.Ranges = rowstore.Window(box.X.Min, box.Y.Min, box.X.Max, box.Y.Max)
	} else if geometry.IsNull() {
		read.Ranges = nil
	}
	return nil
}
