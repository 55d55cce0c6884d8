package term

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/prepare"
)

const (
	claimKind coding.Kind = "LSCL"
	sealKind  coding.Kind = "LSSE"
)

// Claim is a node's bid for a term.
type Claim struct {
	// Token is random. It tells a claimant's own retried write from a rival's.
	Token uint64
	// Lease is how long the leader's lease lasts, or zero if it keeps none.
	Lease time.Duration
	// Discards records that the term began by recovering to the checkpoint.
	Discards bool
	// Retention is what this leader was given or, failing that, the one before.
	Retention Retention
}

// Retention is the limits on history that somebody has given.
type Retention struct {
	// Time counts only if HasTime.
	Time    time.Duration
	HasTime bool
	// Size is zero if none was given.
	Size int64
}

// Over returns r, with earlier's limits where it has none.
func (r Retention) Over(earlier Retention) Retention {
	if !r.HasTime {
		r.Time, r.HasTime = earlier.Time, earlier.HasTime
	}
	r.Size = cmp.Or(r.Size, earlier.Size)
	return r
}

// Seal ends a term. Whatever the term's leader wrote past it is void.
type Seal struct {
	// Last is the timestamp of the last log record, of this term or an earlier one.
	Last prepare.Timestamp
	// Checkpoint is the last checkpoint, of this term or an earlier one.
	Checkpoint Checkpoint
	// Broken means that the log is damaged after Last, and held more. Only a recovery
	// to the checkpoint writes such a seal, and nothing else can go past it.
	Broken bool
}

// Registry reads and writes a store's terms.
type Registry struct {
	store store.Store
	first Term

	mu    sync.Mutex
	seals map[Term]Seal
	// The claim that was read last, which a follower asks for at every look at the lease.
	claimed Term
	claim   Claim
}

// NewRegistry returns the registry of a store with the given identity.
func NewRegistry(s store.Store, id Identity) *Registry {
	return &Registry{store: s, first: id.First, seals: map[Term]Seal{}}
}

// First returns the store's first term.
func (g *Registry) First() Term { return g.first }

// Latest returns the highest term that is claimed, or the one before First.
func (g *Registry) Latest(ctx context.Context) (Term, error) {
	from, err := g.nearLatest(ctx)
	if err != nil {
		return 0, err
	}
	// A seal follows the next term's claim, so the seals are listed first.
	sealed, err := g.highest(ctx, SealFolder, from)
	if err != nil {
		return 0, err
	}
	latest, err := g.highest(ctx, ClaimFolder, from)
	if err == nil && sealed >= g.first && sealed >= latest {
		err = MissingClaim(sealed + 1)
	}
	return latest, err
}

// listedTerms is how many terms are cheaper to list than to search.
const listedTerms = 256

// nearLatest searches the claims, which have no gaps, for one that is at most
// listedTerms below the latest.
func (g *Registry) nearLatest(ctx context.Context) (Term, error) {
	low, rising := g.first, true
	for stride := Term(listedTerms); stride >= listedTerms; {
		claimed, err := g.Superseded(low + stride - 1)(ctx)
		if err != nil {
			return 0, err
		}
		if claimed {
			low += stride
		}
		if rising = rising && claimed; rising {
			stride *= 2
		} else {
			stride /= 2
		}
	}
	return low, nil
}

func (g *Registry) highest(ctx context.Context, folder string, from Term) (Term, error) {
	objects, err := g.store.ListRange(ctx, store.Range{Prefix: folder, From: from.name(folder)})
	highest := g.first - 1
	for _, o := range objects {
		if t, ok := Of(folder, o.Name); ok {
			highest = max(highest, t)
		}
	}
	return highest, err
}

// Superseded returns a check of whether the term after t is claimed. A leader
// runs it for each group of commits.
func (g *Registry) Superseded(t Term) func(context.Context) (bool, error) {
	name := (t + 1).name(ClaimFolder)
	return func(ctx context.Context) (bool, error) {
		_, err := g.store.Get(ctx, name)
		if errors.Is(err, store.ErrNotFound) {
			return false, nil
		}
		return err == nil, err
	}
}

