package accounts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// readsAccounts reports whether the rights reach other accounts' definitions.
func (r *Rights) readsAccounts() bool {
	return r.Has(Object{Database: grantDatabase, Table: "user"}, sql.PrivilegeType_Select)
}

// shown returns an account that the session may read: its own if given is nil.
func (a *Accounts) shown(ctx *sql.Context, given *ast.AccountName) (r record, exists bool, _ error) {
	rights, err := a.Rights(ctx)
	if err != nil {
		return r, false, err
	}
	who := rights.who
	if given != nil {
		who = nameOf(*given)
	}
	if who != rights.who && !rights.readsAccounts() {
		return r, false, rights.Denied(Object{Database: grantDatabase}, "SELECT")
	}
	r, exists = a.current.Load().records[who]
	r.name = who
	return r, exists, nil
}

// ShowGrants returns an account's name, and the statements that would grant what it has.
func (a *Accounts) ShowGrants(ctx *sql.Context, s *ast.ShowGrants) (account string, statements []string, _ error) {
	given := s.For
	if s.CurrentUser {
		given = nil
	}
	r, exists, err := a.shown(ctx, given)
	if err != nil {
		return "", nil, err
	}
	if !exists {
		return "", nil, errNoGrant(r.name, Object{})
	}
	for _, role := range s.Using {
		if !slices.ContainsFunc(r.Roles, func(g roleGrant) bool { return g.name == nameOf(role) }) {
			return "", nil, errNotGranted(nameOf(role), r.name)
		}
		for _, reached := range withRoles(a.current.Load().records, []name{nameOf(role)}) {
			for _, g := range reached.Grants {
				r.setGrant(g.Object, r.grantOn(g.Object)|g.set())
			}
		}
	}
	return r.User + "@" + r.Host, r.grantStatements(), nil
}

func (r *record) grantStatements() []string {
	statements := []string{r.grantStatement(Object{})}
	for _, grantable := range []bool{false, true} {
		var names []string
		for _, d := range r.Dynamic {
			if d.Grantable == grantable {
				names = append(names, strings.ToUpper(d.Privilege))
			}
		}
		if names != nil {
			slices.Sort(names)
			statements = append(statements, r.grantTo(strings.Join(names, ",")+" ON *.*", "GRANT", grantable))
		}
	}
	for _, level := range []privileges{databasePrivileges, tablePrivileges, routinePrivileges} {
		for _, g := range r.Grants {
			if g.grantable() == level {
				statements = append(statements, r.grantStatement(g.Object))
			}
		}
	}
	for _, admin := range []bool{false, true} {
		var names []string
		for _, role := range r.Roles {
			if role.Admin == admin {
				names = append(names, role.quoted())
			}
		}
		if names != nil {
			statements = append(statements, r.grantTo(strings.Join(names, ","), "ADMIN", admin))
		}
	}
	return statements
}

func (r *record) grantStatement(o Object) string {
	set := r.grantOn(o)
	list := cmp.Or(strings.Join((set&^grantOption).names(), ", "), "USAGE")
	if set|grantOption == o.grantable() && o.Database != "" && o.routine() == "" {
		list = "ALL PRIVILEGES"
	}
	database := syntax.QuoteName(o.Database) + "."
	target := database + "*"
	switch {
	case o.Database == "":
		target = "*.*"
	case o.Table != "":
		target = database + syntax.QuoteName(o.Table)
	case o.Procedure != "":
		target = "PROCEDURE " + database + syntax.QuoteName(o.Procedure)
	case o.Function != "":
		target = "FUNCTION " + database + syntax.QuoteName(o.Function)
	}
	return r.grantTo(list+" ON "+target, "GRANT", set&grantOption != 0)
}

func (r *record) grantTo(what, option string, withOption bool) string {
	statement := "GRANT " + what + " TO " + r.quoted()
	if withOption {
		statement += " WITH " + option + " OPTION"
	}
	return statement
}

// ShowCreateUser returns an account's name, and the statement that would make it. Nil is the session's.
func (a *Accounts) ShowCreateUser(ctx *sql.Context, given *ast.AccountName) (account, statement string, _ error) {
	r, exists, err := a.shown(ctx, given)
	if err != nil {
		return "", "", err
	}
	if !exists {
		return "", "", errOperation("SHOW CREATE USER", r.name)
	}
	hash, lock, attributes := "", "UNLOCK", ""
	rights, _ := a.Rights(ctx) // The account has just been found.
	inHex, _ := ctx.GetSessionVariable(ctx, "print_identified_with_as_hex")
	switch {
	case len(r.Hash) == 0:
	case !rights.readsAccounts():
		hash = " AS '<secret>'"
	case inHex == int8(1) && r.Plugin == CachingSHA2:
		hash = fmt.Sprintf(" AS 0x%X", r.Hash)
	default:
		hash = " AS " + syntax.QuoteText(string(r.Hash))
	}
	if r.Locked {
		lock = "LOCK"
	}
	if r.Attributes != nil {
		attributes = " ATTRIBUTE " + syntax.QuoteText(*r.Attributes)
	}
	return r.User + "@" + r.Host, fmt.Sprintf("CREATE USER %s IDENTIFIED WITH '%s'%s REQUIRE %s PASSWORD EXPIRE DEFAULT ACCOUNT %s "+
		"PASSWORD HISTORY DEFAULT PASSWORD REUSE INTERVAL DEFAULT PASSWORD REQUIRE CURRENT DEFAULT%s",
		r.quoted(), r.Plugin, hash, r.requireClause(), lock, attributes), nil
}

// Listed is an account as information_schema describes it.
type Listed struct {
	Definer
	Attributes *string
	Grants     []Granted
}

// Granted is one privilege on one object.
type Granted struct {
	Object
	Privilege string
	Grantable bool
}

// List returns the accounts that some rights may read, in order of name.
func (a *Accounts) List(by *Rights) (list []Listed) {
	byName := func(a, b record) int { return cmp.Compare(a.String(), b.String()) }
	for _, r := range slices.SortedFunc(maps.Values(a.current.Load().records), byName) {
		if r.name != by.who && !by.readsAccounts() {
			continue
		}
		listed := Listed{Definer: Definer{r.name}, Attributes: r.Attributes}
		if global := r.grantOn(Object{}); global&^grantOption == 0 {
			listed.Grants = []Granted{{Privilege: "USAGE", Grantable: global != 0}}
		}
		for _, g := range r.Grants {
			for _, privilege := range (g.set() &^ grantOption).names() {
				listed.Grants = append(listed.Grants, Granted{g.Object, privilege, g.set()&grantOption != 0})
			}
		}
		for _, d := range r.Dynamic {
			listed.Grants = append(listed.Grants, Granted{Privilege: strings.ToUpper(d.Privilege), Grantable: d.Grantable})
		}
		list = append(list, listed)
	}
	return list
}
