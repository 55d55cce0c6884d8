package main

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// bench is a run of the command.
type bench struct {
	options
	results []result
	peer    string // the other server's name and version
}

// sample is one run of one contender.
type sample struct {
	operations int
	elapsed    time.Duration
	p95        time.Duration // 0 if it has no meaning
	// These are known only of a server.
	cpu         time.Duration
	memory      int64 // peak resident bytes
	checkpoints int
}

func (s sample) rate() float64 { return float64(s.operations) / s.elapsed.Seconds() }

// samples are the rounds of one contender.
type samples []sample

func (s samples) median(of func(sample) float64) float64 {
	values := make([]float64, len(s))
	for i := range s {
		values[i] = of(s[i])
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// result is one line of the table.
type result struct {
	group, name  string
	ours, theirs samples
	series       []series // those that it is part of
}

// series is a set of results that a geometric mean takes together.
type series struct {
	name string
	size int // when none is left out
}

func (r result) ratio() float64 { return r.ours.median(sample.rate) / r.theirs.median(sample.rate) }

// interleave runs the contenders in turn, each round in a different order.
func (b *bench) interleave(contenders ...func() (sample, error)) ([]samples, error) {
	all := make([]samples, len(contenders))
	for round := range b.rounds {
		for turn := range contenders {
			i := (turn + round) % len(contenders)
			s, err := contenders[i]()
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], s)
		}
	}
	return all, nil
}

func (b *bench) record(r result) {
	fmt.Fprintf(os.Stderr, "%s: %s: %.2fx\n", r.group, r.name, r.ratio())
	b.results = append(b.results, r)
}

// drive repeats each client's operation until the time is up.
func drive(duration time.Duration, clients ...func() error) (sample, error) {
	var (
		group     errgroup.Group
		mu        sync.Mutex
		latencies []time.Duration
	)
	start := time.Now()
	for _, operation := range clients {
		group.Go(func() error {
			var own []time.Duration
			for began := time.Since(start); began < duration || own == nil; {
				if err := operation(); err != nil {
					return err
				}
				ended := time.Since(start)
				own, began = append(own, ended-began), ended
			}
			mu.Lock()
			defer mu.Unlock()
			latencies = append(latencies, own...)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return sample{}, err
	}
	s := sample{operations: len(latencies), elapsed: time.Since(start)}
	slices.Sort(latencies)
	s.p95 = latencies[len(latencies)*95/100]
	return s, nil
}
