package wire

import (
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/charset"
	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// unsignedParameter is in the byte that follows a parameter's type.
const unsignedParameter = 0x80

var errWrongArguments = sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to mysqld_stmt_execute")

// parameters are the arguments of a prepared statement.
type parameters struct {
	values []any
	types  []byte         // two bytes each; a client sends them only when they change
	long   map[int][]byte // values sent ahead, by COM_STMT_SEND_LONG_DATA
}

// decode reads the values of one execution. None of them refers to the packet.
func (p *parameters) decode(d *decoder, session *variables.Settings) error {
	count := uint64(len(p.values))
	var nulls []byte
	if count > 0 {
		nulls = d.bytes((count + 7) / 8)
		if d.uint(1) != 0 {
			p.types = append(p.types[:0], d.bytes(2*count)...)
		}
	}
	if d.short || len(p.types) != 2*len(p.values) {
		return errMalformed
	}
	for i := range p.values {
		var err error
		t, unsigned := field.Type(p.types[2*i]), p.types[2*i+1]&unsignedParameter != 0
		if long, ok := p.long[i]; ok {
			p.values[i], err = stringOrBytes(t, long, session.Client)
		} else if nulls[i/8]&(1<<(i%8)) != 0 {
			p.values[i] = nil
		} else {
			p.values[i], err = decodeValue(d, t, unsigned, session)
		}
		if err != nil {
			return err
		}
	}
	if d.short {
		return errMalformed
	}
	return nil
}

func decodeValue(d *decoder, t field.Type, unsigned bool, session *variables.Settings) (any, error) {
	if size := t.IntegerSize(); size > 0 {
		bits, unused := d.uint(size), 64-8*size
		if unsigned {
			return bits, nil
		}
		return int64(bits) << unused >> unused, nil
	}
	switch t {
	case field.Null:
		return nil, nil
	case field.Float:
		return finite(float64(math.Float32frombits(uint32(d.uint(4)))))
	case field.Double:
		return finite(math.Float64frombits(d.uint(8)))
	case field.Date, field.Datetime, field.Timestamp:
		return decodeDatetime(t, d.counted(), session), nil
	case field.Time:
		return decodeTime(d.counted()), nil
	case field.Decimal, field.OldDecimal:
		return pipeline.Decimal(d.counted()), nil
	}
	if t != field.VarChar && t != field.Bit && t != field.Vector && t < field.JSON {
		return nil, errWrongArguments
	}
	return stringOrBytes(t, d.counted(), session.Client)
}

func finite(value float64) (any, error) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil, errWrongArguments
	}
	return value, nil
}

// stringOrBytes copies a value. Many drivers send bytes under a text type.
func stringOrBytes(t field.Type, value []byte, set charset.Set) (any, error) {
	switch t {
	case field.VarChar, field.VarString, field.String, field.JSON, field.Enum, field.Set:
		if !set.IsUTF8() || utf8.Valid(value) {
			return set.Decode(string(value))
		}
	}
	return append([]byte{}, value...), nil
}

// decodeDatetime gives a date that no calendar has as text, for SQL to judge. A value
// that ends in an offset from UTC becomes the same instant in the session's zone.
func decodeDatetime(t field.Type, value []byte, session *variables.Settings) any {
	d := decoder{rest: value} // the parts that are left out read as zero
	year, month, day := int(d.uint(2)), int(d.uint(1)), int(d.uint(1))
	hour, minute, second, micro := int(d.uint(1)), int(d.uint(1)), int(d.uint(1)), int(d.uint(4))
	if t == field.Date {
		return pipeline.Date(fmt.Sprintf("%04d-%02d-%02d", year, month, day))
	}
	moment := time.Date(year, time.Month(month), day, hour, minute, second, micro*1000, time.UTC)
	if int(moment.Month()) == month && moment.Day() == day && moment.Minute() == minute && moment.Second() == second {
		if len(d.rest) == 0 {
			return moment
		}
		offset := time.Duration(int16(d.uint(2))) * time.Minute
		return session.Zone.Reading(moment.Add(-offset))
	}
	return fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d.%06d", year, month, day, hour, minute, second, micro)
}

func decodeTime(value []byte) pipeline.Time {
	d := decoder{rest: value}
	sign := ""
	if d.uint(1) != 0 {
		sign = "-"
	}
	hours := d.uint(4)*24 + d.uint(1)
	text := fmt.Sprintf("%s%02d:%02d:%02d", sign, hours, d.uint(1), d.uint(1))
	if micro := d.uint(4); micro != 0 {
		text += fmt.Sprintf(".%06d", micro)
	}
	return pipeline.Time(text)
}
