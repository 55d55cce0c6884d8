package pack

import (
	"iter"
	"slices"
)

const (
	firstReach = 32 << 10
	maxWindow  = 1 << 20
	// A scan draws on several packs at once, as neighbouring pages and their
	// deltas come from different checkpoints.
	maxWindows     = 32
	maxWindowBytes = 4 << 20
	// distantFactor is how much further a scan looks, and how much more it holds,
	// where reads are slow and go on side by side.
	distantFactor = 4
	// maxGap is the most that one request to a distant source reads in vain between two records.
	maxGap = 128 << 10
)

// Distant is a Source whose reads are slow, but many of which can go on at once.
type Distant interface {
	// ParallelReads returns how many. Below 2 the source counts as near.
	ParallelReads() int
}

// ParallelReads returns how many reads of src are worth running at once.
func ParallelReads(src Source) int {
	if distant, ok := src.(Distant); ok {
		return max(distant.ParallelReads(), 1)
	}
	return 1
}

// ReadAhead reads records for one scan, fetching those that come next in the
// same request. How far it looks doubles with each miss and halves with each
// skip, so a short or mostly cached scan reads only what it uses. From a Distant
// source it fetches from every pack at once, and goes on while the scan works.
// The zero value is ready.
type ReadAhead struct {
	reach   int64
	used    int64     // since it last looked ahead
	windows []*window // oldest first
}

// window is the bytes of one request. Its data and err are set once done is closed.
type window struct {
	pack       ID
	start, end int64
	done       chan struct{}
	data       []byte
	err        error
}

func (w *window) has(ref Ref) bool {
	return w.pack == ref.Pack && w.start <= ref.start() && ref.end() <= w.end
}

// widen makes the window cover a record, unless that would take it past a size or over a gap.
func (w *window) widen(ref Ref, size, gap int64) bool {
	start, end := min(w.start, ref.start()), max(w.end, ref.end())
	if w.pack != ref.Pack || end-start > size || end-start > w.end-w.start+int64(ref.Length)+gap {
		return false
	}
	w.start, w.end = start, end
	return true
}

func (w *window) fetch(src Source) {
	w.data, w.err = fill(src, w.pack, w.data, w.start)
	close(w.done)
}

func windowOf(ref Ref) *window { return &window{pack: ref.Pack, start: ref.start(), end: ref.end()} }

// Eager returns a ReadAhead that looks far from its first read.
func Eager() *ReadAhead { return &ReadAhead{reach: distantFactor * maxWindow} }

// Skip notes that the scan passed a record without reading it.
func (r *ReadAhead) Skip() { r.reach /= 2 }

// Read returns the body of a record. Upcoming lists, in order, the records that
// the scan expects to read next.
func (r *ReadAhead) Read(src Source, ref Ref, upcoming iter.Seq[Ref]) ([]byte, error) {
	reach, parallel, scale := r.reach, ParallelReads(src), int64(1)
	if parallel > 1 {
		scale = distantFactor
	}
	r.reach, r.used = min(max(2*reach, firstReach), scale*maxWindow), r.used+int64(ref.Length)
	w := r.find(ref)
	switch {
	case reach < firstReach:
	case parallel > 1 && (w == nil || r.used > reach/4):
		planned := r.plan(ref, upcoming, reach, min(parallel, maxWindows))
		for _, next := range planned {
			r.add(next, scale)
			go next.fetch(src)
		}
		if r.used = 0; w == nil {
			w = planned[0]
		}
	case w == nil:
		if w = span(ref, upcoming, reach); w.end-w.start == int64(ref.Length) {
			return Read(src, ref)
		}
		r.add(w, scale)
		w.fetch(src)
	}
	if w == nil {
		return Read(src, ref)
	}
	if <-w.done; w.err != nil {
		r.windows = slices.DeleteFunc(r.windows, func(other *window) bool { return other == w })
		return nil, w.err
	}
	have := int64(len(w.data))
	return open(ref, w.data[min(ref.start()-w.start, have):min(ref.end()-w.start, have)])
}

func (r *ReadAhead) find(ref Ref) *window {
	for _, w := range r.windows {
		if w.has(ref) {
			return w
		}
	}
	return nil
}

// span widens ref over the upcoming records of its pack, to at most reach bytes.
func span(ref Ref, upcoming iter.Seq[Ref], reach int64) *window {
	w, seen := windowOf(ref), int64(0)
	for next := range upcoming {
		if seen += int64(next.Length); seen > reach {
			break
		}
		w.widen(next, reach, reach)
	}
	return w
}

// plan returns the requests for ref, first, and for reach bytes of upcoming records,
// leaving out those that a window has.
func (r *ReadAhead) plan(ref Ref, upcoming iter.Seq[Ref], reach int64, most int) (planned []*window) {
	if r.find(ref) == nil {
		planned = append(planned, windowOf(ref))
	}
	var seen int64
	for next := range upcoming {
		if seen += int64(next.Length); seen > reach {
			break
		}
		if r.find(next) != nil || slices.ContainsFunc(planned, func(w *window) bool { return w.widen(next, maxWindow, maxGap) }) {
			continue
		}
		if len(planned) == most || sizeOf(planned) > reach {
			break
		}
		planned = append(planned, windowOf(next))
	}
	return planned
}

func sizeOf(windows []*window) (size int64) {
	for _, w := range windows {
		size += w.end - w.start
	}
	return size
}

// add drops old windows until w fits, and gives it memory.
func (r *ReadAhead) add(w *window, scale int64) {
	size := w.end - w.start
	var spare []byte
	for len(r.windows) > 0 && (sizeOf(r.windows)+size > scale*maxWindowBytes || int64(len(r.windows)) >= scale*maxWindows) {
		if scale == 1 { // A distant source's window may still be filling, or be about to be read.
			spare = r.windows[0].data
		}
		r.windows = slices.Delete(r.windows, 0, 1)
	}
	if int64(cap(spare)) < size || int64(cap(spare)) > 2*size {
		spare = make([]byte, size)
	}
	w.data, w.done = spare[:size], make(chan struct{})
	r.windows = append(r.windows, w)
}
