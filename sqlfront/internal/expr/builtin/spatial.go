package builtin

import (
	"fmt"
	"math"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const (
	// earthRadius is the one that MySQL assumes, in metres, for points without an SRID.
	earthRadius = 6_370_986
	// geographicRadius is the mean radius of WGS 84.
	geographicRadius = 6_371_008.771415059
)

func init() {
	define(
		function{name: "st_distance_sphere", params: params{bytes, bytes, float}, optional: 1, result: double, eval: sphereDistance},
		function{name: "st_makeenvelope", params: params{bytes, bytes}, result: fixed(value.GeometryType), eval: makeEnvelope},
		function{name: "st_asgeojson", params: params{bytes, integer, integer}, optional: 2, result: jsonTyped, eval: asGeoJSON},
		function{name: "vector_dim", params: params{bytes}, result: digits(9), eval: measure(func(s string) int { return len(s) / 4 })},
	)
	for name, holds := range map[string]func(a, b Box) bool{
		"mbrintersects": Box.intersects,
		"mbrdisjoint":   func(a, b Box) bool { return !a.intersects(b) },
		"mbrequals":     func(a, b Box) bool { return a == b },
		"mbrcovers":     Box.covers,
		"mbrcoveredby":  func(a, b Box) bool { return b.covers(a) },
		"mbrcontains":   Box.contains,
		"mbrwithin":     func(a, b Box) bool { return b.contains(a) },
		"mbrtouches":    func(a, b Box) bool { return a.intersects(b) && !a.sharesInterior(b) },
		"mbroverlaps":   Box.overlaps,
	} {
		define(function{name: name, params: params{bytes, bytes}, result: boolean, eval: relateBoxes(holds)})
	}
}

func errInvalidGeometry(function string) error {
	return sqlerr.New(invalidGeometry, "Invalid GIS data provided to function %s.", function)
}

func geometryOf(v value.Value) (types.GeometryValue, bool) {
	decoded, err := value.ToLibrary(v, value.GeometryType)
	geometry, ok := decoded.(types.GeometryValue)
	return geometry, ok && err == nil
}

// geometries returns the first two arguments, which must have one SRID.
func (c *call) geometries(v []value.Value) (a, b types.GeometryValue, err error) {
	a, ok := geometryOf(v[0])
	b, alsoOK := geometryOf(v[1])
	switch {
	case !ok || !alsoOK:
		return nil, nil, errInvalidGeometry(c.name)
	case a.GetSRID() != b.GetSRID():
		return nil, nil, sql.ErrDiffSRIDs.New(c.name, a.GetSRID(), b.GetSRID())
	}
	return a, b, nil
}

// Span is the coordinates from Min to Max.
type Span struct{ Min, Max float64 }

// Box is a geometry's minimum bounding rectangle. It may be a line or a point.
type Box struct{ X, Y Span }

// BoxOf returns the box of a geometry. It reports false for what is none, or has no points.
func BoxOf(v value.Value) (Box, bool) {
	geometry, ok := geometryOf(v)
	if !ok {
		return Box{}, false
	}
	return boxOf(geometry)
}

func boxOf(geometry types.GeometryValue) (box Box, hasPoints bool) {
	box.X.Min, box.Y.Min, box.X.Max, box.Y.Max = geometry.BBox()
	return box, box.X.Min <= box.X.Max
}

func (s Span) meets(o Span) bool  { return s.Min <= o.Max && o.Min <= s.Max }
func (s Span) covers(o Span) bool { return s.Min <= o.Min && o.Max <= s.Max }
func (s Span) isPoint() bool      { return s.Min == s.Max }

// sharesInterior leaves out the ends of a span, unless it is one point.
func (s Span) sharesInterior(o Span) bool { return s == o || s.Min < o.Max && o.Min < s.Max }

func (a Box) intersects(b Box) bool     { return a.X.meets(b.X) && a.Y.meets(b.Y) }
func (a Box) covers(b Box) bool         { return a.X.covers(b.X) && a.Y.covers(b.Y) }
func (a Box) sharesInterior(b Box) bool { return a.X.sharesInterior(b.X) && a.Y.sharesInterior(b.Y) }
func (a Box) contains(b Box) bool       { return a.covers(b) && a.sharesInterior(b) }

func (a Box) overlaps(b Box) bool {
	alike := a.X.isPoint() == b.X.isPoint() && a.Y.isPoint() == b.Y.isPoint()
	return alike && a.sharesInterior(b) && !a.covers(b) && !b.covers(a)
}

func relateBoxes(holds func(a, b Box) bool) body {
	return func(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		first, second, err := c.geometries(v)
		if err != nil {
			return null, err
		}
		a, hasPoints := boxOf(first)
		b, alsoHasPoints := boxOf(second)
		if !hasPoints || !alsoHasPoints {
			return null, nil
		}
		return value.Bool(holds(a, b)), nil
	}
}

func asGeoJSON(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	places, flags := count(v, 1, math.MaxInt32), count(v, 2, 0)
	switch {
	case places < 0 || places > math.MaxInt32:
		return null, sqlerr.New(value.WrongForFunction, wrongValueFormat, "max decimal digits", fmt.Sprint(v[1].Int()), c.name)
	case flags < 0 || flags > 7:
		return null, sqlerr.New(value.WrongForFunction, wrongValueFormat, "options", fmt.Sprint(v[2].Int()), c.name)
	}
	options := value.GeoJSON{
		Round: func(x float64) float64 { return roundFloat(x, places, math.RoundToEven) },
		Box:   flags&1 != 0, ShortCRS: flags&2 != 0, LongCRS: flags&4 != 0,
	}
	tree, ok := options.Tree(v[0])
	if !ok {
		return null, errInvalidGeometry(c.name)
	}
	return checkedDocument(tree)
}

func makeEnvelope(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	first, second, err := c.geometries(v)
	if err != nil {
		return null, err
	}
	a, isPoint := first.(types.Point)
	b, alsoPoint := second.(types.Point)
	if !isPoint || !alsoPoint || a.SRID != types.CartesianSRID {
		return null, errWrongArguments(c.name)
	}
	low, high := types.Point{X: min(a.X, b.X), Y: min(a.Y, b.Y)}, types.Point{X: max(a.X, b.X), Y: max(a.Y, b.Y)}
	switch {
	case low == high:
		return value.Bytes(low.Serialize()), nil
	case low.X == high.X || low.Y == high.Y:
		return value.Bytes(types.LineString{Points: []types.Point{low, high}}.Serialize()), nil
	}
	ring := types.LineString{Points: []types.Point{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}, low}}
	return value.Bytes(types.Polygon{Lines: []types.LineString{ring}}.Serialize()), nil
}

