package catalog

import (
	"fmt"
	"io"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// scan is one read of a table. It is the read's only partition, and the iterator over that.
type scan struct {
	read  rowstore.Read
	given bool
}

func (*scan) Key() []byte              { return nil }
func (*scan) Close(*sql.Context) error { return nil }

func (s *scan) Next(*sql.Context) (sql.Partition, error) {
	if s.given {
		return nil, io.EOF
	}
	s.given = true
	return s, nil
}

func (t *table) Partitions(ctx *sql.Context) (sql.PartitionIter, error) {
	if t.use.search == nil {
		return &scan{read: rowstore.Read{Ranges: rowstore.Everything}}, nil
	}
	search, err := t.use.search.run(ctx)
	if err != nil {
		return nil, err
	}
	return &scan{read: rowstore.Read{Ranges: rowstore.RowRanges(search.Candidates())}}, nil
}

func (t *table) LookupPartitions(ctx *sql.Context, lookup sql.IndexLookup) (sql.PartitionIter, error) {
	read, err := t.readOf(ctx, lookup)
	return &scan{read: read}, err
}

func (t *table) PartitionRows(ctx *sql.Context, partition sql.Partition) (sql.RowIter, error) {
	s, ok := partition.(*scan)
	if !ok {
		return nil, fmt.Errorf("table %s has no partition of type %T", t.name, partition)
	}
	if err := useTables(ctx); err != nil {
		return nil, err
	}
	txn, read := txnOf(ctx), s.read
	read.Columns = t.positions
	t.use.apply(txn, &read)
	if condition := t.use.condition; condition != nil {
		var values sql.Row
		read.Match = func(row *codec.Row) (_ bool, err error) {
			if values, err = t.stored.Decode(values[:0], row, t.positions); err != nil {
				return false, err
			}
			result, err := sql.EvaluateCondition(ctx, condition, values)
			return sql.IsTrue(result), err
		}
	}
	iter := &rows{table: t}
	return iter, txn.Scan(ctx, &iter.cursor, t.stored, read)
}

// rows decodes a cursor's rows.
type rows struct {
	table  *table
	cursor rowstore.Cursor
}

func (r *rows) Next(*sql.Context) (sql.Row, error) {
	if !r.cursor.Next() {
		if err := r.cursor.Err(); err != nil {
			return nil, err
		}
		return nil, io.EOF
	}
	if r.table.use.changes {
		r.cursor.Remember()
	}
	return r.table.stored.Decode(nil, r.cursor.Row(), r.table.positions)
}

func (*rows) Close(*sql.Context) error { return nil }
