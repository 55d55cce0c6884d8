package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/charset"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Query runs the first statement of text. [Result.NextResult] runs each later one.
func (c *Conn) Query(ctx context.Context, text string) (*Result, error) {
	c.process.inUse.Lock()
	defer c.process.inUse.Unlock()
	r := &c.result
	r.discard()
	r.caller, r.decodedFrom = ctx, charset.Set{}
	if err := r.startText(text); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Result) startText(text string) error {
	text, undecodable := r.decodeBatch(text)
	err := cmp.Or(r.conn.beginRequest(r.caller, text), undecodable)
	if err == nil {
		r.rest, err = r.conn.runText(&r.execution, text)
	}
	return r.started(err)
}

func (c *Conn) runText(e *execution, text string) (rest string, err error) {
	defer c.survive(&err)
	if err := c.checkSize(len(text)); err != nil {
		return "", err
	}
	if c.readsSystemDump() {
		if rest, handled, err := c.runDumped(e, text); handled {
			return rest, err
		}
	}
	if q, ok := c.lift(text); ok {
		c.announce(verbOf(q.parsed), q.parsed.MaxExecutionTime)
		return "", c.run(e, q)
	}
	s, rest, err := c.parse(text, c.client.MultiStatements)
	if err == nil && s.Params > 0 {
		err = sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: '?' is only for prepared statements")
	}
	if err != nil {
		c.session.ClearWarnings()
		return "", err
	}
	c.announce(verbOf(s), s.MaxExecutionTime)
	return rest, c.execute(e, &candidate{parsed: s})
}

func (c *Conn) checkSize(size int) error {
	if limit := c.Settings().MaxPacket; size > limit {
		return sqlerr.New(sqlerr.PacketTooLarge, "Got a packet bigger than 'max_allowed_packet' bytes (%d)", limit)
	}
	return nil
}

// frequent statements are parsed ahead, since they come with every transaction.
var frequent = [...]*syntax.Statement{
	{Text: "BEGIN", AST: &ast.Begin{}},
	{Text: "COMMIT", AST: &ast.Commit{}},
	{Text: "ROLLBACK", AST: &ast.Rollback{}},
	{Text: "START TRANSACTION", AST: &ast.Begin{}},
}

// frequentIndex returns the place of a text among the frequent statements, or -1.
func frequentIndex(text string) int {
	return slices.IndexFunc(frequent[:], func(s *syntax.Statement) bool {
		return len(text) == len(s.Text) && strings.EqualFold(text, s.Text)
	})
}

func (c *Conn) mode() syntax.Mode {
	return c.Settings().Syntax
}

// parse reads the first statement of text. Unless several are allowed, only
// comments may follow it.
func (c *Conn) parse(text string, several bool) (s *syntax.Statement, rest string, err error) {
	if i := frequentIndex(text); i >= 0 {
		return frequent[i], "", nil
	}
	mode := c.mode()
	if s, rest, err = syntax.Parse(text, mode); err != nil || rest == "" {
		return s, "", err
	}
	if scanner := syntax.NewScanner(rest, mode); scanner.Next().Kind == syntax.End {
		return s, "", nil
	}
	if !several {
		return nil, "", sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: a second statement starts near '%.80s'", accounts.Redact(rest))
	}
	return s, rest, nil
}
