package extsort

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

type keyValue struct{ key, value string }

func drain(s *Sorter) (all []keyValue, err error) {
	if err := s.Sort(1 << 10); err != nil {
		return nil, err
	}
	var kept [][2][]byte // as returned, to show that they are never written again
	for {
		key, value, found, err := s.Next()
		if !found {
			for _, p := range kept {
				all = append(all, keyValue{string(p[0]), string(p[1])})
			}
			return all, err
		}
		kept = append(kept, [2][]byte{key, value})
	}
}

func TestTheSortIsStableWhereverItSpillsOrTrims(t *testing.T) {
	var s Sorter
	defer s.Reset()
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		prefix, first := "a long common prefix"[:random.IntN(2)*20], 1+random.IntN(300)
		var want []keyValue
		for i := range 300 {
			p := keyValue{prefix + "\x00\x00\x00\x00\x00\x00\x00\x00\x00ab"[random.IntN(12):], strconv.Itoa(i)[:random.IntN(2)]}
			want = append(want, p)
			s.Add([]byte(p.key), []byte(p.value))
			if seed%2 == 0 && random.IntN(40) == 0 {
				require.NoError(t, s.Spill())
			} else if s.Len() >= 2*first {
				s.Trim(first)
			}
		}
		slices.SortStableFunc(want, func(a, b keyValue) int { return bytes.Compare([]byte(a.key), []byte(b.key)) })
		got, err := drain(&s)
		require.NoError(t, err)
		require.Equal(t, want[:first], got[:first], "seed %d", seed)
		s.Reset()
	}
}

func TestAChangedFileIsNoticed(t *testing.T) {
	for offset := range int64(10) {
		var s Sorter
		s.Add([]byte("key"), []byte("value"))
		require.NoError(t, s.Spill())
		_, err := s.spill.file.WriteAt([]byte{0x7f}, offset)
		require.NoError(t, err)
		_, err = drain(&s)
		require.Error(t, err, "offset %d", offset)
		s.Reset()
	}
}
