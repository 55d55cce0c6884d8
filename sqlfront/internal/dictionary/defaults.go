package dictionary

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// bare returns a stored expression without the parentheses that mark it as one.
func bare(stored codec.Text) codec.Text {
	if strings.HasPrefix(string(stored), "(") {
		return stored[1 : len(stored)-1]
	}
	return stored
}

// literalDefault returns the text of a column's literal default, unless that is NULL.
func (s *Source) literalDefault(c *codec.Column) (string, bool) {
	stored := string(c.Default)
	if stored == "" || stored == "NULL" || codec.IsComputed(c.Default) {
		return "", false
	}
	if digits, ok := strings.CutPrefix(stored, "0x"); ok {
		bytes, _ := hex.DecodeString(digits) // The definition was written from bytes.
		return string(bytes), true
	}
	if strings.HasPrefix(stored, "'") {
		stored = syntax.Unquote(stored, syntax.Mode{})
	}
	switch c.Type.Name {
	case "timestamp":
		return s.inZone(stored, c.Type.Scale), true
	case "year":
		if c.Default == "0" { // Version 1 stored the number. As a string it would mean 2000.
			return "0000", true
		}
	case "bit":
		if bits, err := strconv.ParseUint(stored, 10, 64); err == nil {
			return fmt.Sprintf("b'%b'", bits), true
		}
	case "float", "double":
		if number, err := strconv.ParseFloat(stored, 64); err == nil && c.Type.Length > 0 {
			stored = strconv.FormatFloat(number, 'f', c.Type.Scale, 64)
		}
	}
	if t := typeOf(c); t.Zerofill {
		number := value.ParseDecimal(stored)
		ctx := new(value.Context)
		number, _ = value.Store(ctx, number, value.FreeDecimalType, t) // It was stored in this type.
		stored = string(value.AppendText(nil, number, t, ctx))
	}
	return stored, true
}

// inZone moves a stored TIMESTAMP, which is in UTC, to the session's zone.
func (s *Source) inZone(stored string, scale int) string {
	reading, _, _ := value.ParseDatetime(stored, value.Zone{})
	if reading == 0 {
		return stored
	}
	return string(s.Zone.Civil(value.Instant(reading.Microseconds())).Append(nil, scale))
}

// shownDefault is a default as SHOW COLUMNS gives it.
func (s *Source) shownDefault(c *codec.Column) value.Value {
	literal, isLiteral := s.literalDefault(c)
	switch {
	case codec.IsComputed(c.Default) && bare(c.Default) != c.Default:
		return text(escaped(bare(c.Default)))
	case codec.IsComputed(c.Default):
		return text(c.Default)
	case !isLiteral:
		return null
	case literal != "" && strings.HasSuffix(c.Type.Name, "binary"):
		literal, _, _ = strings.Cut(literal, "\x00")
		return text(fmt.Sprintf("0x%X", literal))
	}
	return text(literal)
}

func extraOf(c *codec.Column) value.Value {
	var w words
	w.addIf(c.AutoIncrement, "auto_increment")
	w.addIf(c.Generated != "", storageOf(c), "GENERATED")
	w.addIf(codec.IsComputed(c.Default), "DEFAULT_GENERATED")
	w.addIf(c.OnUpdate != "", "on update", strings.ToUpper(string(c.OnUpdate)))
	w.addIf(c.Invisible, "INVISIBLE")
	return text(w.String())
}
