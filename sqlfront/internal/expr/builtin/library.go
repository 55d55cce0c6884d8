package builtin

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	library "github.com/dolthub/go-mysql-server/sql/expression/function"
	"github.com/dolthub/go-mysql-server/sql/expression/function/spatial"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The library's functions that are offered as they are, beside all whose names start with st_.
var (
	geometryConstructors = strings.Fields(`point linestring polygon multipoint multilinestring multipolygon
		geometrycollection geomcollection`)
	otherAdapted = strings.Fields(`distance from_vector string_to_vector to_vector vec_distance vec_distance_cosine
		vec_distance_euclidean vec_distance_l2_squared vec_fromtext vec_totext vector_to_string gtid_subtract is_binary`)
	adaptedOfSession = strings.Fields(`current_user last_insert_uuid`)
)

// missingFunctions are MySQL's, and would otherwise be reported as unknown.
var missingFunctions = strings.Fields(`current_role extractvalue gtid_subset master_pos_wait ps_current_thread_id ps_thread_id
	roles_graphml source_pos_wait statement_digest statement_digest_text updatexml wait_for_executed_gtid_set
	st_buffer st_buffer_strategy st_collect st_crosses st_difference st_frechetdistance st_hausdorffdistance st_intersection
	st_isvalid st_lineinterpolatepoint st_lineinterpolatepoints st_overlaps st_pointatdistance st_simplify
	st_symdifference st_touches st_transform st_union`)

func init() {
	// The library drops the last letter of this one's name.
	equals := sql.Function2{Name: "st_equals", Fn: spatial.NewSTEquals}
	for _, f := range slices.Concat(library.BuiltIns, []sql.Function{equals}) {
		name := f.FunctionName()
		if name == "st_asgeojson" {
			continue // It would print coordinates as integers.
		}
		a := adapter{function: f, spatial: strings.HasPrefix(name, "st_") || slices.Contains(geometryConstructors, name)}
		registered := expr.Function{Name: name, Max: expr.Unbounded, Bind: a.bind}
		if slices.Contains(adaptedOfSession, name) {
			registered.Volatility = expr.PerExecution
		} else if !a.spatial && !slices.Contains(otherAdapted, name) {
			continue
		}
		expr.Register(registered)
	}
	for _, name := range missingFunctions {
		expr.Register(expr.Function{Name: name, Max: expr.Unbounded, Bind: func(*expr.Builder, []*expr.Expr) (*expr.Expr, error) {
			return nil, sqlerr.Unsupported("the function " + name)
		}})
	}
}

// adapter runs one of the library's functions. Each execution gets an instance of its
// own, since some keep state, and passes it the arguments as a row.
type adapter struct {
	function sql.Function
	spatial  bool
}

func (a adapter) bind(b *expr.Builder, args []*expr.Expr) (_ *expr.Expr, err error) {
	defer a.translate(&err)
	fields := make([]sql.Expression, len(args))
	for i, arg := range args {
		args[i] = a.argument(b, arg)
		fields[i] = expression.NewGetField(i, args[i].Type.Library(), "", true)
	}
	ctx := sql.NewEmptyContext()
	sample, err := a.function.NewInstance(ctx, slices.Clone(fields))
	if sql.ErrInvalidArgumentNumber.Is(err) {
		return nil, errArgumentCount(a.function.FunctionName())
	} else if err != nil {
		return nil, err
	}
	result, strength := a.resultType(b, value.TypeOf(sample.Type(ctx)))
	instance := expr.Once(b, func(env *expr.Env) (sql.Expression, error) {
		return a.function.NewInstance(env.Ctx, slices.Clone(fields))
	})
	eval := expr.LenientN(args, func(env *expr.Env, values []value.Value) (_ value.Value, err error) {
		defer a.translate(&err)
		row := make(sql.Row, len(values))
		for i, v := range values {
			if row[i], err = value.ToLibrary(v, args[i].Type); err != nil {
				return null, err
			}
		}
		e, err := instance(env)
		if err != nil {
			return null, err
		}
		computed, err := e.Eval(env.Ctx, row)
		if err != nil {
			return null, err
		}
		return value.FromLibrary(computed, result)
	})
	return &expr.Expr{Type: result, Strength: strength, Nullable: true, Eval: eval}, nil
}

// argument converts what the library would misread.
func (a adapter) argument(b *expr.Builder, arg *expr.Expr) *expr.Expr {
	switch t := arg.Type; {
	case t.HasMembers():
		return b.Convert(arg, value.StringType(t.Width(), t.Collation))
	case a.spatial && t.Base == value.Decimal:
		return b.AsFloat(arg)
	case a.spatial && t.IsString() && t.IsBinary() && !strings.Contains(a.function.FunctionName(), "from"):
		// A geometry that has passed through a string is still one.
		asGeometry := *arg
		asGeometry.Type = value.GeometryType
		return &asGeometry
	}
	return arg
}

// resultType corrects what the library declares.
func (a adapter) resultType(b *expr.Builder, declared value.Type) (value.Type, expr.Strength) {
	switch name := a.function.FunctionName(); {
	case declared.Base == value.Geometry:
		return value.GeometryType, expr.Implicit
	case declared.IsInteger():
		t := value.BigIntType
		t.Boolean = declared.Base == value.TinyInt
		return t, expr.Numeric
	case name == "current_user":
		return systemName(accountLength)(b, nil), expr.System
	case declared.IsText():
		declared.Collation = b.Collation
	}
	return declared, expr.Coercible
}

// translate is deferred. It makes MySQL's error of a panic, or of an error that has no number.
func (a adapter) translate(err *error) {
	if panicked := recover() != nil; !panicked && !sqlerr.Is(*err, sqlerr.Unknown) {
		return
	}
	*err = errWrongArguments(a.function.FunctionName())
	if a.spatial {
		*err = errInvalidGeometry(a.function.FunctionName())
	}
}
