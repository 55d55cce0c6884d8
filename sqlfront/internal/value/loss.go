package value

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Loss says how a value fell short of a column's type.
type Loss uint8

// The losses, the slightest first.
const (
	NoLoss Loss = iota

	// These leave a note in every mode.
	Rounded     // a DECIMAL lost digits, or a VARCHAR trailing spaces
	TimeDropped // a DATE was given a time of day

	// These are errors in a strict write, and otherwise warnings.
	OutOfRange
	TooLong
	Cut       // only part of it could be read, or it is no member
	Incorrect // none of it could be read
	BadTime
	BadText // it is not in the column's character set

	// These are errors in every mode, and nothing can be stored.
	BadJSON
	BinaryJSON
	DeepJSON
	BadGeometry
	WrongSRID
	BadVector
)

// IsSlight reports whether the loss is at most a rounding.
func (l Loss) IsSlight() bool { return l <= TimeDropped }

// Target is the column or variable that a value is stored in, for messages.
type Target struct {
	Name string
	Type Type
	// Row counts from 1.
	Row int
}

// Assign is [Store] and [Context.Report] together.
func (c *Context) Assign(v Value, from Type, target Target) (Value, error) {
	stored, loss := Store(c, v, from, target.Type)
	if loss == NoLoss {
		return stored, nil
	}
	return stored, c.Report(loss, v, from, target)
}

// Report returns MySQL's error for what [Store] lost of the value given, or leaves its warning and returns nil.
func (c *Context) Report(loss Loss, given Value, from Type, target Target) error {
	switch {
	case loss == NoLoss:
	case loss >= BadJSON, c.Strict && !loss.IsSlight():
		return c.describe(loss, given, from, target)
	case !c.Strict && (loss == TimeDropped || loss == Incorrect && target.Type.Base == Decimal && startsWithNumber(given)):
		c.note(c.describe(Rounded, given, from, target))
	case loss.IsSlight():
		c.note(c.describe(loss, given, from, target))
	default:
		if loss == TooLong && target.Type.Base == Bit {
			loss = OutOfRange
		} else if loss == TooLong {
			loss = Cut
		} else if loss == BadTime {
			loss = c.lenientTimeLoss(given, from, target.Type)
		}
		warning := c.describe(loss, given, from, target)
		c.Warn(sqlerr.Code(warning.Num), "%s", warning.Message)
	}
	return nil
}

func startsWithNumber(v Value) bool {
	if v.Kind() != KindString {
		return false
	}
	number, _ := NumberPrefix(v.Str())
	return number != ""
}

// lenientTimeLoss tells a time that was misspelled from one that is out of range, as warnings do.
func (c *Context) lenientTimeLoss(given Value, from, to Type) Loss {
	if to.Base == Time {
		d, reading := c.ReadDuration(given, from)
		number, _ := NumberPrefix(c.ToText(given, from))
		if reading == Partial && max(d, -d) == MaxDuration || reading == Invalid && number != "" || from.IsNumber() {
			return OutOfRange
		}
	} else if _, reading := c.ReadDatetime(given, from); reading == Complete {
		return OutOfRange
	}
	return Cut
}

func (c *Context) note(note *sqlerr.Error) {
	if ctx, ok := c.Warnings.(*sql.Context); ok {
		ctx.Session.Warn(&sql.Warning{Level: "Note", Code: note.Num, Message: note.Message})
	}
}

// ErrJSONTooDeep refuses a document past [MaxJSONDepth].
func ErrJSONTooDeep() *sqlerr.Error {
	return sqlerr.New(3157, "The JSON document exceeds the maximum depth.")
}

func (c *Context) describe(loss Loss, given Value, from Type, target Target) *sqlerr.Error {
	text, to := c.ToText(given, from), target.Type
	where := fmt.Sprintf("for column '%s' at row %d", target.Name, target.Row)
	switch loss {
	case OutOfRange:
		return sqlerr.New(sqlerr.OutOfRange, "Out of range value %s", where)
	case TooLong:
		return sqlerr.New(sqlerr.DataTooLong, "Data too long %s", where)
	case Cut, Rounded:
		return sqlerr.New(sqlerr.DataTruncated, "Data truncated %s", where)
	case BadTime, TimeDropped:
		name := strings.Replace(to.Name(), "timestamp", "datetime", 1)
		return sqlerr.New(sqlerr.WrongValue, "Incorrect %s value: '%.128s' %s", name, text, where)
	case BadText:
		return sqlerr.New(sqlerr.WrongColumnValue, "Incorrect string value: '%s' %s", badBytes(text, to), where)
	case BadJSON:
		_, why := ParseJSON(text)
		if !from.IsString() {
			why = &JSONSyntaxError{Reason: "not a JSON text, may need CAST"}
		}
		return sqlerr.New(3140, "Invalid JSON text: %v in value for column '%s'.", why, target.Name)
	case BinaryJSON:
		return sqlerr.New(3144, "Cannot create a JSON value from a string with CHARACTER SET 'binary'.")
	case DeepJSON:
		return ErrJSONTooDeep()
	case BadGeometry:
		return sqlerr.New(1416, "Cannot get geometry object from data you send to the GEOMETRY field")
	case WrongSRID:
		return sqlerr.New(3643, "The SRID of the geometry does not match the SRID of the column '%s'. "+
			"The SRID of the geometry is %d, but the SRID of the column is %d.",
			target.Name, binary.LittleEndian.Uint32(given.Bytes()), to.SRID)
	case BadVector:
		return sqlerr.New(6136, "Value of type '%s, size: %d' cannot be converted to '%s' type.", from.Name(), len(text), to)
	}
	name := "integer"
	if to.Base == Decimal {
		name = "decimal"
	} else if to.IsFloat() {
		name = strings.ToUpper(to.Name())
	}
	return sqlerr.New(sqlerr.WrongColumnValue, "Incorrect %s value: '%.128s' %s", name, text, where)
}

// badBytes shows text from the first character that the type cannot hold.
func badBytes(text string, to Type) string {
	for text != "" {
		_, size := utf8.DecodeRuneInString(text)
		if _, loss := Encodable(text[:size], to.Collation.CharacterSet()); loss != NoLoss {
			break
		}
		text = text[size:]
	}
	const shown = 6
	var out []byte
	for _, b := range []byte(text[:min(len(text), shown)]) {
		if b >= ' ' && b < utf8.RuneSelf {
			out = append(out, b)
		} else {
			out = fmt.Appendf(out, `\x%02X`, b)
		}
	}
	if len(text) > shown {
		out = append(out, "..."...)
	}
	return string(out)
}
