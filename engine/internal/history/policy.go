package history

import (
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/layered"
)

const (
	// Grace is how long a superseded checkpoint stays for followers, whatever its size.
	Grace = 5 * time.Minute
	// unthinned is how long every checkpoint stays while there is room, for the sake
	// of followers' long transactions and of backups.
	unthinned = time.Hour
	// leastMilestones is into how many spans a policy's time and size are cut at
	// least. History expires a span at a time.
	leastMilestones = 8
)

// Policy says how much history to keep.
type Policy struct {
	Time time.Duration
	// Size bounds the space that history takes, but for the last Grace.
	Size  int64
	Grace time.Duration
	// Replay is the effort, as commitlog.Log.Effort has it, that makes a milestone due.
	Replay int64
}

// MilestoneDue reports whether a new checkpoint must end its span.
func (p Policy) MilestoneDue(m *manifest.Manifest, log *commitlog.Log) bool {
	effort := log.Effort(m.Logged.Since(m.Span.Start))
	return effort >= min(p.Replay, p.Size/leastMilestones) || m.Created.Sub(m.Span.Began) >= p.Time/leastMilestones
}

// Sizes is what a plan needs to know of the store.
type Sizes struct {
	// Packs has every pack, and Live those that stay in any case.
	Packs map[layered.PackID]int64
	Live  map[layered.PackID]bool
	// Manifests is by name.
	Manifests map[string]int64
	Log       *commitlog.Log
}

// Plan is what a policy keeps of a timeline.
type Plan struct {
	Timeline
	// Bytes is the space that it takes beside the live data.
	Bytes int64
	// Review is when time alone will change it, or zero.
	Review time.Time

	cutBySize bool
}

// Plan keeps all that fits. If not all does, it thins the checkpoints before it
// gives up any moment.
func (p Policy) Plan(t Timeline, sizes Sizes, now time.Time) Plan {
	plan := p.plan(t, sizes, now, unthinned)
	if plan.cutBySize {
		plan = p.plan(t, sizes, now, p.Grace)
	}
	return plan
}

// plan walks back from the newest checkpoint. Each one is needed for as long as the
// time up to the next is retained. Past whole, only a milestone stays, or the one
// with which history begins.
func (p Policy) plan(t Timeline, sizes Sizes, now time.Time, whole time.Duration) Plan {
	all := t.Checkpoints
	plan, space := Plan{}, tally{Sizes: sizes, counted: map[layered.PackID]bool{}}
	oldest, kept := all[len(all)-1], []*Checkpoint{all[len(all)-1]}
	reviewIn := func(d time.Duration) {
		if at := now.Add(d); d > 0 && (plan.Review.IsZero() || at.Before(plan.Review)) {
			plan.Review = at
		}
	}
	for i := len(all) - 2; i >= 0 && all[i+1].age(now) < p.Time; i-- {
		c, next := all[i], all[i+1]
		age := next.age(now)
		space.addLog(c, next)
		bytes := space.bytes + space.cost(c)
		if plan.cutBySize = age >= p.Grace && bytes > p.Size; plan.cutBySize {
			break
		}
		oldest, plan.Bytes = c, bytes
		if !c.Span.Open || age < whole || c.Lineage != next.Lineage {
			kept = append(kept, c)
			space.add(c)
		}
		reviewIn(p.Time - age)
		if bytes > p.Size || whole == p.Grace {
			reviewIn(p.Grace - age)
		}
		if c.Span.Open {
			reviewIn(whole - age)
		}
	}
	if kept[len(kept)-1] != oldest {
		kept = append(kept, oldest)
	}
	slices.Reverse(kept)
	plan.Checkpoints = kept
	return plan
}

// tally adds up the space of checkpoints and log, and counts each pack once.
type tally struct {
	Sizes
	counted map[layered.PackID]bool
	bytes   int64
}

func (t *tally) packCost(id layered.PackID) int64 {
	if t.Live[id] || t.counted[id] {
		return 0
	}
	return t.Packs[id]
}

func (t *tally) cost(c *Checkpoint) int64 {
	bytes := t.Manifests[manifest.Name(c.ID)]
	for _, id := range c.Packs {
		bytes += t.packCost(id)
	}
	return bytes
}

func (t *tally) add(c *Checkpoint) {
	t.bytes += t.cost(c)
	for _, id := range c.Packs {
		t.counted[id] = true
	}
}

func (t *tally) addLog(from, to *Checkpoint) {
	t.bytes += t.Log.Footprint(to.Logged.Since(from.Logged), int64(to.ID.Number-from.ID.Number))
	for _, p := range to.Span.Packs {
		if p.At > from.Timestamp {
			t.bytes += t.packCost(p.ID)
			t.counted[p.ID] = true
		}
	}
}

// AddPacks adds to a set the packs that reading any moment of the timeline needs.
func (t Timeline) AddPacks(set map[layered.PackID]bool) {
	for _, c := range t.Checkpoints {
		for _, id := range c.Packs {
			set[id] = true
		}
		for _, p := range c.Span.Packs {
			if p.At > t.Oldest().Timestamp {
				set[p.ID] = true
			}
		}
	}
}
