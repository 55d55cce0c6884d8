package state

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

// A Draft is the next state in the making. It is the one write path: a leader
// applies its callers' records to one before it logs them, and a follower applies
// what it reads. A draft that is thrown away leaves no trace but higher counters.
type Draft struct {
	State
	cache  *layered.Cache
	manual bool
	edits  []edit // not yet in contents
}

// edit is the writes of a draft's records to one incarnation.
type edit struct {
	next    *Incarnation
	editors []*layered.Editor // by tree; nil where nothing is written
}

// A Step is a record to apply, and what came of it.
type Step struct {
	Record  record.Record
	Tables  []*Table  // what each of record.Changes made, or nil
	At      Timestamp // the caller's or zero; then the one taken
	Stamped int       // by a publish
}

// NewDraft begins the state after base.
func NewDraft(base *State, cache *layered.Cache, manual bool) *Draft {
	d := &Draft{State: *base, cache: cache, manual: manual}
	d.revision++
	return d
}

// Replay applies the first so many records of a group from the log.
func (d *Draft) Replay(g commitlog.Group, count int) error {
	d.Time, d.Unsettled = g.Time, nil
	for _, encoded := range g.Records[:count] {
		r, err := record.Decode(encoded)
		if err == nil {
			err = d.Apply(&Step{Record: *r})
		}
		if err != nil {
			return &coding.DamageError{Object: g.Before.Object(), Reason: fmt.Sprintf("record %d does not apply: %v", d.Last+1, err)}
		}
		d.Logged.Bytes += int64(len(encoded))
	}
	d.Log = g.After
	d.Logged.Groups++
	return nil
}

// Apply makes all of a step's change or none, and sets its results.
func (d *Draft) Apply(p *Step) error {
	at, err := d.timestampFor(p)
	if err != nil {
		return err
	}
	switch r := &p.Record; r.Kind {
	case record.Commit:
		if err = d.ChangeSchema(r.Changes, p.Tables, at); err == nil {
			d.write(r.Writes, at)
		}
	case record.CommitMerged:
		d.adopt(r.Merged, r.Base, at)
		d.write(r.Writes, at)
	case record.Prepare:
		err = d.prepare(prepare.ID{XID: r.XID, PreparedAt: at}, r.Payload)
	case record.CommitPrepared, record.RollbackPrepared:
		err = d.decide(r.XID, r.Kind == record.CommitPrepared, at)
	case record.Publish:
		d.Ledger, p.Stamped, err = d.Ledger.Publish(r.Name, r.Epoch)
		err = asEpochRule(err)
	case record.Advance:
		d.Ledger, err = d.Ledger.Advance(r.Epoch)
		err = asEpochRule(err)
	case record.AddPin:
		err = d.addPin(r.Pin)
	case record.RemovePin:
		err = d.removePin(r.Pin.Name)
	}
	if err == nil {
		p.At, d.Last = at, max(d.Last, at)
	}
	return err
}

func asEpochRule(err error) error {
	if err == nil {
		return nil
	}
	return &Refusal{EpochRule, err}
}

// timestampFor returns zero for what takes no timestamp in manual mode.
func (d *Draft) timestampFor(p *Step) (Timestamp, error) {
	r := &p.Record
	if d.manual && (r.Kind == record.Publish || r.Kind == record.Advance || r.Kind == record.Commit && len(r.Writes) == 0) {
		return 0, nil
	}
	return d.NextTimestamp(p.At, d.manual)
}

// NextTimestamp checks the caller's timestamp or, for zero, chooses one.
func (s *State) NextTimestamp(at Timestamp, manual bool) (Timestamp, error) {
	switch floor := s.floor(); {
	case at != 0 && !manual:
		return 0, refusef(WrongMode, "a managed node chooses its own timestamps; only a manual one takes the caller's")
	case floor == math.MaxUint64:
		return 0, refusef(TimestampRule, "no timestamp is left above %d", floor)
	case at == 0:
		return floor + 1, nil
	case at <= floor:
		return 0, refusef(TimestampRule,
			"timestamp %d is too low: use one above the last (%d), the stable (%d) and the checkpoint's (%d)",
			at, s.Last, s.Stable, s.Checkpoint.Timestamp)
	}
	return at, nil
}

