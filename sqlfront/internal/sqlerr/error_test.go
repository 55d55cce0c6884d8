package sqlerr

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
)

func TestFrom(t *testing.T) {
	for _, c := range []struct {
		err  error
		want Error
	}{
		{sql.ErrUnknownSystemVariable.New("x"), Error{Num: 1193, State: "HY000", Message: "Unknown system variable 'x'"}},
		{fmt.Errorf("sorting: %w", New(Deadlock, "again")), Error{Num: 1213, State: "40001", Message: "again"}},
		{errors.New(New(Deadlock, "again").Error()), Error{Num: 1105, State: "HY000", Message: "again (errno 1213) (sqlstate 40001)"}},
		{errors.Join(errors.New("closing"), context.Canceled), Error{Num: 1317, State: "70100", Message: "Query execution was interrupted"}},
		{errors.New("other"), Error{Num: 1105, State: "HY000", Message: "other"}},
	} {
		assert.Equal(t, &c.want, From(c.err))
	}
	assert.Nil(t, From(nil))
}

func TestEveryEngineKindHasANumber(t *testing.T) {
	for kind := engine.NotLeader; kind <= engine.Closed; kind++ {
		assert.Contains(t, engineKinds, kind)
	}
	options := engine.DefaultOptions()
	options.Role = engine.Follower
	node, err := engine.Open(t.Context(), "mem://"+t.Name(), options)
	require.NoError(t, err)
	assert.True(t, Is(fmt.Errorf("writing: %w", node.Writable()), OptionPrevents))
	require.NoError(t, node.Close())
}
