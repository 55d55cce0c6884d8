package accounts

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// GrantRow is a row of one of MySQL's grant tables, by its columns' names in lower case.
type GrantRow map[string]string

// Dump is the grant tables of a dump, as far as it has been read. A dump has the grants before
// the accounts, so each row waits until its account comes. The zero Dump is empty.
type Dump struct {
	waiting map[string][]GrantRow // by table
	created map[name]bool
}

// grantTables are in the order in which their rows are applied.
var grantTables = []string{"user", "db", "tables_priv", "procs_priv", "role_edges"}

// IsGrantTable reports whether Restore takes a table's rows.
func IsGrantTable(database, table string) bool {
	return strings.EqualFold(database, grantDatabase) && slices.Contains(grantTables, table)
}

// Restore adds some rows to a dump, and commits the accounts and grants that they complete. It leaves
// alone every account that the dump did not create, so that it can lock nobody out. Where it cannot keep
// all of an account it warns, and grants less.
func (a *Accounts) Restore(ctx *sql.Context, dump *Dump, table string, rows []GrantRow) error {
	next := Dump{waiting: map[string][]GrantRow{}, created: map[name]bool{}}
	maps.Copy(next.created, dump.created)
	err := a.change(ctx, func(d draft) error {
		for _, each := range grantTables {
			pending := dump.waiting[each]
			if each == table {
				pending = slices.Concat(pending, rows)
			}
			for _, row := range pending {
				if !next.apply(ctx, d, each, row) {
					next.waiting[each] = append(next.waiting[each], row)
				}
			}
		}
		return nil
	})
	if err == nil {
		*dump = next
	}
	return err
}

// apply reports false if a row must wait.
func (dump *Dump) apply(ctx *sql.Context, d draft, table string, row GrantRow) bool {
	who := name{row["user"], strings.ToLower(row["host"])}
	if table == "role_edges" {
		who = name{row["to_user"], strings.ToLower(row["to_host"])}
	}
	r, exists := d[who]
	switch {
	case strings.HasPrefix(who.User, "mysql.") && who.Host == "localhost": // It serves MySQL's own schemas.
		return true
	case table == "user" && exists:
		ctx.Warn(userExistsNote, "Authorization ID %s already exists, and keeps its password and privileges.", who)
		return true
	case table == "user":
		d[who], dump.created[who] = row.account(ctx, who), true
		return true
	case !exists || !dump.created[who]:
		return false
	case table == "role_edges":
		role := name{row["from_user"], strings.ToLower(row["from_host"])}
		if _, exists := d[role]; !exists {
			return false
		}
		r.removeRole(role)
		r.Roles = append(r.Roles, roleGrant{role, row["with_admin_option"] == "Y"})
	case table == "db" && strings.Contains(row["db"], "%"):
		warnNotRestored(ctx, who, "its privileges on the pattern "+row["db"])
	default:
		if o := row.object(table); o.Database != "" {
			r.setGrant(o, row.privileges()&o.grantable())
		}
	}
	d[who] = r
	return true
}

func warnNotRestored(ctx *sql.Context, who name, what string) {
	ctx.Warn(int(sqlerr.NotSupportedYet), "%s is restored without %s", who, what)
}

func (row GrantRow) account(ctx *sql.Context, who name) record {
	r := record{name: who, Plugin: row["plugin"], Hash: []byte(row["authentication_string"]), Changed: time.Now().Unix()}
	r.Locked = row["account_locked"] == "Y"
	r.setGrant(Object{}, row.privileges())
	r.require(ast.TLSOptions{
		SSL: row["ssl_type"] != "", X509: row["ssl_type"] == "X509",
		Cipher: row["ssl_cipher"], Issuer: row["x509_issuer"], Subject: row["x509_subject"],
	})
	lock := func(without string) {
		r.Locked = true
		warnNotRestored(ctx, who, without+", and is locked")
	}
	attributes := row["user_attributes"]
	switch {
	case checkHash(r.Plugin, string(r.Hash)) != nil:
		lock("its password for " + r.Plugin)
		r.Plugin, r.Hash = CachingSHA2, []byte(decoyHash)
	case strings.Contains(attributes, `"Restrictions"`):
		r.Grants = nil
		warnNotRestored(ctx, who, "its global privileges, which were partly revoked")
	}
	switch {
	case r.Locked:
		r.IsRole = row["password_expired"] == "Y" && len(r.Hash) == 0
	case row["password_expired"] == "Y":
		lock("the expiry of its password")
	case strings.Contains(attributes, `"multi_factor_authentication"`):
		lock("its other factors of authentication")
	}
	for _, limit := range []string{
		"max_questions", "max_updates", "max_connections", "max_user_connections",
		"password_lifetime", "password_reuse_history", "password_reuse_time",
	} {
		if cmp.Or(row[limit], "0") != "0" {
			warnNotRestored(ctx, who, "its "+limit)
		}
	}
	return r
}

func (row GrantRow) object(table string) Object {
	switch {
	case table == "db":
		return Object{Database: strings.ReplaceAll(row["db"], `\_`, "_")}
	case table == "tables_priv" && row["table_name"] != "":
		return Object{Database: row["db"], Table: row["table_name"]}
	case row["routine_name"] == "":
		return Object{}
	case row["routine_type"] == "FUNCTION":
		return Object{Database: row["db"], Function: row["routine_name"]}
	}
	return Object{Database: row["db"], Procedure: row["routine_name"]}
}

// abbreviations are the privileges that the grant tables do not call as GRANT does.
var abbreviations = map[string]sql.PrivilegeType{
	"GRANT": sql.PrivilegeType_GrantOption, "SHOW DB": sql.PrivilegeType_ShowDB, "CREATE TMP TABLE": sql.PrivilegeType_CreateTempTable,
	"REPL SLAVE": sql.PrivilegeType_ReplicationSlave, "REPL CLIENT": sql.PrivilegeType_ReplicationClient,
}

// privileges reads both forms: a column for each, as Select_priv, or one that lists them.
func (row GrantRow) privileges() (set privileges) {
	names := strings.Split(row["table_priv"]+","+row["proc_priv"], ",")
	for column, held := range row {
		if privilege, ok := strings.CutSuffix(column, "_priv"); ok && held == "Y" {
			names = append(names, strings.ReplaceAll(privilege, "_", " "))
		}
	}
	for _, each := range names {
		if p, ok := abbreviations[strings.ToUpper(each)]; ok {
			set |= setOf(p)
		} else if p, ok := sql.PrivilegeTypeFromString(strings.ToUpper(each)); ok {
			set |= setOf(p)
		}
	}
	return set
}
