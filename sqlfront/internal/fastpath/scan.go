package fastpath

import (
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// route is all the rows that a statement reads: a loop for each table, the outermost first.
type route struct {
	loops         []selection
	sorted        bool // the rows come in the order asked for
	offset, limit constant
}

// tuple is the current row of each table, in the order of the FROM clause.
type tuple []*codec.Row

func (t tuple) field(c *column) []byte { return t[c.source].Field(c.Slot) }

// scan is a route with its values, being read.
type scan struct {
	run      *run
	route    *route
	read     rowstore.Read // its locks
	searches []*search     // one for each loop, at least
	depth    int           // of the innermost open loop
	opened   int
	rows     tuple

	skip, left int64 // of OFFSET and LIMIT
}

func (s *scan) release() {
	for _, each := range s.searches {
		each.release()
	}
}

// start checks all the values, so that nothing is declined later, and opens the first loop.
func (s *scan) start(r *run, plan *route, read rowstore.Read) error {
	offset, limit := plan.offset.of(r.args), plan.limit.of(r.args)
	if offset.kind != integerKind || limit.kind != integerKind || offset.integer < 0 || limit.integer <= 0 {
		return ErrDeclined
	}
	s.run, s.route, s.read, s.depth, s.skip, s.left = r, plan, read, 0, offset.integer, limit.integer
	for len(s.searches) < len(plan.loops) {
		s.searches, s.rows = append(s.searches, newSearch()), append(s.rows, nil)
	}
	for i := range plan.loops {
		if err := s.searches[i].bind(r, &plan.loops[i]); err != nil {
			return err
		}
	}
	return s.searches[0].open(r, read, nil)
}

// next reports whether s.rows holds another match.
func (s *scan) next() (bool, error) {
	for s.depth >= 0 {
		row, err := s.searches[s.depth].next()
		if err != nil {
			return false, err
		}
		if row == nil {
			s.depth--
			continue
		}
		if s.rows[s.route.loops[s.depth].source] = row; s.depth == len(s.route.loops)-1 {
			return true, nil
		}
		if s.opened++; s.opened%cancelInterval == 0 && s.run.ctx.Err() != nil {
			return false, s.run.ctx.Err()
		}
		s.depth++
		if err := s.searches[s.depth].open(s.run, s.read, s.rows); err != nil {
			return false, err
		}
	}
	return false, nil
}

// nextWithin is next under OFFSET and LIMIT.
func (s *scan) nextWithin() (bool, error) {
	for ; s.left > 0; s.skip-- {
		if found, err := s.next(); !found || s.skip == 0 {
			s.left--
			return found, err
		}
	}
	return false, nil
}

// key returns the key of the current row of a scan of one table.
func (s *scan) key() []byte { return s.searches[0].cursor.Key() }
