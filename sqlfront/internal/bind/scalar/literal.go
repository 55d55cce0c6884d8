package scalar

import (
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Literal returns a literal's value and type. A string has the connection's collation.
func Literal(n *ast.SQLVal, connection sql.CollationID) (v value.Value, t value.Type, err error) {
	switch n.Type {
	case ast.StrVal:
		v = value.String(string(n.Val))
	case ast.IntVal, ast.FloatVal:
		if v, err = Number(string(n.Val)); err != nil {
			return v, t, err
		}
	case ast.HexNum, ast.HexVal:
		digits := strings.TrimPrefix(strings.ToLower(string(n.Val)), "0x")
		decoded, _ := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits) // The lexer admits digits only.
		return bitString(decoded)
	case ast.BitVal:
		bits, _ := new(big.Int).SetString("0"+string(n.Val), 2)
		return bitString(bits.FillBytes(make([]byte, (len(n.Val)+7)/8)))
	default:
		return v, t, errSyntax(n)
	}
	return v, value.TypeOfValue(v, connection), nil
}

func bitString(decoded []byte) (value.Value, value.Type, error) {
	t := value.BytesType(int64(len(decoded)))
	t.Hex = true
	return value.Bytes(decoded), t, nil
}

// Number reads a numeric literal: an integer if one holds it, a DOUBLE if it has an exponent, and otherwise a DECIMAL.
func Number(text string) (value.Value, error) {
	if !strings.ContainsAny(text, ".eE") {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value.Int(n), nil
		}
		if n, err := strconv.ParseUint(text, 10, 64); err == nil {
			return value.Uint(n), nil
		}
	}
	if !strings.ContainsAny(text, "eE") {
		d := value.ParseDecimal(text)
		if d.WholeDigits() > value.MaxComputedDigits {
			d, _ = value.Store(new(value.Context), d, value.FreeDecimalType, value.DecimalType(value.MaxDigits, 0)) // the largest
		}
		return d, nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return value.Value{}, sqlerr.New(1367, "Illegal double '%.192s' value found during parsing", text)
	}
	return value.Float(f), nil
}

func (b binder) literal(n *ast.SQLVal) (*expr.Expr, error) {
	v, t, err := Literal(n, b.Collation)
	if err != nil {
		return nil, err
	}
	return b.Literal(v, t), nil
}

// introduced binds a literal with a character set, such as _latin1'text'.
func (b binder) introduced(tree ast.Expr, set string) (*expr.Expr, error) {
	if clause, ok := tree.(*ast.CollateExpr); ok { // The parser binds COLLATE more tightly.
		e, err := b.introduced(clause.Expr, set)
		if err != nil {
			return nil, err
		}
		return b.Collate(e, clause.Collation)
	}
	collation, err := value.ParseCollation(set, "")
	if err != nil {
		return nil, err
	}
	given, err := b.operand(tree)
	if err != nil {
		return nil, err
	}
	v, known := b.Constant(given)
	if !known || !given.Type.IsString() {
		return nil, errSyntax(tree)
	}
	text, ok := value.Decode(value.PadToCharacter(v.Str(), collation.CharacterSet()), collation.CharacterSet())
	if !ok {
		return nil, sqlerr.New(value.InvalidString, "Invalid %s character string: '%.32X'", set, v.Str())
	}
	return b.Literal(value.String(text), value.TypeOfValue(value.String(text), collation)), nil
}
