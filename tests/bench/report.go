package main

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// The results stand between these lines of a page.
const (
	pageStart = "<!-- results -->\n"
	pageEnd   = "<!-- end of results -->\n"
)

func thousands(n float64) string {
	if n < 100 {
		return strconv.FormatFloat(n, 'f', 1, 64)
	}
	digits := strconv.FormatFloat(n, 'f', 0, 64)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// groups returns the results under each heading, in the order of their first results.
func groups(results []result) (all [][]result) {
	for _, r := range results {
		if i := slices.IndexFunc(all, func(g []result) bool { return g[0].group == r.group }); i >= 0 {
			all[i] = append(all[i], r)
		} else {
			all = append(all, []result{r})
		}
	}
	return all
}

func (b *bench) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Medians of %s of %s on %s/%s with %s", plural(b.rounds, "round"), b.duration, runtime.GOOS, runtime.GOARCH, plural(runtime.NumCPU(), "core"))
	if b.peer != "" {
		fmt.Fprintf(&out, ", beside %s", b.peer)
	}
	out.WriteString(". Where a cell has two figures, layersql's is first.\n")
	writeMeans(&out, b.results)
	for _, group := range groups(b.results) {
		fmt.Fprintf(&out, "\n### %s\n\n", group[0].group)
		out.WriteString("| Workload | Ratio | Range | Per second | 95th percentile, ms | CPU for each, µs | Peak memory, MiB | Checkpoints |\n")
		out.WriteString("|---|--:|--:|--:|--:|--:|--:|--:|\n")
		for _, r := range group {
			fmt.Fprintf(&out, "| %s |\n", strings.Join(r.cells(), " | "))
		}
	}
	return out.String()
}

// writeMeans sums up each series, and says if some of its results are missing.
func writeMeans(out *strings.Builder, results []result) {
	var all []series
	ratios := map[series][]float64{}
	for _, r := range results {
		for _, s := range r.series {
			if ratios[s] == nil {
				all = append(all, s)
			}
			ratios[s] = append(ratios[s], r.ratio())
		}
	}
	if len(all) > 0 {
		out.WriteString("\n| Workloads | Geometric mean | Lowest |\n|---|--:|--:|\n")
	}
	for _, s := range all {
		name, count, mean := s.name, len(ratios[s]), 1.0
		for _, ratio := range ratios[s] {
			mean *= math.Pow(ratio, 1/float64(count))
		}
		if count < s.size {
			name += fmt.Sprintf(" (only %d of %d)", count, s.size)
		}
		fmt.Fprintf(out, "| %s | %.2f× | %.2f× |\n", name, mean, slices.Min(ratios[s]))
	}
}

func (r result) cells() []string {
	both := func(format func(float64) string, figure func(samples) float64) string {
		if figure(r.ours) == 0 && figure(r.theirs) == 0 {
			return ""
		}
		return format(figure(r.ours)) + " / " + format(figure(r.theirs))
	}
	median := func(of func(sample) float64) func(samples) float64 {
		return func(s samples) float64 { return s.median(of) }
	}
	milliseconds := func(n float64) string {
		return strconv.FormatFloat(n, 'f', min(max(2-int(math.Floor(math.Log10(n))), 0), 4), 64)
	}
	var rounds []float64
	checkpoints, counted := 0, ""
	for i, s := range r.ours {
		rounds, checkpoints = append(rounds, s.rate()/r.theirs[i].rate()), checkpoints+s.checkpoints
	}
	if r.ours[0].cpu > 0 {
		counted = strconv.Itoa(checkpoints)
	}
	return []string{
		r.name, fmt.Sprintf("**%.2f×**", r.ratio()), fmt.Sprintf("%.2f–%.2f", slices.Min(rounds), slices.Max(rounds)),
		both(thousands, median(sample.rate)),
		both(milliseconds, median(func(s sample) float64 { return s.p95.Seconds() * 1e3 })),
		both(thousands, median(func(s sample) float64 { return s.cpu.Seconds() * 1e6 / float64(s.operations) })),
		both(thousands, func(all samples) (peak float64) {
			for _, s := range all {
				peak = max(peak, float64(s.memory)/(1<<20))
			}
			return peak
		}),
		counted,
	}
}

// readPage returns what stands before and after a page's results.
func readPage(path string) (before, after string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	before, rest, _ := strings.Cut(string(text), pageStart)
	_, after, found := strings.Cut(rest, pageEnd)
	if !found {
		err = fmt.Errorf("%s must have the lines %q and %q", path, pageStart, pageEnd)
	}
	return before, after, err
}

func writePage(path, table, picture string) error {
	before, after, err := readPage(path)
	if err != nil {
		return err
	}
	if err := os.WriteFile(strings.TrimSuffix(path, ".md")+".svg", []byte(picture), 0o644); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(before+pageStart+table+pageEnd+after), 0o644)
}
