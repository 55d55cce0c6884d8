package ddl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// maxPartitions is MySQL's limit.
const maxPartitions = 8192

// partition applies the statement's clauses on partitions, and checks the result against the rest of the draft.
func (d *draft) partition() (err error) {
	if clause := d.statement.Table.Partitioning; clause != nil {
		err = d.partitionBy(clause)
	} else if change := d.statement.Table.PartitionChange; change != nil {
		err = d.changePartitions(change)
	}
	if err == nil && d.statement.Table.Partitioning == nil && slices.ContainsFunc(d.columns, d.retypesPartitions) {
		err = d.followPartitionTypes()
	}
	p := d.table.Partitioning
	switch {
	case err != nil || p == nil:
		return err
	case d.temporary:
		return sqlerr.New(temporaryPartitioned, "Cannot create temporary table with partitions")
	case len(d.foreignKeys) > 0:
		return sqlerr.New(partitionedForeignKey, "Foreign keys are not yet supported in conjunction with partitioning")
	case len(p.Partitions) > maxPartitions:
		return errTooManyPartitions()
	case p.Expression == "" && p.Columns == nil && !slices.ContainsFunc(d.indexes, func(x *index) bool { return x.IsUnique() }):
		return errNoPartitionColumn()
	}
	for i, each := range p.Partitions {
		if p.Named(each.Name) != i {
			return sqlerr.New(duplicatePartition, "Duplicate partition name %s", each.Name)
		}
	}
	return d.checkPartitionKeys()
}

func errTooManyPartitions() error {
	return sqlerr.New(tooManyPartitions, "Too many partitions (including subpartitions) were defined")
}

func (d *draft) removesPartitioning() bool {
	change := d.statement.Table.PartitionChange
	return change != nil && change.Verb == "REMOVE"
}

// partitionsBy reports whether a column decides a row's partition.
func (d *draft) partitionsBy(column string) bool {
	p := d.table.Partitioning
	if p == nil {
		return false
	}
	operand, _ := storedFormula(p.Expression) // One that is damaged fails each write.
	return refersTo(operand.tree, column) || slices.ContainsFunc(p.Columns, func(name string) bool { return strings.EqualFold(name, column) })
}

// checkPartitionKeys keeps MySQL's rule, so that a dump restores there.
func (d *draft) checkPartitionKeys() error {
	for _, c := range d.columns {
		lacks := func(x *index) bool {
			return x.IsUnique() && !slices.ContainsFunc(x.parts, func(p *part) bool { return p.column == c && p.prefix == 0 })
		}
		if x := first(d.indexes, lacks); x != nil && d.partitionsBy(c.name) {
			what := map[codec.IndexKind]string{codec.Primary: "PRIMARY KEY", codec.Unique: "UNIQUE INDEX"}[x.Kind]
			return sqlerr.New(keyLacksPartitionColumn, "A %s must include all columns in the table's partitioning function", what)
		}
	}
	return nil
}

func (d *draft) partitionBy(clause *syntax.Partitioning) error {
	p := &codec.Partitioning{Method: clause.Method, Linear: clause.Linear, Counted: clause.Partitions == nil}
	d.table.Partitioning = p
	for _, name := range clause.Columns {
		c := d.columnNamed(name)
		if c == nil {
			return errNoPartitionColumn()
		}
		if err := d.checkPartitionColumn(c); err != nil {
			return err
		}
		p.Columns = append(p.Columns, c.name)
	}
	if clause.Expression != nil {
		if err := d.partitionByExpression(clause.Expression); err != nil {
			return err
		}
	} else if p.Columns == nil && p.ByColumns() {
		return errNoPartitionColumn()
	}
	switch {
	case clause.Count < 0:
		return sqlerr.New(noPartitions, "Number of partitions = 0 is not an allowed value")
	case p.Counted && p.HasBounds():
		return errPartitionsUndefined(p)
	case p.Counted:
		return d.addCounted(max(clause.Count, 1))
	case clause.Count != 0 && clause.Count != len(clause.Partitions):
		return sqlerr.New(sqlerr.Syntax, "Wrong number of partitions defined, mismatch with previous setting")
	}
	return d.insertPartitions(0, clause.Partitions)
}

func (d *draft) checkPartitionColumn(c *column) error {
	p := d.table.Partitioning
	if t := c.Type; t.Base == value.Text || t.Base >= value.JSON || p.ByColumns() && (t.IsFloat() || t.Base == value.Decimal) {
		return errPartitionType(c.name)
	}
	return nil
}

func errPartitionType(column string) error {
	return sqlerr.New(wrongPartitionType, "Field '%s' is of a not allowed type for this type of partitioning", column)
}

func errNoPartitionColumn() error {
	return sqlerr.New(noPartitionColumn, "Field in list of fields for partition function not found in table")
}

func errPartitionsUndefined(p *codec.Partitioning) error {
	return sqlerr.New(partitionsUndefined, "For %s partitions each partition must be defined", p.Method)
}

