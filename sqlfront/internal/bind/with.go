package bind

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// commonTable is one table of a WITH clause. A plain one is bound anew for each reader, as
// a view is. Any other is bound once, and its readers share its rows.
type commonTable struct {
	name      string
	tree      ast.SelectStatement
	columns   ast.Columns
	recursive bool
	scope     *scope       // around the WITH
	previous  *commonTable // the table before it, in this clause or an enclosing one

	shared *logical.Common
	bound  *query
	// recursion is set while a recursive table's own query is bound.
	recursion *recursion
}

// recursion is what the recursive blocks of a common table expression know of it.
type recursion struct {
	anchor *query // nil while the anchor itself is bound
	round  expr.ColumnID
	outer  *scope // of its blocks
	// readers are the blocks that have named the table.
	readers map[*block]bool
}

// with makes the tables of a clause, which may be nil, visible until leave is called.
func (b *binder) with(clause *ast.With) (leave func(), _ error) {
	before := b.tables
	leave = func() { b.tables = before }
	if clause == nil {
		return leave, nil
	}
	var names []string
	for _, each := range clause.Ctes {
		name := each.As.String()
		subquery, ok := each.Expr.(*ast.Subquery)
		if !ok {
			return leave, sqlerr.Unsupported("this form of common table expression")
		}
		if hasName(names, name) {
			return leave, errDuplicateAlias(name)
		}
		names = append(names, name)
		b.tables = &commonTable{
			name: name, tree: subquery.Select, columns: each.Columns, scope: b.scope, previous: b.tables,
			recursive: clause.Recursive && namesTable(subquery.Select, name),
		}
	}
	return leave, nil
}

// namesTable reports whether a tree has a name in a FROM clause, without a database.
func namesTable(tree ast.SQLNode, name string) (found bool) {
	syntax.Visit(tree, func(node any) {
		if aliased, ok := node.(*ast.AliasedTableExpr); ok {
			table, ok := aliased.Expr.(ast.TableName)
			found = found || ok && table.DbQualifier.IsEmpty() && strings.EqualFold(table.Name.String(), name)
		}
	})
	return found
}

func (b *binder) findCommonTable(name ast.TableName) *commonTable {
	for t := b.tables; t != nil && name.DbQualifier.IsEmpty(); t = t.previous {
		if strings.EqualFold(t.name, name.Name.String()) {
			return t
		}
	}
	return nil
}

func (b *binder) readCommonTable(t *commonTable, alias string) (relation, error) {
	if t.recursion != nil {
		return b.readPreviousRound(t, alias)
	}
	first := expr.ColumnID(len(b.Columns))
	if t.shared == nil {
		q, err := b.commonQuery(t)
		if err != nil {
			return relation{}, err
		}
		summary := b.Summarize(q.Query)
		if isPlain(q.Root) && !summary.Volatile && !t.readsAnother() {
			return b.asTable(q, first, alias, t.columns)
		}
		t.bound, t.shared = q, &logical.Common{Query: q.Query, Name: t.name, Outer: summary.Outer}
		t.shared.Columns = columnIDs(b.copyColumns(q).Outputs)
	}
	q := b.copyColumns(t.bound)
	q.Root = &logical.Shared{Common: t.shared, Columns: columnIDs(q.Outputs)}
	return b.asTable(q, first, alias, t.columns)
}

// copyColumns returns a query, without a root, that has a new column for each output of another.
func (b *binder) copyColumns(from *query) *query {
	q := &query{number: from.number}
	for i, e := range from.Outputs {
		q.add(from.names[i], b.columnLike(from.names[i], e), from.origins[i])
	}
	return q
}

// readsAnother reports whether the table's query names an earlier one twice. Binding each
// reader anew could then take exponential time.
func (t *commonTable) readsAnother() bool {
	readers := 0
	syntax.Visit(t.tree, func(node any) {
		if aliased, ok := node.(*ast.AliasedTableExpr); ok {
			name, _ := aliased.Expr.(ast.TableName)
			for other := t.previous; other != nil; other = other.previous {
				if strings.EqualFold(other.name, name.Name.String()) {
					readers++
				}
			}
		}
	})
	return readers > 1
}

// isPlain reports whether a tree only filters and joins.
func isPlain(node logical.Node) bool {
	switch node.(type) {
	case *logical.Scan, *logical.Filter, *logical.Join, *logical.Derived, *logical.Project, logical.One:
	default:
		return false
	}
	for _, input := range node.Parts().Inputs {
		if !isPlain(input) {
			return false
		}
	}
	return true
}

// commonQuery binds a table's query where its WITH stands.
func (b *binder) commonQuery(t *commonTable) (*query, error) {
	defer b.within(t.scope)()
	defer func(before *commonTable) { b.tables = before }(b.tables)
	if !t.recursive {
		b.tables = t.previous
		return b.query(t.tree)
	}
	b.tables, t.recursion = t, &recursion{outer: t.scope, readers: map[*block]bool{}}
	defer func() { t.recursion = nil }()
	return b.recursiveQuery(t)
}

