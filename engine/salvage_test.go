package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

// damageLog returns a leader whose log of six commits has one byte changed, at an
// offset in the commit so far from the last.
func (s *site) damageLog(fromLast, offset int) *engine.Node {
	old := s.found(nil, "t")
	s.checkpoint(old)
	for key := 1; key <= 6; key++ {
		s.commit(old, put("t", key, 1))
	}
	objects := s.names("log/")
	name := objects[len(objects)-1]
	if s.disk.Form() == faultstore.Objects {
		name = objects[len(objects)-1-fromLast]
	}
	data := must(s.disk.Direct().Get(background, name))
	data[offset] ^= 1
	require.NoError(s.t, s.disk.Direct().Put(background, name, data))
	return old
}

func (s *site) recover(plan faultstore.Plan) (*engine.Node, error) {
	options := s.options
	options.RecoverToCheckpoint = true
	return s.openWith(options, plan)
}

func TestRecoveryOverADamagedLogFencesTheOldLeader(t *testing.T) {
	const inHeader, inBody = 16, 40
	for _, damage := range [][2]int{{2, inBody}, {0, inBody}, {0, inHeader}} {
		s := newSite(t, faultstore.Objects)
		old := s.damageLog(damage[0], damage[1])
		fresh := must(s.recover(nil))
		s.commit(fresh, put("t", 50, 1))
		requireKind(t, engine.NotLeader, run(old, put("t", 99, 1)))
		require.NoError(t, errorOf(old.PickUp(background)))
		require.Equal(t, map[int]int{50: 1}, s.rows(old, "t"))
		require.NoError(t, s.verify())
	}
}

func TestAnInterruptedRecoveryShortensNoLog(t *testing.T) {
	for _, form := range faultstore.Forms {
		for at, finished := 0, false; !finished; at++ {
			run := &labelled{T: t, label: fmt.Sprint(form, ", operation ", at)}
			s, cut := newSite(run, form), &trap{set: true, at: at, fault: faultstore.PowerOff}
			old := s.damageLog(2, 40)
			last := old.Status().LastTimestamp
			old.Crash()
			n, err := s.recover(cut.plan)
			if finished = len(cut.ops) <= at; err == nil {
				n.Crash()
			}
			if n, err = s.open(engine.Leader, nil); err != nil {
				requireKind(run, engine.Damaged, err)
				n = must(s.recover(nil))
			}
			require.Empty(run, s.rows(n, "t"))
			require.Greater(run, n.Status().LastTimestamp, last)
			require.NoError(run, s.verify())
			run.cleanUp()
		}
	}
}

func TestAManifestIsReadBeforeItIsSealed(t *testing.T) {
	s := newSite(t, faultstore.Files)
	s.options.Manual = true
	old, read := s.found(nil, "t"), map[string]bool{}
	next := s.start(engine.Follower, func(op faultstore.Op) faultstore.Fault {
		switch {
		case op.Call == faultstore.Read:
			read[op.Name] = true
		case op.Call == faultstore.Create && strings.HasPrefix(op.Name, "claim/"):
			s.checkpoint(old)
		case op.Call == faultstore.Create && strings.HasPrefix(op.Name, "seal/"):
			require.True(t, read[s.names("checkpoint/")[0]], "only a read makes the name durable")
		}
		return faultstore.None
	})
	require.NoError(t, next.StepUp(background))
}
