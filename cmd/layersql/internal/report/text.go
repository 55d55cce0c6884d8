package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/layersql/layersql/engine"
)

// newestTerms is how many terms are listed. Every start adds one, for ever.
const newestTerms = 5

// newestChanges is how many schema changes are listed. JSON has them all.
const newestChanges = 20

// WriteText prints aligned sections, and leaves out those that are empty.
func WriteText(out io.Writer, r engine.Report) error {
	d := newDocument(r)
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "mode\t%s\nlast timestamp\t%d\nstable epoch\t%d\n", d.Mode, d.LastTimestamp, d.StableEpoch)
	fmt.Fprintf(w, "store id\t%s\n", d.ID)
	if d.OldestTimestamp != nil {
		fmt.Fprintf(w, "oldest timestamp\t%d\n", *d.OldestTimestamp)
	}
	if d.OldestTime != nil {
		fmt.Fprintf(w, "oldest time\t%s\n", d.OldestTime.Format(time.RFC3339Nano))
	}
	section(w, "TERM\tSTATE", d.Terms[max(len(d.Terms)-newestTerms, 0):], func(t term) string {
		return fmt.Sprintf("%d\t%s", t.Term, either(t.Sealed, "sealed", "open"))
	})
	section(w, "CHECKPOINT\tTERM\tTIMESTAMP\tEPOCH\tCREATED", d.Checkpoints, func(c checkpoint) string {
		return fmt.Sprintf("%d\t%d\t%d\t%d\t%s", c.Number, c.Term, c.Timestamp, c.Epoch, c.Created.Format(time.RFC3339))
	})
	section(w, "TABLE\tID\tROWS (ABOUT)\tSIZE\tSTATE", d.Tables, func(t table) string {
		return fmt.Sprintf("%s.%s\t%d\t%d\t%s\t%s", t.Database, t.Name, t.ID, t.Rows, size(t.Bytes), either(t.AwaitsPublish, "staged", "published"))
	})
	section(w, "PREPARED XID\tTIMESTAMP", d.Prepared, func(p prepared) string {
		return fmt.Sprintf("%s\t%d", p.XID, p.Timestamp)
	})
	section(w, "PIN\tTIMESTAMP\tCREATED", d.Pins, func(p pin) string {
		return fmt.Sprintf("%s\t%d\t%s", printable(p.Name), p.Timestamp, p.Created.Format(time.RFC3339))
	})
	changes := d.SchemaChanges[max(len(d.SchemaChanges)-newestChanges, 0):]
	section(w, "SCHEMA CHANGE\tTIMESTAMP\tCOMMITTED", changes, func(c schemaChange) string {
		name := printable(c.Database + either(c.Name == "", "", "."+c.Name))
		committed := either(c.Time.IsZero(), "", c.Time.Format(time.RFC3339Nano))
		return fmt.Sprintf("%s %s %s\t%d\t%s", c.Operation, c.Kind, name, c.Timestamp, committed)
	})
	total := objects{Kind: "total"}
	for _, o := range d.Objects {
		total.Count, total.Bytes = total.Count+o.Count, total.Bytes+o.Bytes
	}
	section(w, "OBJECTS\tCOUNT\tSIZE", append(d.Objects, total), func(o objects) string {
		return fmt.Sprintf("%s\t%d\t%s", o.Kind, o.Count, size(o.Bytes))
	})
	return w.Flush()
}

func section[T any](w io.Writer, heading string, items []T, line func(T) string) {
	if len(items) > 0 {
		fmt.Fprintf(w, "\n%s\n", heading)
	}
	for _, item := range items {
		fmt.Fprintln(w, line(item))
	}
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// printable quotes a name that would break its line or drive the terminal.
func printable(name string) string {
	return either(strings.ContainsFunc(name, unicode.IsControl), strconv.Quote(name), name)
}

func size(bytes int64) string { return humanize.IBytes(uint64(bytes)) }
