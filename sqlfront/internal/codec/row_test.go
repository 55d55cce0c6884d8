package codec

import (
	"slices"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

func TestRowsComeBackAsWritten(t *testing.T) {
	samples, ctx := slices.Concat(keyed, unkeyed), sql.NewEmptyContext()
	var written, read Row
	rapid.Check(t, func(t *rapid.T) {
		values := make([]any, len(samples))
		written.Reset(Slot(len(samples)))
		for i, s := range samples {
			values[i] = s.nullable().Draw(t, s.name())
			require.NoError(t, written.Set(ctx, Slot(i), codecOf(t, s.Type), values[i]))
		}
		require.NoError(t, read.Parse(written.Append(nil), make([][]byte, len(samples))))
		for i, s := range samples {
			value, err := codecOf(t, s.Type).Value(read.Field(Slot(i)))
			require.NoError(t, err)
			if d, ok := values[i].(*apd.Decimal); ok {
				require.Equal(t, d.Text('f'), value.(*apd.Decimal).Text('f'))
			} else {
				require.Equal(t, values[i], value, s.name())
			}
		}
	})
}

func TestOldRecordGetsTheInitialFieldsOfLaterColumns(t *testing.T) {
	var row Row
	row.Reset(1)
	row.SetString(0, "")
	require.NoError(t, row.Parse(row.Append(nil), [][]byte{[]byte("unused"), nil, []byte("initial")}))
	require.Equal(t, [][]byte{{}, nil, []byte("initial")}, row.fields)
}

func TestRowIsFilledAndReadWithoutAllocating(t *testing.T) {
	var row, read Row
	var record []byte
	initial := make([][]byte, 2)
	require.Zero(t, testing.AllocsPerRun(10, func() {
		row.Reset(2)
		row.SetInt(0, 1<<40)
		row.SetString(1, "text")
		record = row.Append(record[:0])
		if err := read.Parse(record, initial); err != nil {
			t.Fatal(err)
		}
	}))
}

func TestBadRecordsAreRefused(t *testing.T) {
	for record, want := range map[string]error{
		"": ErrMalformed, "\x03\x00": ErrNewerFormat, "\x01\x05ab": ErrMalformed, "\x01\x00\x00\x00": ErrMalformed, "\x01\x80": ErrMalformed,
	} {
		require.ErrorIs(t, new(Row).Parse([]byte(record), make([][]byte, 2)), want, "%q", record)
	}
}

func TestJSONHasMySQLsDepthLimit(t *testing.T) {
	var nested any
	for range value.MaxJSONDepth {
		nested = []any{nested}
	}
	c := codecOf(t, Type{Name: "json"})
	_, err := c.Value(fieldOf(t, c, types.JSONDocument{Val: nested}))
	require.NoError(t, err)
	_, err = c.AppendField(sql.NewEmptyContext(), nil, types.JSONDocument{Val: []any{nested}})
	require.ErrorContains(t, err, "maximum depth")
}

// FuzzRow reads its bytes as a record, and each field as every type. What can be
// read must come back the same after it has been written again.
func FuzzRow(f *testing.F) {
	var codecs []*Codec
	for _, s := range slices.Concat(keyed, unkeyed) {
		c := codecOf(f, s.Type)
		codecs = append(codecs, c)
		f.Add((&Row{fields: [][]byte{fieldOf(f, c, s.values.Example(1)), nil}}).Append(nil))
	}
	f.Fuzz(func(t *testing.T, record []byte) {
		var row, again Row
		if row.Parse(record, make([][]byte, 4)) != nil {
			return
		}
		require.NoError(t, again.Parse(row.Append(nil), make([][]byte, 4)))
		for slot, field := range row.fields {
			require.True(t, SameField(field, again.fields[slot]))
			for _, c := range codecs {
				value, err := c.Value(field)
				if err != nil || value == nil {
					continue
				}
				if first, ok, err := c.appendSuited([]byte{}, value); ok && err == nil {
					value, err = c.Value(first)
					require.NoError(t, err)
					second, _, _ := c.appendSuited([]byte{}, value)
					require.Equal(t, first, second, c.Type().String())
				}
			}
		}
	})
}
