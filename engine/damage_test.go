package engine_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

// specimen is a store in which every object is live. Its checkpoint is of one term,
// and its log goes on through two more.
type specimen struct {
	*site
	// want is what it holds, and beforeLast what it held before its last commit.
	want, beforeLast string
	objects          []string
}

func newSpecimen(s *site) *specimen {
	s.options.Retain = 0
	s.furnish(nil).Crash()
	n := s.start(engine.Leader, nil)
	s.expire(n)
	p := &specimen{site: s}
	if !s.options.Manual {
		s.commit(n, put("t", 30, 1))
		s.commit(n, alter("u", 1, true, copyTrees))
		n.Crash()
		n = s.start(engine.Leader, nil)
		s.commit(n, put("t", 31, 1))
		p.beforeLast = imageOf(s.t, n)
		s.commit(n, put("t", 32, 1))
	}
	p.want = imageOf(s.t, n)
	n.Crash()
	objects, err := s.disk.Direct().List(background, "")
	require.NoError(s.t, err)
	for _, o := range objects {
		p.objects = append(p.objects, o.Name)
	}
	return p
}

// damaged returns a copy of the store in which an object holds data, or is missing if that is nil.
func (p *specimen) damaged(t tester, name string, data []byte) *site {
	s := newSite(t, p.disk.Form())
	var err error
	s.disk, err = p.disk.Clone()
	require.NoError(t, err)
	if s.options = p.options; data == nil {
		require.NoError(t, s.disk.Direct().Delete(background, name))
	} else {
		require.NoError(t, s.disk.Direct().Put(background, name, data))
	}
	return s
}

func (p *specimen) newestLogObject() string {
	for _, name := range slices.Backward(p.objects) {
		if strings.HasPrefix(name, "log/") {
			return name
		}
	}
	return ""
}

func requireNamed(t tester, name string, err error) {
	t.Helper()
	requireKind(t, engine.Damaged, err)
	require.ErrorContains(t, err, "object "+name+" ")
}

// requireRightOrNamed opens a damaged store in each role.
func (p *specimen) requireRightOrNamed(s *site, name string) {
	for _, role := range []engine.Role{engine.Follower, engine.Leader} {
		var c contents
		n, err := s.open(role, nil)
		if err == nil {
			c, err = contentsOf(n)
		}
		if err != nil {
			requireNamed(s.t, name, err)
		} else {
			require.Equal(s.t, p.want, describe(n, c, nil))
		}
	}
}

func inEachKindOfStore(t *testing.T, test func(*testing.T, *specimen)) {
	for mode, manual := range map[string]bool{"managed": false, "manual": true} {
		t.Run(mode, func(t *testing.T) {
			inBothForms(t, func(t *testing.T, s *site) {
				s.options.Manual = manual
				test(t, newSpecimen(s))
			})
		})
	}
}

func TestAFlippedByte(t *testing.T) {
	t.Parallel()
	inEachKindOfStore(t, func(t *testing.T, p *specimen) {
		flips := 0
		for _, name := range p.objects {
			intact, err := p.disk.Direct().Get(background, name)
			require.NoError(t, err)
			used, lastGroup := len(intact), len(intact)
			if p.disk.Form() == faultstore.Files && strings.HasPrefix(name, "log/") {
				// The zeros that fill a segment are not data.
				used = len(bytes.TrimRight(intact, "\x00"))
				if name == p.newestLogObject() {
					lastGroup = bytes.LastIndex(intact, []byte("LSLG"))
				}
			}
			for i := range used {
				if flips++; testing.Short() && flips%23 != 0 {
					continue
				}
				run, flipped := &labelled{T: t, label: fmt.Sprintf("%s, byte %d", name, i)}, bytes.Clone(intact)
				flipped[i] ^= 1 << (i % 8)
				if s := p.damaged(run, name, flipped); i < lastGroup {
					requireNamed(run, name, s.verify())
					p.requireRightOrNamed(s, name)
				} else {
					var log bytes.Buffer
					s.options.Logger = zerolog.New(&log)
					require.Equal(run, p.beforeLast, imageOf(run, s.start(engine.Leader, nil)))
					require.Contains(run, log.String(), name)
				}
				run.cleanUp()
			}
		}
		t.Logf("%d bytes of %d objects", flips, len(p.objects))
	})
}

func TestAMissingObject(t *testing.T) {
	inEachKindOfStore(t, func(t *testing.T, p *specimen) {
		for _, name := range p.objects {
			t.Run(name, func(t *testing.T) {
				switch s := p.damaged(t, name, nil); {
				case name == p.newestLogObject():
					// Nothing shows that it was ever written.
					rows := s.rows(s.start(engine.Leader, nil), "t")
					require.Contains(t, rows, 30)
					require.NotContains(t, rows, 32)
				case strings.HasPrefix(name, "hint/"):
					require.Equal(t, p.want, s.durable(), "a hint is only advice")
				default:
					requireNamed(t, name, s.verify())
					p.requireRightOrNamed(s, name)
				}
			})
		}
	})
}

func TestRecoveryToTheCheckpointPassesADamagedLog(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		p := newSpecimen(s)
		for _, name := range p.objects {
			if !strings.HasPrefix(name, "log/") {
				continue
			}
			data, err := p.disk.Direct().Get(background, name)
			require.NoError(t, err)
			data[20] ^= 1
			s := p.damaged(t, name, data)
			var log bytes.Buffer
			s.options.RecoverToCheckpoint, s.options.Logger = true, zerolog.New(&log)
			n := s.start(engine.Leader, nil)
			require.NotContains(t, s.rows(n, "t"), 30)
			require.Contains(t, log.String(), `"tables_discarded":["db.staged"]`)

			s.options.RecoverToCheckpoint = false
			s.commit(n, put("t", 33, 1))
			require.Equal(t, imageOf(t, n), s.durable())
			require.NoError(t, s.verify(), name)
		}
	})
}
