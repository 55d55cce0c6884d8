package engine

import (
	"context"
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/term"
)

// timestampGap is how far timestamps jump when the log is discarded. It clears any
// that a damaged log may have given out past where it can be read.
const timestampGap = 1 << 32

// unlessSalvaging drops damage to a log that the node is about to discard.
func (n *Node) unlessSalvaging(err error) error {
	if n.salvaging && coding.IsDamage(err) {
		n.logger.Warn().Err(err).Msg("recovery to the checkpoint passes over damage")
		return nil
	}
	return err
}

// discardLog takes a claimant back to the sealed checkpoint, without its
// carry-over. The term's first checkpoint, which names the new lineage, makes that
// final. Until then a crash leaves the store as it was: whole, or with a damaged
// log that only another recovery gets past.
func (n *Node) discardLog(ctx context.Context, r *reign, seal term.Seal) error {
	m, err := n.manifestOf(ctx, seal.Checkpoint)
	if err != nil {
		return err
	}
	// The log is read only to say what is lost.
	if err := n.unlessSalvaging(n.replayBefore(ctx, r.term)); err != nil {
		return err
	}
	discarded := manifest.Discarded{Since: n.firstCommitAfter(ctx, m, r.term), Tables: slices.Clone(m.Discarded.Tables)}
	for _, table := range m.Carry.Tables {
		discarded.Tables = append(discarded.Tables, manifest.DiscardedTable{ID: table.ID, Name: table.Name})
	}
	bare := *m
	bare.Carry = manifest.CarryOver{}
	return n.update(func(s *state.State) error {
		var lost []string
		for table := range s.LiveTables() {
			if !slices.ContainsFunc(m.Tables, func(held manifest.Table) bool { return held.ID == table.ID() }) {
				lost = append(lost, table.Name().String())
			}
		}
		last := max(s.Last, seal.Last)
		n.logger.Warn().Uint64("checkpoint", m.ID.Number).Uint64("checkpoint_timestamp", uint64(m.Timestamp)).
			Uint64("records_discarded", uint64(last-m.Timestamp)).Int64("bytes_discarded", s.LogBytes()).
			Strs("tables_discarded", lost).Msg("recovering to the checkpoint: all that it does not hold is discarded for good")
		now := latest(n.clock(), s.Time.Add(time.Microsecond))
		if discarded.Since.IsZero() {
			discarded.Since = now
		}
		*s = *s.Restored(&bare, n.cache)
		s.Last, s.Time, s.Lineage, s.Discarded = last+timestampGap, now, r.term, discarded
		return nil
	})
}

// firstCommitAfter returns the time of the first commit above a checkpoint, in a
// term before the given one, or zero if there is none. If the log does not say, it
// returns the earliest that this can have been.
func (n *Node) firstCommitAfter(ctx context.Context, m *manifest.Manifest, before Term) time.Time {
	reader := n.log.NewReader()
	defer reader.Close()
	for t := max(m.ID.Term, n.terms.First()); t < before; t++ {
		seal, _, err := n.terms.SealOf(ctx, t)
		if err == nil && !seal.Broken && seal.Last == m.Timestamp {
			continue
		}
		if batch, _ := reader.Read(ctx, commitlog.Start(t, m.Timestamp+1)); len(batch.Groups) > 0 && err == nil {
			return latest(batch.Groups[0].Time, m.Time.Add(time.Microsecond))
		}
		return m.Time.Add(time.Microsecond)
	}
	return time.Time{}
}
