// Command bench compares layersql with MySQL, and embedded with SQLite. It prints
// a Markdown table; docs/performance.md describes the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// options are the command's flags.
type options struct {
	layersql, mysqld string
	workloads, modes []string
	sizes, threads   []int
	rounds           int
	duration         time.Duration
	warehouses       int
	page             string
	cacheMiB         int
	release          string // a revision that takes MySQL's place
	queries          []int  // of TPC-H
	tpchDirectory    string
}

// longRun is how many times longer than the others the sustained and TPC-C runs last.
const longRun = 5

var (
	otherWorkloads = []string{
		"sustained", "load", "queries", "tpcc", "tpch", "tpch-one-core", "forum",
		"embedded", "embedded-tpch", "embedded-forum", "startup",
	}
	allWorkloads = slices.Concat([]string{"sysbench"}, sysbenchWorkloads, otherWorkloads)
	allModes     = []string{"prepared", "text"}
)

// wants also knows the name sysbench, which stands for its six workloads.
func (o options) wants(workload string) bool {
	return slices.Contains(o.workloads, workload) || slices.Contains(o.workloads, "sysbench") && slices.Contains(sysbenchWorkloads, workload)
}

func (o options) peerName() string {
	if o.release != "" {
		return "layersql " + o.release
	}
	return "MySQL"
}

func (o options) otherGroup() string { return "Other work, against " + o.peerName() }

// headline names a result that has a line of its own among the means.
func (o options) headline(name string) result {
	return result{group: o.otherGroup(), name: name, series: []series{{name, 1}}}
}

// queryDuration is how long one query is repeated in a round. It runs at least once.
func (o options) queryDuration() time.Duration { return o.duration / 4 }

func main() {
	o, err := parseOptions(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		return
	}
	if err == nil {
		err = run(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string) (options, error) {
	o := options{workloads: allWorkloads, modes: allModes, sizes: []int{100_000, 1_000_000}, threads: []int{1, 8}}
	for number := 1; number <= tpchQueries; number++ {
		o.queries = append(o.queries, number)
	}
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.StringVar(&o.layersql, "layersql", "layersql", "the layersql `binary`")
	flags.StringVar(&o.mysqld, "mysqld", "mysqld", "the MySQL server's `binary`")
	flags.Func("workloads", "some of these `names`: "+strings.Join(allWorkloads, ","), someOf(&o.workloads, allWorkloads))
	flags.Func("modes", "sysbench's `modes` (default prepared,text)", someOf(&o.modes, allModes))
	flags.Func("sizes", "the `rows` of sysbench's table (default 100000,1000000)", counts(&o.sizes))
	flags.Func("threads", "sysbench's `connections` (default 1,8)", counts(&o.threads))
	flags.IntVar(&o.rounds, "rounds", 3, "runs of each contender for each figure")
	seconds := flags.Int("seconds", 4, fmt.Sprintf("the length of a run; sustained and tpcc last %d times as long", longRun))
	flags.IntVar(&o.warehouses, "warehouses", 2, "the size of the TPC-C data")
	flags.IntVar(&o.cacheMiB, "cache", 1024, "every contender's cache, in `MiB`")
	flags.Func("queries", "the `numbers` of the TPC-H queries to run (default all)", counts(&o.queries))
	flags.StringVar(&o.tpchDirectory, "tpch-files", "", "keep TPC-H's data and SQL in this `directory`, for later runs")
	flags.StringVar(&o.release, "release", "", "compare with this git `revision` of layersql, in MySQL's place")
	flags.StringVar(&o.page, "page", "", "put the results into this Markdown `file`, and the chart beside it")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	if o.duration = time.Duration(*seconds) * time.Second; min(o.rounds, *seconds, o.warehouses, o.cacheMiB) < 1 {
		return o, errors.New("-rounds, -seconds, -warehouses and -cache must be at least 1")
	}
	if slices.Max(o.queries) > tpchQueries {
		return o, fmt.Errorf("TPC-H has %d queries", tpchQueries)
	}
	if o.page != "" {
		_, _, err := readPage(o.page)
		return o, err
	}
	return o, nil
}

func someOf(list *[]string, known []string) func(string) error {
	return func(text string) error {
		*list = strings.Split(text, ",")
		for _, name := range *list {
			if !slices.Contains(known, name) {
				return fmt.Errorf("%q is none of %s", name, strings.Join(known, ", "))
			}
		}
		return nil
	}
}

func counts(list *[]int) func(string) error {
	return func(text string) error {
		*list = nil
		for item := range strings.SplitSeq(text, ",") {
			n, err := strconv.Atoi(item)
			if err != nil || n < 1 {
				return fmt.Errorf("%q is not a count", item)
			}
			*list = append(*list, n)
		}
		return nil
	}
}

// estimate returns about how long a run takes on two cores.
func (o options) estimate() time.Duration {
	const loadRate = 60_000 // rows a second
	load := func(rows int) time.Duration { return time.Duration(rows) * time.Second / loadRate }
	runs, setup := time.Duration(0), time.Duration(0)
	for _, size := range o.sizes {
		if cases := o.sysbenchCases(size); len(cases) > 0 {
			setup += load(size) + 5*time.Second
			for _, c := range cases {
				runs += c.duration
			}
		}
	}
	tpch, forum := time.Duration(len(o.queries))*(o.queryDuration()+time.Second/2), time.Duration(len(pages))*o.duration/2
	for workload, takes := range map[string]time.Duration{
		"load": load(slices.Max(o.sizes)), "queries": time.Duration(len(queries)) * o.queryDuration(),
		"tpch": tpch, "tpch-one-core": tpch, "embedded-tpch": 2 * tpch, "forum": forum, "embedded-forum": forum * 3 / 2,
		"tpcc": longRun * o.duration, "embedded": 3 * o.duration, "startup": 3 * time.Second,
	} {
		if o.wants(workload) {
			runs += takes
		}
	}
	if o.wants("queries") || o.wants("tpcc") {
		setup += load(o.warehouses * 500_000)
	}
	for _, workload := range []string{"tpch", "embedded-tpch"} {
		if o.wants(workload) {
			setup += load(1_900_000)
		}
	}
	return 2 * (setup + time.Duration(o.rounds)*runs)
}

// confineFiles puts all temporary files in one directory, which an interrupt removes too.
func confineFiles() (remove func(), err error) {
	directory, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	remove = func() {
		if err := os.RemoveAll(directory); err != nil {
			fmt.Fprintln(os.Stderr, "bench:", err)
		}
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupts
		remove()
		os.Exit(1)
	}()
	return remove, os.Setenv("TMPDIR", directory)
}

func run(o options) error {
	fmt.Fprintf(os.Stderr, "This takes about %.0f minutes and needs a quiet machine. The data goes to %s, which must be on a disk.\n",
		max(o.estimate().Minutes(), 1), os.TempDir())
	remove, err := confineFiles()
	if err != nil {
		return err
	}
	defer remove()
	b := &bench{options: o}
	if o.release != "" {
		if err := b.buildRelease(); err != nil {
			return err
		}
	}
	var failures []error
	for _, part := range []func() error{
		b.sysbench, b.load, b.wholesale, b.tpch, b.forum, b.embedded, b.embeddedTPCH, b.embeddedForum, b.startup,
	} {
		failures = append(failures, part())
	}
	table := b.markdown()
	fmt.Print("\n", table)
	if err := errors.Join(failures...); err != nil || o.page == "" {
		return err
	}
	return writePage(o.page, table, chart(b.results))
}
