package engine

import (
	"context"
	"fmt"
	"sync"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/diskcache"
	"github.com/layersql/layersql/layered"
)

// distantReads is how many reads of packs one statement may have in flight on S3.
const distantReads = 48

// cachedPacks is the source of the page cache: the store, behind the disk cache if there is one.
type cachedPacks struct {
	node *Node
	disk *diskcache.Cache // set before the node starts, or nil

	tokens sync.Map // of each term's claim, by the term
}

func (c *cachedPacks) openDisk() (err error) {
	if o := c.node.options; o.DiskCache != "" {
		if c.disk, err = diskcache.Open(o.DiskCache, o.DiskCacheSize); err != nil {
			return errorf(Invalid, "cannot use the disk cache: %w", err)
		}
	}
	return nil
}

// ParallelReads makes the source a distant one on S3.
func (c *cachedPacks) ParallelReads() int {
	if c.node.log.Fences() && !c.node.env.stepped {
		return distantReads
	}
	return 1
}

func (c *cachedPacks) ReadPack(id layered.PackID, p []byte, offset int64) (int, error) {
	source := c.node.packSource(c.node.life)
	if c.disk == nil {
		return source.ReadPack(id, p, offset)
	}
	key, err := c.keyOf(c.node.life, id)
	if err != nil {
		return 0, err
	}
	return c.disk.ReadAt(key, p, offset, func(p []byte, offset int64) (int, error) { return source.ReadPack(id, p, offset) })
}

// keyOf names a pack among those of all stores. The claim's token tells apart the
// terms of one number that a store has had if it was put back to an earlier copy.
func (c *cachedPacks) keyOf(ctx context.Context, id layered.PackID) (string, error) {
	token, known := c.tokens.Load(id.Term)
	if !known {
		claim, err := c.node.terms.ClaimOf(ctx, Term(id.Term))
		if err != nil && !coding.IsDamage(err) { // A branch has packs from before its first claim.
			return "", err
		}
		token = claim.Token
		c.tokens.Store(id.Term, token)
	}
	return fmt.Sprintln(c.node.env.location, c.node.identity.id.Load(), token, id), nil
}

// keeping returns a sink whose packs also go into the disk cache.
func (c *cachedPacks) keeping(sink layered.Sink) layered.Sink {
	if c.disk == nil {
		return sink
	}
	return keepingSink{sink, c}
}

type keepingSink struct {
	layered.Sink
	packs *cachedPacks
}

func (s keepingSink) WritePack(id layered.PackID, data []byte) error {
	if err := s.Sink.WritePack(id, data); err != nil {
		return err
	}
	if key, err := s.packs.keyOf(s.packs.node.life, id); err == nil {
		s.packs.disk.Put(key, data)
	}
	return nil
}
