package bind

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	unknownPartition sqlerr.Code = 1735
	notPartitioned   sqlerr.Code = 1747
)

// choosePartitions keeps the rows of a table that lie in the named partitions.
func (b *binder) choosePartitions(table relation, names ast.Partitions) (relation, error) {
	s := table.sources[0]
	if s.scan == nil || s.scan.Table.Definition.Partitioning == nil {
		return table, sqlerr.New(notPartitioned, "PARTITION () clause on non partitioned table")
	}
	p := s.scan.Table.Definition.Partitioning
	var chosen []int
	for _, name := range names {
		position := p.Named(name.String())
		if position < 0 {
			return table, sqlerr.New(unknownPartition, "Unknown partition '%s' in table '%s'", name.String(), s.alias)
		}
		if !slices.Contains(chosen, position) {
			chosen = append(chosen, position)
		}
	}
	switch {
	case len(chosen) == len(p.Partitions):
		return table, nil
	case p.Method == "KEY":
		return table, sqlerr.Unsupported("choosing some of the partitions by KEY")
	}
	s.partitions = p.Holds(chosen...)
	tree, err := ParseStored(s.partitions)
	if err != nil {
		return table, err
	}
	condition, err := Row(b.x, s.alias, s.rowColumns(), tree)
	if err == nil {
		table.node = filtered(table.node, appendConjuncts(nil, b.x.Truth(condition)))
	}
	return table, err
}

func (s *source) rowColumns() []RowColumn {
	columns := make([]RowColumn, len(s.columns))
	for i, c := range s.columns {
		columns[i] = RowColumn{c.name, c.value}
	}
	return columns
}
