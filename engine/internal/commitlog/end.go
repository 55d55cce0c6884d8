package commitlog

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/prepare"
)

// CheckEnd looks past a position at which Read found nothing. A group that was
// never finished is no error, and torn names its object. But if anything was
// written after it, it was finished, and is damaged.
func (r *Reader) CheckEnd(ctx context.Context, p Position) (torn string, err error) {
	objects, err := r.log.listFrom(ctx, p, 2)
	if err != nil {
		return "", err
	}
	p, t, err := r.locate(ctx, p)
	if err != nil {
		return "", err
	}
	for _, o := range objects {
		t.later = t.later || First(o) > p.Next
	}
	if !t.written && !t.later {
		return "", nil
	}
	// A live writer may have got there since the caller read.
	if b, err := r.Read(ctx, p); len(b.Groups) > 0 || err != nil {
		return "", err
	}
	if t.later {
		return "", damageAt(p, t)
	}
	return p.Object(), nil
}

// Lost describes the damage at a position where Read finds nothing, though the
// log is known to go on.
func (r *Reader) Lost(ctx context.Context, p Position) error {
	p, t, err := r.locate(ctx, p)
	if err != nil {
		return err
	}
	return damageAt(p, t)
}

// locate finds the object in which the group at p is or should be.
func (r *Reader) locate(ctx context.Context, p Position) (Position, tail, error) {
	if r.log.Fences() {
		return p, tail{}, nil
	}
	t, err := r.tailAt(ctx, p)
	if t.written || err != nil {
		return p, t, err
	}
	t, err = r.tailAt(ctx, p.rolled())
	return p.rolled(), t, err
}

func damageAt(p Position, t tail) error {
	if !t.exists {
		return coding.Missing(p.Object())
	}
	return &coding.DamageError{
		Object: p.Object(),
		Reason: fmt.Sprintf("the group at offset %d, with timestamp %d, is not intact", p.offset, p.Next),
	}
}

// Finish finds where a superseded term's log ends, starting at p, and sees to it
// that its writer can acknowledge nothing beyond. With an error, last is as far
// as the log could be read.
func (l *Log) Finish(ctx context.Context, p Position) (last prepare.Timestamp, torn string, err error) {
	r := l.NewReader()
	defer r.Close()
	for {
		b, err := r.Read(ctx, p)
		if n := len(b.Groups); n > 0 {
			p = b.Groups[n-1].After
		}
		if err != nil || b.Fenced {
			return p.Next - 1, "", err
		}
		if !b.End {
			continue
		}
		if torn, err = r.CheckEnd(ctx, p); err != nil || !l.Fences() {
			return p.Next - 1, torn, err
		}
		if err := l.fence(ctx, p); !errors.Is(err, store.ErrExists) {
			return p.Next - 1, "", err
		}
	}
}

func (l *Log) fence(ctx context.Context, p Position) error {
	fence, _ := encodeFrame(nil, p, time.Time{}, nil)
	return l.store.Create(ctx, p.Object(), fence)
}

// FinishDamaged sees to it that the writer of a superseded term can acknowledge
// nothing more, though Finish cannot read past p.
func (l *Log) FinishDamaged(ctx context.Context, p Position) error {
	for fenced := ""; l.Fences(); {
		objects, err := l.listFrom(ctx, p, 0)
		if err != nil {
			return err
		}
		for _, o := range objects {
			if l.holdsRecords(o) {
				p = Start(p.Term, First(o))
			}
		}
		if p.Object() == fenced {
			break
		}
		taken, err := l.fenceAfter(ctx, p)
		if !taken || err != nil {
			return err
		}
		fenced = p.Object() // unless the writer was first to one of the places
	}
	return nil
}

// fenceAfter puts a fence after the group at p. If that cannot say how many records
// it has, it puts one wherever the next could begin.
func (l *Log) fenceAfter(ctx context.Context, p Position) (taken bool, err error) {
	data, err := l.store.Get(ctx, p.Object())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	fewest, most := prepare.Timestamp(1), prepare.Timestamp(MaxRecords)
	if h, ok := decodeHeader(p.Term, 0, data); ok && h.first == p.Next {
		fewest, most = prepare.Timestamp(h.count), prepare.Timestamp(h.count)
	}
	var found atomic.Bool
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.fetchers)
	for count := fewest; count <= most; count++ {
		group.Go(func() error {
			err := l.fence(ctx, Start(p.Term, p.Next+count))
			if errors.Is(err, store.ErrExists) {
				found.Store(true)
				return nil
			}
			return err
		})
	}
	err = group.Wait()
	return found.Load(), err
}

// VerifyFence checks that a sealed term's log, if it has fences, has one at its end.
func (l *Log) VerifyFence(ctx context.Context, end Position) error {
	if !l.Fences() {
		return nil
	}
	b, err := l.NewReader().readObjects(ctx, end)
	if err == nil && (!b.Fenced || len(b.Groups) > 0) {
		return coding.Missing(end.Object())
	}
	return err
}

// Verify reads a whole object of the log. Only the last of a term may end in a
// group that was never finished.
func (l *Log) Verify(ctx context.Context, name string, lastOfTerm bool) error {
	t, first, ok := term.ParseName(Folder, name)
	if !ok {
		return nil
	}
	p := Start(t, prepare.Timestamp(first))
	if l.Fences() {
		data, err := l.store.Get(ctx, name)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		} else if err == nil {
			_, err = l.decodeObject(p, data)
		}
		return err
	}
	r := l.NewReader()
	defer r.Close()
	for suspect := false; ; {
		b, err := r.readSegment(ctx, p)
		if err != nil {
			return err
		}
		if n := len(b.Groups); n > 0 {
			p, suspect = b.Groups[n-1].After, false
			continue
		}
		rest, err := r.tailAt(ctx, p)
		if intact := !rest.later && (lastOfTerm || !rest.written); intact || err != nil {
			return err
		}
		if suspect {
			return damageAt(p, rest)
		}
		suspect = true // unless a live writer has got there meanwhile
	}
}
