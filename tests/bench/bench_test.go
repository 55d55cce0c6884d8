package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestSysbenchOutputIsRead(t *testing.T) {
	s, err := parseSysbench(`
       value  ------------- distribution ------------- count
       0.021 |**************************************** 180
       0.034 |**                                       10
       1.250 |                                         10
    total time:                          2.0000s
    total number of events:              200
`)
	require.NoError(t, err)
	require.Equal(t, sample{operations: 200, elapsed: 2 * time.Second, p95: 34 * time.Microsecond}, s)
	_, err = parseSysbench("FATAL")
	require.Error(t, err)
}

func TestResultsReachThePage(t *testing.T) {
	o, err := parseOptions([]string{"-threads", "8"})
	require.NoError(t, err)
	b := &bench{options: o}
	at := func(rate int) sample { return sample{operations: rate, elapsed: time.Second} }
	for _, c := range o.sysbenchCases(100_000) {
		c.ours, c.theirs = samples{at(1), at(1000), at(9000)}, samples{at(1000), at(1000), at(1000)}
		if c.workload == "oltp_insert" {
			c.ours = samples{at(64_000), at(64_000), at(64_000)}
		}
		b.results = append(b.results, c.result)
	}
	page := filepath.Join(t.TempDir(), "speed.md")
	require.NoError(t, os.WriteFile(page, []byte("above\n"+pageStart+"old\n"+pageEnd+"below\n"), 0o600))
	require.NoError(t, writePage(page, b.markdown(), chart(b.results)))

	text, err := os.ReadFile(page)
	require.NoError(t, err)
	require.Regexp(t, `(?s)^above\n<!-- results -->\nMedians.*results -->\nbelow\n$`, string(text))
	require.Contains(t, string(text), "| sysbench, 100,000 rows, 8 threads | 2.00× | 1.00× |")
	picture, err := os.ReadFile(filepath.Join(filepath.Dir(page), "speed.svg"))
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(picture, new(struct{})))
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, args := range [][]string{{"-workloads", "oltp"}, {"-sizes", "0"}, {"-rounds", "0"}, {"-page", "missing.md"}, {"stray"}, {"-queries", "23"}} {
		_, err := parseOptions(args)
		require.Error(t, err, args)
	}
}
