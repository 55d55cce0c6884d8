package codec

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Fit says where a field lies from the value that it stands for. No value of the column lies between the two.
type Fit uint8

// The fits.
const (
	Exact Fit = iota
	Below
	Above
	Unordered // there is no useful bound
)

// Searchable reports whether the order of the type's keys is that of its values in a domain.
func (c *Codec) Searchable(domain value.Domain) bool {
	switch t := c.valueType; domain.Kind {
	case value.KindInt, value.KindDecimal:
		return t.IsInteger() || t.Base == value.Decimal
	case value.KindFloat:
		return t.IsInteger() || t.IsFloat() || t.HasMembers()
	case value.KindJSON:
		return false
	default:
		return domain == value.DomainOf(t) && t.Base != value.Geometry
	}
}

// Matchable is Searchable for equality alone, which also finds an ENUM's member by its name.
func (c *Codec) Matchable(domain value.Domain) bool {
	return c.Searchable(domain) || c.valueType.Base == value.Enum && domain.Collator == c.valueType.Collator()
}

// Bound appends a field whose key bounds a search for v, a value of a domain that
// is Matchable. The field need not be one that the column could hold.
func (c *Codec) Bound(dst []byte, v value.Value, domain value.Domain) ([]byte, Fit) {
	switch {
	case c.kind == value.KindMember && domain.Kind == value.KindString:
		return c.boundMember(dst, v.Str(), domain.Collator)
	case c.kind == value.KindString:
		return append(dst, v.Str()...), Exact
	case c.kind == value.KindFloat:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(v.Float())), Exact
	case c.kind == value.KindDecimal && v.Kind() != value.KindDecimal:
		return c.Write(dst, v.Wide().Decimal()), Exact
	case c.kind != value.KindDecimal && v.Kind() == value.KindDecimal:
		return boundByDecimal(dst, v)
	case v.Kind() == value.KindFloat:
		return boundByFloat(dst, v.Float())
	}
	return c.Write(dst, v), Exact
}

func (c *Codec) boundMember(dst []byte, name string, collator *value.Collator) ([]byte, Fit) {
	isNamed, names := func(member string) bool { return collator.Equal(member, name) }, c.valueType.Members.Names
	at := slices.IndexFunc(names, isNamed)
	switch {
	case isNamed(""), at >= 0 && slices.ContainsFunc(names[at+1:], isNamed):
		return dst, Unordered
	case at < 0:
		return AppendUint(dst, 0), Above
	}
	return AppendUint(dst, uint64(at+1)), Exact
}

func boundByDecimal(dst []byte, d value.Value) ([]byte, Fit) {
	floor := value.RoundDecimal(d, 0, value.Floor)
	n, inRange := value.DecimalToInt(floor)
	if n.Negative && !n.Fits(false) {
		return AppendInt(dst, math.MinInt64), Above
	}
	if n.Negative {
		dst = AppendInt(dst, n.Clamp())
	} else {
		dst = AppendUint(dst, n.Magnitude)
	}
	if inRange && value.CompareDecimals(floor, d) == 0 {
		return dst, Exact
	}
	return dst, Below
}

func boundByFloat(dst []byte, f float64) ([]byte, Fit) {
	floor := math.Floor(f)
	switch {
	case math.Abs(f) >= 1<<53: // Many integers are that float.
		return dst, Unordered
	case floor == f:
		return AppendInt(dst, int64(floor)), Exact
	}
	return AppendInt(dst, int64(floor)), Below
}

// PrefixRange returns the key parts, from lo up to but not including hi, among which are
// those of all strings that start with start. Prefix is that of [Codec.AppendKey].
func (c *Codec) PrefixRange(start string, prefix int) (lo, hi []byte, ok bool) {
	if c.kind != value.KindString {
		return nil, nil, false
	}
	if lo = c.collator.AppendPrefixKey([]byte{present}, start, prefix); len(lo) == 1 {
		return nil, nil, false
	}
	return lo, pastAll(lo), true
}

// StemRange returns the key parts, cut to a prefix, that may belong to strings equal to v. Those below lo belong to
// lesser strings, and those from hi on to greater. It reports false if v's own key says as much: for equality alone, or
// for order too.
func (c *Codec) StemRange(v value.Value, prefix int, ordered bool) (lo, hi []byte, ok bool) {
	if c.collator.CutKeysAgree(v.Str(), prefix, ordered) {
		return nil, nil, false
	}
	lo = c.collator.AppendStemKey([]byte{present}, v.Str(), prefix)
	return lo, pastAll(lo), true
}

// pastAll returns the least key above all that begin with start.
func pastAll(start []byte) []byte {
	past := slices.Clone(start)
	for past[len(past)-1] == 0xFF {
		past = past[:len(past)-1]
	}
	past[len(past)-1]++
	return past
}
