package accounts

import (
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Alter runs SET PASSWORD and the forms of ALTER USER that the library cannot
// plan. Anyone may change their own password.
func (a *Accounts) Alter(ctx *sql.Context, s syntax.AlterAccount) error {
	who := name{s.User, strings.ToLower(s.Host)}
	if s.Self {
		who = sessionName(ctx)
	}
	if who != sessionName(ctx) || s.Locked != nil || s.RequireTLS != nil {
		if err := a.Require(ctx, "", "", sql.PrivilegeType_CreateUser); err != nil {
			return err
		}
	}
	return a.change(ctx, func(d draft) error {
		r, exists := d[who]
		if !exists {
			return missing(ctx, "ALTER USER", who, s.IfExists)
		}
		if s.Password != nil {
			hash, err := hashPassword(r.Plugin, *s.Password)
			if err != nil {
				return err
			}
			r.Hash, r.Changed = []byte(hash), time.Now().Unix()
		}
		if s.Locked != nil {
			r.Locked = *s.Locked
		}
		if s.RequireTLS != nil {
			r.RequireTLS = *s.RequireTLS
		}
		d[who] = r
		return nil
	})
}
