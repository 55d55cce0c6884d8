package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// The notes of the Extra column that several operators leave.
const (
	usingWhere     = "Using where"
	usingTemporary = "Using temporary"
)

// block is one query block of the traditional form.
type block struct {
	id         int
	selectType string
	tables     []*table
	// branches are the further blocks of a set operation that it starts, and inner its subqueries and derived tables.
	branches, inner []*block
}

// table is one row of the traditional form. What is empty is shown as NULL.
type table struct {
	name                          string
	access                        access
	possible, keys, lengths, refs []string
	estimated                     bool
	examined, kept                float64
	extra                         []string
}

func (t *table) note(extra string) {
	if !slices.Contains(t.extra, extra) {
		t.extra = append(t.extra, extra)
	}
}

// lister puts the tables of a plan in their blocks.
type lister struct {
	*speller
	subqueriesSeen map[*plan.Subquery]bool
	commonsSeen    map[*plan.Common]bool
	highest        int // of the blocks' ids so far
}

func (l *lister) block(id int, selectType string, q plan.Query) *block {
	b := &block{id: id, selectType: selectType}
	l.highest = max(l.highest, id)
	l.add(b, q.Root)
	l.addSubqueries(b, q.Outputs)
	return b
}

// add lists the tables under a node, and notes on them what the node does.
func (l *lister) add(b *block, node plan.Node) {
	first := len(b.tables)
	switch n := node.(type) {
	case *plan.Scan:
		b.tables = append(b.tables, l.scan(n))
	case *plan.Generator:
		b.tables = append(b.tables, whole(n.Alias, n))
		if n.Function != "" {
			b.tables[first].note("Table function: " + n.Function)
		}
	case *plan.Previous:
		b.tables = append(b.tables, whole(n.Alias, n))
		b.tables[first].note("Recursive")
	case *plan.Derived:
		b.tables = append(b.tables, whole(fmt.Sprintf("<derived%d>", n.Source.Block), n))
		if shared, ok := n.Input.(*plan.Shared); !ok || !l.commonsSeen[shared.Common] {
			b.inner = append(b.inner, l.block(n.Source.Block, "DERIVED", plan.Query{Root: n.Input}))
		}
	case *plan.Shared:
		if !l.commonsSeen[n.Common] {
			l.commonsSeen[n.Common] = true
			l.add(b, n.Common.Root)
		} else {
			b.tables = append(b.tables, whole(n.Common.Name, n))
		}
	case *plan.SetOperation:
		l.addBranches(b, strings.ToUpper(setNames[n.Kind]), n.Branches...)
	case *plan.Recursive:
		l.addBranches(b, "UNION", n.Anchor, n.Step)
	case *plan.Join:
		l.addJoin(b, n)
	default:
		for _, input := range plan.Inputs(node) {
			l.add(b, input)
		}
		if len(b.tables) > first {
			annotate(node, b.tables[first:])
		}
	}
	l.addSubqueries(b, evaluatedBy(node))
}

func annotate(node plan.Node, tables []*table) {
	first, last := tables[0], tables[len(tables)-1]
	switch n := node.(type) {
	case *plan.Filter:
		last.note(usingWhere)
		if before := n.Input.Estimated().Rows; before > 0 {
			last.kept *= n.Rows / before
		}
	case *plan.Lookup:
		last.note("Using join buffer (hash join)")
	case *plan.Sort:
		first.note("Using filesort")
	case *plan.Distinct:
		first.note(usingTemporary)
	case *plan.Aggregate:
		if !n.Sorted {
			first.note(usingTemporary)
		}
	}
}

func (l *lister) addJoin(b *block, n *plan.Join) {
	l.add(b, n.Left)
	left := len(b.tables)
	if l.add(b, n.Right); len(b.tables) == left {
		return
	}
	switch last := b.tables[len(b.tables)-1]; {
	case n.Kind == logical.Anti:
		last.note("Not exists")
	case n.Kind == logical.Semi && left > 0:
		last.note("FirstMatch(" + b.tables[left-1].name + ")")
	}
}

func (l *lister) addBranches(b *block, selectType string, branches ...plan.Query) {
	l.add(b, branches[0].Root)
	l.addSubqueries(b, branches[0].Outputs)
	for _, branch := range branches[1:] {
		id := blockOf(branch.Root)
		if id == math.MaxInt {
			id = l.highest + 1
		}
		b.branches = append(b.branches, l.block(id, selectType, branch))
	}
}

// blockOf returns the number of the outermost block that names a table under the node, or the largest int.
func blockOf(node plan.Node) int {
	switch n := node.(type) {
	case *plan.Scan:
		return n.Source.Block
	case *plan.Generator:
		return n.Block
	case *plan.Derived:
		return n.Source.Parent
	}
	return slices.Min(append(mapped(plan.Inputs(node), blockOf), math.MaxInt))
}

func (l *lister) addSubqueries(b *block, expressions []*expr.Expr) {
	for _, subquery := range l.subqueries(expressions) {
		if l.subqueriesSeen[subquery] {
			continue
		}
		l.subqueriesSeen[subquery] = true
		selectType := "SUBQUERY"
		if len(subquery.Key) > 0 {
			selectType = "DEPENDENT SUBQUERY"
		} else if !subquery.Cached {
			selectType = "UNCACHEABLE SUBQUERY"
		}
		query := plan.Query{Root: subquery.Rows, Outputs: subquery.Source.Outputs}
		b.inner = append(b.inner, l.block(subquery.Source.Block, selectType, query))
	}
}

// whole returns the row of a table that has no index.
func whole(name string, node plan.Node) *table {
	rows := node.Estimated().Rows
	return &table{name: name, access: tableScan, estimated: true, examined: rows, kept: rows}
}

func (l *lister) scan(n *plan.Scan) *table {
	keys := keysOf(n)
	t := &table{
		name: n.Source.Alias, access: accessOf(n), estimated: true, examined: n.Examined, kept: n.Examined,
		possible: mapped(n.Candidates, func(index *rowstore.Index) string { return index.Name }),
		keys:     mapped(keys, usedKey.name),
		lengths:  mapped(keys, func(key usedKey) string { return strconv.FormatInt(key.length(), 10) }),
	}
	if t.access.isLookup() {
		t.refs = l.references(n.Searches[0])
	}
	if t.access == indexMerge {
		t.note("Using union(" + strings.Join(t.keys, ",") + ")")
	}
	if len(n.Conditions) > 0 {
		t.kept = min(n.Rows, n.Examined)
		t.note(usingWhere)
	}
	if n.Reverse {
		t.note("Backward index scan")
	}
	if isCovering(n) {
		t.note("Using index")
	}
	return t
}
