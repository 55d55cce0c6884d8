// Package charset converts between the character set of a client and UTF-8, in
// which statements are read.
//
// Only sets in which every ASCII byte stands for itself are accepted. In gbk or
// sjis the last byte of a character can be a backslash, and a statement read without
// regard for that would end its strings where the client did not mean them to.
package charset

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const invalidString sqlerr.Code = 1300

// Set is a client's character set. The zero value is one whose text needs no conversion.
type Set struct{ id sql.CharacterSetID }

// Of returns the set with an id, or the error for a client that asks for it.
func Of(id sql.CharacterSetID) (Set, error) {
	switch id {
	case sql.CharacterSet_utf8mb4, sql.CharacterSet_utf8mb3, sql.CharacterSet_ascii, sql.CharacterSet_binary:
		return Set{}, nil
	}
	if value.IsConvertible(id) && id.MaxLength() == 1 && id != sql.CharacterSet_swe7 {
		return Set{id}, nil
	}
	return Set{}, sqlerr.Unsupported("the client character set " + id.Name() + "; connect with utf8mb4")
}

// Named is Of for a set's name.
func Named(name string) (Set, error) {
	id, err := sql.ParseCharacterSet(name)
	if err != nil {
		return Set{}, err
	}
	return Of(id)
}

// IsUTF8 reports whether the set's text needs no conversion.
func (s Set) IsUTF8() bool { return s == Set{} }

// Decode returns the client's text in UTF-8.
func (s Set) Decode(text string) (string, error) {
	if s.leaves(text) {
		return text, nil
	}
	decoded, ok := value.Decode(text, s.id)
	if !ok {
		return "", sqlerr.New(invalidString, "Invalid %s character string", s.id.Name())
	}
	return decoded, nil
}

// Encode returns UTF-8 text in the set, with ? for the characters that it lacks.
func (s Set) Encode(text string) string {
	if s.leaves(text) {
		return text
	}
	return value.Encode(text, s.id)
}

func (s Set) leaves(text string) bool {
	return s.IsUTF8() || value.IsASCII(text)
}

// DecodeSQL is Decode for statements. A literal that names its own set, as in
// _binary'...', keeps its bytes.
func (s Set) DecodeSQL(text string, mode syntax.Mode) (string, error) {
	if s.leaves(text) {
		return text, nil
	}
	return convertSQL(text, mode, s.Decode)
}

// EncodeSQL undoes DecodeSQL.
func (s Set) EncodeSQL(text string, mode syntax.Mode) string {
	if s.leaves(text) {
		return text
	}
	encoded, _ := convertSQL(text, mode, func(part string) (string, error) { return s.Encode(part), nil }) // It cannot fail.
	return encoded
}

func convertSQL(text string, mode syntax.Mode, convert func(string) (string, error)) (string, error) {
	var out strings.Builder
	scanner, done, introduced := syntax.NewScanner(text, mode), 0, false
	for t := scanner.Next(); t.Kind != syntax.End; t = scanner.Next() {
		if t.Kind != syntax.String || !introduced {
			introduced = t.Kind == syntax.Word && isIntroducer(text[t.Start:t.End])
			continue
		}
		before, err := convert(text[done:t.Start])
		if err != nil {
			return "", err
		}
		out.WriteString(before)
		out.WriteString(text[t.Start:t.End])
		done = t.End
	}
	last, err := convert(text[done:])
	return out.String() + last, err
}

func isIntroducer(word string) bool {
	name, found := strings.CutPrefix(word, "_")
	if !found || name == "" {
		return false
	}
	_, err := sql.ParseCharacterSet(strings.ToLower(name))
	return err == nil
}
