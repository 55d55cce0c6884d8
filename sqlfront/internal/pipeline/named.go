package pipeline

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// prepareNamed is PREPARE.
func (c *Conn) prepareNamed(n *ast.Prepare) error {
	text := n.Expr
	if variable, ok := strings.CutPrefix(text, "@"); ok {
		text = "NULL"
		if v, t := c.session.UserVariable(variable); !v.IsNull() {
			text = new(c.env(nil).Context).ToText(v, t)
		}
	}
	name := strings.ToLower(n.Name)
	if old, ok := c.named[name]; ok {
		old.free()
		delete(c.named, name)
	}
	s, err := c.prepare(text)
	if err != nil {
		return err
	}
	if ddl, ok := s.parsed.AST.(*ast.DDL); ok && ddl.Action == ast.CreateStr && ddl.ProcedureSpec != nil {
		s.free()
		return errNotPreparable
	}
	c.named[name] = s
	return nil
}

func (c *Conn) findNamed(name, command string) (*Stmt, error) {
	if s, ok := c.named[strings.ToLower(name)]; ok {
		return s, nil
	}
	return nil, sqlerr.New(unknownStatement, "Unknown prepared statement handler (%s) given to %s", name, command)
}

// executeNamed is EXECUTE.
func (c *Conn) executeNamed(e *execution, n *ast.Execute) error {
	c.Count(stmtExecute)
	s, err := c.findNamed(n.Name, "EXECUTE")
	if err == nil {
		err = s.check(len(n.VarList))
	}
	if err != nil {
		return err
	}
	args := make([]Argument, len(n.VarList))
	for i, variable := range n.VarList {
		args[i].variable = strings.TrimPrefix(variable, "@")
		args[i].Value, args[i].Type = c.session.UserVariable(args[i].variable)
	}
	if c.calls.depth() == 0 {
		c.announce(s.verb, s.parsed.MaxExecutionTime)
	}
	return s.execute(e, args)
}

// deallocate is DEALLOCATE PREPARE.
func (c *Conn) deallocate(name string) error {
	c.Count(stmtClose)
	s, err := c.findNamed(name, "DEALLOCATE PREPARE")
	if err == nil {
		s.free()
		delete(c.named, strings.ToLower(name))
	}
	return err
}
