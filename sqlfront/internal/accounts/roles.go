package accounts

import (
	"cmp"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	roleNotGranted sqlerr.Code = 3530
	roleLoop       sqlerr.Code = 4027
)

func (d draft) createRoles(ctx *sql.Context, s *ast.CreateRole) error {
	for _, role := range s.Roles {
		r := record{name: nameOf(role), Plugin: CachingSHA2, Locked: true, IsRole: true}
		if err := d.add(ctx, "CREATE ROLE", r, s.IfNotExists); err != nil {
			return err
		}
	}
	return nil
}

func (d draft) anyCanLogIn(accounts []ast.AccountName) bool {
	return slices.ContainsFunc(accounts, func(account ast.AccountName) bool {
		r, exists := d[nameOf(account)]
		return exists && !r.Locked
	})
}

// mayAdminister refuses an account that was not granted each role WITH ADMIN OPTION.
func (d draft) mayAdminister(by *Rights, roles []ast.AccountName) error {
	for _, role := range roles {
		holds := func(r record) bool { return slices.Contains(r.Roles, roleGrant{nameOf(role), true}) }
		if !by.global.has(sql.PrivilegeType_Super) && !slices.ContainsFunc(withRoles(d, []name{by.who}), holds) {
			return by.Denied(Object{}, "WITH ADMIN, SUPER")
		}
	}
	return nil
}

func (d draft) grantRoles(by *Rights, s *ast.GrantRole) error {
	if err := d.mayAdminister(by, s.Roles); err != nil {
		return err
	}
	for _, account := range slices.Concat(s.Roles, s.To) {
		if _, exists := d[nameOf(account)]; !exists {
			return errUnknownAccount(nameOf(account))
		}
	}
	for _, account := range s.To {
		r := d[nameOf(account)]
		for _, given := range s.Roles {
			role := nameOf(given)
			if slices.ContainsFunc(withRoles(d, []name{role}), func(reached record) bool { return reached.name == r.name }) {
				return sqlerr.New(roleLoop, "User account %s is directly or indirectly granted to the role %s. "+
					"The GRANT would create a loop", r.quoted(), role.quoted())
			}
			admin := s.WithAdminOption || slices.Contains(r.Roles, roleGrant{role, true})
			r.removeRole(role)
			r.Roles = append(r.Roles, roleGrant{role, admin})
		}
		slices.SortFunc(r.Roles, func(a, b roleGrant) int { return cmp.Compare(a.String(), b.String()) })
		d[r.name] = r
	}
	return nil
}

func (d draft) revokeRoles(ctx *sql.Context, by *Rights, s *ast.RevokeRole) error {
	if err := d.mayAdminister(by, s.Roles); err != nil {
		return err
	}
	roles, err := d.existing(ctx, s.Roles, s.IfExists)
	if err != nil {
		return err
	}
	holders, err := d.existing(ctx, s.From, s.IgnoreUnknownUser)
	for _, who := range holders {
		r := d[who]
		for _, role := range roles {
			r.removeRole(role)
		}
		d[who] = r
	}
	return err
}

func (r *record) removeRole(role name) {
	r.Roles = slices.DeleteFunc(slices.Clone(r.Roles), func(g roleGrant) bool { return g.name == role })
}

// existing returns the names that denote an account. Unless it is lenient, any other is an error.
func (d draft) existing(ctx *sql.Context, accounts []ast.AccountName, lenient bool) (found []name, _ error) {
	for _, account := range accounts {
		who := nameOf(account)
		switch _, exists := d[who]; {
		case exists:
			found = append(found, who)
		case lenient:
			warnNoAccount(ctx, who)
		default:
			return nil, errUnknownAccount(who)
		}
	}
	return found, nil
}

func errUnknownAccount(who name) error {
	return sqlerr.New(unknownAccount, "Unknown authorization ID %s", who.quoted())
}

func errNotGranted(role, who name) error {
	return sqlerr.New(roleNotGranted, "%s is not granted to %s", role.quoted(), who.quoted())
}
