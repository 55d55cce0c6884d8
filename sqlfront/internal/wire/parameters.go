package wire

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// unsignedParameter is in the byte that follows a parameter's type.
const unsignedParameter = 0x80

var errWrongArguments = sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to mysqld_stmt_execute")

// parameters are the arguments of a prepared statement.
type parameters struct {
	values []pipeline.Argument
	types  []byte         // two bytes each; a client sends them only when they change
	long   map[int][]byte // values sent ahead, by COM_STMT_SEND_LONG_DATA
}

// decode reads the values of one execution. None of them refers to the packet.
func (p *parameters) decode(d *decoder, session *pipeline.Conn) error {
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
			p.values[i], err = stringOrBytes(session, t, long)
		} else if nulls[i/8]&(1<<(i%8)) != 0 {
			p.values[i] = pipeline.Argument{}
		} else {
			p.values[i], err = decodeValue(d, session, t, unsigned)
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

func decodeValue(d *decoder, session *pipeline.Conn, t field.Type, unsigned bool) (pipeline.Argument, error) {
	if size := t.IntegerSize(); size > 0 {
		bits, unused := d.uint(size), 64-8*size
		if unsigned {
			return session.Argument(value.Uint(bits)), nil
		}
		return session.Argument(value.Int(int64(bits) << unused >> unused)), nil
	}
	switch t {
	case field.Null:
		return pipeline.Argument{}, nil
	case field.Float:
		return finite(float64(math.Float32frombits(uint32(d.uint(4)))))
	case field.Double:
		return finite(math.Float64frombits(d.uint(8)))
	case field.Date, field.Datetime, field.Timestamp:
		return decodeDatetime(session, t, d.counted()), nil
	case field.Time:
		return session.Argument(decodeTime(d.counted())), nil
	case field.Decimal, field.OldDecimal:
		return decodeDecimal(session, string(d.counted()))
	}
	if t != field.VarChar && t != field.Bit && t != field.Vector && t < field.JSON {
		return pipeline.Argument{}, errWrongArguments
	}
	return stringOrBytes(session, t, d.counted())
}

func finite(number float64) (pipeline.Argument, error) {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return pipeline.Argument{}, errWrongArguments
	}
	return pipeline.Argument{Value: value.Float(number), Type: value.DoubleType}, nil
}

// decodeDecimal gives a number that no DECIMAL holds as a float.
func decodeDecimal(session *pipeline.Conn, text string) (pipeline.Argument, error) {
	number, whole := value.NumberPrefix(text)
	if number == "" || !whole {
		return pipeline.Argument{}, errWrongArguments
	}
	if v := value.ParseDecimal(number); v.WholeDigits()+min(v.Scale(), value.MaxScale) <= value.MaxDigits {
		return session.Argument(v), nil
	}
	approximate, _ := strconv.ParseFloat(number, 64) // One that is too large is infinite.
	return finite(approximate)
}

// stringOrBytes copies a value. Many drivers send bytes under a text type.
func stringOrBytes(session *pipeline.Conn, t field.Type, given []byte) (pipeline.Argument, error) {
	switch t {
	case field.VarChar, field.VarString, field.String, field.JSON, field.Enum, field.Set:
		if set := session.Settings().Client; !set.IsUTF8() || utf8.Valid(given) {
			text, err := set.Decode(string(given))
			return session.Argument(value.String(text)), err
		}
	}
	return pipeline.BytesArgument(bytes.Clone(given)), nil
}

// clock is a time in the parts that the protocol sends.
type clock struct{ hours, minute, second, micro value.Duration }

func decodeClock(d *decoder) clock {
	return clock{value.Duration(d.uint(1)), value.Duration(d.uint(1)), value.Duration(d.uint(1)), value.Duration(d.uint(4))}
}

// duration reports false if a part is out of its range, or the whole exceeds limit.
func (c clock) duration(limit value.Duration) (value.Duration, bool) {
	d := min(c.hours, value.MaxDuration/value.Hour+1)*value.Hour + c.minute*value.Minute + c.second*value.Second + c.micro
	return d, c.minute < 60 && c.second < 60 && c.micro < value.Second && d <= limit
}

func (c clock) String() string {
	return fmt.Sprintf("%02d:%02d:%02d.%06d", c.hours, c.minute, c.second, c.micro)
}

// decodeDatetime gives a date that no calendar has as text, for SQL to judge. A value
// that ends in an offset from UTC becomes the same instant in the session's zone.
func decodeDatetime(session *pipeline.Conn, t field.Type, given []byte) pipeline.Argument {
	d := decoder{rest: given} // the parts that are left out read as zero
	year, month, day := int(d.uint(2)), int(d.uint(1)), int(d.uint(1))
	parts := decodeClock(&d)
	since, inDay := parts.duration(value.Day - 1)
	date := value.NewCivil(year, month, day, 0)
	switch valid := month <= 12 && day <= 31 && date.IsValid(); {
	case valid && t == field.Date:
		return pipeline.Argument{Value: date.Value(), Type: value.DateType}
	case valid && inDay && len(d.rest) > 0 && !date.HasZeroPart():
		offset := time.Duration(int16(d.uint(2))) * time.Minute
		instant := value.InstantOf(value.NewCivil(year, month, day, since).Time().Add(-offset))
		return session.Argument(session.Settings().TimeZone.Civil(instant).Value())
	case valid && inDay:
		return session.Argument(value.NewCivil(year, month, day, since).Value())
	case t == field.Date:
		return session.Argument(value.String(fmt.Sprintf("%04d-%02d-%02d", year, month, day)))
	}
	return session.Argument(value.String(fmt.Sprintf("%04d-%02d-%02d %s", year, month, day, parts)))
}

// decodeTime likewise gives as text what is no TIME.
func decodeTime(given []byte) value.Value {
	d := decoder{rest: given}
	sign, factor := "", value.Duration(1)
	if d.uint(1) != 0 {
		sign, factor = "-", -1
	}
	days := value.Duration(d.uint(4))
	parts := decodeClock(&d)
	parts.hours += 24 * days
	if length, ok := parts.duration(value.MaxDuration); ok {
		return (factor * length).Value()
	}
	return value.String(sign + parts.String())
}
