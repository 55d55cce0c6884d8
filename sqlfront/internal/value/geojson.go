package value

import (
	"fmt"
	"math"

	"github.com/dolthub/go-mysql-server/sql/types"
)

// GeoJSON says how a geometry is written as a document of RFC 7946.
type GeoJSON struct {
	// Round, if it is set, is applied to each coordinate.
	Round func(float64) float64
	// Box adds bounding boxes. ShortCRS or LongCRS adds the name of the reference system.
	Box, ShortCRS, LongCRS bool
}

// Tree returns the document for a geometry. It reports false if v is none.
func (o GeoJSON) Tree(v Value) (map[string]any, bool) {
	decoded, err := ToLibrary(v, GeometryType)
	geometry, ok := decoded.(types.GeometryValue)
	if !ok || err != nil {
		return nil, false
	}
	object := o.object(geometry)
	if o.ShortCRS || o.LongCRS {
		authority := "EPSG"
		if geometry.GetSRID() == types.CartesianSRID {
			authority = "MySQL"
		}
		name := fmt.Sprintf("%s:%d", authority, geometry.GetSRID())
		if o.LongCRS {
			name = fmt.Sprintf("urn:ogc:def:crs:%s::%d", authority, geometry.GetSRID())
		}
		object["crs"] = map[string]any{"type": "name", "properties": map[string]any{"name": name}}
	}
	return object, true
}

func (o GeoJSON) object(geometry types.GeometryValue) map[string]any {
	name, contents := o.contents(geometry)
	object := map[string]any{"type": name}
	if _, isCollection := geometry.(types.GeomColl); isCollection {
		object["geometries"] = contents
	} else {
		object["coordinates"] = contents
	}
	if minX, minY, maxX, maxY := geometry.BBox(); o.Box && minX <= maxX {
		object["bbox"] = o.numbers(minX, minY, maxX, maxY)
	}
	return object
}

func (o GeoJSON) contents(geometry types.GeometryValue) (name string, contents []any) {
	switch g := geometry.(type) {
	case types.Point:
		return "Point", o.numbers(g.X, g.Y)
	case types.LineString:
		return "LineString", coordinatesOf(o, g.Points)
	case types.Polygon:
		return "Polygon", coordinatesOf(o, g.Lines)
	case types.MultiPoint:
		return "MultiPoint", coordinatesOf(o, g.Points)
	case types.MultiLineString:
		return "MultiLineString", coordinatesOf(o, g.Lines)
	case types.MultiPolygon:
		return "MultiPolygon", coordinatesOf(o, g.Polygons)
	case types.GeomColl:
		for _, member := range g.Geoms {
			contents = append(contents, o.object(member))
		}
	}
	return "GeometryCollection", contents
}

func coordinatesOf[G types.GeometryValue](o GeoJSON, parts []G) []any {
	coordinates := make([]any, len(parts))
	for i, part := range parts {
		_, coordinates[i] = o.contents(part)
	}
	return coordinates
}

func (o GeoJSON) numbers(coordinates ...float64) []any {
	numbers := make([]any, len(coordinates))
	for i, x := range coordinates {
		if o.Round != nil {
			x = o.Round(x)
		}
		numbers[i] = x
		if math.IsInf(x, 0) || math.IsNaN(x) {
			numbers[i] = nil // JSON has no infinity and no NaN.
		}
	}
	return numbers
}
