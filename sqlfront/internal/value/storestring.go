package value

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql/types"
)

func (c *Context) storeString(v Value, from, to Type) (Value, Loss) {
	if from.IsFloat() && from.Scale == FreeScale && to.Length < DoubleType.Length {
		v, from = String(shortened(v.Float(), c.ToText(v, from), int(to.Length))), StringType(-1, DefaultCollation)
	}
	if to.Collation == Binary {
		return storeBytes(c.ToBytes(v, from), to)
	}
	set, text := to.Collation.CharacterSet(), c.ToText(v, from)
	loss := NoLoss
	if !from.IsBinary() {
		text, loss = Encodable(text, set)
	} else if decoded, ok := Decode(PadToCharacter(text, set), set); ok {
		text = decoded
	} else {
		text, loss = decoded, BadText
	}
	end := to.room(text)
	if loss == NoLoss && end < len(text) {
		if strings.TrimLeft(text[end:], " ") != "" {
			loss = TooLong
		} else if to.Base != Char {
			loss = Rounded
		}
	}
	if to.Base == Char {
		return String(strings.TrimRight(text[:end], " ")), loss
	}
	return String(text[:end]), loss
}

// shortened returns a float's text if that has room, or else its closest spelling that has, if there is one.
func shortened(f float64, text string, room int) string {
	if len(text) <= room {
		return text
	}
	for digits := room; digits > 0; digits-- {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'e', digits-1, 64), 64) // It reads its own output.
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(rounded, 'e', -1, 64), "e")
		exponent, _ := strconv.Atoi(power)
		for _, spelled := range []string{strconv.FormatFloat(rounded, 'f', -1, 64), mantissa + "e" + strconv.Itoa(exponent)} {
			if len(spelled) <= room && !math.IsInf(rounded, 0) {
				return spelled
			}
		}
	}
	return text
}

// Padded returns a CHAR with the trailing spaces that are not stored, and any other value as it is.
func (t Type) Padded(v Value) Value {
	if t.Base != Char || v.IsNull() || t.Collation == Binary {
		return v
	}
	return String(v.Str() + strings.Repeat(" ", max(int(t.Length)-utf8.RuneCountInString(v.Str()), 0)))
}

// room returns how many bytes of text the type has room for.
func (t Type) room(text string) int {
	set := t.Collation.CharacterSet()
	switch {
	case t.Base != Text || set.MaxLength() == 1:
		if len(text) <= int(t.Length) {
			return len(text)
		}
		return CharacterOffset(text, int64(t.Length))
	case isUTF8(set):
		end := min(int(t.Length), len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end--
		}
		return end
	case int64(len(text))*set.MaxLength() <= int64(t.Length):
		return len(text)
	}
	size := 0
	for at, r := range text {
		if size += len(Encode(string(r), set)); size > int(t.Length) {
			return at
		}
	}
	return len(text)
}

func storeBytes(bytes string, to Type) (Value, Loss) {
	switch missing := int(to.Length) - len(bytes); {
	case missing < 0:
		return String(bytes[:to.Length]), TooLong
	case to.Base == Char && missing > 0:
		return String(bytes + strings.Repeat("\x00", missing)), NoLoss
	}
	return String(bytes), NoLoss
}

func (c *Context) storeMember(v Value, from, to Type) (Value, Loss) {
	switch {
	case v.Kind() == KindMember && from.Members == to.Members:
		return v, NoLoss
	case v.Kind() == KindMember && from.Base == Enum && to.Base == Enum && v.bits == 0:
		return v, NoLoss
	case from.IsNumber():
		return to.memberNumbered(c.ToInt(RoundDecimal(c.ToDecimal(v, from), 0, Down), FreeDecimalType))
	}
	text := c.recode(v, from, to.Collation.CharacterSet())
	if to.Collation != Binary {
		text = strings.TrimRight(text, " ")
	}
	number, loss := to.memberNamed(text)
	if loss != NoLoss && number == 0 {
		if n, err := strconv.ParseUint(strings.TrimLeft(text, " "), 10, 64); err == nil {
			if n == 0 {
				return to.Member(0), NoLoss
			}
			return to.memberNumbered(Wide{Magnitude: n})
		}
	}
	return to.Member(number), loss
}

func (t Type) memberNumbered(n Wide) (Value, Loss) {
	count := uint64(len(t.Members.Names))
	switch known := n.Bits() & (1<<count - 1); {
	case t.Base == Set && known != n.Bits():
		return t.Member(known), Cut
	case t.Base == Enum && (n.Bits() == 0 || n.Bits() > count):
		return t.Member(0), Cut
	}
	return t.Member(n.Bits()), NoLoss
}