// write puts rows into ingest. Writes to a tree that is gone are void: they are a
// prepared transaction's, whose table a recovery has left behind.
func (d *Draft) write(trees []record.TreeWrites, at Timestamp) {
	for _, w := range trees {
		e := d.edit(w.Table)
		if e == nil {
			continue
		}
		e.next.Table.observe(w.Marks)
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

// adopt puts merged roots under their trees. Ingest keeps what others have committed
// since base, and no checkpoint lies between that and at.
func (d *Draft) adopt(merged []record.MergedTree, base, at Timestamp) {
	d.flush()
	for _, m := range merged {
		c := d.Find(m.Table)
		if c.Tree(m.Tree) == nil {
			continue
		}
		c = c.clone()
		tree := c.Tree(m.Tree)
		*tree = Tree{Tree: tree.Rebase(m.Root, base), born: at, Written: d.revision}
		d.logRoot(m.Root, at)
		d.set(c)
	}
}

// logRoot notes that a record names a root, which begins a generation.
func (d *Draft) logRoot(root layered.Root, at Timestamp) {
	d.LoggedPacks = slices.Clip(d.LoggedPacks)
	for id := range root.Packs() {
		d.LoggedPacks, d.Generation = append(d.LoggedPacks, manifest.LoggedPack{ID: id, At: at}), nil
	}
}

func (d *Draft) edit(id TableID) *edit {
	for i := range d.edits {
		if d.edits[i].next.Table.id == id {
			return &d.edits[i]
		}
	}
	c := d.Find(id)
	if c == nil {
		return nil
	}
	d.edits = append(d.edits, edit{c.clone(), make([]*layered.Editor, len(c.Trees))})
	return &d.edits[len(d.edits)-1]
}

func (e *edit) editor(id TreeID, keepHistory bool) *layered.Editor {
	for i, other := range e.next.Table.trees {
		if other == id {
			if e.editors[i] == nil {
				e.editors[i] = e.next.Trees[i].Edit(keepHistory)
			}
			return e.editors[i]
		}
	}
	return nil
}

func (d *Draft) flush() {
	for _, e := range d.edits {
		for i, editor := range e.editors {
			if editor != nil {
				e.next.Trees[i].Tree, e.next.Trees[i].Written = editor.Tree(), d.revision
			}
		}
		d.set(e.next)
	}
	d.edits = nil
}

// Finish returns the state that the draft has become.
func (d *Draft) Finish() *State {
	d.flush()
	return &d.State
}

func (d *Draft) prepare(id prepare.ID, payload []byte) error {
	branch, err := record.DecodeBranch(payload)
	if err != nil {
		return err
	}
	if d.Prepared, err = d.Prepared.Prepare(id, payload); err != nil {
		return &Refusal{DuplicateXID, err}
	}
	for _, w := range branch.Writes {
		if c := d.Find(w.Table); c != nil {
			c.Table.observe(w.Marks)
		}
	}
	d.PreparedRevision++
	return nil
}

func (d *Draft) decide(xid XID, commit bool, at Timestamp) error {
	set, decided, err := d.Prepared.Decide(xid, at)
	if errors.Is(err, prepare.ErrUnknown) {
		return &Refusal{UnknownXID, err}
	}
	if commit {
		branch, err := record.DecodeBranch(decided.Payload)
		if err != nil {
			return err
		}
		d.write(branch.Writes, at)
	}
	if d.Prepared = set; !d.manual {
		d.Prepared = set.Retire(at) // No later checkpoint lies below the outcome.
	}
	d.PreparedRevision++
	return nil
}
