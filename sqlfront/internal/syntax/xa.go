package syntax

import (
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"

	"github.com/layersql/layersql/prepare"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// XAVerb says what an XA statement does.
type XAVerb uint8

// The XA statements. XA BEGIN is XAStart.
const (
	XAStart XAVerb = iota + 1
	XAEnd
	XAPrepare
	XACommit
	XARollback
	XARecover
)

// XA is a statement of the two-phase commit protocol.
type XA struct {
	Verb       XAVerb
	XID        prepare.XID // unset for XARecover
	OnePhase   bool
	Resume     bool
	ConvertXID bool
}

var xaVerbs = map[string]XAVerb{
	"START": XAStart, "BEGIN": XAStart, "END": XAEnd, "PREPARE": XAPrepare,
	"COMMIT": XACommit, "ROLLBACK": XARollback, "RECOVER": XARecover,
}

const maxXIDPart = 64

func (r *reading) xa() XA {
	xa := XA{Verb: xaVerbs[strings.ToUpper(r.text(1))]}
	i := 2
	if xa.Verb == 0 {
		r.unexpected(1)
	} else if xa.Verb != XARecover {
		xa.XID, i = r.xid(i)
	}
	migrates := false
	switch {
	case xa.Verb == XARecover && r.is(i, "CONVERT", "XID"):
		xa.ConvertXID, i = true, i+2
	case xa.Verb == XACommit && r.is(i, "ONE", "PHASE"):
		xa.OnePhase, i = true, i+2
	case xa.Verb == XAStart && r.is(i, "RESUME"):
		xa.Resume, i = true, i+1
	case xa.Verb == XAStart && r.is(i, "JOIN"), xa.Verb == XAEnd && r.is(i, "SUSPEND"):
		migrates, i = true, r.skip(i+1, "FOR", "MIGRATE")
	}
	if i < len(r.tokens) {
		r.unexpected(i)
	} else if migrates {
		r.fail(sqlerr.New(sqlerr.InvalidXA, "XAER_INVAL: Invalid arguments (or unsupported command)"))
	}
	return xa
}

// xid reads gtrid[,bqual[,formatID]] and returns the index after it.
func (r *reading) xid(i int) (prepare.XID, int) {
	xid := prepare.XID{Format: 1, Global: r.xidPart(i)}
	if r.text(i+1) != "," {
		return xid, i + 1
	}
	xid.Branch = r.xidPart(i + 2)
	if r.text(i+3) != "," {
		return xid, i + 3
	}
	digits, base := r.text(i+4), 10
	if r.kind(i+4) == Hex {
		digits, base = literalDigits(digits), 16
	}
	format, err := strconv.ParseInt(digits, base, 64)
	if err != nil {
		r.unexpected(i + 4)
	}
	xid.Format = format
	return xid, i + 5
}

func (r *reading) xidPart(i int) string {
	part, ok := r.bytesOf(i)
	if !ok || len(part) > maxXIDPart {
		r.unexpected(i)
	}
	return part
}

func (r *reading) bytesOf(i int) (string, bool) {
	switch text := r.text(i); r.kind(i) {
	case String:
		return r.value(i), true
	case Hex:
		digits := literalDigits(text)
		if len(digits)%2 == 1 && text[0] == '0' {
			digits = "0" + digits
		}
		value, err := hex.DecodeString(digits)
		return string(value), err == nil
	case Bits:
		digits := literalDigits(text)
		if len(digits) > 8*maxXIDPart {
			return "", false
		}
		value, _ := new(big.Int).SetString("0"+digits, 2) // The scanner admits bits only.
		return string(value.FillBytes(make([]byte, (len(digits)+7)/8))), true
	}
	return "", false
}

// literalDigits returns the digits of a Hex or Bits token.
func literalDigits(literal string) string { return strings.TrimSuffix(literal[2:], "'") }
