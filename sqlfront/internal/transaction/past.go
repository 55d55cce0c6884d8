package transaction

import (
	"context"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// While @@layer_as_of is set, every transaction of the connection reads that moment,
// catalog included, and is read-only. Its default, the empty text, is the present.

func (s *State) pointOf(value any) engine.Point {
	text, _ := value.(string)
	if text == "" {
		return engine.Point{}
	}
	return rowstore.ParsePoint(text, s.values.TimeZone)
}

func (s *State) allowAsOf(value any) error {
	if s.open || s.depth > 1 || s.TablesLocked() {
		return sqlerr.New(alreadyUnderway, "layer_as_of can't be changed while a transaction is in progress or tables are locked")
	}
	if value == "" {
		return nil
	}
	_, err := s.txn.Node().Locate(context.Background(), s.pointOf(value))
	return err
}

// Apply makes the transaction follow an assignment that Allow has let pass.
func (s *State) Apply(a variables.Assignment) {
	if a.Name == variables.AsOf {
		s.asOf = s.pointOf(a.Value)
		s.txn.Engine().ReadAt(s.asOf)
		s.txn.Engine().Catalog() // This fixes the moment, even if a pin is then moved.
	}
}

// ReadsPast reports whether @@layer_as_of is set.
func (s *State) ReadsPast() bool { return s.txn.Engine().ReadsPast() }