func sphereDistance(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	first, second, err := c.geometries(v)
	if err != nil {
		return null, err
	}
	a, isPoint := first.(types.Point)
	b, alsoPoint := second.(types.Point)
	switch {
	case !isPoint || !alsoPoint || a.SRID != types.CartesianSRID && a.SRID != types.GeoSpatialSRID:
		return null, sqlerr.Unsupported("ST_Distance_Sphere of anything but points with SRID 0 or 4326")
	case max(a.X, b.X) > 180 || min(a.X, b.X) <= -180:
		return null, sqlerr.New(longitudeRange, "Longitude is out of range in function %s. It must be within (-180, 180].", c.name)
	case max(math.Abs(a.Y), math.Abs(b.Y)) > 90:
		return null, sqlerr.New(latitudeRange, "Latitude is out of range in function %s. It must be within [-90, 90].", c.name)
	}
	radius := float64(earthRadius)
	if len(v) > 2 {
		radius = v[2].Float()
	} else if a.SRID == types.GeoSpatialSRID {
		radius = geographicRadius
	}
	if radius <= 0 {
		return null, sqlerr.New(invalidRadius, "Invalid radius provided to function %s: Radius must be greater than zero.", c.name)
	}
	const degree = math.Pi / 180
	haversine := func(degrees float64) float64 { return math.Pow(math.Sin(degrees*degree/2), 2) }
	h := haversine(b.Y-a.Y) + math.Cos(a.Y*degree)*math.Cos(b.Y*degree)*haversine(b.X-a.X)
	return value.Float(2 * radius * math.Asin(math.Sqrt(min(h, 1)))), nil
}
