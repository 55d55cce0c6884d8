package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/layersql/layersql/sqlfront"
	"github.com/layersql/layersql/sqlfront/internal/split"
)

// Shell runs statements on one connection. It is for one goroutine.
type Shell struct {
	Conn   *sqlfront.Conn
	Format Format
	// Out takes results, and Err the warnings and the errors that do not end a run.
	Out, Err io.Writer
	// Force goes on after a statement fails. The run still ends in an error.
	Force bool

	noBackslashEscapes bool
	depth              int // of nested SOURCE commands
	failures           int // that Force passed over
}

const maxDepth = 32

// errQuit unwinds the input at a QUIT command.
var errQuit = errors.New("quit")

// Source runs the statements in r up to the first that fails, whose place it
// reports as name:line. The last statement needs no delimiter.
func (s *Shell) Source(ctx context.Context, name string, r io.Reader) error {
	s.failures = 0
	if err := s.source(ctx, name, r); err != nil && !errors.Is(err, errQuit) {
		return err
	}
	if s.failures > 0 {
		return fmt.Errorf("%s: %s failed", name, count(s.failures, "statement"))
	}
	return nil
}

func (s *Shell) source(ctx context.Context, name string, r io.Reader) error {
	in := input{shell: s, run: func(statement split.Statement) error {
		done, err := s.execute(ctx, statement)
		if err == nil {
			for _, warning := range done.warnings {
				fmt.Fprintf(s.Err, "%s:%d: %s\n", name, statement.Line, warning)
			}
			return nil
		}
		err = fmt.Errorf("%s:%d: %w", name, statement.Line, err)
		if _, isSQL := errors.AsType[sqlError](err); !s.Force || !isSQL || ctx.Err() != nil {
			return err
		}
		s.failures++
		fmt.Fprintln(s.Err, err)
		return nil
	}}
	number := 0
	for line, err := range split.Lines(r) {
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		number++
		if err := in.take(ctx, line.Text); err != nil {
			if _, misused := errors.AsType[commandError](err); misused {
				return fmt.Errorf("%s:%d: %s", name, number, err.Error())
			}
			return err
		}
	}
	last, ok, err := in.splitter.Flush()
	if unclosed, is := errors.AsType[*split.UnclosedError](err); is {
		return fmt.Errorf("%s:%d: %w", name, unclosed.Line, err)
	}
	if ok {
		return in.run(last)
	}
	return nil
}

// summary is what a terminal is told after a statement.
type summary struct {
	sqlfront.Result
	hasRows  bool
	rows     int
	warnings []string
}

func (s *Shell) execute(ctx context.Context, statement split.Statement) (summary, error) {
	rows, err := s.Conn.Query(ctx, statement.Text)
	if err != nil {
		return summary{}, asSQLError(err)
	}
	var done summary
	for more := true; more && err == nil; more = rows.NextResultSet() {
		if len(rows.Columns()) > 0 {
			done.hasRows = true
			err = s.print(rows, statement.Vertical, &done.rows)
		}
	}
	if closeErr := rows.Close(); closeErr != nil {
		err = closeErr
	}
	if err != nil {
		return summary{}, asSQLError(err)
	}
	done.Result = rows.Result()
	if !readsConditions.MatchString(statement.Text) {
		done.warnings = s.Conn.Warnings()
	}
	if !done.hasRows && setsMode.MatchString(statement.Text) {
		err = s.readMode(ctx)
	}
	return done, err
}

func (s *Shell) print(rows *sqlfront.Rows, vertical bool, printed *int) error {
	out := bufio.NewWriter(s.Out)
	p := s.Format.printer(out, rows.Columns(), vertical)
	for rows.Next() {
		p.row(rows.Values())
		*printed++
		// The writer's error is sticky, and a closed pipe should end the scan.
		if _, err := out.Write(nil); err != nil {
			return err
		}
	}
	// A result that breaks off is left unfinished, so that it cannot pass for whole.
	if rows.Err() == nil {
		p.finish()
	}
	return errors.Join(rows.Err(), out.Flush())
}

// readsConditions matches the statements that leave the warnings of the one before in place.
var readsConditions = regexp.MustCompile(`(?is)^(show\s+(count\W+)?(warnings|errors)|get\s+(\w+\s+)?diagnostics)\b`)

var setsMode = regexp.MustCompile(`(?is)^(/\*.*?)?\bset\b.*\bsql_mode\b`)

// readMode learns whether a backslash still escapes a quote.
func (s *Shell) readMode(ctx context.Context) error {
	rows, err := s.Conn.Query(ctx, "SELECT @@sql_mode")
	if err != nil {
		return err
	}
	for rows.Next() {
		s.noBackslashEscapes = strings.Contains(string(rows.Values()[0]), "NO_BACKSLASH_ESCAPES")
	}
	return rows.Close()
}

// sqlError prints a statement's error as the mysql client does.
type sqlError struct{ cause *mysql.MySQLError }

func (e sqlError) Unwrap() error { return e.cause }

func (e sqlError) Error() string {
	return fmt.Sprintf("ERROR %d (%s): %s", e.cause.Number, e.cause.SQLState[:], e.cause.Message)
}

func asSQLError(err error) error {
	if cause, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return sqlError{cause}
	}
	return err
}

func count[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
