package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

// A draft is the next state in the making. It is the one write path: a leader
// applies its callers' records to one before it logs them, and a follower applies
// what it reads. A draft that is thrown away leaves no trace but higher counters.
type draft struct {
	state
	cache  *layered.Cache
	manual bool
	edits  []edit // not yet in contents
}

// edit is the writes of a draft's records to one incarnation.
type edit struct {
	next    *incarnation
	editors []*layered.Editor // by tree; nil where nothing is written
}

func (n *Node) newDraft(base *state) *draft {
	d := &draft{state: *base, cache: n.cache, manual: n.Manual()}
	d.revision++
	return d
}

// replay applies the first so many records of a group from the log.
func (d *draft) replay(g commitlog.Group, count int) error {
	d.time, d.unsettled = g.Time, nil
	for _, encoded := range g.Records[:count] {
		r, err := record.Decode(encoded)
		if err == nil {
			err = d.apply(&proposal{record: *r})
		}
		if err != nil {
			return &coding.DamageError{Object: g.Before.Object(), Reason: fmt.Sprintf("record %d does not apply: %v", d.last+1, err)}
		}
		d.logged.Bytes += int64(len(encoded))
	}
	d.log = g.After
	d.logged.Groups++
	return nil
}

// apply makes all of a proposal's change or none, and sets its results.
func (d *draft) apply(p *proposal) error {
	at, err := d.timestampFor(p)
	if err != nil {
		return err
	}
	switch r := &p.record; r.Kind {
	case record.Commit:
		if err = d.changeSchema(r.Changes, p.tables, at); err == nil {
			d.write(r.Writes, at)
		}
	case record.Prepare:
		err = d.prepare(prepare.ID{XID: r.XID, PreparedAt: at}, r.Payload)
	case record.CommitPrepared, record.RollbackPrepared:
		err = d.decide(r.XID, r.Kind == record.CommitPrepared, at)
	case record.Publish:
		d.ledger, p.stamped, err = d.ledger.Publish(r.Name, r.Epoch)
		err = asEpochRule(err)
	case record.Advance:
		d.ledger, err = d.ledger.Advance(r.Epoch)
		err = asEpochRule(err)
	case record.AddPin:
		err = d.addPin(r.Pin)
	case record.RemovePin:
		err = d.removePin(r.Pin.Name)
	}
	if err == nil {
		p.at, d.last = at, max(d.last, at)
	}
	return err
}

func asEpochRule(err error) error {
	if err == nil {
		return nil
	}
	return &Error{EpochRule, err}
}

// timestampFor returns zero for what takes no timestamp in manual mode.
func (d *draft) timestampFor(p *proposal) (Timestamp, error) {
	r := &p.record
	if d.manual && (r.Kind == record.Publish || r.Kind == record.Advance || r.Kind == record.Commit && len(r.Writes) == 0) {
		return 0, nil
	}
	return d.nextTimestamp(p.at, d.manual)
}

// nextTimestamp checks the caller's timestamp or, for zero, chooses one.
func (s *state) nextTimestamp(at Timestamp, manual bool) (Timestamp, error) {
	switch floor := s.floor(); {
	case at != 0 && !manual:
		return 0, errorf(WrongMode, "a managed node chooses its own timestamps; only a manual one takes the caller's")
	case floor == math.MaxUint64:
		return 0, errorf(TimestampRule, "no timestamp is left above %d", floor)
	case at == 0:
		return floor + 1, nil
	case at <= floor:
		return 0, errorf(TimestampRule, "timestamp %d is too low: use one above the last (%d), the stable (%d) and the checkpoint's (%d)",
			at, s.last, s.stable, s.checkpoint.Timestamp)
	}
	return at, nil
}

// write puts rows into ingest. Writes to a tree that is gone are void: they are a
// prepared transaction's, whose table a recovery has left behind.
func (d *draft) write(trees []record.TreeWrites, at Timestamp) {
	for _, w := range trees {
		e := d.edit(w.Table)
		if e == nil {
			continue
		}
		e.next.table.observe(w.Marks)
		if e.next.firstCommit == 0 {
			e.next.firstCommit = at
		}
		editor := e.editor(w.Tree, d.manual)
		if editor == nil {
			continue
		}
		for _, write := range w.Writes {
			if write.Delete {
				editor.Delete(write.Key, at)
			} else {
				editor.Put(write.Key, write.Value, at)
			}
		}
	}
}

func (d *draft) edit(id TableID) *edit {
	for i := range d.edits {
		if d.edits[i].next.table.id == id {
			return &d.edits[i]
		}
	}
	c := d.find(id)
	if c == nil {
		return nil
	}
	d.edits = append(d.edits, edit{c.clone(), make([]*layered.Editor, len(c.trees))})
	return &d.edits[len(d.edits)-1]
}

func (e *edit) editor(id TreeID, keepHistory bool) *layered.Editor {
	for i, other := range e.next.table.trees {
		if other == id {
			if e.editors[i] == nil {
				e.editors[i] = e.next.trees[i].Edit(keepHistory)
			}
			return e.editors[i]
		}
	}
	return nil
}

func (d *draft) flush() {
	for _, e := range d.edits {
		for i, editor := range e.editors {
			if editor != nil {
				e.next.trees[i].Tree, e.next.trees[i].written = editor.Tree(), d.revision
			}
		}
		d.set(e.next)
	}
	d.edits = nil
}

// finish returns the state that the draft has become.
func (d *draft) finish() *state {
	d.flush()
	return &d.state
}

func (d *draft) prepare(id prepare.ID, payload []byte) error {
	branch, err := record.DecodeBranch(payload)
	if err != nil {
		return err
	}
	if d.prepared, err = d.prepared.Prepare(id, payload); err != nil {
		return &Error{DuplicateXID, err}
	}
	for _, w := range branch.Writes {
		if c := d.find(w.Table); c != nil {
			c.table.observe(w.Marks)
		}
	}
	d.preparedRevision++
	return nil
}

func (d *draft) decide(xid XID, commit bool, at Timestamp) error {
	set, decided, err := d.prepared.Decide(xid, at)
	if errors.Is(err, prepare.ErrUnknown) {
		return &Error{UnknownXID, err}
	}
	if commit {
		branch, err := record.DecodeBranch(decided.Payload)
		if err != nil {
			return err
		}
		d.write(branch.Writes, at)
	}
	if d.prepared = set; !d.manual {
		d.prepared = set.Retire(at) // No later checkpoint lies below the outcome.
	}
	d.preparedRevision++
	return nil
}

func (s *state) findPin(name string) (record.Pin, bool) {
	for _, pin := range s.pins {
		if pin.Name == name {
			return pin, true
		}
	}
	return record.Pin{}, false
}

func (d *draft) addPin(pin record.Pin) error {
	if _, taken := d.findPin(pin.Name); taken {
		return errorf(Exists, "pin %q exists", pin.Name)
	}
	d.pins = append(slices.Clip(d.pins), pin)
	return nil
}

func (d *draft) removePin(name string) error {
	if _, found := d.findPin(name); !found {
		return errorf(NotFound, "there is no pin %q", name)
	}
	d.pins = slices.DeleteFunc(slices.Clone(d.pins), func(pin record.Pin) bool { return pin.Name == name })
	return nil
}
