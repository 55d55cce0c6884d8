// Package report prints what engine.Inspect found, for people or for programs.
package report

import (
	"encoding/json"
	"io"
	"time"

	"github.com/layersql/layersql/engine"
)

// document fixes the names in the JSON output, whatever the engine calls things.
type document struct {
	Mode          string           `json:"mode"`
	LastTimestamp engine.Timestamp `json:"last_timestamp"`
	StableEpoch   engine.Epoch     `json:"stable_epoch"`
	Terms         []term           `json:"terms"`
	Checkpoints   []checkpoint     `json:"checkpoints"`
	Tables        []table          `json:"tables"`
	Prepared      []prepared       `json:"prepared"`
	Objects       []objects        `json:"objects"`

	ID string `json:"store_id"`
	// These are null in manual mode, and the time also while no commit has one.
	OldestTimestamp *engine.Timestamp `json:"oldest_timestamp"`
	OldestTime      *time.Time        `json:"oldest_time"`
	Pins            []pin             `json:"pins"`
	SchemaChanges   []schemaChange    `json:"schema_changes"`
}

type pin struct {
	Name      string           `json:"name"`
	Timestamp engine.Timestamp `json:"timestamp"`
	Created   time.Time        `json:"created_at"`
}

type schemaChange struct {
	Timestamp engine.Timestamp `json:"timestamp"`
	Time      time.Time        `json:"committed_at"`
	Operation string           `json:"operation"`
	Kind      string           `json:"object_type"`
	Database  string           `json:"object_schema"`
	Name      string           `json:"object_name"`
}

type term struct {
	Term   engine.Term `json:"term"`
	Sealed bool        `json:"sealed"`
}

type checkpoint struct {
	Number    uint64           `json:"checkpoint"`
	Term      engine.Term      `json:"term"`
	Timestamp engine.Timestamp `json:"stable_timestamp"`
	Epoch     engine.Epoch     `json:"epoch"`
	Created   time.Time        `json:"created_at"`
}

type table struct {
	Database      string         `json:"table_schema"`
	Name          string         `json:"table_name"`
	ID            engine.TableID `json:"table_id"`
	Rows          int64          `json:"estimated_rows"`
	Bytes         int64          `json:"bytes"`
	AwaitsPublish bool           `json:"awaits_publish"`
}

type prepared struct {
	XID       string           `json:"xid"`
	Timestamp engine.Timestamp `json:"prepare_timestamp"`
}

type objects struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
	Bytes int64  `json:"bytes"`
}

func newDocument(r engine.Report) document {
	d := document{
		Mode: "managed", LastTimestamp: r.Status.LastTimestamp, StableEpoch: r.Status.StableEpoch,
		Terms: each(r.Terms, func(t engine.TermInfo) term { return term{t.Term, t.Sealed} }),
		Checkpoints: each(r.Checkpoints, func(c engine.CheckpointInfo) checkpoint {
			return checkpoint{c.Number, c.Term, c.Timestamp, c.Epoch, c.Created.UTC()}
		}),
		Tables: each(r.Tables, func(t engine.TableInfo) table {
			return table{t.Name.Database, t.Name.Table, t.ID, t.Rows, t.Bytes, t.AwaitsPublish}
		}),
		Prepared: each(r.Prepared, func(p engine.Prepared) prepared { return prepared{p.XID.String(), p.PreparedAt} }),
		Objects:  each(r.Objects, func(o engine.ObjectUsage) objects { return objects{o.Kind, o.Count, o.Bytes} }),
		ID:       r.ID,
		Pins:     each(r.Pins, func(p engine.Pin) pin { return pin{p.Name, p.Timestamp, p.Created.UTC()} }),
		SchemaChanges: each(r.SchemaChanges, func(c engine.SchemaChange) schemaChange {
			return schemaChange{c.Timestamp, c.Time.UTC(), c.Operation, c.Kind, c.Database, c.Name}
		}),
	}
	if r.Manual {
		d.Mode = "manual"
	} else {
		d.OldestTimestamp = &r.History.OldestTimestamp
	}
	if !r.History.OldestTime.IsZero() {
		d.OldestTime = new(r.History.OldestTime.UTC())
	}
	return d
}

// each never returns nil, which JSON would print as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// WriteJSON prints one object.
func WriteJSON(w io.Writer, r engine.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(newDocument(r))
}
