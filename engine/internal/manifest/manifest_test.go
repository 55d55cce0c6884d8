package manifest_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

func sample() *manifest.Manifest {
	name := epoch.Name{Database: "d", Table: "t"}
	table := func(id epoch.TableID) []manifest.Table {
		return []manifest.Table{{
			Table:       record.Table{ID: id, Name: name, Definition: []byte("t"), Trees: []record.Tree{{ID: 1, HasRoot: true}}},
			CreateEpoch: 2, Database: []byte("d"),
		}}
	}
	return &manifest.Manifest{
		ID: term.Checkpoint{Term: 3, Number: 14}, Lineage: 2, Created: time.Unix(1, 5),
		Timestamp: 90, StableSet: true, Epoch: 6, LedgerLast: 8,
		Entries:  []record.Entry{{Database: "d", Kind: "view", Name: "v", Value: []byte("x")}},
		Tables:   table(1),
		Prepared: []prepare.Branch{{ID: prepare.ID{XID: prepare.XID{Global: "g"}, PreparedAt: 80}, Payload: record.Branch{}.Encode()}},
		Carry: manifest.CarryOver{
			Ops:    []epoch.Op{{Position: 7, Name: name, Table: 1, Drop: true, Published: true, Epoch: 9}},
			Tables: table(2),
		},
		Time: time.UnixMicro(7), Logged: commitlog.Volume{Bytes: 900, Groups: 9},
		Pins: []record.Pin{{Name: "p", Timestamp: 70, Created: time.UnixMicro(6), Manifest: term.Checkpoint{Term: 3, Number: 5}}},
		Span: manifest.Span{
			Open: true, Start: commitlog.Volume{Bytes: 100, Groups: 1}, Began: time.UnixMicro(2),
			Packs: []manifest.LoggedPack{{ID: layered.PackID{Term: 3, Serial: 4}, At: 85}},
			Changes: []manifest.SchemaChange{
				{Timestamp: 85, Time: time.UnixMicro(4), Operation: "drop", Kind: "table", Database: "d", Name: "u"},
			},
		},
		Discarded: manifest.Discarded{Since: time.UnixMicro(1), Tables: []manifest.DiscardedTable{{ID: 9, Name: name}}},
	}
}

func TestRoundTrip(t *testing.T) {
	want := sample()
	got, err := manifest.Decode(want.ID, want.Encode())
	require.NoError(t, err)
	require.Equal(t, want, got)
	require.Len(t, slices.Collect(got.Roots()), 2, "the carry-over's roots count too")

	id, ok := manifest.ParseName(manifest.Name(want.ID))
	require.True(t, ok)
	require.Equal(t, want.ID, id)
}

func TestDamageIsNamed(t *testing.T) {
	id, data := sample().ID, sample().Encode()
	requireDamage := func(id term.Checkpoint, data []byte) {
		t.Helper()
		_, err := manifest.Decode(id, data)
		require.True(t, coding.IsDamage(err), "got %v", err)
		require.ErrorContains(t, err, manifest.Name(id))
	}
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 1
		requireDamage(id, flipped)
	}
	requireDamage(term.Checkpoint{Term: id.Term, Number: id.Number + 1}, data)

	rootless, unreadable := sample(), sample()
	rootless.Tables[0].Trees[0].HasRoot = false
	unreadable.Prepared[0].Payload = []byte{9}
	requireDamage(id, rootless.Encode())
	requireDamage(id, unreadable.Encode())
}

// The input is a manifest's body. It is given a right checksum, or the fuzzer
// would never reach the fields.
func FuzzDecode(f *testing.F) {
	id, whole := sample().ID, sample().Encode()
	f.Add(whole[6 : len(whole)-4])
	f.Fuzz(func(t *testing.T, body []byte) {
		m, err := manifest.Decode(id, coding.Wrap(manifest.Name(id), coding.Kind(whole[:4]), func(w *coding.Writer) {
			w.Data = append(w.Data, body...)
		}))
		if err == nil {
			again, err := manifest.Decode(id, m.Encode())
			require.NoError(t, err)
			require.Equal(t, m, again)
		}
	})
}
