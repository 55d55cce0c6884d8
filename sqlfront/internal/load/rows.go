package load

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const byteOrderMark = "\uFEFF"

// File is the file of one LOAD DATA.
type File struct {
	Format
	Name  string
	Local bool
	// Skip is the number of lines to ignore.
	Skip   uint64
	Fields []Field
}

// Field says where one field of each line goes.
type Field struct {
	Register expr.ColumnID
	// Variable, if it is not empty, names a user variable that gets it too.
	Variable string
	// Type is that of the field's string: see [Format.FieldType].
	Type value.Type
	// Text marks the field of a column of text, which must be in the file's character set.
	Text bool
	// Absent is the value for a line that ends early. It is not the column's default.
	Absent value.Value
}

// Host is the connection that loads a file.
type Host interface {
	// Open opens the client's file or the server's, if the session may.
	Open(name string, local bool) (io.ReadCloser, error)
	// SetVariable assigns a user variable.
	SetVariable(name string, v value.Value, t value.Type)
}

// Rows are the lines of a file.
type Rows struct {
	*File
	host  Host
	env   *expr.Env
	limit int

	file   io.Closer // nil until the first row is asked for
	reader *reader
	number int    // of the current row
	texts  []byte // the values point into it, so it is never written over
}

// Read returns the rows of a file, which leave their fields in env. No field may be longer than limit.
func (f *File) Read(host Host, env *expr.Env, limit int) *Rows {
	return &Rows{File: f, host: host, env: env, limit: limit}
}

// open is put off for as long as possible, since a client sends its file only once.
func (r *Rows) open() error {
	file, err := r.host.Open(r.Name, r.Local)
	if errors.Is(err, fs.ErrNotExist) {
		return sqlerr.New(fileNotFound, "File '%s' not found", r.Name)
	} else if err != nil {
		return err
	}
	r.file, r.reader = file, newReader(file, r.Format, r.limit)
	if r.Charset == sql.CharacterSet_Unspecified {
		r.reader.take(byteOrderMark)
	}
	for n := r.Skip; n > 0 && !r.reader.atEnd(); n-- {
		r.reader.skipLine()
	}
	return nil
}

// Opened reports whether some of the file may have been read.
func (r *Rows) Opened() bool { return r.file != nil }

// Next reads a line.
func (r *Rows) Next() (bool, error) {
	if r.file == nil {
		if err := r.open(); err != nil {
			return false, err
		}
	}
	if err := r.env.Ctx.Err(); err != nil || !r.reader.startLine() {
		return false, cmp.Or(err, r.reader.err)
	}
	r.number++
	err := r.readLine()
	err = cmp.Or(r.reader.err, err)
	return err == nil, err
}

func (r *Rows) readLine() (err error) {
	for i := 0; i < len(r.Fields) && err == nil; i++ {
		field := &r.Fields[i]
		var v value.Value
		if text, null, found := r.reader.field(); !found {
			v, err = field.Absent, r.complain(tooFewFields, "Row %d doesn't contain data for all columns")
		} else if !null {
			v, err = r.decode(text, field)
		}
		r.env.Columns[field.Register] = v
		if field.Variable != "" && err == nil {
			r.host.SetVariable(field.Variable, v, field.Type)
		}
	}
	if err == nil && r.reader.skipLine() {
		err = r.complain(tooManyFields, "Row %d was truncated; it contained more data than there were input columns")
	}
	return err
}

// textsSize is how much is allocated at a time for the fields.
const textsSize = 32 << 10

// decode fails even under IGNORE: a file in another character set would lose the rest of each field from its first accent on.
func (r *Rows) decode(text []byte, field *Field) (value.Value, error) {
	valid := true
	switch {
	case field.Type.IsBinary():
	case r.converts():
		var decoded string
		if decoded, valid = value.Decode(string(text), r.Charset); valid {
			return value.String(decoded), nil
		}
	case field.Text:
		valid = utf8.Valid(text)
	}
	if !valid && field.Text {
		const message = "Invalid %s character string at row %d; name the file's CHARACTER SET"
		return value.Value{}, sqlerr.New(value.InvalidString, message, field.Type.Collation.CharacterSet(), r.number)
	}
	if len(text) > cap(r.texts)-len(r.texts) {
		r.texts = make([]byte, 0, max(textsSize, len(text)))
	}
	start := len(r.texts)
	r.texts = append(r.texts, text...)
	return value.Bytes(r.texts[start:]), nil
}

// complain returns a fault in a line, or makes a warning of it.
func (r *Rows) complain(code sqlerr.Code, format string) error {
	if r.env.Strict {
		return sqlerr.New(code, format, r.number)
	}
	r.env.Warn(code, format, r.number)
	return nil
}

// Close closes the file.
func (r *Rows) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