func (t Type) memberNamed(text string) (number uint64, loss Loss) {
	collator := t.Collator()
	position := func(name string) int {
		if i := slices.Index(t.Members.Names, name); i >= 0 {
			return i
		}
		return slices.IndexFunc(t.Members.Names, func(member string) bool { return collator.Equal(member, name) })
	}
	if t.Base == Enum {
		if i := position(text); i >= 0 {
			return uint64(i + 1), NoLoss
		}
		return 0, Cut
	}
	if text == "" {
		return 0, NoLoss
	}
	for name := range strings.SplitSeq(text, ",") {
		if i := position(name); i >= 0 {
			number |= 1 << i
		} else {
			loss = Cut
		}
	}
	return number, loss
}

func (c *Context) storeDocument(v Value, from Type) (Value, Loss) {
	if v.Kind() != KindJSON {
		if from.IsString() && from.IsBinary() {
			return Value{}, BinaryJSON
		}
		var err error
		v, err = ParseJSON(c.ToText(v, from))
		if _, malformed := errors.AsType[*JSONSyntaxError](err); malformed || !from.IsString() {
			return Value{}, BadJSON
		} else if err != nil {
			return Value{}, DeepJSON
		}
	}
	if JSONDepth(v.Document()) > MaxJSONDepth {
		return Value{}, DeepJSON
	}
	return v, NoLoss
}

// MaxJSONDepth is the most arrays and objects that may enclose one another.
const MaxJSONDepth = 100

// JSONDepth returns how many arrays and objects enclose one another in a document.
func JSONDepth(tree any) (depth int) {
	switch node := tree.(type) {
	case []any:
		for _, element := range node {
			depth = max(depth, JSONDepth(element))
		}
	case map[string]any:
		for _, member := range node {
			depth = max(depth, JSONDepth(member))
		}
	default:
		return 0
	}
	return depth + 1
}

func storeVector(v Value, to Type) (Value, Loss) {
	if v.Kind() != KindString || len(v.Str()) != int(to.Width()) {
		return Value{}, BadVector
	}
	return v, NoLoss
}

// A geometry is held as MySQL's: a little-endian SRID, then little-endian WKB.
const (
	sridSize         = 4
	pointSize        = 16
	maxGeometryDepth = 1000
)

func storeGeometry(v Value, to Type) (Value, Loss) {
	if v.Kind() != KindString || !IsGeometry(v.Bytes()) {
		return Value{}, BadGeometry
	}
	if _, _, err := (types.GeometryType{}).Convert(context.Background(), v.Bytes()); err != nil {
		return Value{}, BadGeometry
	}
	switch shape := v.Bytes()[sridSize+1]; {
	case to.Shape != 0 && shape != to.Shape && (to.Shape != types.WKBGeomCollID || shape < types.WKBMultiPointID):
		return Value{}, BadGeometry
	case to.HasSRID && binary.LittleEndian.Uint32(v.Bytes()) != to.SRID:
		return Value{}, WrongSRID
	}
	return v, NoLoss
}

// IsGeometry reports whether the counts in a geometry agree with its size. The library trusts them.
func IsGeometry(b []byte) bool {
	if len(b) < sridSize {
		return false
	}
	rest, ok := skipWKB(b[sridSize:], 0)
	return ok && len(rest) == 0
}

// skipWKB returns what follows the geometry with which b begins.
func skipWKB(b []byte, depth int) (rest []byte, ok bool) {
	if len(b) < types.WKBHeaderSize || b[0] != 1 || depth > maxGeometryDepth {
		return nil, false
	}
	kind, b := binary.LittleEndian.Uint32(b[1:]), b[types.WKBHeaderSize:]
	switch kind {
	case types.WKBPointID:
		return skipPoint(b)
	case types.WKBLineID:
		return skipList(b, skipPoint)
	case types.WKBPolyID:
		return skipList(b, func(ring []byte) ([]byte, bool) { return skipList(ring, skipPoint) })
	}
	return skipList(b, func(member []byte) ([]byte, bool) { return skipWKB(member, depth+1) })
}

func skipPoint(b []byte) ([]byte, bool) {
	return b[min(len(b), pointSize):], len(b) >= pointSize
}

func skipList(b []byte, skipOne func([]byte) ([]byte, bool)) (rest []byte, ok bool) {
	if len(b) < types.CountSize {
		return nil, false
	}
	rest, ok = b[types.CountSize:], true
	for count := binary.LittleEndian.Uint32(b); count > 0 && ok; count-- {
		rest, ok = skipOne(rest)
	}
	return rest, ok
}
