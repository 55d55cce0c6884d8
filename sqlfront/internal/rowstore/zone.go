package rowstore

import (
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
)

// in returns the layout through which a session in a zone sees the table: its codecs
// and defaults speak of that zone's clock, while fields and keys stay the same for all.
func (l *Layout) in(zone scalar.Zone) (*Layout, error) {
	if zone.IsUTC() || !l.hasInstants {
		return l, nil
	}
	known, ok := l.zoned.Load(zone)
	if !ok {
		made, err := newLayout(l.Definition, zone)
		if err != nil {
			return nil, err
		}
		known, _ = l.zoned.LoadOrStore(zone, made)
	}
	return known.(*Layout), nil
}
