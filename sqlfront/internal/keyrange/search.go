package keyrange

import (
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Search selects entries of one index: those in any of its boxes.
type Search struct {
	Index *rowstore.Index
	// Parts are those of the index's keys, which may go on with the primary key's.
	Parts []rowstore.Part
	Boxes []Box
	// Probe takes the place of boxes in an index whose entries are not in the order of its columns.
	Probe *Probe
}

// Probe finds at least the rows that meet a condition on one value, such as MATCH or ST_Within.
type Probe struct {
	Value *expr.Expr
	// Find is given a read of the whole index. It narrows that, or makes it one of some rows of the table.
	Find func(env *expr.Env, v value.Value, read *rowstore.Read) error
}

// Narrow evaluates the probe for a read.
func (p *Probe) Narrow(env *expr.Env, read rowstore.Read) (rowstore.Read, error) {
	v, err := p.Value.Eval(env)
	if err == nil {
		err = p.Find(env, v, &read)
	}
	return read, err
}

// Box has a restriction on each of some leading parts. All but the last admit only single values.
type Box []*Restriction

// Values returns the expressions that the search evaluates.
func (s *Search) Values() (values []*expr.Expr) {
	if s.Probe != nil {
		return []*expr.Expr{s.Probe.Value}
	}
	for _, box := range s.Boxes {
		for _, r := range box {
			values = r.AppendValues(values)
		}
	}
	return values
}

// maxRanges bounds the product of the lists on several parts. Past it, later parts do not narrow the search.
const maxRanges = 1 << 14

// Scratch is the memory in which ranges are made. Each use ends the life of the last ranges.
type Scratch struct {
	env       *expr.Env
	bytes     []byte
	intervals []interval
	ranges    []rowstore.Range
	exact     bool
}

// Ranges evaluates a search. The ranges are disjoint, and in the order of a scan.
func (s *Scratch) Ranges(env *expr.Env, search *Search, reverse bool) (_ []rowstore.Range, exact bool, err error) {
	s.env, s.bytes, s.ranges, s.exact = env, s.bytes[:0], s.ranges[:0], true
	for _, box := range search.Boxes {
		s.intervals = s.intervals[:0]
		if done, err := s.addEqual(search, box); err != nil {
			return nil, false, err
		} else if done {
			continue
		}
		if err := s.addBox(search, box, prefix{}, 1); err != nil {
			return nil, false, err
		}
	}
	return rowstore.Disjoint(s.ranges, reverse), s.exact, nil
}

// addEqual adds the range of a box if that is all equalities on parts whose keys are their fields, as most are. It reports whether it has.
func (s *Scratch) addEqual(search *Search, box Box) (bool, error) {
	key := s.room()
	for i, r := range box {
		if r.Op != expr.OpEqual || !search.Parts[i].Codec.KeyIsField() {
			return false, nil
		}
	}
	for i, r := range box {
		v, err := r.Value.Eval(s.env)
		if v.IsNull() || err != nil {
			return true, err
		}
		var fit codec.Fit
		if key, fit = search.Parts[i].Codec.Bound(key, v, r.Domain); fit != codec.Exact {
			return fit != codec.Unordered, nil
		}
	}
	hi := s.keep(append(key, codec.Past))
	point := len(box) == len(search.Index.Parts) && search.Index.IsUnique()
	s.ranges = append(s.ranges, rowstore.Range{Lo: hi[: len(hi)-1 : len(hi)-1], Hi: hi, Point: point})
	return true, nil
}

// prefix is the start of some keys: one value for each of the first parts.
type prefix struct {
	key     []byte
	parts   int
	hasNull bool
}

// addBox adds the ranges of a box that start with a prefix. There are as many prefixes as siblings.
func (s *Scratch) addBox(search *Search, box Box, p prefix, siblings int) error {
	mark := len(s.intervals)
	if err := s.addIntervals(box[p.parts], search.Parts[p.parts]); err != nil {
		return err
	}
	found := s.intervals[mark:]
	if p.parts > 0 && len(found) > 1 && siblings*len(found) > maxRanges {
		found[0].hi, found[0].point, s.exact = found[len(found)-1].hi, false, false
		found = found[:1]
	}
	for _, each := range found {
		next := prefix{s.join(p.key, each.lo), p.parts + 1, p.hasNull || each.lo[0] == codec.Null}
		if each.point && next.parts < len(box) {
			if err := s.addBox(search, box, next, siblings*len(found)); err != nil {
				return err
			}
			continue
		}
		s.exact = s.exact && next.parts == len(box)
		whole := each.point && next.parts == len(search.Index.Parts) && !next.hasNull
		s.ranges = append(s.ranges, rowstore.Range{Lo: next.key, Hi: s.join(p.key, each.hi), Point: whole && search.Index.IsUnique()})
	}
	s.intervals = s.intervals[:mark]
	return nil
}

func (s *Scratch) join(a, b []byte) []byte {
	if len(a) == 0 {
		return b
	}
	return s.keep(append(append(s.bytes, a...), b...))
}

// keep takes the bytes back after an append, and returns what was appended.
func (s *Scratch) keep(grown []byte) []byte {
	added := grown[len(s.bytes):len(grown):len(grown)]
	s.bytes = grown
	return added
}

// Shrink frees the memory that a long list of values took.
func (s *Scratch) Shrink() {
	const idle = 256
	if cap(s.ranges) > idle || cap(s.intervals) > idle || cap(s.bytes) > 64*idle {
		*s = Scratch{}
	}
}
