package bind

import (
	"slices"
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/load"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

func (b *binder) load(n *ast.Load) (err error) {
	file := &load.File{Name: n.Infile, Local: bool(n.Local)}
	if file.Format, err = fileFormat(n.Charset, n.Fields, n.Lines); err != nil {
		return err
	}
	if n.IgnoreNum != nil {
		file.Skip, _ = strconv.ParseUint(string(n.IgnoreNum.Val), 10, 64) // Too many digits give the largest number.
	}
	statement := &write.Insert{FromFile: true, Replace: n.IgnoreOrReplace == ast.ReplaceStr}
	// A client cannot be stopped half way through its file, so LOCAL implies IGNORE.
	statement.Ignore = !statement.Replace && (file.Local || n.IgnoreOrReplace != "")
	needed := insertPrivileges(statement.Replace, false)
	ins, err := b.beginInsert(&ast.AliasedTableExpr{Expr: n.Table, Partitions: n.Partition}, statement, needed)
	if err != nil {
		return err
	}
	b.Change.File, b.Transient = file, true
	names := n.Columns
	if len(names) == 0 {
		if names, err = ins.allColumns(); err != nil {
			return err
		}
	}
	for _, name := range names {
		field, err := ins.field(name, file.FieldType())
		if err != nil {
			return err
		}
		file.Fields = append(file.Fields, field)
	}
	for _, each := range n.SetExprs {
		_, position, err := ins.find(each.Name)
		if err == nil {
			err = ins.addCell(position, each.Expr)
		}
		if err != nil {
			return err
		}
		ins.Positions = append(ins.Positions, position)
	}
	return ins.finishInsert(needed)
}

// field binds one entry of the list of LOAD DATA. That of a generated column is read and dropped.
func (ins *insertion) field(name ast.ColIdent, inFile value.Type) (load.Field, error) {
	field := load.Field{Type: inFile}
	isColumn := slices.ContainsFunc(ins.named.columns, func(c column) bool { return strings.EqualFold(c.name, name.String()) })
	if variable, ok := strings.CutPrefix(name.String(), "@"); ok && !isColumn {
		if strings.HasPrefix(variable, "@") {
			return field, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near '%s'", name.String())
		}
		text := ins.newColumn(name.String(), field.Type, true)
		field.Register, field.Variable = text.Column, variable
		ins.fields = append(ins.fields, column{name: variable, value: text})
		return field, nil
	}
	_, position, err := ins.find(&ast.ColName{Name: name})
	if err != nil {
		return field, err
	}
	stored := ins.base.scan.Table.Columns[position]
	t := stored.Codec.ValueType()
	switch {
	case t.IsBinary():
		field.Type = value.StringType(-1, value.Binary)
	case t.IsText():
		field.Text = true
	case inFile.IsBinary(): // JSON refuses a binary string.
		field.Type = load.DefaultFormat.FieldType()
	}
	text := ins.newColumn(name.String(), field.Type, true)
	field.Register = text.Column
	switch {
	case stored.Generated != "":
		return field, nil
	case stored.Nullable && (stored.Default == "" || stored.Default == "NULL"):
	case t.IsNumber() && t.Base != value.Bit:
		field.Absent = value.String("0")
	default:
		field.Absent = value.String("")
	}
	ins.Positions, ins.Cells = append(ins.Positions, position), append(ins.Cells, write.Cell{Expr: text})
	return field, nil
}

// fieldVariable returns the field of LOAD DATA that a user variable holds, or nil.
func (b *binder) fieldVariable(name string) *expr.Expr {
	for _, c := range slices.Backward(b.fields) {
		if strings.EqualFold(c.name, name) {
			return c.value
		}
	}
	return nil
}

// Export reads an INTO clause, which may be nil. It returns nil unless that names a file.
func Export(into *ast.Into) (_ *load.Export, err error) {
	if into == nil || len(into.Variables) > 0 {
		return nil, nil
	}
	export := &load.Export{Name: into.Outfile + into.Dumpfile, Dump: into.Dumpfile != ""}
	export.Format, err = fileFormat(into.Charset, into.Fields, into.Lines)
	return export, err
}

func fileFormat(charset string, fields *ast.Fields, lines *ast.Lines) (load.Format, error) {
	f := load.DefaultFormat
	set := func(mark *string, given *ast.SQLVal) {
		if given != nil {
			*mark = string(given.Val)
		}
	}
	if fields != nil {
		set(&f.FieldEnd, fields.TerminatedBy)
		set(&f.Escape, fields.EscapedBy)
		if quote := fields.EnclosedBy; quote != nil {
			set(&f.Quote, quote.Delim)
			f.QuotesOnlyText = bool(quote.Optionally)
		}
	}
	if lines != nil {
		set(&f.LineStart, lines.StartingBy)
		set(&f.LineEnd, lines.TerminatedBy)
	}
	err := f.Complete(charset)
	return f, err
}
