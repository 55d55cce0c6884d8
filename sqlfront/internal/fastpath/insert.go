package fastpath

import (
	"cmp"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// cancelInterval is how many rows are written between looks at the context.
const cancelInterval = 1024

// insertion is INSERT ... VALUES. It converts and checks every row before it writes one.
type insertion struct {
	ties
	columns []*column
	// cells has an operand for each column of each row. A text that repeats its
	// rows has more values than params, and the cells serve them in turn.
	cells  []operand
	params int

	automatic *column // AUTO_INCREMENT, or nil
	keepsZero bool    // NO_AUTO_VALUE_ON_ZERO
}

func (c *compiler) insert(n *ast.Insert) *insertion {
	rows, ok := n.Rows.(*ast.AliasedValues)
	if !c.require(ok && n.Action == ast.InsertStr && n.Ignore == "" && n.With == nil && rows.As.IsEmpty() &&
		len(n.Partitions)+len(n.Returning)+len(n.OnDup)+len(rows.Columns) == 0) || !c.open(n.Table, "") || !c.writable() {
		return nil
	}
	p := &insertion{ties: c.ties(), columns: c.sources[0].columns, params: c.params, keepsZero: c.session.Values.Mode.ModeEnabled(sql.NoAutoValueOnZero)}
	given := c.givenColumns(n.Columns)
	if i := slices.IndexFunc(c.sources[0].columns, func(col *column) bool { return col.AutoIncrement }); i >= 0 {
		p.automatic = c.sources[0].columns[i]
		c.require(p.automatic.class == scalar.Integer && c.isDefault("auto_increment_increment", 1) && c.isDefault("auto_increment_offset", 1))
		c.require(!slices.ContainsFunc(p.parents, func(t tie) bool { return slices.Contains(t.slots, p.automatic.Slot) }))
	}
	defaults := make([]*operand, len(c.sources[0].columns))
	for _, row := range rows.Values {
		if !c.require(len(row) == len(given)) {
			return nil
		}
		for position, col := range c.sources[0].columns {
			if i := slices.Index(given, position); i >= 0 && !isDefault(row[i]) {
				p.cells = append(p.cells, c.operand(row[i], false))
				continue
			}
			if defaults[position] == nil {
				defaults[position] = new(c.defaultOf(col))
			}
			p.cells = append(p.cells, *defaults[position])
		}
	}
	return p
}

func isDefault(e ast.Expr) bool {
	d, ok := e.(*ast.Default)
	return ok && d.ColName == ""
}

// givenColumns returns the positions that a row's values are for.
func (c *compiler) givenColumns(names ast.Columns) (positions []int) {
	for _, name := range names {
		position := c.sources[0].table.Definition.ColumnNamed(name.String())
		c.require(position >= 0 && !slices.Contains(positions, position))
		positions = append(positions, position)
	}
	for position := 0; len(names) == 0 && position < len(c.sources[0].columns); position++ {
		positions = append(positions, position)
	}
	return positions
}

func (c *compiler) defaultOf(col *column) operand {
	if col.Default == "" {
		c.require(col.Nullable || col.AutoIncrement)
		return operand{}
	}
	return c.storedOperand(col.Default)
}

func (p *insertion) run(r *run) (result.Set, error) {
	for args := r.args; ; {
		if err := p.convert(r, args); err != nil {
			return result.Set{}, err
		}
		if args = args[p.params:]; len(args) == 0 {
			return p.write(r)
		}
	}
}

// convert adds the fields of the plan's rows to r.inserted. An AUTO_INCREMENT
// value that is yet to be generated is NULL.
func (p *insertion) convert(r *run, args []value) error {
	for cells := p.cells; len(cells) > 0; cells = cells[len(p.columns):] {
		r.row.Reset(r.tables[0].Definition.Slots)
		for i, col := range p.columns {
			v, err := cells[i].evaluate(r.ctx, args, nil)
			if err == nil && (col != p.automatic || v.kind != nullKind) {
				err = col.store(r.ctx, &r.row, &v)
			}
			if err != nil || r.inserted.size() > nullBit/2 {
				return ErrDeclined
			}
			field := r.row.Field(col.Slot)
			if col == p.automatic && !p.keepsZero && isZero(field) {
				field = nil
			}
			r.inserted.add(field)
		}
		if err := p.allowWrite(r, nil, &r.row); err != nil {
			return err
		}
	}
	return nil
}

func isZero(field []byte) bool {
	n, err := codec.Int(field)
	return n == 0 && err == nil
}

func (p *insertion) write(r *run) (result.Set, error) {
	var generated, last uint64
	count := len(r.inserted.ends) / len(p.columns)
	for number := range count {
		if number%cancelInterval == cancelInterval-1 && r.ctx.Err() != nil {
			return result.Set{}, r.ctx.Err()
		}
		r.row.Reset(r.tables[0].Definition.Slots)
		for i, col := range p.columns {
			r.row.SetField(col.Slot, r.inserted.at(number*len(p.columns)+i))
		}
		id, made, err := p.identify(r)
		if err == nil {
			err = r.txn.Insert(r.ctx, r.tables[0], &r.row, rowstore.NoLock)
		}
		if err != nil {
			return result.Set{}, err
		}
		if last = id; made && generated == 0 {
			generated = id
			r.ctx.GetLastQueryInfo().LastInsertId.Store(int64(id))
		}
	}
	return result.Set{Affected: uint64(count), InsertID: cmp.Or(generated, last)}, nil
}

// identify returns the row's AUTO_INCREMENT value, which it generates if there is none.
func (p *insertion) identify(r *run) (id uint64, made bool, err error) {
	if p.automatic == nil {
		return 0, false, nil
	}
	if field := r.row.Field(p.automatic.Slot); field != nil {
		n, err := codec.Int(field)
		return uint64(n), false, err
	}
	if id, err = r.txn.NextAutoIncrement(r.ctx, r.tables[0], rowstore.Sequence{}); err == nil {
		err = r.row.Set(r.ctx, p.automatic.Slot, p.automatic.Codec, id)
	}
	return id, true, err
}
