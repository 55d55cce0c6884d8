package codec

import (
	"context"
	"fmt"

	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

func readGeometry(field []byte) (any, error) {
	if !value.IsGeometry(field) {
		return nil, ErrMalformed
	}
	geometry, _, err := types.GeometryType{}.Convert(context.Background(), field)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return geometry, nil
}
