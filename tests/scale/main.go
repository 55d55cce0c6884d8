// Command scale measures how layersql behaves as data grows and as its store moves
// away: memory, start-up, failover, store size, checkpoint size, history,
// follower lag, commit throughput and request counts. `make bench-scale` runs it.
//
// It starts its own servers on loopback, and needs Linux for the memory part and
// SeaweedFS for those on S3. The status is 1 if a figure misses its target.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

type part struct {
	name    string
	measure func(*bench)
}

var parts = []part{
	{"memory", (*bench).memory},
	{"connections", (*bench).connections},
	{"groups", (*bench).groups},
	{"startup", (*bench).startup},
	{"storage", (*bench).storage},
	{"checkpoint", (*bench).checkpoint},
	{"restore", (*bench).restore},
	{"past", (*bench).past},
	{"retention", (*bench).retention},
	{"lag", (*bench).lag},
	{"throughput", (*bench).throughput},
	{"requests", (*bench).requests},
	{"queue", (*bench).queue},
	{"tables", (*bench).tables},
	{"distant", (*bench).distant},
	{"blobs", (*bench).blobs},
	{"index", (*bench).index},
	{"transaction", (*bench).transaction},
}

func main() {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	b := &bench{large: 2e9, small: 20e6}
	flag.StringVar(&b.binary, "layersql", "bin/layersql", "`path` of the command to measure")
	flag.Var(&b.large, "size", "`bytes` of rows for the memory part")
	flag.Var(&b.small, "base", "`bytes` of rows for storage; the other parts use multiples of it")
	flag.DurationVar(&b.window, "window", 130*time.Second, "how long requests are counted; the default spans two checkpoints")
	chosen := flag.String("parts", strings.Join(names, ","), "which `parts` to run")
	flag.Parse()

	for name := range strings.SplitSeq(*chosen, ",") {
		at := slices.Index(names, name)
		if at < 0 {
			fmt.Fprintf(os.Stderr, "scale: %q is none of %s\n", name, strings.Join(names, ", "))
			os.Exit(2)
		}
		b.parts = append(b.parts, parts[at])
	}
	if !b.run() {
		os.Exit(1)
	}
}

// byteSize is a flag such as 200MB.
type byteSize int64

func (s byteSize) String() string { return humanize.Bytes(uint64(s)) }

func (s *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err == nil && n < 1e6 {
		err = errors.New("the least is 1MB")
	}
	*s = byteSize(n)
	return err
}