func (d *draft) partitionByExpression(tree ast.Expr) error {
	e, err := d.bindExpression(tree, partitionUse, d.name.Table)
	switch {
	case err != nil:
		return err
	case len(references(tree)) == 0:
		return sqlerr.New(constantPartitionFunction, "Constant, random or timezone-dependent expressions in (sub)partitioning function are not allowed")
	case !e.Type.IsInteger() && (e.Type.Base != value.Decimal || e.Type.Scale > 0):
		if name, ok := tree.(*ast.ColName); ok {
			return errPartitionType(name.Name.String())
		}
		return sqlerr.New(wrongPartitionFunction, "The PARTITION function returns the wrong type")
	}
	d.table.Partitioning.Expression = d.spell(e)
	return nil
}

func (d *draft) addCounted(count int) error {
	if count > maxPartitions {
		return errTooManyPartitions()
	}
	p := d.table.Partitioning
	for range count {
		p.Partitions = append(p.Partitions, codec.Partition{Name: "p" + strconv.Itoa(len(p.Partitions))})
	}
	return nil
}

func (d *draft) changePartitions(change *syntax.PartitionChange) error {
	p := d.table.Partitioning
	if p == nil {
		return sqlerr.New(notPartitioned, "Partition management on a not partitioned table is not possible")
	}
	var named []int
	for _, name := range change.Names {
		position := p.Named(name)
		if position < 0 && change.Verb == "TRUNCATE" {
			return sqlerr.New(unknownPartition, "Unknown partition '%s' in table '%s'", name, d.name.Table)
		}
		if position < 0 || slices.Contains(named, position) {
			return sqlerr.New(wrongPartitionList, "Error in list of partitions to %s", change.Verb)
		}
		named = append(named, position)
	}
	switch change.Verb {
	case "REMOVE":
		d.table.Partitioning = nil
	case "ADD":
		if change.Partitions == nil && p.HasBounds() {
			return errPartitionsUndefined(p)
		}
		p.Counted = p.Counted && change.Partitions == nil
		return cmp.Or(d.addCounted(change.Count), d.insertPartitions(len(p.Partitions), change.Partitions))
	case "COALESCE":
		return coalesce(p, change.Count)
	case "REORGANIZE":
		return d.reorganize(named, change.Partitions)
	default:
		return d.emptyPartitions(named, change.Verb == "DROP")
	}
	return nil
}

// reorganize puts some partitions in the place of others. Ranges must cover what they did, and only the last may grow.
func (d *draft) reorganize(named []int, given []syntax.Partition) error {
	p := d.table.Partitioning
	position, old := slices.Min(append(named, len(p.Partitions))), slices.Clone(p.Partitions)
	ranges, last := p.Method == "RANGE" && len(named) > 0 && len(given) > 0, position+len(named)-1
	if ranges && slices.Max(named) != last {
		return sqlerr.New(notConsecutive, "When reorganizing a set of partitions they must be in consecutive order")
	}
	removePartitions(p, named)
	p.Counted = false
	if err := d.insertPartitions(position, given); err != nil || !ranges {
		return err
	}
	before, err := d.boundKey(old[last].Below)
	if err != nil {
		return err
	}
	after, err := d.boundKey(p.Partitions[position+len(given)-1].Below)
	if err == nil && (after < before || after > before && last < len(old)-1) {
		return sqlerr.New(rangesChanged,
			"Reorganize of range partitions cannot change total ranges except for last partition where it can extend the range")
	}
	return err
}

func coalesce(p *codec.Partitioning, count int) error {
	switch {
	case p.HasBounds():
		return sqlerr.New(coalesceNeedsHash, "COALESCE PARTITION can only be used on HASH/KEY partitions")
	case count < 0:
		return sqlerr.New(coalesceNothing, "At least one partition must be coalesced")
	case count >= len(p.Partitions):
		return errLastPartition()
	}
	p.Partitions = p.Partitions[:len(p.Partitions)-count]
	return nil
}

func errLastPartition() error {
	return sqlerr.New(lastPartition, "Cannot remove all partitions, use DROP TABLE instead")
}

// emptyPartitions discards the rows of some partitions, or of all if none is named.
func (d *draft) emptyPartitions(named []int, drops bool) error {
	p := d.table.Partitioning
	switch all := len(named) == 0 || len(named) == len(p.Partitions); {
	case drops && !p.HasBounds():
		return sqlerr.New(dropNeedsBounds, "DROP PARTITION can only be used on RANGE/LIST partitions")
	case drops && all:
		return errLastPartition()
	case all:
		d.discards = "1"
	case p.Method == "KEY":
		return sqlerr.Unsupported("TRUNCATE PARTITION for some of the partitions by KEY")
	default:
		d.discards = p.Holds(named...)
	}
	if drops {
		removePartitions(p, named)
	}
	return nil
}

func removePartitions(p *codec.Partitioning, positions []int) {
	for _, position := range slices.Backward(slices.Sorted(slices.Values(positions))) {
		p.Partitions = slices.Delete(p.Partitions, position, position+1)
	}
}
