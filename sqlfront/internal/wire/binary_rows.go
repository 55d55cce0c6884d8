package wire

import (
	"encoding/binary"
	"math"

	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// nullOffset is how many bits of a row's NULL bitmap precede the first column's.
const nullOffset = 2

func appendBinaryRow(b []byte, r *pipeline.Result, fields []field.Field) []byte {
	b = append(b, mysql.OKPacket)
	nulls := len(b)
	b = append(b, make([]byte, (len(fields)+nullOffset+7)/8)...)
	for i, v := range r.Row()[:len(fields)] {
		if v.IsNull() {
			b[nulls+(i+nullOffset)/8] |= 1 << ((i + nullOffset) % 8)
			continue
		}
		switch t := fields[i].Type; t {
		case field.Tiny, field.Short, field.Year, field.Int24, field.Long, field.LongLong:
			b = binary.LittleEndian.AppendUint64(b, v.Uint())[:len(b)+t.IntegerSize()]
		case field.Float:
			b = appendUint32(b, math.Float32bits(float32(v.Float())))
		case field.Double:
			b = binary.LittleEndian.AppendUint64(b, math.Float64bits(v.Float()))
		case field.Date, field.Datetime, field.Timestamp:
			b = appendDatetime(b, r.Civil(i))
		case field.Time:
			b = appendTime(b, v.Duration())
		default:
			b = appendText(b, r, i)
		}
	}
	return b
}

// appendDatetime leaves out the trailing parts that are zero, as does appendTime.
func appendDatetime(b []byte, c value.Civil) []byte {
	size := 0
	switch {
	case c.Clock()%value.Second != 0:
		size = 11
	case c.Clock() != 0:
		size = 7
	case c != 0:
		size = 4
	}
	end := len(b) + 1 + size
	b = append(appendUint16(append(b, byte(size)), uint16(c.Year())), byte(c.Month()), byte(c.Day()))
	return appendClock(b, c.Clock())[:end]
}

func appendTime(b []byte, d value.Duration) []byte {
	size, sign := 0, byte(0)
	switch {
	case d%value.Second != 0:
		size = 12
	case d != 0:
		size = 8
	}
	if d < 0 {
		sign, d = 1, -d
	}
	end := len(b) + 1 + size
	b = appendUint32(append(b, byte(size), sign), uint32(d/value.Day))
	return appendClock(b, d%value.Day)[:end]
}

func appendClock(b []byte, d value.Duration) []byte {
	b = append(b, byte(d/value.Hour), byte(d%value.Hour/value.Minute), byte(d%value.Minute/value.Second))
	return appendUint32(b, uint32(d%value.Second))
}
