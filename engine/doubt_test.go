package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

// delayLog makes writes to the log fail, and on objects arrive later, while *down.
func delayLog(down *bool) faultstore.Plan {
	return func(op faultstore.Op) faultstore.Fault {
		switch {
		case !*down || !strings.HasPrefix(op.Name, "log/"):
		case op.Call == faultstore.Create:
			return faultstore.Late
		case op.Call == faultstore.Write:
			return faultstore.FailBefore
		}
		return faultstore.None
	}
}

func TestNoReadShowsAChangeInDoubtAbsent(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		down := false
		n := s.found(delayLog(&down), "t", "u")
		s.commit(n, put("t", 1, 100), put("u", 1, 1))
		down = true
		requireKind(t, engine.OutcomeUnknown, run(n, update("t", 1, func(v int) int { return v + 10 })))
		requireKind(t, engine.Unavailable, errorOf(contentsOf(n)))
		require.Len(t, s.rows(n, "u"), 1)
		require.NoError(t, n.Settled())
		look := n.Begin()
		look.Snapshot()

		down = false
		require.NoError(t, n.Watch())
		requireKind(t, engine.Unavailable, errorOf(readContents(look)))
		require.Equal(t, 110, s.rows(n, "t")[1])
	})
}

func TestDoubtOutlastsTheLead(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		down := false
		n := s.found(delayLog(&down), "t")
		down = true
		requireKind(t, engine.OutcomeUnknown, run(n, create("new", 0, false)))
		require.NoError(t, n.StepDown(background))
		require.NoError(t, n.Watch())
		requireKind(t, engine.Unavailable, n.Settled())

		s.disk.Deliver()
		next := s.start(engine.Leader, nil)
		require.NoError(t, errorOf(n.PickUp(background)))
		require.NoError(t, n.Settled())
		require.Equal(t, imageOf(t, next), imageOf(t, n))
	})
}

func TestOnlyAClaimEndsATerm(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	flicker := false
	n := s.found(func(op faultstore.Op) faultstore.Fault {
		// The store says that the name is taken, and then that it has no such object.
		if inLog := flicker && strings.HasPrefix(op.Name, "log/"); inLog && op.Call == faultstore.Create {
			require.NoError(t, s.disk.Direct().Create(background, op.Name, []byte("x")))
		} else if inLog && op.Call == faultstore.Read {
			flicker = false
			require.NoError(t, s.disk.Direct().Delete(background, op.Name))
		}
		return faultstore.None
	}, "t")
	flicker = true
	requireKind(t, engine.OutcomeUnknown, run(n, put("t", 1, 1)))
	require.Empty(t, s.names("seal/"))
	require.NoError(t, n.Watch())
	require.Equal(t, map[int]int{1: 1}, s.rows(s.start(engine.Leader, nil), "t"))
}