// Claim bids for a term, and reports whether the bid won.
func (g *Registry) Claim(ctx context.Context, t Term, c Claim) (won bool, err error) {
	name := t.name(ClaimFolder)
	err = g.store.Create(ctx, name, coding.Wrap(name, claimKind, func(w *coding.Writer) {
		w.Uint(c.Token)
		w.Int(int64(c.Lease))
		w.Bool(c.Discards)
		w.Bool(c.Retention.HasTime)
		w.Int(int64(c.Retention.Time))
		w.Int(c.Retention.Size)
	}))
	if !errors.Is(err, store.ErrExists) {
		return err == nil, err
	}
	winner, err := g.ClaimOf(ctx, t)
	return err == nil && winner.Token == c.Token, err
}

// ClaimOf reads the claim of a term that must have one.
func (g *Registry) ClaimOf(ctx context.Context, t Term) (c Claim, err error) {
	g.mu.Lock()
	known, c := g.claimed, g.claim
	g.mu.Unlock()
	if known == t && t != 0 {
		return c, nil
	}
	c, found, err := getClaim(ctx, g.store, t)
	if !found && err == nil {
		err = MissingClaim(t)
	}
	if err != nil {
		return Claim{}, err
	}
	g.mu.Lock()
	g.claimed, g.claim = t, c
	g.mu.Unlock()
	return c, nil
}

func getClaim(ctx context.Context, s getter, t Term) (c Claim, found bool, err error) {
	found, err = get(ctx, s, t.name(ClaimFolder), claimKind, func(r *coding.Reader) {
		c = Claim{Token: r.Uint(), Lease: time.Duration(r.Int()), Discards: r.Bool()}
		if r.Version() > coding.FirstVersion {
			c.Retention = Retention{HasTime: r.Bool(), Time: time.Duration(r.Int()), Size: r.Int()}
		}
	})
	return c, found, err
}

// SealOf reads a term's seal. The time before the first term has an empty one.
func (g *Registry) SealOf(ctx context.Context, t Term) (s Seal, found bool, err error) {
	g.mu.Lock()
	s, found = g.seals[t]
	g.mu.Unlock()
	if found || t < g.first {
		return s, true, nil
	}
	found, err = get(ctx, g.store, t.name(SealFolder), sealKind, func(r *coding.Reader) {
		s = Seal{Last: prepare.Timestamp(r.Uint()), Checkpoint: Checkpoint{Term(r.Uint()), r.Uint()}}
		s.Broken = r.Version() > coding.FirstVersion && r.Bool()
	})
	if found && err == nil {
		g.mu.Lock()
		g.seals[t] = s
		g.mu.Unlock()
	}
	return s, found, err
}

// Seal proposes a seal for a term, and returns the one that won.
func (g *Registry) Seal(ctx context.Context, t Term, s Seal) (Seal, error) {
	name, version := t.name(SealFolder), uint16(coding.FirstVersion)
	if s.Broken {
		version = coding.Version
	}
	err := g.store.Create(ctx, name, coding.WrapAs(version, name, sealKind, func(w *coding.Writer) {
		w.Uint(uint64(s.Last))
		w.Uint(uint64(s.Checkpoint.Term))
		w.Uint(s.Checkpoint.Number)
		if s.Broken {
			w.Bool(true)
		}
	}))
	if !errors.Is(err, store.ErrExists) {
		return s, err
	}
	s, found, err := g.SealOf(ctx, t)
	if !found && err == nil {
		err = MissingSeal(t)
	}
	return s, err
}

// MissingSeal reports that a term lacks a seal which it is known to have had.
func MissingSeal(t Term) error { return coding.Missing(t.name(SealFolder)) }

// BrokenSeal reports a term whose seal is Broken, to a node that would go past it.
func BrokenSeal(t Term) error {
	return &coding.DamageError{
		Object: t.name(SealFolder),
		Reason: "it ends a damaged log, and the recovery that wrote it has not finished: start with --recover-to-checkpoint again",
	}
}

// MissingClaim reports that a term lacks a claim which it is known to have had.
func MissingClaim(t Term) error { return coding.Missing(t.name(ClaimFolder)) }
