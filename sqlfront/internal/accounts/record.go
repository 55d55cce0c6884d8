package accounts

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"

	"github.com/layersql/layersql/engine"
)

const (
	entryKind    = "account"
	recordFormat = 1
	// ruleFormat is that of a record with a TLSRule, which a reader of the first format would pass over.
	ruleFormat = 2
)

// record is the stored form of an account or role: one byte of format version,
// then this as JSON. The library's own form loses admin options and the case of
// names, and would tie the store to the library's version.
type record struct {
	name
	Plugin     string      `json:"plugin"`
	Hash       []byte      `json:"hash,omitempty"`
	Changed    int64       `json:"changed,omitempty"` // of the password, in Unix seconds
	Locked     bool        `json:"locked,omitempty"`
	IsRole     bool        `json:"is_role,omitempty"`
	RequireTLS bool        `json:"require_tls,omitempty"`
	TLSRule    *tlsRule    `json:"tls_rule,omitempty"`
	Attributes *string     `json:"attributes,omitempty"`
	Grants     []grant     `json:"grants,omitempty"`
	Dynamic    []dynamic   `json:"dynamic,omitempty"`
	Roles      []roleGrant `json:"roles,omitempty"`
}

// grant gives privileges on one object.
type grant struct {
	Object
	Privileges []string `json:"privileges"`
}

type dynamic struct {
	Privilege string `json:"privilege"`
	Grantable bool   `json:"grantable,omitempty"`
}

type roleGrant struct {
	name
	Admin bool `json:"admin,omitempty"`
}

func (n name) entryKey() engine.EntryKey {
	return engine.EntryKey{Kind: entryKind, Name: n.String()}
}

func (r record) encode() []byte {
	body, _ := json.Marshal(r) // strings, numbers and lists cannot fail
	if r.TLSRule != nil {
		return append([]byte{ruleFormat}, body...)
	}
	return append([]byte{recordFormat}, body...)
}

func decodeRecords(entries []engine.Entry) (map[name]record, error) {
	records := make(map[name]record, len(entries))
	for _, entry := range entries {
		if len(entry.Value) == 0 || entry.Value[0] != recordFormat && entry.Value[0] != ruleFormat {
			return nil, fmt.Errorf("account %s is in a format above %d: it needs a newer layersql", entry.Key.Name, ruleFormat)
		}
		var r record
		if err := json.Unmarshal(entry.Value[1:], &r); err != nil {
			return nil, fmt.Errorf("account %s: %w", entry.Key.Name, err)
		}
		records[r.name] = r
	}
	return records, nil
}

// fillTables replaces the contents of the library's grant tables.
func fillTables(tables *mysql_db.MySQLDb, records map[name]record) {
	editor := tables.Editor()
	defer editor.Close()
	var old []name
	editor.VisitUsers(func(u *mysql_db.User) { old = append(old, name{u.User, u.Host}) })
	for _, n := range old {
		editor.RemoveUser(n.key())
		editor.RemoveRoleEdgesToKey(mysql_db.RoleEdgesToKey{ToUser: n.User, ToHost: n.Host})
	}
	for _, r := range records {
		editor.PutUser(r.user())
		for _, role := range r.Roles {
			editor.PutRoleEdge(&mysql_db.RoleEdge{
				FromUser: role.User, FromHost: role.Host, ToUser: r.User, ToHost: r.Host, WithAdminOption: role.Admin,
			})
		}
	}
}

func (r record) user() *mysql_db.User {
	u := &mysql_db.User{
		User: r.User, Host: r.Host, Plugin: r.Plugin, AuthString: string(r.Hash),
		PasswordLastChanged: time.Unix(r.Changed, 0).UTC(), Locked: r.Locked, IsRole: r.IsRole,
		Attributes: r.Attributes, PrivilegeSet: mysql_db.NewPrivilegeSet(), SslType: r.sslType(),
	}
	if rule := r.TLSRule; rule != nil {
		u.SslCipher, u.X509Issuer, u.X509Subject = rule.Cipher, rule.Issuer, rule.Subject
	}
	for _, g := range r.Grants {
		privileges := g.set().list()
		switch {
		case g.Database == "":
			u.PrivilegeSet.AddGlobalStatic(privileges...)
		case g.routine() != "":
			u.PrivilegeSet.AddRoutine(g.Database, g.routine(), g.Procedure != "", privileges...)
		case g.Table != "":
			u.PrivilegeSet.AddTable(g.Database, g.Table, privileges...)
		default:
			u.PrivilegeSet.AddDatabase(g.Database, privileges...)
		}
	}
	for _, d := range r.Dynamic {
		u.PrivilegeSet.AddGlobalDynamic(d.Grantable, d.Privilege)
	}
	return u
}

func (g grant) set() (set privileges) {
	for _, name := range g.Privileges {
		if p, ok := sql.PrivilegeTypeFromString(name); ok {
			set |= setOf(p)
		}
	}
	return set
}
