package dictionary

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

func TestRespelled(t *testing.T) {
	for given, want := range map[codec.Text]string{
		"(((`A` > 2) AND (`b` < 5)) AND (`c` < 9))": "((`A` > 2) and (`b` < 5) and (`c` < 9))",
		"((`a` OR `b`) AND `c`)":                    "((`a` or `b`) and `c`)",
		"(NOT(`a`))":                                "(0 = `a`)",
		"(NOT(`a` IS NULL))":                        "(not(`a` is null))",
		"(`a` LIKE 'X) AND (')":                     "(`a` like _utf8mb4'X) AND (')",
		"IFNULL(NULL,-1.5)":                         "ifnull(NULL,-(1.5))",
	} {
		assert.Equal(t, want, respelled(given))
	}
}
