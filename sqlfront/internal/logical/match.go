package logical

import (
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/fulltext"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// SearchMode is the modifier of AGAINST, as SQL spells it.
type SearchMode string

// The modes.
const (
	NaturalSearch  SearchMode = ""
	BooleanSearch  SearchMode = " in boolean mode"
	ExpandedSearch SearchMode = " with query expansion"
)

// Match is one MATCH ... AGAINST. An execution searches the index when it first needs
// to, for the table's scan or for a row's relevance, and again only for another string.
type Match struct {
	// Function takes the indexed columns, and last the search string.
	Function *expr.Function
	Index    *rowstore.Index

	scan  *Scan
	mode  SearchMode
	state func(*expr.Env) *searchState
}

type searchState struct {
	text   string
	search *rowstore.TextSearch
}

// NewMatch returns a search of one of a table's full-text indexes.
func NewMatch(b *expr.Builder, scan *Scan, index *rowstore.Index, mode SearchMode) *Match {
	m := &Match{Index: index, scan: scan, mode: mode, state: expr.State[searchState](b)}
	m.Function = &expr.Function{Name: "match" + string(mode), Volatility: expr.PerExecution, Bind: m.bind, Spell: m.spell}
	return m
}

func (m *Match) spell(args []string) string {
	last := len(args) - 1
	return "(match (" + strings.Join(args[:last], ",") + ") against (" + args[last] + string(m.mode) + "))"
}

func (m *Match) bind(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	last := len(args) - 1
	args[last] = b.AsString(args[last])
	eval := expr.LenientN(args, func(env *expr.Env, v []value.Value) (value.Value, error) {
		search, err := m.search(env, rowstore.Read{View: rowstore.BeforeScan}, v[last].Str())
		if err != nil {
			return value.Value{}, err
		}
		texts := make([]string, last)
		for i := range texts {
			texts[i] = v[i].Str()
		}
		return value.Float(float64(search.Relevance(texts))), nil
	})
	return &expr.Expr{Type: value.DoubleType, Eval: eval}, nil
}

// TxnOf returns the transaction of an execution.
func TxnOf(env *expr.Env) *rowstore.Txn {
	return env.Ctx.Session.(interface{ Txn() *rowstore.Txn }).Txn()
}

func (m *Match) search(env *expr.Env, read rowstore.Read, text string) (_ *rowstore.TextSearch, err error) {
	state := m.state(env)
	if state.search == nil || state.text != text {
		read.Index = m.Index
		state.search, err = m.run(env, read, text)
		state.text = text
	}
	return state.search, err
}

func (m *Match) run(env *expr.Env, read rowstore.Read, text string) (*rowstore.TextSearch, error) {
	txn, table := TxnOf(env), m.scan.Table
	if m.mode == BooleanSearch {
		query, err := fulltext.Boolean(text, m.Index.Fold)
		if err != nil {
			return nil, err
		}
		return txn.SearchText(env.Ctx, table, read, query)
	}
	search, err := txn.SearchText(env.Ctx, table, read, fulltext.Natural(text, m.Index.Fold))
	if err != nil || m.mode != ExpandedSearch {
		return search, err
	}
	expanded := fulltext.Natural(text, m.Index.Fold)
	if err := txn.VisitHits(env.Ctx, table, read, search, func(hit rowstore.Hit) { expanded.Expand(hit.Texts...) }); err != nil {
		return nil, err
	}
	return txn.SearchText(env.Ctx, table, read, expanded)
}

// Rows returns the keys of the rows that a read finds for a search string, the most relevant first.
func (m *Match) Rows(env *expr.Env, read rowstore.Read, text string) ([]string, error) {
	search, err := m.search(env, read, text)
	if err != nil {
		return nil, err
	}
	if read.Lock != rowstore.NoLock {
		return search.Candidates(), nil // To rank them would lock rows that a LIMIT spares.
	}
	read.Index = m.Index
	return TxnOf(env).Ranked(env.Ctx, m.scan.Table, read, search)
}
