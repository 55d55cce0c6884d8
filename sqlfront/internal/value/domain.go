package value

import (
	"bytes"
	"cmp"
)

// Domain is the way in which values compare. Domains are comparable with ==.
//
// Each takes the values of its kind. Beside those, KindInt takes a KindUint,
// KindDecimal takes both, and KindString takes the text of a KindMember.
type Domain struct {
	// Kind is never KindUint. KindMember orders an ENUM or a SET by its numbers.
	Kind     Kind
	Collator *Collator // of KindString alone
}

// DomainOf returns the domain in which one type's values are sorted and grouped.
func DomainOf(t Type) Domain {
	switch kind := t.Kind(); kind {
	case KindUint:
		return Domain{Kind: KindInt}
	case KindString:
		return Domain{Kind: kind, Collator: t.Collator()}
	default:
		return Domain{Kind: kind}
	}
}

// Compare returns the sign of a - b. NULL comes first.
func (d Domain) Compare(a, b Value) int {
	if a.IsNull() || b.IsNull() {
		return cmp.Compare(a.Kind(), b.Kind())
	}
	switch d.Kind {
	case KindInt, KindMember:
		if a.Kind() != KindInt || b.Kind() != KindInt {
			return a.Wide().Compare(b.Wide())
		}
	case KindDecimal:
		return CompareDecimals(a.signed(), b.signed())
	case KindFloat:
		return cmp.Compare(a.Float(), b.Float())
	case KindString:
		return d.Collator.Compare(a.Str(), b.Str())
	case KindJSON:
		var x, y [64]byte
		return bytes.Compare(appendDocumentKey(x[:0], a.Document()), appendDocumentKey(y[:0], b.Document()))
	}
	return cmp.Compare(a.Int(), b.Int())
}

// signed returns an exact number in a form that decimal arithmetic reads.
func (v Value) signed() Value {
	if v.Kind() == KindUint {
		return v.Wide().Decimal()
	}
	return v
}
