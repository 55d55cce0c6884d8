package engine

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/layered"
)

// evacuation says how much a checkpoint may write in order to empty sparse packs,
// which collection can then delete.
type evacuation uint8

const (
	noEvacuation      evacuation = iota // somebody is waiting for the checkpoint
	thriftyEvacuation                   // the disk is full
	routineEvacuation                   // a few times the ingest size
	fullEvacuation                      // whatever it takes
)

const (
	defaultPackSize = 8 << 20
	// Packs are emptied, sparsest first, until at most one byte in wasteShare is dead.
	wasteShare = 4
	// routineFactor is a routine evacuation's budget, in ingest sizes.
	routineFactor = 4
	thriftyBudget = 512 << 10
	// Above manySmallPacks, the smaller half of the small packs is merged, since a
	// root lists every pack that it reaches.
	manySmallPacks = 64
)

// planEvacuation chooses the packs that a checkpoint of s empties.
func (n *Node) planEvacuation(ctx context.Context, s *state.State, effort evacuation) (history.PackUse, error) {
	live := history.PacksOf(slices.Values(s.Roots()))
	if effort == noEvacuation || len(live) == 0 {
		return nil, nil
	}
	sizes, err := n.listPacks(ctx)
	if err != nil {
		return nil, err
	}
	budget := int64(math.MaxInt64)
	switch effort {
	case thriftyEvacuation:
		budget = thriftyBudget
	case routineEvacuation:
		budget = routineFactor * min(n.options.IngestSize, budget/routineFactor)
	}
	return choosePacks(live, sizes, int64(cmp.Or(n.env.layout.PackSize, defaultPackSize)), budget), nil
}

func choosePacks(live history.PackUse, sizes map[layered.PackID]int64, packSize, budget int64) history.PackUse {
	size := func(id layered.PackID) int64 { return max(sizes[id], live[id]) }
	var total, waste int64
	for id := range live {
		total, waste = total+size(id), waste+size(id)-live[id]
	}
	leaving := history.PackUse{}
	leave := func(id layered.PackID) {
		leaving[id], budget = live[id], budget-live[id]
		total, waste = total-(size(id)-live[id]), waste-(size(id)-live[id])
	}

	ids := slices.SortedFunc(maps.Keys(live), layered.PackID.Compare)
	density := func(id layered.PackID) float64 { return float64(live[id]) / float64(size(id)) }
	slices.SortStableFunc(ids, func(a, b layered.PackID) int { return cmp.Compare(density(a), density(b)) })
	for _, id := range ids {
		if budget > 0 && waste > max(total/wasteShare, packSize/32) {
			leave(id)
		}
	}

	small := slices.DeleteFunc(ids, func(id layered.PackID) bool { return leaving.Has(id) || size(id) > packSize/8 })
	if len(small) > manySmallPacks {
		slices.SortStableFunc(small, func(a, b layered.PackID) int { return cmp.Compare(live[a], live[b]) })
		for _, id := range small[:len(small)/2] {
			if budget > 0 {
				leave(id)
			}
		}
	}
	return leaving
}
