package syntax

import (
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Partitioning is a PARTITION BY clause. The library's grammar drops most of it.
type Partitioning struct {
	Method     string // RANGE, LIST, HASH or KEY
	Linear     bool
	Expression ast.Expr // nil if there are Columns instead
	Columns    []string
	Count      int // of PARTITIONS; 0 if not given
	Partitions []Partition
}

// Partition is the definition of one partition.
type Partition struct {
	Name    string
	Comment string
	// Below is the row after VALUES LESS THAN, in which nil is MAXVALUE. In lists the rows after VALUES IN.
	Below []ast.Expr
	In    [][]ast.Expr
}

// PartitionChange is a clause of ALTER TABLE on its partitions.
type PartitionChange struct {
	Verb       string   // ADD, DROP, TRUNCATE, COALESCE, REORGANIZE or REMOVE
	Names      []string // nil for ALL
	Count      int
	Partitions []Partition // to add, or to reorganize into
}

// readPartitioning takes a PARTITION BY clause out of s, if it has one, and returns where it was.
func (r *reading) readPartitioning(s span) span {
	first := r.find(s, "PARTITION")
	if !r.is(first+1, "BY") || first == s.end {
		return span{s.end, s.end}
	}
	p := &Partitioning{Linear: r.is(first+2, "LINEAR")}
	i := r.skip(first+2, "LINEAR")
	p.Method = strings.ToUpper(r.text(i))
	if !r.isAny(i, "HASH", "KEY") && (p.Linear || !r.isAny(i, "RANGE", "LIST")) {
		r.unexpected(i)
	}
	byColumns := r.is(i, "KEY") || r.is(i+1, "COLUMNS")
	if i = r.skip(i+1, "COLUMNS"); r.is(i, "ALGORITHM", "=") {
		i += 3
	}
	switch {
	case !r.is(i, "("):
		r.unexpected(i)
	case byColumns:
		p.Columns = r.names(r.inside(i))
	default:
		p.Expression = r.expression(r.inside(i))
	}
	if i = r.next(i); r.is(i, "PARTITIONS") {
		p.Count, i = r.count(i+1), i+2
	}
	if r.is(i, "SUBPARTITION") {
		r.refuse("subpartitions")
	}
	if r.is(i, "(", "PARTITION") {
		p.Partitions, i = r.partitions(i), r.next(i)
	}
	r.Table.Partitioning = p
	return span{first, i}
}

func (r *reading) names(s span) (names []string) {
	for _, item := range r.items(s) {
		name, next := r.requiredName(item.first)
		if next != item.end {
			r.unexpected(next)
		}
		names = append(names, name)
	}
	return names
}

// count reads a number of partitions. It gives -1 for a zero, since 0 means that there was none.
func (r *reading) count(i int) int {
	n, err := strconv.ParseUint(r.text(i), 10, 31)
	if err != nil {
		r.unexpected(i)
	}
	if n == 0 {
		return -1
	}
	return int(n)
}

// partitions reads the list that opens at token i.
func (r *reading) partitions(i int) (list []Partition) {
	for _, item := range r.items(r.inside(i)) {
		if !r.is(item.first, "PARTITION") {
			r.unexpected(item.first)
		}
		var p Partition
		p.Name, i = r.requiredName(item.first + 1)
		switch {
		case r.is(i, "VALUES", "LESS", "THAN", "MAXVALUE"):
			p.Below, i = []ast.Expr{nil}, i+4
		case r.is(i, "VALUES", "LESS", "THAN", "("):
			p.Below, i = r.boundRow(r.inside(i+3)), r.next(i+3)
		case r.is(i, "VALUES", "IN", "("):
			for _, row := range r.items(r.inside(i + 2)) {
				if r.is(row.first, "(") && r.next(row.first) == row.end {
					row = r.inside(row.first)
				}
				p.In = append(p.In, r.boundRow(row))
			}
			i = r.next(i + 2)
		}
		r.partitionOptions(&p, span{i, item.end})
		list = append(list, p)
	}
	return list
}

func (r *reading) boundRow(s span) (row []ast.Expr) {
	for _, item := range r.items(s) {
		if r.is(item.first, "MAXVALUE") && item.end == item.first+1 {
			row = append(row, nil)
		} else {
			row = append(row, r.expression(item))
		}
	}
	if row == nil {
		r.unexpected(s.first)
	}
	return row
}

func (r *reading) partitionOptions(p *Partition, s span) {
	for i := s.first; i < s.end && r.err == nil; i++ {
		i = r.skip(i, "STORAGE")
		value := r.skip(i+1, "=")
		switch {
		case r.is(i, "COMMENT"):
			p.Comment = r.value(value)
		case r.is(i, "ENGINE"), r.is(i, "DATA", "DIRECTORY"), r.is(i, "INDEX", "DIRECTORY"):
			value = r.readOption(i) - 1
		case r.is(i, "("):
			r.refuse("subpartitions")
		case !r.isAny(i, "MAX_ROWS", "MIN_ROWS", "TABLESPACE", "NODEGROUP"):
			r.unexpected(i)
		}
		i = value
	}
}

// readPartitionChange takes the clause on partitions, which ends an ALTER TABLE, and returns where it starts.
func (r *reading) readPartitionChange(s span) int {
	if clause := r.readPartitioning(s); clause.first < s.end {
		if clause.end < s.end {
			r.unexpected(clause.end)
		}
		return clause.first
	}
	if s.end-2 >= s.first && r.is(s.end-2, "REMOVE", "PARTITIONING") {
		r.Table.PartitionChange = &PartitionChange{Verb: "REMOVE"}
		return s.end - 2
	}
	word := r.find(s, "PARTITION")
	if word == s.end {
		return s.end
	}
	change, i := &PartitionChange{Verb: strings.ToUpper(r.text(word - 1))}, r.skip(r.skip(word+1, "NO_WRITE_TO_BINLOG"), "LOCAL")
	switch into := r.find(span{i, s.end}, "INTO"); {
	case change.Verb == "ADD" && r.is(i, "PARTITIONS"):
		change.Count = r.count(i + 1)
	case change.Verb == "ADD" && r.is(i, "(") && r.next(i) == s.end:
		change.Partitions = r.partitions(i)
	case change.Verb == "COALESCE":
		change.Count = r.count(i)
	case change.Verb == "TRUNCATE" && r.is(i, "ALL"):
	case (change.Verb == "DROP" || change.Verb == "TRUNCATE") && i < s.end:
		change.Names = r.names(span{i, s.end})
	case change.Verb == "REORGANIZE" && r.is(into+1, "("):
		change.Names, change.Partitions = r.names(span{i, into}), r.partitions(into+1)
	case r.isAny(word-1, "EXCHANGE", "DISCARD", "IMPORT", "ANALYZE", "CHECK", "OPTIMIZE", "REBUILD", "REPAIR"):
		r.refuse(change.Verb + " PARTITION")
	default:
		r.unexpected(i)
	}
	r.Table.PartitionChange = change
	return word - 1
}
