package explain

import (
	"fmt"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// describe says what a node does, apart from its figures and its inputs.
func (s *speller) describe(node plan.Node) *operator {
	switch n := node.(type) {
	case *plan.Scan:
		return s.scan(n)
	case *plan.Generator:
		if n.Function != "" {
			return &operator{Operation: "Materialize table function " + n.Alias, Access: "materialized_table_function", Table: n.Alias}
		}
		return &operator{Operation: "Table scan on " + n.Alias, Access: "table", Table: n.Alias}
	case *plan.Filter:
		return &operator{Operation: "Filter: " + s.all(n.Conditions), Access: "filter", Condition: s.all(n.Conditions)}
	case *plan.Join:
		return join(n)
	case *plan.Lookup:
		return s.lookup(n)
	case *plan.Derived:
		return &operator{Operation: "Stream results of " + n.Source.Alias, Access: "stream", Table: n.Source.Alias}
	case *plan.Shared:
		return &operator{Operation: "Materialize CTE " + n.Common.Name + " if needed", Access: "materialize", Table: n.Common.Name}
	case *plan.Aggregate:
		return s.aggregate(n)
	case *plan.Distinct:
		return &operator{Operation: "Remove duplicates: " + s.list(n.Keys), Access: "remove_duplicates"}
	case *plan.Sort:
		return s.sort(n)
	case *plan.Limit:
		return &operator{Operation: s.limit(n.Source), Access: "limit"}
	case *plan.Window:
		return s.window(n.Source)
	case *plan.SetOperation:
		return setOperation(n)
	case *plan.Recursive:
		return &operator{Operation: "Repeat until convergence", Access: "materialize"}
	case *plan.Previous:
		return &operator{Operation: "Scan new records on " + n.Alias, Access: "scan_new_records", Table: n.Alias}
	}
	return &operator{Operation: "Rows fetched before execution", Access: fetchedEarly}
}

const fetchedEarly = "rows_fetched_before_execution"

var scanNames = map[access]struct{ text, json string }{
	indexScan:    {"index scan", "index_scan"},
	rangeScan:    {"index range scan", "index_range_scan"},
	indexMerge:   {"index merge", "index_merge"},
	fullText:     {"full-text index search", "full_text_search"},
	lookup:       {"index lookup", "index_lookup"},
	uniqueLookup: {"index lookup", "index_lookup"},
	constantRow:  {"index lookup", "index_lookup"},
}

var lockNames = map[rowstore.Lock]string{rowstore.ForShare: ", locking for share", rowstore.ForUpdate: ", locking for update"}

func (s *speller) scan(n *plan.Scan) *operator {
	name := n.Source.Table.Name()
	o := &operator{Operation: "Table scan on " + n.Source.Alias, Access: "table", Schema: name.Database, Table: name.Table}
	if n.Source.Alias != name.Table {
		o.Alias = n.Source.Alias
	}
	if kind := accessOf(n); kind != tableScan {
		s.indexAccess(o, n, kind)
	}
	if n.Reverse {
		o.Operation += " (reverse)"
	}
	if len(n.Conditions) > 0 {
		o.Condition = s.all(n.Conditions)
		o.Operation += ", with filter: " + o.Condition
	}
	o.Operation += lockNames[n.Source.Lock]
	return o
}

func (s *speller) indexAccess(o *operator, n *plan.Scan, kind access) {
	o.Access, o.IndexAccess, o.Covering = "index", scanNames[kind].json, isCovering(n)
	o.Index = strings.Join(mapped(keysOf(n), usedKey.name), ",")
	text := scanNames[kind].text
	if o.Covering {
		text = "covering " + text
	}
	if kind == uniqueLookup || kind == constantRow {
		text = "single-row " + text
	}
	o.Operation = fmt.Sprintf("%s on %s using %s", capitalized(text), n.Source.Alias, o.Index)
	for _, search := range n.Searches {
		o.Ranges = append(o.Ranges, s.ranges(n, search)...)
	}
	switch {
	case kind.isLookup():
		o.Lookup, o.References, o.Ranges = o.Ranges[0], s.references(n.Searches[0]), nil
		o.Operation += " (" + o.Lookup + ")"
	case len(o.Ranges) > 0:
		o.Operation += " over (" + strings.Join(o.Ranges, ") OR (") + ")"
	}
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

var joinNames = [...]string{
	logical.Inner: "inner join", logical.Left: "left join", logical.Semi: "semijoin", logical.Anti: "antijoin",
}

func join(n *plan.Join) *operator {
	kind := joinNames[n.Kind]
	o := &operator{Operation: "Nested loop " + kind, Access: "join", JoinType: kind, JoinAlgorithm: "nested_loop"}
	right := n.Right
	if filter, ok := right.(*plan.Filter); ok {
		right = filter.Input
	}
	if kept, ok := right.(*plan.Lookup); ok && len(kept.Build) > 0 {
		o.Operation, o.JoinAlgorithm = "Hash "+kind, "hash"
	}
	return o
}

func (s *speller) lookup(n *plan.Lookup) *operator {
	if len(n.Build) == 0 {
		return &operator{Operation: "Materialize", Access: "materialize"}
	}
	equalities := make([]string, len(n.Build))
	for i := range n.Build {
		equalities[i] = s.expression(n.Build[i]) + " = " + s.expression(n.Probe[i])
	}
	condition := strings.Join(equalities, ", ")
	return &operator{Operation: "Hash lookup (" + condition + ")", Access: "hash", Lookup: condition}
}

func (s *speller) aggregate(n *plan.Aggregate) *operator {
	o := &operator{Operation: "Aggregate", Access: "aggregate", GroupItems: s.each(n.Keys)}
	o.Functions = mapped(n.Calls, func(call logical.Call) string { return s.column(call.Column) })
	switch {
	case len(n.Keys) == 0:
	case n.Rollup != nil:
		o.Operation = "Group aggregate with rollup by " + s.list(n.Keys)
	case n.Sorted:
		o.Operation = "Group aggregate by " + s.list(n.Keys)
	default:
		o.Operation = "Hash aggregate by " + s.list(n.Keys)
	}
	if len(o.Functions) > 0 {
		o.Operation += ": " + strings.Join(o.Functions, ", ")
	}
	return o
}

func (s *speller) sort(n *plan.Sort) *operator {
	o := &operator{Access: "sort", SortFields: s.order(n.Keys)}
	if o.Operation = "Sort: " + strings.Join(o.SortFields, ", "); n.Top != nil {
		o.Operation += ", keeping only the rows within the limit"
	} else if n.Unique {
		o.Operation += ", removing duplicates"
	}
	return o
}

func (s *speller) limit(n *logical.Limit) string {
	if n.Offset != nil {
		return fmt.Sprintf("Limit/Offset: %s/%s row(s)", s.expression(n.Count), s.expression(n.Offset))
	}
	return fmt.Sprintf("Limit: %s row(s)", s.expression(n.Count))
}

func (s *speller) window(n *logical.Window) *operator {
	var clauses []string
	if len(n.Partition) > 0 {
		clauses = append(clauses, "PARTITION BY "+s.list(n.Partition))
	}
	if len(n.Order) > 0 {
		clauses = append(clauses, "ORDER BY "+strings.Join(s.order(n.Order), ", "))
	}
	o := &operator{Access: "window"}
	o.Functions = mapped(n.Calls, func(call logical.WindowCall) string { return s.column(call.Column) })
	o.Operation = fmt.Sprintf("Window aggregate: %s OVER (%s)", strings.Join(o.Functions, ", "), strings.Join(clauses, " "))
	return o
}

var setNames = [...]string{logical.Union: "union", logical.Intersect: "intersect", logical.Except: "except"}

func setOperation(n *plan.SetOperation) *operator {
	if n.Kind == logical.Union {
		return &operator{Operation: "Append", Access: "append"}
	}
	o := &operator{Operation: capitalized(setNames[n.Kind]), Access: "materialize"}
	if n.All {
		o.Operation += " all"
	}
	return o
}
