package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"time"

	"github.com/chzyer/readline"

	"github.com/layersql/layersql/sqlfront/internal/split"
)

const (
	firstPrompt = "layersql> "
	laterPrompt = "       -> "

	help = `End a statement with ; or, for one column a line, with \G.
  source FILE    run a file
  delimiter //   change what ends a statement
  Ctrl-C, \c     drop what is typed; Ctrl-C also stops a running statement
  Ctrl-R         search the history
  quit, Ctrl-D   leave
The node's state is in the database layersql: SELECT * FROM layersql.status\G
`
)

var (
	helpCommand = regexp.MustCompile(`(?i)^\s*(help|\\h|\\\?|\?)[\s;]*$`)
	secret      = regexp.MustCompile(`(?i)identified|password`)
)

// Interact reads statements from the process's terminal until the user leaves or
// ctx ends. An interrupt stops the running statement and not the shell. What is
// typed is kept in the file history, if one is named, unless it may hold a password.
func (s *Shell) Interact(ctx context.Context, history string) error {
	editor, err := s.openEditor(history)
	if err != nil {
		return err
	}
	defer func() { _ = editor.Close() }()
	defer context.AfterFunc(ctx, func() { _ = editor.Close() })()

	var running context.Context // of the current line
	in := input{shell: s, run: func(statement split.Statement) error { return s.converse(running, statement) }}
	var typed []string
	for {
		editor.SetPrompt(firstPrompt)
		if in.splitter.Pending() {
			editor.SetPrompt(laterPrompt)
		}
		line, err := editor.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			_, _, _ = in.splitter.Flush()
			typed = nil
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case !in.splitter.Pending() && helpCommand.MatchString(line):
			fmt.Fprint(s.Out, help)
			continue
		}

		var stop context.CancelFunc
		running, stop = signal.NotifyContext(ctx, os.Interrupt)
		err = in.take(running, line)
		stop()
		if errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			fmt.Fprintln(s.Err, err)
			_, _, _ = in.splitter.Flush()
		}
		typed = append(typed, strings.TrimSpace(strings.TrimSuffix(line, in.splitter.Comment())))
		if !in.splitter.Pending() {
			if entry := strings.TrimSpace(strings.Join(typed, " ")); entry != "" && !secret.MatchString(entry) {
				_ = editor.SaveHistory(entry) // losing history is no reason to stop
			}
			typed = nil
		}
	}
}

func (s *Shell) openEditor(history string) (*readline.Instance, error) {
	if history != "" {
		// The editor would make the file readable by everyone.
		if f, err := os.OpenFile(history, os.O_CREATE|os.O_WRONLY, 0o600); err != nil {
			fmt.Fprintf(s.Err, "no history is kept: %v\n", err)
			history = ""
		} else if err := f.Close(); err != nil {
			return nil, err
		}
	}
	return readline.NewEx(&readline.Config{
		HistoryFile: history, HistoryLimit: 10_000, DisableAutoSaveHistory: true, HistorySearchFold: true,
		Stdin: readline.NewCancelableStdin(os.Stdin),
	})
}

// converse runs a statement and says what it did.
func (s *Shell) converse(ctx context.Context, statement split.Statement) error {
	start := time.Now()
	done, err := s.execute(ctx, statement)
	if err != nil {
		return err
	}
	for _, warning := range done.warnings {
		fmt.Fprintln(s.Err, warning)
	}
	text := "OK, " + count(done.RowsAffected, "row") + " affected"
	if done.hasRows {
		text = count(done.rows, "row")
	}
	if done.Warnings > 0 {
		text += ", " + count(done.Warnings, "warning")
	}
	fmt.Fprintf(s.Err, "%s (%.3f s)\n\n", text, time.Since(start).Seconds())
	return nil
}
