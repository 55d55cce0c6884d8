package load

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Export is INTO OUTFILE, or INTO DUMPFILE, which writes one row with no marks at all.
type Export struct {
	Format
	Name string
	Dump bool
}

// Write puts rows of some types in a new file, whose path the caller has vetted, and
// counts them. Next returns io.EOF after the last. A failure leaves no file.
func (e *Export) Write(ctx *value.Context, path string, types []value.Type, next func() ([]value.Value, error)) (uint64, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
	if errors.Is(err, fs.ErrExist) {
		return 0, sqlerr.New(fileExists, "File '%s' already exists", path)
	} else if err != nil {
		return 0, err
	}
	x := exporter{Export: e, ctx: ctx, out: bufio.NewWriter(file), types: types}
	if err = cmp.Or(x.writeRows(next), x.out.Flush(), file.Close()); err != nil {
		return 0, errors.Join(err, os.Remove(path))
	}
	return x.written, nil
}

type exporter struct {
	*Export
	ctx     *value.Context
	out     *bufio.Writer
	types   []value.Type
	written uint64
}

func (x *exporter) writeRows(next func() ([]value.Value, error)) error {
	for line := []byte{}; ; x.written++ {
		row, err := next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case x.Dump && x.written > 0:
			return sqlerr.New(tooManyRows, "Result consisted of more than one row")
		}
		line = x.appendLine(line[:0], row)
		if _, err := x.out.Write(line); err != nil {
			return err
		}
	}
}

func (x *exporter) appendLine(line []byte, row []value.Value) []byte {
	if x.Dump {
		for i, v := range row {
			line = append(line, x.text(v, x.types[i])...)
		}
		return line
	}
	separator := x.LineStart
	for i, v := range row {
		line, separator = append(line, separator...), x.FieldEnd
		switch {
		case !v.IsNull():
			line = x.appendField(line, x.text(v, x.types[i]), x.types[i])
		case x.Escape == "":
			line = append(line, "NULL"...)
		default:
			line = append(append(line, x.Escape...), 'N')
		}
	}
	return append(line, x.LineEnd...)
}

func (x *exporter) text(v value.Value, t value.Type) string {
	if v.IsNull() {
		return ""
	}
	if x.Charset == sql.CharacterSet_binary {
		return x.ctx.ToBytes(v, t)
	}
	text := x.ctx.ToText(v, t)
	if x.converts() && !t.IsBinary() {
		return value.Encode(text, x.Charset)
	}
	return text
}

func (x *exporter) appendField(line []byte, text string, t value.Type) []byte {
	quote, end := x.Quote, cmp.Or(x.Quote, x.FieldEnd)
	if x.QuotesOnlyText && t.IsNumber() {
		quote = ""
	}
	line = append(line, quote...)
	for _, b := range []byte(text) {
		if x.Escape != "" && (b == 0 || starts(x.Escape, b) || starts(end, b) || starts(x.LineEnd, b)) {
			line, b = append(line, x.Escape...), cmp.Or(b, '0')
		}
		line = append(line, b)
	}
	return append(line, quote...)
}

func starts(mark string, b byte) bool { return mark != "" && mark[0] == b }
