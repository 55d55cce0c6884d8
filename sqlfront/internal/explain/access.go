package explain

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// access is a way to read a table, by its name in the type column.
type access string

const (
	tableScan    access = "ALL"
	indexScan    access = "index"
	rangeScan    access = "range"
	indexMerge   access = "index_merge"
	fullText     access = "fulltext"
	lookup       access = "ref"
	uniqueLookup access = "eq_ref"
	constantRow  access = "const"
)

func (a access) isLookup() bool { return a == lookup || a == uniqueLookup || a == constantRow }

func accessOf(n *plan.Scan) access {
	switch {
	case len(n.Searches) > 1:
		return indexMerge
	case n.Index.Kind == codec.FullText:
		return fullText
	case len(n.Searches) == 1:
		return searchAccess(n.Searches[0])
	case n.Index.Kind == codec.Primary && !n.Reverse:
		return tableScan
	}
	return indexScan
}

func searchAccess(search *keyrange.Search) access {
	admitsSeveral := func(r *keyrange.Restriction) bool { return r.Points() != 1 }
	if len(search.Boxes) != 1 || slices.ContainsFunc(search.Boxes[0], admitsSeveral) {
		return rangeScan
	}
	box := search.Boxes[0]
	switch {
	case !search.Index.IsUnique() || len(box) < len(search.Index.Parts),
		slices.ContainsFunc(box, (*keyrange.Restriction).AdmitsNull):
		return lookup
	case slices.ContainsFunc(search.Values(), func(e *expr.Expr) bool { return !e.IsSteady() }):
		return uniqueLookup
	}
	return constantRow
}

// isCovering reports whether a scan is answered by a secondary index alone.
func isCovering(n *plan.Scan) bool {
	return n.Index.Kind != codec.Primary && len(n.Searches) < 2 && n.Source.Lock == rowstore.NoLock &&
		n.Exact.Positions != nil && n.Index.Covers(n.Exact.Positions)
}

// usedKey is an index, and those of its parts that a scan goes by.
type usedKey struct {
	index *rowstore.Index
	parts []rowstore.Part
}

func keysOf(n *plan.Scan) []usedKey {
	switch {
	case len(n.Searches) > 0:
		return mapped(n.Searches, func(search *keyrange.Search) usedKey {
			if search.Probe != nil {
				return usedKey{index: search.Index}
			}
			longest := slices.MaxFunc(search.Boxes, func(a, b keyrange.Box) int { return len(a) - len(b) })
			return usedKey{search.Index, search.Parts[:len(longest)]}
		})
	case accessOf(n) == tableScan || len(n.Index.Parts) == 0:
		return nil
	}
	return []usedKey{{n.Index, n.Index.Parts}}
}

func (k usedKey) name() string { return k.index.Name }

// length is the size that the parts have in a key of MySQL's, from which its users tell how many they are.
func (k usedKey) length() (bytes int64) {
	for _, part := range k.parts {
		if bytes += partLength(part.Codec.ValueType(), int64(part.Prefix)); part.Nullable {
			bytes++
		}
	}
	return bytes
}

var fixedLengths = map[value.Base]int64{
	value.TinyInt: 1, value.SmallInt: 2, value.MediumInt: 3, value.Integer: 4, value.BigInt: 8, value.Year: 1,
	value.Single: 4, value.Double: 8, value.Date: 3, value.Time: 3, value.Timestamp: 4, value.Datetime: 5,
}

func partLength(t value.Type, prefix int64) int64 {
	const lengthBytes = 2
	switch t.Base {
	case value.Time, value.Timestamp, value.Datetime:
		return fixedLengths[t.Base] + (int64(t.Scale)+1)/2
	case value.Decimal:
		return digitsLength(t.Whole()) + digitsLength(int(t.Scale))
	case value.Bit:
		return (int64(t.Length) + 7) / 8
	case value.Enum:
		return 1 + int64(min(len(t.Members.Names)/256, 1))
	case value.Set:
		return int64(len(t.Members.Names)+7) / 8
	case value.Char, value.VarChar, value.Text:
		if prefix == 0 {
			prefix = int64(t.Length)
		}
		if t.Base == value.Char {
			return prefix * t.Collation.CharacterSet().MaxLength()
		}
		return prefix*t.Collation.CharacterSet().MaxLength() + lengthBytes
	}
	return fixedLengths[t.Base]
}

// digitsLength goes by MySQL's packing of nine digits in four bytes.
func digitsLength(digits int) int64 { return int64(digits/9*4 + (digits%9+1)/2) }

// references says what each part of a lookup is compared with: "const", a column, or "func".
func (s *speller) references(search *keyrange.Search) []string {
	return mapped(search.Boxes[0], func(r *keyrange.Restriction) string {
		for _, e := range r.AppendValues(nil) {
			switch {
			case e.IsSteady():
			case e.Op != expr.OpColumn || s.Plan.Columns[e.Column].Table == "":
				return "func"
			case s.Plan.Columns[e.Column].Scan != nil:
				return s.Plan.Columns[e.Column].Scan.Table.Name().Database + "." + s.column(e.Column)
			default:
				return s.column(e.Column)
			}
		}
		return "const"
	})
}

var symbols = map[expr.Op]string{
	expr.OpEqual: "=", expr.OpNotEqual: "<>", expr.OpNullSafeEqual: "<=>", expr.OpLike: "LIKE",
	expr.OpLess: "<", expr.OpLessOrEqual: "<=", expr.OpGreater: ">", expr.OpGreaterOrEqual: ">=",
	expr.OpIsNull: "IS NULL", expr.OpIsNotNull: "IS NOT NULL", expr.OpAnd: "AND", expr.OpOr: "OR",
}

// ranges spells each box of a search, or else the value that it probes for.
func (s *speller) ranges(n *plan.Scan, search *keyrange.Search) []string {
	if search.Probe != nil {
		return []string{s.expression(search.Probe.Value)}
	}
	return mapped(search.Boxes, func(box keyrange.Box) string {
		terms := make([]string, len(box))
		for i, r := range box {
			name := search.Parts[i].Name
			if search.Parts[i].Functional {
				name = s.column(n.Source.Column(search.Parts[i].Position))
			}
			if terms[i] = s.restriction(name, r); r.Op == expr.OpOr && len(box) > 1 {
				terms[i] = "(" + terms[i] + ")"
			}
		}
		return strings.Join(terms, " AND ")
	})
}

func (s *speller) restriction(column string, r *keyrange.Restriction) string {
	switch {
	case r.Value != nil:
		return column + " " + symbols[r.Op] + " " + s.expression(r.Value)
	case r.Op != expr.OpAnd && r.Op != expr.OpOr:
		return column + " " + symbols[r.Op]
	}
	return strings.Join(mapped(r.Args, func(arg *keyrange.Restriction) string {
		if len(arg.Args) > 1 && arg.Op != r.Op {
			return "(" + s.restriction(column, arg) + ")"
		}
		return s.restriction(column, arg)
	}), " "+symbols[r.Op]+" ")
}
