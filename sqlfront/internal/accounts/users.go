package accounts

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	maxUserLength = 32
	maxHostLength = 255

	nameTooLong    sqlerr.Code = 1470
	unknownAccount sqlerr.Code = 3523
	noSuchUserNote             = 3162
	userExistsNote             = 3163
)

func nameOf(n ast.AccountName) name {
	if n.AnyHost || n.Host == "" {
		return name{n.Name, "%"}
	}
	return name{n.Name, strings.ToLower(n.Host)}
}

func errOperation(statement string, n name) error {
	return sqlerr.New(cannotUser, "Operation %s failed for %s", statement, n)
}

func (d draft) add(ctx *sql.Context, statement string, r record, ifNotExists bool) error {
	switch _, exists := d[r.name]; {
	case exists && ifNotExists:
		ctx.Warn(userExistsNote, "Authorization ID %s already exists.", r.name)
		return nil
	case exists:
		return errOperation(statement, r.name)
	case utf8.RuneCountInString(r.User) > maxUserLength:
		return sqlerr.New(nameTooLong, "String '%s' is too long for user name (should be no longer than %d)", r.User, maxUserLength)
	case len(r.Host) > maxHostLength:
		return sqlerr.New(nameTooLong, "String '%s' is too long for host name (should be no longer than %d)", r.Host, maxHostLength)
	}
	d[r.name] = r
	return nil
}

func (d draft) createUsers(ctx *sql.Context, n *ast.CreateUser) error {
	switch {
	case n.AccountLimits != nil:
		return sqlerr.Unsupported("resource limits on an account")
	case setsPasswordPolicy(n.PasswordOptions):
		return sqlerr.Unsupported("password expiry, history and lock-out options")
	case len(n.DefaultRoles) > 0:
		return sqlerr.Unsupported("DEFAULT ROLE; a granted role is always active")
	}
	for _, user := range n.Users {
		r := record{name: nameOf(user.AccountName), Plugin: CachingSHA2, Locked: n.Locked}
		if n.TLSOptions != nil {
			r.require(*n.TLSOptions)
		}
		if n.Attribute != "" {
			r.Attributes = &n.Attribute
		}
		if user.Auth2 != nil || user.Auth3 != nil || user.AuthInitial != nil {
			return sqlerr.Unsupported("multi-factor authentication")
		}
		if err := r.identify(user.Auth1); err != nil {
			return err
		}
		if err := d.add(ctx, "CREATE USER", r, n.IfNotExists); err != nil {
			return err
		}
	}
	return nil
}

// setsPasswordPolicy reports whether options ask for anything. The parser also
// gives some for ACCOUNT LOCK.
func setsPasswordPolicy(o *ast.PasswordOptions) bool {
	return o != nil && slices.ContainsFunc([]*ast.SQLVal{o.ExpirationTime, o.History, o.ReuseInterval, o.FailedAttempts, o.LockTime},
		func(n *ast.SQLVal) bool { return n != nil && string(n.Val) != "0" })
}

func (d draft) drop(ctx *sql.Context, statement string, names []ast.AccountName, ifExists bool) error {
	for _, each := range names {
		who := nameOf(each)
		if _, exists := d[who]; !exists {
			if err := missing(ctx, statement, who, ifExists); err != nil {
				return err
			}
		}
		delete(d, who)
		for _, r := range d {
			r.removeRole(who)
			d[r.name] = r
		}
	}
	return nil
}

func (d draft) rename(ctx *sql.Context, n *ast.RenameUser) error {
	for _, pair := range n.Accounts {
		from := nameOf(pair.From)
		r, exists := d[from]
		if !exists || d.isGranted(from) {
			return errOperation("RENAME USER", from)
		}
		delete(d, from)
		r.name = nameOf(pair.To)
		if err := d.add(ctx, "RENAME USER", r, false); err != nil {
			return err
		}
	}
	return nil
}

// isGranted reports whether any account has this one as a role.
func (d draft) isGranted(role name) bool {
	for _, r := range d {
		if slices.ContainsFunc(r.Roles, func(g roleGrant) bool { return g.name == role }) {
			return true
		}
	}
	return false
}

func missing(ctx *sql.Context, statement string, who name, ifExists bool) error {
	if !ifExists {
		return errOperation(statement, who)
	}
	warnNoAccount(ctx, who)
	return nil
}

func warnNoAccount(ctx *sql.Context, who name) {
	ctx.Warn(noSuchUserNote, "Authorization ID %s does not exist.", who)
}

// identify applies an IDENTIFIED clause.
func (r *record) identify(given *ast.Authentication) error {
	if given == nil {
		return nil
	}
	if given.RandomPassword {
		return sqlerr.Unsupported("IDENTIFIED BY RANDOM PASSWORD")
	}
	r.Plugin = cmp.Or(strings.ToLower(given.Plugin), r.Plugin)
	hash, err := given.Identity, checkHash(r.Plugin, given.Identity)
	if err == nil && given.Password != "" {
		hash, err = hashPassword(r.Plugin, given.Password)
	}
	r.Hash, r.Changed = []byte(hash), time.Now().Unix()
	return err
}
