package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Strength says whose collation wins where strings meet. MySQL counts the other
// way, and calls it coercibility.
type Strength int8

// The strengths, the weakest first.
const (
	Ignorable Strength = iota - 2 // NULL
	Numeric                       // a number or a time
	Coercible                     // a literal
	System                        // USER() or VERSION()
	Implicit                      // a column
	Mixed                         // made of strings whose collations conflict
	Explicit                      // given by COLLATE
)

// Coercibility returns MySQL's number.
func (s Strength) Coercibility() int { return int(Explicit - s) }

// String returns MySQL's name.
func (s Strength) String() string {
	return [...]string{"EXPLICIT", "NONE", "IMPLICIT", "SYSCONST", "COERCIBLE", "NUMERIC", "IGNORABLE"}[s.Coercibility()]
}

// strengthOf returns the strength of a type, which for a string is the one given.
func strengthOf(t value.Type, ofString Strength) Strength {
	switch {
	case t.Base == value.Null:
		return Ignorable
	case t.IsString():
		return ofString
	case t.IsNumber(), t.IsTemporal():
		return Numeric
	}
	return Implicit
}

// derivation is a collation with its strength.
type derivation struct {
	collation sql.CollationID
	strength  Strength
	ascii     bool // the strings are known to be ASCII, and so can take any character set
}

func (b *Builder) derivationOf(e *Expr) derivation {
	d := derivation{collation: e.Type.TextCollation(b.Collation), strength: e.Strength}
	d.ascii = d.strength <= Numeric && d.collation != value.Binary || d.collation.CharacterSet() == sql.CharacterSet_ascii
	return d
}

// CommonCollation returns the collation of a string that the operation makes of these arguments.
func (b *Builder) CommonCollation(operation string, args ...*Expr) (sql.CollationID, Strength, error) {
	common := derivation{collation: b.Collation, strength: Ignorable, ascii: true}
	for _, arg := range args {
		var ok bool
		if common, ok = common.meet(b.derivationOf(arg)); !ok {
			return 0, 0, b.errCollations(operation, args)
		}
	}
	return common.collation, max(common.strength, Coercible), nil
}

// ComparisonCollation returns the collation in which the operation compares these arguments.
func (b *Builder) ComparisonCollation(operation string, args ...*Expr) (sql.CollationID, error) {
	collation, strength, err := b.CommonCollation(operation, args...)
	if err == nil && strength == Mixed {
		err = b.errCollations(operation, args)
	}
	return collation, err
}

func (d derivation) meet(other derivation) (derivation, bool) {
	if other.strength > d.strength {
		d, other = other, d
	}
	ascii := d.ascii && other.ascii
	winner, ok := d, true
	switch set := d.collation.CharacterSet(); {
	case other.strength == Ignorable:
	case set != other.collation.CharacterSet():
		winner, ok = d.meetOtherSet(other)
	case d.strength > other.strength, d.collation == other.collation:
	case d.strength == Explicit, isBinaryOrder(d.collation) && isBinaryOrder(other.collation):
		ok = false
	case isBinaryOrder(other.collation):
		winner = other
	case !isBinaryOrder(d.collation):
		winner = derivation{collation: set.BinaryCollation(), strength: Mixed}
	}
	winner.ascii = ascii
	return winner, ok
}

// meetOtherSet chooses between two character sets, of which d's is at least as strong.
func (d derivation) meetOtherSet(other derivation) (derivation, bool) {
	tie := d.strength == other.strength
	switch {
	case d.collation == value.Binary, other.collation == value.Binary && !tie:
		return d, true
	case other.collation == value.Binary:
		return other, true
	case !tie:
		return d, other.strength <= System || other.ascii || breadth(d.collation) > 0
	case breadth(d.collation) > breadth(other.collation), other.ascii && !d.ascii:
		return d, true
	}
	return other, breadth(other.collation) > breadth(d.collation) || d.ascii
}

// breadth ranks the character sets of Unicode above all others, and those with every plane above the rest.
func breadth(collation sql.CollationID) int {
	switch collation.CharacterSet() {
	case sql.CharacterSet_utf8mb4:
		return 3
	case sql.CharacterSet_utf16, sql.CharacterSet_utf16le, sql.CharacterSet_utf32:
		return 2
	case sql.CharacterSet_utf8mb3, sql.CharacterSet_ucs2:
		return 1
	}
	return 0
}

func isBinaryOrder(collation sql.CollationID) bool {
	return strings.HasSuffix(collation.Name(), "_bin")
}

func (b *Builder) errCollations(operation string, args []*Expr) error {
	described := make([]string, len(args))
	for i, arg := range args {
		described[i] = fmt.Sprintf("(%s,%s)", b.derivationOf(arg).collation.Name(), arg.Strength)
	}
	const message = "Illegal mix of collations %s for operation '%s'"
	switch len(args) {
	case 2:
		return sqlerr.New(1267, message, strings.Join(described, " and "), operation)
	case 3:
		return sqlerr.New(1270, message, strings.Join(described, ", "), operation)
	}
	return errCollationsOf(operation)
}

func errCollationsOf(operation string) error {
	return sqlerr.New(1271, "Illegal mix of collations for operation '%s'", operation)
}

// CommonType returns the type of a result that may be any of the arguments.
func (b *Builder) CommonType(operation string, args ...*Expr) (value.Type, Strength, error) {
	types := make([]value.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type
	}
	t := value.Unify(types...)
	if !t.IsString() {
		return t, Numeric, nil
	}
	collation, strength, err := b.CommonCollation(operation, args...)
	t.Collation = collation
	return t, strength, err
}

// Unify returns the type of a column of UNION or VALUES, and the strength of its collation.
func (b *Builder) Unify(branches ...*Expr) (value.Type, Strength, error) {
	t, strength, err := b.CommonType("UNION", branches...)
	if err != nil || strength == Mixed && !slices.ContainsFunc(branches, func(e *Expr) bool { return e.Strength == Mixed }) {
		return t, strength, errCollationsOf("UNION")
	}
	return t, strengthOf(t, strength), nil
}

// Yielding returns a string whose collation gives way to a column's, as a literal's does.
func (b *Builder) Yielding(e *Expr) *Expr {
	bind := func(_ *Builder, args []*Expr) (*Expr, error) {
		return &Expr{Type: args[0].Type, Nullable: args[0].Nullable, Strength: Coercible, Eval: args[0].Eval}, nil
	}
	return b.must(&Function{Name: "yielding", Bind: bind, Spell: unseen, Strict: true}, e)
}

// Collate is the COLLATE clause.
func (b *Builder) Collate(e *Expr, name string) (*Expr, error) {
	collation, err := value.ParseCollation("", name)
	if err != nil {
		return nil, err
	}
	bind := func(b *Builder, args []*Expr) (*Expr, error) {
		from := args[0].Type
		if set := from.Collation.CharacterSet(); from.IsString() && set != collation.CharacterSet() {
			return nil, sqlerr.New(1253, "COLLATION '%s' is not valid for CHARACTER SET '%s'", name, set.Name())
		}
		collated := *b.Convert(args[0], value.StringType(from.Width(), collation))
		collated.Strength = Explicit
		return &collated, nil
	}
	spell := func(args []string) string { return "(" + args[0] + " collate " + collation.Name() + ")" }
	return b.Apply(&Function{Name: "collate " + collation.Name(), Bind: bind, Spell: spell, Strict: true}, e)
}
