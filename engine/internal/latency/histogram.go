// Package latency counts durations in the buckets that every latency metric shares.
package latency

import (
	"iter"
	"sync"
	"time"
)

// bounds are the buckets' upper ends. One more bucket has all that is longer.
var bounds = [...]time.Duration{
	100 * time.Microsecond, 250 * time.Microsecond, 500 * time.Microsecond,
	time.Millisecond, 2500 * time.Microsecond, 5 * time.Millisecond,
	10 * time.Millisecond, 25 * time.Millisecond, 50 * time.Millisecond,
	100 * time.Millisecond, 250 * time.Millisecond, 500 * time.Millisecond,
	time.Second, 2500 * time.Millisecond, 5 * time.Second, 10 * time.Second, 30 * time.Second, time.Minute,
}

// Histogram is a count of durations by their length. The zero value is empty.
type Histogram struct {
	counts [len(bounds) + 1]int64
	sum    time.Duration
}

// Observe counts one duration.
func (h *Histogram) Observe(d time.Duration) {
	bucket := 0
	for bucket < len(bounds) && d > bounds[bucket] {
		bucket++
	}
	h.counts[bucket]++
	h.sum += d
}

// Add counts all of another histogram's durations.
func (h *Histogram) Add(other *Histogram) {
	for bucket, count := range other.counts {
		h.counts[bucket] += count
	}
	h.sum += other.sum
}

// Total returns how many durations there are, and their sum.
func (h *Histogram) Total() (count int64, sum time.Duration) {
	for _, n := range h.counts {
		count += n
	}
	return count, h.sum
}

// Buckets yields rising bounds, each with the number of durations at or below it.
func (h *Histogram) Buckets() iter.Seq2[time.Duration, int64] {
	return func(yield func(time.Duration, int64) bool) {
		var count int64
		for bucket, bound := range bounds {
			if count += h.counts[bucket]; !yield(bound, count) {
				return
			}
		}
	}
}

// Shared is a Histogram that is safe for concurrent use.
type Shared struct {
	mu        sync.Mutex
	histogram Histogram
}

// Observe counts one duration.
func (s *Shared) Observe(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.histogram.Observe(d)
}

// Load returns the counts so far.
func (s *Shared) Load() Histogram {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.histogram
}
