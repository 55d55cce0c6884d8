package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/exec"
	"github.com/layersql/layersql/sqlfront/internal/explain"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

const viewNotExplained sqlerr.Code = 1345

// explain plans a statement anew, and makes the plan's description the result of e.
func (c *Conn) explain(e *execution, q *candidate, n *ast.Explain, env *expr.Env) error {
	inner, explained := *q, *q.parsed
	explained.AST = n.Statement
	inner.parsed, inner.key, inner.cached = &explained, nil, nil
	s, err := c.findPlan(&inner, env)
	if err == nil {
		err = c.mayExplain(s.Statement)
	}
	if err != nil {
		return err
	}
	described := &explain.Statement{Text: q.parsed.Text, Plan: s.Plan, Params: q.params}
	described.Verb, described.Targets = targetsOf(s.Statement)
	options := syntax.ExplainOf(n)
	if options.Analyze {
		if described.Profile, err = c.profile(s, env); err != nil {
			return err
		}
	}
	table, err := described.In(c.explainFormat(options))
	switch {
	case err != nil:
	case options.Into != "":
		c.session.AssignUserVariable(options.Into, table.Rows[0][0], value.StringType(-1, value.DefaultCollation))
	default:
		e.Set = table.Set()
	}
	return err
}

func (c *Conn) explainFormat(options syntax.Explain) syntax.ExplainFormat {
	switch format := syntax.ExplainFormat(c.Settings().ExplainFormat); {
	case options.Format != "":
		return options.Format
	case format == syntax.JSON:
		return format
	case format == syntax.Tree || options.Analyze:
		return syntax.Tree
	}
	return syntax.Traditional
}

// mayExplain refuses an account that may read a view but not learn what it is made of.
func (c *Conn) mayExplain(s *bind.Statement) error {
	var needed []bind.Privilege
	for _, d := range s.Dependencies {
		if d.View != nil {
			needed = append(needed, bind.Privilege{Type: sql.PrivilegeType_ShowView, On: d.Name})
		}
	}
	for _, p := range s.Privileges {
		needed = append(needed, bind.Privilege{Type: p.Type, On: p.On})
	}
	for _, p := range needed {
		if (definitions{c}).Authorize(p) != nil {
			return sqlerr.New(viewNotExplained, "EXPLAIN/SHOW can not be issued; lacking privileges for underlying table")
		}
	}
	return nil
}

// targetsOf returns what a statement does, and the aliases of the tables that it writes.
func targetsOf(s *bind.Statement) (verb explain.Verb, aliases []string) {
	if s.Change == nil {
		return explain.Select, nil
	}
	for _, scan := range s.Change.Targets {
		aliases = append(aliases, scan.Alias)
	}
	switch change := s.Change.Statement.(type) {
	case *write.Insert:
		if verb = explain.Insert; change.Replace {
			verb = explain.Replace
		}
		return verb, []string{change.Stored.Name().Table}
	case *write.Update:
		return explain.Update, aliases
	}
	return explain.Delete, aliases
}

// profile runs a plan to its end. A write finds and locks its rows, and changes none.
func (c *Conn) profile(s *plancache.Statement, env *expr.Env) (exec.Profile, error) {
	if err := c.admit(s.Dependencies); err != nil {
		return nil, err
	}
	run, profile := exec.NewProfiled(s.Plan)
	defer run.Close()
	run.Env.Context, run.Env.Ctx, run.Env.Params = env.Context, env.Ctx, env.Params
	err := run.Start(c.execSession())
	for found := true; found && err == nil; {
		if found, err = run.Next(); found && err == nil && s.Change == nil {
			_, err = run.Row()
		}
	}
	return profile, err
}
