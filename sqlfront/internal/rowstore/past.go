package rowstore

import (
	"context"
	"regexp"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// wholeDecimal matches a whole number that SQL's arithmetic has given a scale.
var wholeDecimal = regexp.MustCompile(`^(\d+)\.0*$`)

// ParsePoint reads a point in history from the text of a value of any SQL type:
// a timestamp, a date and time in the session's zone, or a pin. What is none of these,
// as NULL is not, fails when it is used, with the range that can be read.
func ParsePoint(text string, zone value.Zone) engine.Point {
	return engine.ParsePoint(wholeDecimal.ReplaceAllString(text, "$1"), zone.Location())
}

// OpenAt finds the permanent table that had a name at a point, with its definition
// then. A scan of it reads that moment and takes no lock, whatever it asks for. It is
// good until the outermost statement ends.
func (t *Txn) OpenAt(ctx context.Context, name engine.Name, at engine.Point) (table Table, found bool, err error) {
	ts, err := t.node.Locate(ctx, at)
	if err != nil {
		return Table{}, false, t.note(err)
	}
	past := t.pasts[ts]
	if past == nil {
		past = t.node.Begin()
		past.ReadAt(engine.AtTimestamp(ts))
		if t.pasts == nil {
			t.pasts = map[engine.Timestamp]*engine.Txn{}
		}
		t.pasts[ts] = past
	}
	source, found := past.Snapshot().Table(name)
	if err := past.Err(); err != nil || !found {
		return Table{}, false, t.note(err)
	}
	table, err = t.openLayoutOf(Table{source: source, past: past})
	return table, err == nil, err
}

// Past reports whether the table comes from [Txn.OpenAt].
func (t Table) Past() bool { return t.past != nil }

func (t *Txn) releasePasts() {
	for _, past := range t.pasts {
		past.Rollback()
	}
	t.pasts = nil
}

// Restore makes a table, whose name must be locked and free, of the rows and indexes
// that another had at a point. edit may change whatever else its definition has.
func (t *Txn) Restore(
	ctx context.Context, from engine.Name, at engine.Point, to engine.Name, edit func(*codec.Table) error,
) error {
	source, err := t.main.RestoreTable(ctx, from, at, to, func(old []byte) ([]byte, error) {
		definition, err := codec.Unmarshal[codec.Table](old)
		if err == nil {
			err = edit(definition)
		}
		if err != nil {
			return nil, err
		}
		return codec.Marshal(definition)
	})
	return t.restage(source, false, err)
}
