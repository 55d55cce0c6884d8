package codec

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Partitioning is a table's PARTITION BY clause. All rows stay in one tree, so a partition
// is only a condition: it decides which rows the table admits, and which ones DDL removes.
type Partitioning struct {
	Method     string      `json:"method"` // RANGE, LIST, HASH or KEY
	Linear     bool        `json:"linear,omitempty"`
	Expression Text        `json:"expression,omitempty"` // empty if there are Columns instead
	Columns    []string    `json:"columns,omitempty"`
	Partitions []Partition `json:"partitions"`
	Counted    bool        `json:"counted,omitempty"` // the partitions were given by their number alone
}

// Partition is one partition. Its bounds are rows of literals.
type Partition struct {
	Name    string   `json:"name"`
	Below   []Text   `json:"below,omitempty"`
	In      [][]Text `json:"in,omitempty"`
	Comment Text     `json:"comment,omitempty"`
}

// MaxValue is the bound above all values.
const MaxValue = "MAXVALUE"

// HasBounds reports whether each partition names its values.
func (p *Partitioning) HasBounds() bool { return p.Method == "RANGE" || p.Method == "LIST" }

// ByColumns reports whether the clause is RANGE COLUMNS or LIST COLUMNS.
func (p *Partitioning) ByColumns() bool { return p.HasBounds() && p.Expression == "" }

// Named returns a partition's position, or -1.
func (p *Partitioning) Named(name string) int {
	return slices.IndexFunc(p.Partitions, func(each Partition) bool { return strings.EqualFold(each.Name, name) })
}

// Admits returns the condition that a row has a partition, or nothing if every row has.
func (p *Partitioning) Admits() Text {
	last := len(p.Partitions) - 1
	switch {
	case !p.HasBounds() || p.Method == "RANGE" && p.Partitions[last].Below[0] == MaxValue:
		return ""
	case p.Method == "RANGE":
		return Text(below(p.operands(), p.Partitions[last].Below))
	}
	all := make([]int, len(p.Partitions))
	for i := range all {
		all[i] = i
	}
	return p.Holds(all...)
}

// Holds returns the condition, never NULL, that a row lies in one of some partitions. It is not for those by KEY.
func (p *Partitioning) Holds(positions ...int) Text {
	var terms []string
	for _, i := range positions {
		switch each, operands := p.Partitions[i], p.operands(); {
		case p.Method == "HASH":
			terms = append(terms, fmt.Sprintf("%s = %d", p.hash(), i))
		case p.Method == "LIST":
			for _, row := range each.In {
				terms = append(terms, equal(operands, row))
			}
		case i == 0:
			terms = append(terms, below(operands, each.Below))
		default:
			terms = append(terms, below(operands, each.Below)+" AND NOT "+below(operands, p.Partitions[i-1].Below))
		}
	}
	return Text(strings.Join(terms, " OR "))
}

func (p *Partitioning) operands() (operands []string) {
	if p.Expression != "" {
		return []string{string(p.Expression)}
	}
	for _, name := range p.Columns {
		operands = append(operands, syntax.QuoteName(name))
	}
	return operands
}

// below compares rows as partitions do, with NULL before all values.
func below(operands []string, bound []Text) string {
	switch {
	case len(operands) == 0:
		return "FALSE"
	case bound[0] == MaxValue:
		return "TRUE"
	}
	return fmt.Sprintf("(%[1]s IS NULL OR %[1]s < %[2]s OR %[1]s = %[2]s AND %[3]s)", operands[0], bound[0], below(operands[1:], bound[1:]))
}

func equal(operands []string, row []Text) string {
	all := make([]string, len(row))
	for i := range row {
		all[i] = fmt.Sprintf("%s <=> %s", operands[i], row[i])
	}
	return strings.Join(all, " AND ")
}

// hash returns the expression for the position of a row's partition. Values are read as signed, and NULL as the least.
func (p *Partitioning) hash() string {
	count, operand := len(p.Partitions), fmt.Sprintf("COALESCE(CAST(%s AS SIGNED), -9223372036854775808)", p.Expression)
	if !p.Linear {
		return fmt.Sprintf("ABS(%s %% %d)", operand, count)
	}
	mask := 1<<bits.Len(uint(count-1)) - 1
	return fmt.Sprintf("IF(%[1]s & %[2]d < %[3]d, %[1]s & %[2]d, %[1]s & %[4]d)", operand, mask, count, mask>>1)
}

func (p *Partitioning) clone() *Partitioning {
	if p == nil {
		return nil
	}
	c := *p
	c.Partitions = slices.Clone(p.Partitions)
	return &c
}

// consistent reports whether each partition has the bounds that the method needs.
func (p *Partitioning) consistent() bool {
	width := len(p.operands())
	return len(p.Partitions) > 0 && !slices.ContainsFunc(p.Partitions, func(each Partition) bool {
		return p.Method == "RANGE" && (width == 0 || len(each.Below) != width) ||
			slices.ContainsFunc(each.In, func(row []Text) bool { return len(row) != width })
	})
}
