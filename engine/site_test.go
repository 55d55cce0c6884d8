package engine_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
	"github.com/layersql/layersql/layered"
)

var background = context.Background()

func TestMain(m *testing.M) {
	// A default, since the command line is parsed later.
	check(flag.Set("rapid.checks", "1000"))
	// The tests make much garbage and keep almost nothing.
	debug.SetGCPercent(800)
	m.Run()
}

// tester is a *testing.T or a *rapid.T.
type tester interface {
	require.TestingT
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// site is one store, and the surroundings of the nodes that a test opens on it.
// Unless it is live, they do nothing unasked, and its clock moves only when told.
type site struct {
	t       tester
	disk    *faultstore.Disk
	options engine.Options
	layout  layered.Layout
	// large, unless 0, is the size past which a commit merges. At twice that, writes spill.
	large int64
	// live nodes run their own loops, on the clock of package time.
	live    bool
	elapsed atomic.Int64

	mu     sync.Mutex
	random *rand.Rand
}

// newSite has pages so small that a few rows make a tree of several levels.
func newSite(t tester, form faultstore.Form) *site {
	return &site{
		t: t, disk: faultstore.NewDisk(form), options: engine.DefaultOptions(),
		layout: layered.Layout{PageSize: 128, PackSize: 2048}, random: rand.New(rand.NewPCG(1, 1)),
	}
}

func inBothForms(t *testing.T, test func(*testing.T, *site)) {
	for _, form := range faultstore.Forms {
		t.Run(string(form), func(t *testing.T) { test(t, newSite(t, form)) })
	}
}

func (s *site) pass(d time.Duration) { s.elapsed.Add(int64(d)) }

func (s *site) environment() engine.Environment {
	e := s.surroundings()
	if s.large > 0 {
		e.Merge, e.Spill, e.Trade = s.large, 2*s.large, 1<<30
	}
	return e
}

func (s *site) surroundings() engine.Environment {
	if s.live {
		return engine.Environment{Layout: s.layout}
	}
	return engine.Environment{
		Stepped: true, Layout: s.layout,
		Now: func() time.Time { return time.Unix(1e9, s.elapsed.Load()) },
		Sleep: func(_ context.Context, d time.Duration) error {
			s.pass(d)
			return nil
		},
		Random: func() uint64 {
			s.mu.Lock()
			defer s.mu.Unlock()
			return s.random.Uint64()
		},
	}
}

// open starts a node whose store follows plan, which may be nil.
func (s *site) open(role engine.Role, plan faultstore.Plan) (*engine.Node, error) {
	options := s.options
	options.Role = role
	return s.openWith(options, plan)
}

func (s *site) openWith(options engine.Options, plan faultstore.Plan) (*engine.Node, error) {
	n, err := engine.OpenOn(background, s.disk.Connect(plan), options, s.environment())
	if err == nil {
		s.t.Cleanup(n.Crash)
	}
	return n, err
}

func (s *site) start(role engine.Role, plan faultstore.Plan) *engine.Node {
	s.t.Helper()
	n, err := s.open(role, plan)
	require.NoError(s.t, err)
	return n
}

// found starts a new store's first leader, with a database and the given tables.
func (s *site) found(plan faultstore.Plan, tables ...string) *engine.Node {
	s.t.Helper()
	n := s.start(engine.Leader, plan)
	require.NoError(s.t, run(n, func(txn *engine.Txn) error { return txn.CreateDatabase(database, nil) }))
	for _, name := range tables {
		require.NoError(s.t, run(n, create(name, 0, true)))
	}
	return n
}

func (s *site) verify() error {
	return engine.VerifyOn(background, s.disk.Connect(nil), s.environment())
}

// commit runs a transaction that must succeed.
func (s *site) commit(n *engine.Node, statements ...statement) {
	s.t.Helper()
	require.NoError(s.t, run(n, statements...))
}

func (s *site) checkpoint(n *engine.Node) {
	s.t.Helper()
	require.NoError(s.t, errorOf(n.Checkpoint(background)))
}

func (s *site) rows(n *engine.Node, table string) map[int]int {
	s.t.Helper()
	txn := n.Begin()
	defer txn.Rollback()
	found, ok := txn.Snapshot().Table(named(table))
	require.True(s.t, ok, "no table %s", table)
	rows, err := readRows(txn, found)
	require.NoError(s.t, err)
	return rows
}

// names lists the objects that begin with a prefix.
func (s *site) names(prefix string) (names []string) {
	for _, o := range must(s.disk.Direct().List(background, prefix)) {
		names = append(names, o.Name)
	}
	return names
}

func errorOf[T any](_ T, err error) error { return err }

func requireKind(t tester, kind engine.Kind, err error) {
	t.Helper()
	require.Equal(t, kind, engine.KindOf(err), "got %v", err)
}
