package commitlog

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/faultstore"
	"github.com/layersql/layersql/engine/internal/store"
)

var (
	origin = Start(1, 1)
	noon   = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
)

func unrivalled(context.Context) (bool, error) { return false, nil }

func inBothForms(t *testing.T, test func(*testing.T, *faultstore.Disk)) {
	for _, form := range faultstore.Forms {
		t.Run(string(form), func(t *testing.T) { test(t, faultstore.NewDisk(form)) })
	}
}

// write appends a group for each record.
func write(t testing.TB, w *Writer, records ...string) {
	for _, r := range records {
		require.NoError(t, w.Append(t.Context(), noon, [][]byte{[]byte(r)}))
	}
}

func readAll(ctx context.Context, d *faultstore.Disk) (records []string, torn string, _ error) {
	r := New(d.Connect(nil), 4).NewReader()
	defer r.Close()
	for p := origin; ; {
		b, err := r.Read(ctx, p)
		for _, g := range b.Groups {
			for _, record := range g.Records {
				records = append(records, string(record))
			}
			p = g.After
		}
		if err == nil && b.End && !b.Fenced {
			torn, err = r.CheckEnd(ctx, p)
		}
		if err != nil || b.End {
			return records, torn, err
		}
	}
}

func TestReadsWhatWasWritten(t *testing.T) {
	inBothForms(t, func(t *testing.T, d *faultstore.Disk) {
		w := New(d.Connect(nil), 4).NewWriter(origin, unrivalled)
		require.NoError(t, w.Append(t.Context(), noon, [][]byte{[]byte("one"), []byte("group")}))
		want := []string{"one", "group", string(bytes.Repeat([]byte(magic), batchBytes/len(magic)))}
		for i := range 2 * listedAtOnce {
			want = append(want, fmt.Sprint(i))
		}
		for run := range slices.Chunk(want[2:], 100) {
			write(t, w, run...)
			w.Roll()
		}
		got, torn, err := readAll(t.Context(), d)
		require.NoError(t, err)
		require.Empty(t, torn)
		require.True(t, slices.Equal(want, got))
		require.EqualValues(t, len(want)+1, w.Position().Next)
	})
}

func TestRetryEndsTheDoubt(t *testing.T) {
	for _, fault := range []faultstore.Fault{
		faultstore.FailBefore, faultstore.FailAfter, faultstore.Late, faultstore.TearHead, faultstore.TearTail,
	} {
		inBothForms(t, func(t *testing.T, d *faultstore.Disk) {
			call, next := faultstore.Write, faultstore.None
			if d.Form() == faultstore.Objects {
				call = faultstore.Create
			}
			if !fault.Suits(call) {
				return
			}
			w := New(d.Connect(func(faultstore.Op) faultstore.Fault { return next }), 4).NewWriter(origin, unrivalled)
			write(t, w, "a")
			next = fault
			require.ErrorIs(t, w.Append(t.Context(), noon, [][]byte{[]byte("b")}), ErrUnknown, fault)
			next = faultstore.NoSpace
			require.Error(t, w.Retry(t.Context()))
			next = faultstore.None
			require.NoError(t, w.Retry(t.Context()))
			write(t, w, "c")
			d.Deliver()
			got, _, err := readAll(t.Context(), d)
			require.NoError(t, err)
			require.Equal(t, []string{"a", "b", "c"}, got, fault)
		})
	}
}

func TestAReaderDropsWhatTheWritersSyncLost(t *testing.T) {
	d, ctx := faultstore.NewDisk(faultstore.Files), t.Context()
	writer := d.Connect(nil)
	file, err := writer.(store.FileSystem).CreateFile(ctx, origin.Object())
	require.NoError(t, err)
	frame, _ := encodeFrame(nil, origin, noon, [][]byte{[]byte("lost")})
	require.NoError(t, file.WriteAt(frame, 0))

	b, err := New(d.Connect(func(op faultstore.Op) faultstore.Fault {
		if op.Call == faultstore.Sync {
			writer.(interface{ Crash() }).Crash()
		}
		return faultstore.None
	}), 4).NewReader().Read(ctx, origin)
	require.NoError(t, err)
	require.Empty(t, b.Groups)
}

