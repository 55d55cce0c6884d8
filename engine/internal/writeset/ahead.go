package writeset

import "github.com/layersql/layersql/layered"

// aheadBatch is how many changes pass from one goroutine to the other at a time.
const aheadBatch = 1024

// MergeInto is [layered.Tree.Merge] of a tree's writes.
func (s *Set) MergeInto(base *layered.Tree, out *layered.Writer, t Tree) (layered.Root, error) {
	writes := s.All(t)
	root, err := mergeAhead(base, out, func() (layered.Change, bool) {
		if w := writes.Next(); w != nil {
			return layered.Change(*w), true
		}
		return layered.Change{}, false
	})
	if failed := writes.Err(); failed != nil {
		return layered.Root{}, failed
	}
	return root, err
}

// mergeAhead is [layered.Tree.Merge], except that another goroutine calls next while
// this one writes pages, which takes about as long. That goroutine has ended on return.
func mergeAhead(base *layered.Tree, out *layered.Writer, next func() (layered.Change, bool)) (layered.Root, error) {
	batches, stop := make(chan []layered.Change, 2), make(chan struct{})
	go func() {
		defer close(batches)
		for more := true; more; {
			var batch []layered.Change
			batch, more = takeBatch(next)
			select {
			case batches <- batch:
			case <-stop:
				return
			}
		}
	}()
	defer func() {
		close(stop)
		for range batches {
			continue
		}
	}()
	var batch []layered.Change
	return base.Merge(out, func() (change layered.Change, ok bool) {
		for len(batch) == 0 {
			if batch, ok = <-batches; !ok {
				return change, false
			}
		}
		change, batch = batch[0], batch[1:]
		return change, true
	})
}

// takeBatch ends a batch early if its values are large, so that few of them are in memory at once.
func takeBatch(next func() (layered.Change, bool)) (batch []layered.Change, more bool) {
	const mostBytes = 1 << 20
	batch = make([]layered.Change, 0, aheadBatch)
	for bytes := 0; len(batch) < aheadBatch && bytes < mostBytes; {
		change, ok := next()
		if !ok {
			return batch, false
		}
		batch, bytes = append(batch, change), bytes+len(change.Value)
	}
	return batch, true
}
