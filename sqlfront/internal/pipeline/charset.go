package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/charset"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// SetCollation applies the collation of a login, as SET NAMES would. Like MySQL,
// it keeps the defaults if it does not know the collation.
func (c *Conn) SetCollation(id sql.CollationID) error {
	if id > sql.Collation_utf8mb4_mn_cyrl_0900_as_cs || id == sql.Collation_Unspecified || id.Name() == "" {
		return nil
	}
	set := id.CharacterSet()
	if _, err := charset.Of(set); err != nil {
		return err
	}
	if _, err := value.ParseCollation("", id.Name()); err != nil {
		id = set.DefaultCollation()
	}
	values := c.session.Values
	for _, name := range [...]string{"character_set_client", "character_set_connection", "character_set_results"} {
		values.Store(variables.Assignment{Name: name, Value: set.Name()})
	}
	values.Store(variables.Assignment{Name: "collation_connection", Value: id.Name()})
	return nil
}

// decodeBatch returns in UTF-8 what is left of a client's text. A statement before
// it may have changed the character set in which it is to be read.
func (r *Result) decodeBatch(text string) (string, error) {
	was, set := r.decodedFrom, r.conn.Settings().Client
	if was == set {
		return text, nil
	}
	r.decodedFrom = set
	mode := r.conn.mode()
	return set.DecodeSQL(was.EncodeSQL(text, mode), mode)
}