func TestFinishStopsTheWriter(t *testing.T) {
	inBothForms(t, func(t *testing.T, d *faultstore.Disk) {
		claimed, log := false, New(d.Connect(nil), 4)
		w := log.NewWriter(origin, func(context.Context) (bool, error) { return claimed, nil })
		write(t, w, "a", "b")
		claimed = true
		for range 2 {
			last, _, err := log.Finish(t.Context(), origin)
			require.NoError(t, err)
			require.EqualValues(t, 2, last)
		}
		require.ErrorIs(t, w.Append(t.Context(), noon, [][]byte{[]byte("c")}), ErrFenced)

		objects, err := d.Direct().List(t.Context(), Folder)
		require.NoError(t, err)
		trimmed, err := log.Before(t.Context(), Start(2, 101))
		require.NoError(t, err)
		isFence := func(o store.Object) bool { return o.Name == Start(1, 3).Object() }
		require.Equal(t, slices.DeleteFunc(objects, isFence), trimmed, "only a fence stays")
	})
}

func TestOnlyTheLastGroupOfAFileMayBeTorn(t *testing.T) {
	inBothForms(t, func(t *testing.T, d *faultstore.Disk) {
		ctx, log := t.Context(), New(d.Connect(nil), 4)
		w := log.NewWriter(origin, unrivalled)
		write(t, w, "a", "b")
		w.Roll()
		write(t, w, "c", "d")
		const frameSize = headerSize + 8 + 2
		objects, err := d.Direct().List(ctx, Folder)
		require.NoError(t, err)
		before := 0
		for _, o := range objects {
			intact, err := d.Direct().Get(ctx, o.Name)
			require.NoError(t, err)
			used := min(len(intact), 2*frameSize)
			for i := range used {
				flipped := bytes.Clone(intact)
				flipped[i] ^= 4
				require.NoError(t, d.Direct().Put(ctx, o.Name, flipped))
				got, torn, err := readAll(ctx, d)
				require.Len(t, got, before+i/frameSize)
				if len(got) == 3 && !log.Fences() {
					require.NoError(t, err)
					require.Equal(t, o.Name, torn)
					continue
				}
				require.True(t, coding.IsDamage(err), "%s, byte %d: %v", o.Name, i, err)
				require.ErrorContains(t, err, o.Name)
				require.ErrorContains(t, log.Verify(ctx, o.Name, o == objects[len(objects)-1]), o.Name)
			}
			require.NoError(t, d.Direct().Put(ctx, o.Name, intact))
			before += used / frameSize
		}

		require.NoError(t, d.Direct().Delete(ctx, origin.Object()))
		_, _, err = readAll(ctx, d)
		require.ErrorContains(t, err, origin.Object())
	})
}

// Whatever is laid over a log, a reader gets a prefix of the records, and is told
// why it is not all of them.
func FuzzOverwrite(f *testing.F) {
	f.Add([]byte(magic), uint8(40), true)
	f.Add([]byte{0xff}, uint8(20), false)
	f.Fuzz(func(t *testing.T, junk []byte, offset uint8, files bool) {
		ctx, d := t.Context(), faultstore.NewDisk(faultstore.Objects)
		if files {
			d = faultstore.NewDisk(faultstore.Files)
		}
		want := []string{"first", "second", "third"}
		write(t, New(d.Connect(nil), 4).NewWriter(origin, unrivalled), want...)
		data, err := d.Direct().Get(ctx, origin.Object())
		require.NoError(t, err)
		copy(data[int(offset)%len(data):], junk)
		require.NoError(t, d.Direct().Put(ctx, origin.Object(), data))

		got, torn, err := readAll(ctx, d)
		require.True(t, slices.Equal(want[:len(got)], got), "got %q", got)
		require.True(t, err == nil || coding.IsDamage(err), "got %v", err)
		zeroed := len(bytes.Trim(junk, "\x00")) < len(junk) // zeros are what was never written
		require.True(t, len(got) == len(want) || torn != "" || err != nil || zeroed)
	})
}

// The body has a right checksum here, so that the fuzzer reaches the records.
func FuzzGroup(f *testing.F) {
	f.Add([]byte("\x02\x01a\x02bc"), uint32(2))
	f.Fuzz(func(t *testing.T, body []byte, count uint32) {
		log, h := &Log{}, header{coding.Version, origin.Next, count, uint32(len(body)), coding.Checksum(0, body)}
		g, ok, err := log.decodeGroup(origin, h, body)
		if !ok {
			require.True(t, coding.IsDamage(err), "got %v", err)
			return
		}
		frame, _ := encodeFrame(nil, origin, g.Time, g.Records)
		again, err := log.decodeObject(origin, frame)
		require.NoError(t, err)
		require.Equal(t, g.Records, again.Records)
		require.Len(t, g.Records, int(count))
	})
}
