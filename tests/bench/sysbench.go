package main

import (
	"cmp"
	"fmt"
	"net"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/layersql/layersql/tests/internal/node"
)

// sysbenchWorkloads end with the one that makes the table grow.
var sysbenchWorkloads = []string{"oltp_point_select", "oltp_read_only", "oltp_read_write", "oltp_write_only", "oltp_update_index", "oltp_insert"}

// sysbenchCase is one line of the table.
type sysbenchCase struct {
	result
	workload, mode string
	threads        int
	duration       time.Duration
}

func (o options) sysbenchCases(size int) (cases []sysbenchCase) {
	group := fmt.Sprintf("sysbench, %s rows, against %s", thousands(float64(size)), o.peerName())
	seriesOf := func(threads int) series {
		name := fmt.Sprintf("sysbench, %s rows, %s", thousands(float64(size)), plural(threads, "thread"))
		return series{name, len(o.modes) * len(sysbenchWorkloads)}
	}
	for _, workload := range sysbenchWorkloads {
		if workload == "oltp_insert" && o.wants("sustained") && size == slices.Max(o.sizes) {
			threads, duration := slices.Max(o.threads), longRun*o.duration
			name := fmt.Sprintf("oltp_write_only, prepared, %s, %s a run", plural(threads, "thread"), duration)
			cases = append(cases, sysbenchCase{result{group: group, name: name}, "oltp_write_only", "prepared", threads, duration})
		}
		if !o.wants(workload) {
			continue
		}
		for _, threads := range o.threads {
			for i, mode := range o.modes {
				if workload == "oltp_insert" && i > 0 { // Its script sends text in either mode.
					last := &cases[len(cases)-1]
					last.series = append(last.series, seriesOf(threads))
					continue
				}
				c := sysbenchCase{result{group: group, series: []series{seriesOf(threads)}}, workload, mode, threads, o.duration}
				if workload == "oltp_insert" {
					c.mode = "text"
				}
				c.name = fmt.Sprintf("%s, %s, %s", workload, c.mode, plural(threads, "thread"))
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func (b *bench) sysbench() error {
	for _, size := range b.sizes {
		cases := b.sysbenchCases(size)
		if len(cases) == 0 {
			continue
		}
		err := b.withPair(func(p pair) error {
			err := p.each(func(s *server) error { return s.prepareSysbench(size) })
			for i := 0; i < len(cases) && err == nil; i++ {
				err = b.compare(p, cases[i].result, func(s *server) (sample, error) { return cases[i].run(s, size) })
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// prepareSysbench loads the table, reads it once and lets the server settle.
func (s *server) prepareSysbench(size int) error {
	if _, err := s.sysbench("oltp_read_write", "prepare", size); err != nil {
		return err
	}
	var rows int
	if err := s.db.QueryRow("SELECT COUNT(*) FROM sbtest1 WHERE c <> ''").Scan(&rows); err != nil {
		return err
	}
	if rows != size {
		return fmt.Errorf("the table has %d rows, not %d", rows, size)
	}
	_, err := s.sysbench("oltp_read_only", "run", size, "--time=3")
	return err
}

func (s *server) sysbench(workload, command string, size int, flags ...string) (string, error) {
	host, port, err := net.SplitHostPort(s.address)
	if err != nil {
		return "", err
	}
	args := append([]string{
		workload, command, "--db-driver=mysql", "--mysql-host=" + host, "--mysql-port=" + port,
		"--mysql-user=root", "--mysql-db=" + node.Database, fmt.Sprint("--table-size=", size),
		"--mysql-ignore-errors=1213", // A deadlock runs the transaction again.
	}, flags...)
	output, err := exec.Command("sysbench", args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("sysbench %s %s: %w\n%s", workload, command, err, output)
	}
	return string(output), nil
}

func (c sysbenchCase) run(s *server, size int) (sample, error) {
	mode := map[string]string{"prepared": "auto", "text": "disable"}[c.mode]
	output, err := s.sysbench(c.workload, "run", size, "--db-ps-mode="+mode, "--histogram=on",
		fmt.Sprint("--threads=", c.threads), fmt.Sprint("--time=", int(c.duration.Seconds())))
	if err != nil {
		return sample{}, err
	}
	return parseSysbench(output)
}

var (
	eventsLine = regexp.MustCompile(`total number of events:\s+(\d+)`)
	timeLine   = regexp.MustCompile(`total time:\s+([\d.]+s)`)
	bucketLine = regexp.MustCompile(`(?m)^\s*([\d.]+) \|[* ]*(\d+)$`)
)

// parseSysbench takes the percentile from the histogram, which has one more digit than the summary.
func parseSysbench(output string) (s sample, err error) {
	events, elapsed := eventsLine.FindStringSubmatch(output), timeLine.FindStringSubmatch(output)
	if events == nil || elapsed == nil {
		return s, fmt.Errorf("sysbench printed no totals:\n%s", output)
	}
	var badCount, badTime error
	s.operations, badCount = strconv.Atoi(events[1])
	s.elapsed, badTime = time.ParseDuration(elapsed[1])
	err = cmp.Or(badCount, badTime)
	seen := 0
	for _, bucket := range bucketLine.FindAllStringSubmatch(output, -1) {
		if seen*100 >= s.operations*95 {
			break
		}
		count, badCount := strconv.Atoi(bucket[2])
		s.p95, badTime = time.ParseDuration(bucket[1] + "ms")
		seen, err = seen+count, cmp.Or(err, badCount, badTime)
	}
	return s, err
}

// load times sysbench's own loading: INSERTs of many rows, then CREATE INDEX.
func (b *bench) load() error {
	if !b.wants("load") {
		return nil
	}
	size := slices.Max(b.sizes)
	r := result{group: b.otherGroup(), name: fmt.Sprintf("bulk load and index, rows of %s", thousands(float64(size)))}
	return b.withPair(func(p pair) error {
		return b.compare(p, r, func(s *server) (sample, error) {
			if _, err := s.db.Exec("DROP TABLE IF EXISTS sbtest1"); err != nil {
				return sample{}, err
			}
			start := time.Now()
			_, err := s.sysbench("oltp_read_write", "prepare", size)
			return sample{operations: size, elapsed: time.Since(start)}, err
		})
	})
}
