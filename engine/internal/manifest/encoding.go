package manifest

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

const kind coding.Kind = "LSCP"

// Encode returns the object to store under Name(m.ID).
func (m *Manifest) Encode() []byte { return m.encode(Name(m.ID)) }

// EncodePin returns the object to store under PinName(m.ID).
func (m *Manifest) EncodePin() []byte { return m.encode(PinName(m.ID)) }

func (m *Manifest) encode(name string) []byte {
	return coding.Wrap(name, kind, func(w *coding.Writer) {
		w.Uint(uint64(m.Lineage))
		w.Int(m.Created.UnixNano())
		w.Uint(uint64(m.Timestamp))
		w.Bool(m.StableSet)
		w.Uint(uint64(m.Epoch))
		w.Uint(uint64(m.LedgerLast))
		coding.WriteList(w, m.Entries, record.WriteEntry)
		coding.WriteList(w, m.Tables, writeTable)
		coding.WriteList(w, m.Prepared, writeBranch)
		coding.WriteList(w, m.Carry.Ops, writeOp)
		coding.WriteList(w, m.Carry.Tables, writeTable)
		coding.WriteList(w, m.Span.Packs, writeLoggedPack)
		w.Time(m.Time)
		writeVolume(w, m.Logged)
		coding.WriteList(w, m.Pins, record.WritePin)
		w.Bool(m.Span.Open)
		writeVolume(w, m.Span.Start)
		w.Time(m.Span.Began)
		coding.WriteList(w, m.Span.Changes, writeSchemaChange)
		w.Time(m.Discarded.Since)
		coding.WriteList(w, m.Discarded.Tables, func(w *coding.Writer, t DiscardedTable) {
			w.Uint(uint64(t.ID))
			record.WriteName(w, t.Name)
		})
	})
}

// Decode checks and reads a checkpoint's manifest.
func Decode(id term.Checkpoint, data []byte) (*Manifest, error) { return decode(Name(id), id, data) }

// DecodePin checks and reads a pin's manifest.
func DecodePin(id term.Checkpoint, data []byte) (*Manifest, error) {
	return decode(PinName(id), id, data)
}

func decode(name string, id term.Checkpoint, data []byte) (*Manifest, error) {
	m := &Manifest{ID: id}
	err := coding.Unwrap(name, kind, data, func(r *coding.Reader) {
		m.Lineage = term.Term(r.Uint())
		m.Created = time.Unix(0, r.Int())
		m.Timestamp = prepare.Timestamp(r.Uint())
		m.StableSet = r.Bool()
		m.Epoch = epoch.Epoch(r.Uint())
		m.LedgerLast = epoch.Position(r.Uint())
		m.Entries = coding.ReadList(r, record.ReadEntry)
		m.Tables = coding.ReadList(r, readTable)
		m.Prepared = coding.ReadList(r, readBranch)
		m.Carry.Ops = coding.ReadList(r, readOp)
		m.Carry.Tables = coding.ReadList(r, readTable)
		if r.Version() == coding.FirstVersion {
			m.Time = m.Created.Truncate(time.Microsecond)
			m.Span.Packs = coding.ReadList(r, func(r *coding.Reader) LoggedPack { return LoggedPack{readPackID(r), m.Timestamp} })
			return
		}
		m.Span.Packs = coding.ReadList(r, readLoggedPack)
		m.Time, m.Logged = r.Time(), readVolume(r)
		m.Pins = coding.ReadList(r, record.ReadPin)
		m.Span.Open, m.Span.Start, m.Span.Began = r.Bool(), readVolume(r), r.Time()
		m.Span.Changes = coding.ReadList(r, readSchemaChange)
		m.Discarded.Since = r.Time()
		m.Discarded.Tables = coding.ReadList(r, func(r *coding.Reader) DiscardedTable {
			return DiscardedTable{epoch.TableID(r.Uint()), record.ReadName(r)}
		})
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func writeLoggedPack(w *coding.Writer, p LoggedPack) {
	w.Uint(p.ID.Term)
	w.Uint(p.ID.Serial)
	w.Uint(uint64(p.At))
}

func readLoggedPack(r *coding.Reader) LoggedPack {
	return LoggedPack{readPackID(r), prepare.Timestamp(r.Uint())}
}

func readPackID(r *coding.Reader) layered.PackID {
	return layered.PackID{Term: r.Uint(), Serial: r.Uint()}
}

func writeVolume(w *coding.Writer, v commitlog.Volume) {
	w.Int(v.Bytes)
	w.Int(v.Groups)
}

func readVolume(r *coding.Reader) commitlog.Volume {
	return commitlog.Volume{Bytes: r.Int(), Groups: r.Int()}
}

func writeSchemaChange(w *coding.Writer, c SchemaChange) {
	w.Uint(uint64(c.Timestamp))
	w.Time(c.Time)
	for _, text := range []string{c.Operation, c.Kind, c.Database, c.Name} {
		w.Text(text)
	}
}

func readSchemaChange(r *coding.Reader) SchemaChange {
	return SchemaChange{
		Timestamp: prepare.Timestamp(r.Uint()), Time: r.Time(),
		Operation: r.Text(), Kind: r.Text(), Database: r.Text(), Name: r.Text(),
	}
}

func writeTable(w *coding.Writer, t Table) {
	record.WriteTable(w, t.Table)
	w.Uint(uint64(t.CreateEpoch))
	w.Bytes(t.Database)
}

func readTable(r *coding.Reader) Table {
	t := Table{Table: record.ReadTable(r), CreateEpoch: epoch.Epoch(r.Uint()), Database: bytes.Clone(r.Bytes())}
	if slices.ContainsFunc(t.Trees, func(tree record.Tree) bool { return !tree.HasRoot }) {
		r.Fail(errors.New("a tree has no root"))
	}
	return t
}

func writeBranch(w *coding.Writer, b prepare.Branch) {
	record.WriteXID(w, b.XID)
	w.Uint(uint64(b.PreparedAt))
	w.Bytes(b.Payload)
}

func readBranch(r *coding.Reader) prepare.Branch {
	b := prepare.Branch{
		ID:      prepare.ID{XID: record.ReadXID(r), PreparedAt: prepare.Timestamp(r.Uint())},
		Payload: bytes.Clone(r.Bytes()),
	}
	if _, err := record.DecodeBranch(b.Payload); err != nil {
		r.Fail(err)
	}
	return b
}

func writeOp(w *coding.Writer, op epoch.Op) {
	w.Uint(uint64(op.Position))
	record.WriteName(w, op.Name)
	w.Uint(uint64(op.Table))
	w.Bool(op.Drop)
	w.Bool(op.Published)
	w.Uint(uint64(op.Epoch))
}

func readOp(r *coding.Reader) epoch.Op {
	return epoch.Op{
		Position:  epoch.Position(r.Uint()),
		Name:      record.ReadName(r),
		Table:     epoch.TableID(r.Uint()),
		Drop:      r.Bool(),
		Published: r.Bool(),
		Epoch:     epoch.Epoch(r.Uint()),
	}
}
