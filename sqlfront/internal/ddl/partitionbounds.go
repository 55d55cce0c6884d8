package ddl

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// insertPartitions puts some definitions at a position, and checks the bounds of all.
func (d *draft) insertPartitions(position int, given []syntax.Partition) error {
	p := d.table.Partitioning
	for i, each := range given {
		partition, err := d.partitionOf(each)
		if err != nil {
			return err
		}
		p.Partitions = slices.Insert(p.Partitions, position+i, partition)
	}
	listed, previous := map[string]bool{}, ""
	for i, each := range p.Partitions {
		for _, row := range each.In {
			key, err := d.boundKey(row)
			if err != nil {
				return err
			}
			if listed[key] {
				return sqlerr.New(duplicateListValue, "Multiple definition of same constant in list partitioning")
			}
			listed[key] = true
		}
		if each.Below == nil {
			continue
		}
		key, err := d.boundKey(each.Below)
		switch {
		case err != nil:
			return err
		case i > 0 && p.Partitions[i-1].Below[0] == codec.MaxValue && !p.ByColumns():
			return sqlerr.New(maxValueNotLast, "MAXVALUE can only be used in last partition definition")
		case i > 0 && key <= previous:
			return sqlerr.New(boundsNotIncreasing, "VALUES LESS THAN value must be strictly increasing for each partition")
		}
		previous = key
	}
	return nil
}

func (d *draft) partitionOf(given syntax.Partition) (p codec.Partition, err error) {
	method := d.table.Partitioning.Method
	for _, form := range []struct {
		method, words string
		given         bool
	}{{"RANGE", "LESS THAN", given.Below != nil}, {"LIST", "IN", given.In != nil}} {
		if form.given && method != form.method {
			return p, sqlerr.New(wrongPartitionValues, "Only %s PARTITIONING can use VALUES %s in partition definition", form.method, form.words)
		}
	}
	if given.Below == nil && given.In == nil && d.table.Partitioning.HasBounds() {
		return p, sqlerr.New(noPartitionValues, "Syntax error: %s PARTITIONING requires definition of VALUES for each partition", method)
	}
	if err := checkName(given.Name, wrongPartitionName, "partition"); err != nil {
		return p, err
	}
	p = codec.Partition{Name: given.Name, Comment: codec.Text(given.Comment)}
	if given.Below != nil {
		p.Below, err = d.boundRow(given.Name, given.Below)
	}
	for _, row := range given.In {
		values, err := d.boundRow(given.Name, row)
		if err != nil {
			return p, err
		}
		p.In = append(p.In, values)
	}
	return p, err
}

// boundTypes returns the type of each value of a bound.
func (d *draft) boundTypes() (types []value.Type) {
	for _, name := range d.table.Partitioning.Columns {
		types = append(types, d.columnNamed(name).Type)
	}
	if types == nil {
		types = append(types, value.DecimalType(value.MaxDigits, 0)) // It holds signed and unsigned integers alike.
	}
	return types
}

// boundRow computes the values of a bound, and returns them as literals.
func (d *draft) boundRow(partition string, given []ast.Expr) (row []codec.Text, _ error) {
	p, types := d.table.Partitioning, d.boundTypes()
	if len(given) != len(types) {
		return nil, sqlerr.New(wrongBoundCount, "Inconsistency in usage of column lists for partitioning")
	}
	for i, tree := range given {
		if tree == nil && p.Method == "LIST" {
			return nil, sqlerr.New(maxValueInList, "Cannot use MAXVALUE as value in VALUES IN")
		}
		if tree == nil {
			row = append(row, codec.MaxValue)
			continue
		}
		v, from, err := d.Host.Evaluate(tree)
		if err != nil {
			return nil, err
		}
		stored, loss := value.Store(&value.Context{Mode: value.AllowInvalidDates}, v, from, types[i])
		switch {
		case v.IsNull() && p.Method == "RANGE":
			return nil, sqlerr.New(nullBound, "Not allowed to use NULL value in VALUES LESS THAN")
		case v.IsNull():
			row = append(row, "NULL")
		case !p.ByColumns() && !from.IsInteger():
			return nil, sqlerr.New(boundNotInteger, "VALUES value for partition '%s' must have type INT", partition)
		case !loss.IsSlight():
			return nil, errBoundType()
		default:
			row = append(row, spellLiteral(stored, types[i]))
		}
	}
	return row, nil
}

func errBoundType() error {
	return sqlerr.New(wrongBoundType, "Partition column values of incorrect type")
}

// boundKey returns a string that compares as a stored bound does.
func (d *draft) boundKey(row []codec.Text) (string, error) {
	var key []byte
	for i, t := range d.boundTypes() {
		if row[i] == codec.MaxValue {
			return string(append(key, 1)), nil
		}
		tree, err := bind.ParseStored(row[i])
		if err != nil {
			return "", err
		}
		e, err := bind.Row(expr.NewBuilder(expr.DefaultSettings, nil), "", nil, tree)
		if err != nil {
			return "", err
		}
		v, err := e.Eval(d.Env)
		if err != nil {
			return "", err
		}
		v, _ = value.Store(&value.Context{Mode: value.AllowInvalidDates}, v, e.Type, t) // It fitted when it was given.
		key = value.DomainOf(t).AppendKey(append(key, 0), v)
	}
	return string(key), nil
}