func (b *binder) recursiveQuery(t *commonTable) (*query, error) {
	union, ok := unwrapped(t.tree).(*ast.SetOp)
	if !ok || setKinds[union.Type].kind != logical.Union {
		return nil, sqlerr.New(recursionNeedsUnion, "Recursive Common Table Expression '%s' should contain a UNION", t.name)
	}
	if len(union.OrderBy) > 0 {
		return nil, sqlerr.Unsupported("ORDER BY over UNION in recursive Common Table Expression")
	}
	leaveWith, err := b.with(union.With)
	if err != nil {
		return nil, err
	}
	defer leaveWith()
	node := &logical.Recursive{}
	// The recursive blocks are the last ones. What is left of them is the anchor.
	var steps []ast.SelectStatement
	var anchorTree ast.SelectStatement
	for rest := union; rest != nil && setKinds[rest.Type].kind == logical.Union && namesTable(rest.Right, t.name); {
		steps = append([]ast.SelectStatement{rest.Right}, steps...)
		node.Distinct = node.Distinct || !setKinds[rest.Type].all
		anchorTree = rest.Left
		rest, _ = rest.Left.(*ast.SetOp)
	}
	if anchorTree == nil {
		return nil, errNoAnchor(t)
	}
	anchor, err := b.query(anchorTree)
	if err == nil {
		err = anchor.rename(t.columns)
	}
	if err != nil {
		return nil, err
	}
	for i, e := range anchor.Outputs {
		anchor.Outputs[i], anchor.origins[i] = nullable(e), Origin{}
	}
	node.Anchor, node.Round = anchor.Query, b.newColumn("round", value.BigIntType, false).Column
	t.recursion.anchor, t.recursion.round = anchor, node.Round
	if node.Step, err = b.recursiveSteps(t, steps); err != nil {
		return nil, err
	}
	q := b.copyColumns(anchor)
	node.Columns = columnIDs(q.Outputs)
	q.Root, err = b.limited(node, union.Limit)
	return q, err
}

// recursiveSteps returns the union of the recursive blocks, with the anchor's types.
func (b *binder) recursiveSteps(t *commonTable, trees []ast.SelectStatement) (logical.Query, error) {
	anchor := t.recursion.anchor
	united := b.copyColumns(anchor)
	union := &logical.SetOperation{Kind: logical.Union, All: true, Columns: columnIDs(united.Outputs)}
	for _, tree := range trees {
		step, err := b.query(tree)
		if err == nil {
			err = checkStep(t, step)
		}
		if err != nil {
			return logical.Query{}, err
		}
		for i, e := range step.Outputs {
			step.Outputs[i] = b.x.Store(e, anchor.Outputs[i].Type, anchor.names[i])
		}
		union.Branches = append(union.Branches, step.Query)
	}
	if len(trees) == 1 {
		return union.Branches[0], nil
	}
	return logical.Query{Root: union, Outputs: united.Outputs}, nil
}

func checkStep(t *commonTable, step *query) error {
	if len(step.Outputs) != len(t.recursion.anchor.Outputs) {
		return errColumnCountDiffers()
	}
	if _, combined := step.Root.(*logical.SetOperation); combined {
		return sqlerr.New(recursionInSetOperand, "Recursive table reference in EXCEPT or INTERSECT operand is not allowed.")
	}
	if s := step.scope; s != nil && (s.grouped() || len(s.windows) > 0) {
		return sqlerr.New(recursionAggregates,
			"Recursive Common Table Expression '%s' can contain neither aggregation nor window functions in recursive query block", t.name)
	}
	switch step.Root.(type) {
	case *logical.Sort, *logical.Limit, *logical.Distinct:
		return sqlerr.Unsupported("ORDER BY / LIMIT / SELECT DISTINCT in recursive query block of Common Table Expression")
	}
	if previousMayBeMissing(step.Root, false) {
		return sqlerr.New(recursionJoinOrder, "In recursive query block of Recursive Common Table Expression '%s', the recursive table "+
			"must neither be in the right argument of a LEFT JOIN, nor be forced to be non-first with join order hints", t.name)
	}
	return nil
}

// previousMayBeMissing reports whether a recursive table stands on the right of a left join.
func previousMayBeMissing(node logical.Node, onRight bool) bool {
	switch n := node.(type) {
	case *logical.Previous:
		return onRight
	case *logical.Filter:
		return previousMayBeMissing(n.Input, onRight)
	case *logical.Join:
		return previousMayBeMissing(n.Left, onRight) || previousMayBeMissing(n.Right, onRight || n.Kind == logical.Left)
	}
	return false
}

func errNoAnchor(t *commonTable) error {
	return sqlerr.New(recursionNoAnchor,
		"Recursive Common Table Expression '%s' should have one or more non-recursive query blocks followed by one or more recursive ones", t.name)
}

// readPreviousRound binds a recursive table inside its own query.
func (b *binder) readPreviousRound(t *commonTable, alias string) (relation, error) {
	r := t.recursion
	if r.anchor == nil {
		return relation{}, errNoAnchor(t)
	}
	if b.scope.outer != r.outer || r.readers[b.scope.block] {
		return relation{}, sqlerr.New(recursionOnce, "In recursive query block of Recursive Common Table Expression '%s', "+
			"the recursive table must be referenced only once, and not in any subquery", t.name)
	}
	r.readers[b.scope.block] = true
	q := b.copyColumns(r.anchor)
	s := &source{alias: alias}
	for i, e := range q.Outputs {
		s.columns = append(s.columns, column{name: q.names[i], value: e, origin: Origin{Table: alias}})
	}
	return relationOf(&logical.Previous{Alias: alias, Round: r.round, Columns: columnIDs(q.Outputs)}, s), nil
}

func unwrapped(tree ast.SelectStatement) ast.SelectStatement {
	for {
		parenthesized, ok := tree.(*ast.ParenSelect)
		if !ok {
			return tree
		}
		tree = parenthesized.Select
	}
}
