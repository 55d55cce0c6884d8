package term_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
)

func rivals() (s store.Store, a, b *term.Registry) {
	s = store.NewMemory().Connect()
	return s, term.NewRegistry(s, term.Identity{First: 1}), term.NewRegistry(s, term.Identity{First: 1})
}

func TestNames(t *testing.T) {
	name := term.Name("log/", 9, 10)
	require.Less(t, term.Name("log/", 9, 9), name)
	require.Less(t, name, term.Name("log/", 10, 1))
	got, number, ok := term.ParseName("log/", name)
	require.Equal(t, []any{term.Term(9), uint64(10), true}, []any{got, number, ok})
	for _, foreign := range []string{"", "log/9-10", name + ".tmp", "pack/" + name[4:]} {
		_, _, ok := term.ParseName("log/", foreign)
		require.False(t, ok, foreign)
	}
}

func TestOneClaimWinsAndItsRetryToo(t *testing.T) {
	_, a, b := rivals()
	winner := term.Claim{Token: 1, Lease: time.Second, Discards: true}
	bid := func(g *term.Registry, c term.Claim) bool {
		won, err := g.Claim(t.Context(), 1, c)
		require.NoError(t, err)
		return won
	}
	superseded := func() bool {
		is, err := b.Superseded(0)(t.Context())
		require.NoError(t, err)
		return is
	}
	require.False(t, superseded())
	require.True(t, bid(a, winner))
	require.False(t, bid(b, term.Claim{Token: 2}))
	require.True(t, bid(a, winner))
	require.True(t, superseded())

	stored, err := b.ClaimOf(t.Context(), 1)
	require.NoError(t, err)
	require.Equal(t, winner, stored)
	latest, err := b.Latest(t.Context())
	require.NoError(t, err)
	require.Equal(t, term.Term(1), latest)
}

func TestFirstSealWins(t *testing.T) {
	_, a, b := rivals()
	_, found, err := b.SealOf(t.Context(), 1)
	require.NoError(t, err)
	require.False(t, found)

	first := term.Seal{Last: 5, Checkpoint: term.Checkpoint{Term: 1, Number: 2}}
	_, err = a.Seal(t.Context(), 1, first)
	require.NoError(t, err)
	got, err := b.Seal(t.Context(), 1, term.Seal{Last: 6})
	require.NoError(t, err)
	require.Equal(t, first, got)

	_, err = b.Latest(t.Context())
	require.True(t, coding.IsDamage(err), "a seal shows that the next claim once existed; got %v", err)
}

func TestIdentity(t *testing.T) {
	ctx := t.Context()
	s, registry, _ := rivals()
	_, err := term.ReadIdentity(ctx, s)
	require.ErrorIs(t, err, term.ErrEmpty)

	require.NoError(t, s.Create(ctx, "notes.txt", nil))
	_, err = term.ReadIdentity(ctx, s)
	require.ErrorIs(t, err, term.ErrForeign)

	_, err = registry.Claim(ctx, 1, term.Claim{})
	require.NoError(t, err)
	_, err = term.ReadIdentity(ctx, s)
	require.True(t, coding.IsDamage(err), "got %v", err)

	want := term.Identity{Manual: true, First: 4}
	require.NoError(t, term.CreateIdentity(ctx, s, want))
	require.ErrorIs(t, term.CreateIdentity(ctx, s, term.Identity{First: 1}), store.ErrExists)
	got, err := term.ReadIdentity(ctx, s)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestHintsAndLeasesBelongToTheirTerm(t *testing.T) {
	ctx := t.Context()
	_, a, b := rivals()
	lease := term.Lease{Renewals: 3, RenewedAt: 4, Released: true}
	require.NoError(t, a.PutLease(ctx, 1, lease))
	require.NoError(t, a.PutHint(ctx, term.Checkpoint{Term: 1, Number: 7}))
	for of, want := range map[term.Term][]any{1: {uint64(7), lease}, 2: {uint64(0), term.Lease{}}} {
		number, err := b.HintOf(ctx, of)
		require.NoError(t, err)
		got, err := b.LeaseOf(ctx, of)
		require.NoError(t, err)
		require.Equal(t, want, []any{number, got})
	}
}

func TestLatestListsOnlyTheLastTerms(t *testing.T) {
	s, registry, _ := rivals()
	for latest := term.Term(1); latest <= 1500; latest++ {
		_, err := registry.Claim(t.Context(), latest, term.Claim{})
		require.NoError(t, err)
		counting := &countingLists{Store: s}
		got, err := term.NewRegistry(counting, term.Identity{First: 1}).Latest(t.Context())
		require.NoError(t, err)
		require.Equal(t, latest, got)
		require.LessOrEqual(t, counting.listed, 256)
	}
}

func TestAForeignPlaceIsNotListedWhole(t *testing.T) {
	s, _, _ := rivals()
	for number := range uint64(100) {
		require.NoError(t, s.Create(t.Context(), term.Name("photos/", 1, number), nil))
	}
	counting := &countingLists{Store: s}
	_, err := term.ReadIdentity(t.Context(), counting)
	require.ErrorIs(t, err, term.ErrForeign)
	require.Equal(t, 1, counting.listed)
}

type countingLists struct {
	store.Store
	listed int
}

func (c *countingLists) List(ctx context.Context, prefix string) ([]store.Object, error) {
	return c.ListRange(ctx, store.Range{Prefix: prefix})
}

func (c *countingLists) ListRange(ctx context.Context, r store.Range) ([]store.Object, error) {
	objects, err := c.Store.ListRange(ctx, r)
	c.listed += len(objects)
	return objects, err
}
