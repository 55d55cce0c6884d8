package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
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
		case index.Kind == codec.MultiValued:
			found = s.elementProbe(index, call)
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
	return s.matchOf(call) != nil || slices.Contains(needTouchingBoxes, call.Function.Name) ||
		arrayArguments[call.Function.Name] != nil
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

// arrayArguments has, for each function that needs an array to hold one of the elements of
// its other argument, the places where that array may stand.
var arrayArguments = map[string][]int{"member_of": {1}, "json_contains": {0}, "json_overlaps": {0, 1}}

func (s scanner) elementProbe(index *rowstore.Index, call *expr.Expr) *keyrange.Probe {
	column := s.source.Column(index.ListedPart().Position)
	at := slices.IndexFunc(s.source.Computed, func(d logical.Definition) bool { return d.Column == column })
	if s.Plain || at < 0 || len(call.Args) != 2 {
		return nil
	}
	cast := s.source.Computed[at].Value
	for _, side := range arrayArguments[call.Function.Name] {
		if other := call.Args[1-side]; s.isGiven(other) && s.x.Equal(call.Args[side], cast.Args[0]) {
			sought := builtin.AsDocument(s.x, other, call.Function.Name)
			if call.Function.Name == "member_of" {
				sought = s.x.Convert(other, value.JSONType)
			}
			return &keyrange.Probe{Value: sought, Find: findElements(s.source, cast.Args[1].Type)}
		}
	}
	return nil
}

func findElements(source *logical.Scan, t value.Type) func(*expr.Env, value.Value, *rowstore.Read) error {
	return func(env *expr.Env, sought value.Value, read *rowstore.Read) error {
		entries := *read
		read.Index = nil
		if sought.IsNull() {
			read.Ranges = nil
			return nil
		}
		// Every array contains the empty one. A locking read must keep new rows out, for which
		// only the table has a range.
		elements := jsonpath.AsArray(sought.Document())
		if len(elements) == 0 || read.Lock != rowstore.NoLock {
			return nil
		}
		var rows []string
		for _, element := range elements {
			text, err := builtin.ArrayElement(element, t)
			if err != nil {
				continue // No row could be stored with it.
			}
			found, err := logical.TxnOf(env).RowsUnder(env.Ctx, source.Table, entries, entries.Index.AppendElement(nil, text))
			if err != nil {
				return err
			}
			rows = append(rows, found...)
		}
		slices.Sort(rows)
		read.Ranges = rowstore.RowRanges(slices.Compact(rows))
		return nil
	}
}
