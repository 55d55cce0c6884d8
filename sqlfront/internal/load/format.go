package load

import (
	"cmp"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const (
	fileNotFound   sqlerr.Code = 29
	wrongSeparator sqlerr.Code = 1083
	fileExists     sqlerr.Code = 1086
	unknownCharset sqlerr.Code = 1115
	tooManyRows    sqlerr.Code = 1172
	tooFewFields   sqlerr.Code = 1261
	tooManyFields  sqlerr.Code = 1262
)

// Format is the CHARACTER SET, FIELDS and LINES clauses. An empty mark never matches.
type Format struct {
	// Charset is unspecified if text is in UTF-8, as it is here.
	Charset                 sql.CharacterSetID
	FieldEnd, Quote, Escape string
	QuotesOnlyText          bool
	LineStart, LineEnd      string
}

// DefaultFormat is that of a statement without those clauses.
var DefaultFormat = Format{FieldEnd: "\t", Escape: `\`, LineEnd: "\n"}

// Complete sets the format's character set by name, and refuses a format that cannot be used.
func (f *Format) Complete(charsetName string) error {
	charset, err := sql.ParseCharacterSet(cmp.Or(charsetName, "utf8mb4"))
	switch {
	case err != nil:
		return sqlerr.New(unknownCharset, "Unknown character set: '%s'", charsetName)
	case len(f.Quote) > 1 || len(f.Escape) > 1:
		return sqlerr.New(wrongSeparator, "Field separator argument is not what is expected; check the manual")
	case f.FieldEnd == "" && f.Quote == "":
		return sqlerr.Unsupported("files with fixed-width fields")
	case charset == sql.CharacterSet_utf8mb3, charset == sql.CharacterSet_utf8mb4:
	case charset == sql.CharacterSet_binary, charset.MaxLength() == 1 && value.IsConvertible(charset):
		f.Charset = charset
	default:
		return sqlerr.Unsupported("files in the character set " + charsetName)
	}
	return nil
}

// FieldType returns the type of the file's strings.
func (f *Format) FieldType() value.Type {
	if f.Charset == sql.CharacterSet_Unspecified {
		return value.StringType(-1, value.DefaultCollation)
	}
	return value.StringType(-1, f.Charset.DefaultCollation())
}

func (f *Format) converts() bool {
	return f.Charset != sql.CharacterSet_Unspecified && f.Charset != sql.CharacterSet_binary
}
