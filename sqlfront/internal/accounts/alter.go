package accounts

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Alter runs SET PASSWORD and ALTER USER. Anyone may change their own password.
func (a *Accounts) Alter(ctx *sql.Context, s syntax.AlterAccount) error {
	who := name{s.User, strings.ToLower(s.Host)}
	if s.Self {
		who = sessionName(ctx)
	}
	if who != sessionName(ctx) || s.Locked != nil || s.Require != nil {
		if err := a.Require(ctx, "", "", sql.PrivilegeType_CreateUser); err != nil {
			return err
		}
	}
	return a.change(ctx, func(d draft) error {
		r, exists := d[who]
		if !exists {
			return missing(ctx, "ALTER USER", who, s.IfExists)
		}
		if err := r.identify(s.Identified); err != nil {
			return err
		}
		if s.Locked != nil {
			r.Locked = *s.Locked
		}
		if s.Require != nil {
			r.require(*s.Require)
		}
		d[who] = r
		return nil
	})
}
