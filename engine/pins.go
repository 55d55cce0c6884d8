package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/layered"
)

// Pin is a moment that is kept by name, whatever the retention.
type Pin struct {
	Name      string
	Timestamp Timestamp
	Created   time.Time
}

// Pins lists the pins, oldest first.
func (n *Node) Pins() []Pin {
	var pins []Pin
	for _, pin := range n.state.Load().Pins {
		pins = append(pins, Pin{pin.Name, pin.Timestamp, pin.Created})
	}
	return pins
}

// Pin keeps the present moment. It writes what a checkpoint would, and writers go on
// meanwhile. The name is case-sensitive, and must not read as another kind of point.
func (n *Node) Pin(ctx context.Context, name string) (Pin, error) {
	r, err := n.historian()
	if err = cmp.Or(err, checkPinName(name)); err != nil {
		return Pin{}, err
	}
	s := n.pin()
	defer s.Generation.Pins.Add(-1)
	if _, taken := s.FindPin(name); taken {
		return Pin{}, errorf(Exists, "pin %q exists", name)
	}
	pin := record.Pin{Name: name, Timestamp: s.Last, Created: n.clock()}
	// The lock keeps collection from the pin's objects until a record names them.
	err = n.maintain(ctx, func(ctx context.Context) error {
		if n.reign.Load() != r {
			return errDeposed
		}
		err := n.makeRoom(ctx, r, func() error { return n.writePin(ctx, r, s, pin) })
		if err != nil {
			r.collectBy(n.env.now())
		}
		return n.unlessDeposed(ctx, r, n.explain(ctx, err))
	})
	if err != nil {
		return Pin{}, err
	}
	return Pin{pin.Name, pin.Timestamp, pin.Created}, nil
}

// historian returns the reign of a node that can change history now.
func (n *Node) historian() (*reign, error) {
	if n.Manual() {
		return nil, errNoHistory
	}
	if err := n.Writable(); err != nil {
		return nil, err
	}
	return n.leader()
}

func (n *Node) writePin(ctx context.Context, r *reign, s *state.State, pin record.Pin) error {
	m, err := s.Describe(r.term, false)
	if err != nil {
		return err
	}
	m.ID.Number, m.Created, m.Span, m.Pins = r.packs.Add(1), pin.Created, manifest.Span{}, nil
	if err := s.Drain(m, layered.NewWriter(n.cache, r.sink(ctx, n.store), n.env.layout), nil); err != nil {
		return err
	}
	if err := createOwn(ctx, n.store, manifest.PinName(m.ID), m.EncodePin()); err != nil {
		return err
	}
	pin.Manifest = m.ID
	p := proposing(record.Record{Kind: record.AddPin, Pin: pin})
	p.encoded = p.Record.Append(nil)
	return n.submitWithinReserve(r, p)
}

// Unpin gives a pin up, or fails with [OutsideHistory]. Its space is freed after the
// next checkpoint.
func (n *Node) Unpin(ctx context.Context, name string) error {
	if _, err := n.historian(); cmp.Or(err, ctx.Err()) != nil {
		return cmp.Or(err, ctx.Err())
	}
	err := n.propose(proposing(record.Record{Kind: record.RemovePin, Pin: record.Pin{Name: name}}))
	if KindOf(err) == NotFound {
		return n.errOutside(ctx, AtPin(name), "is not the name of a pin")
	}
	return err
}
