package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

func released(name string) string { return filepath.Join(os.TempDir(), "release", name) }

// command runs a program in a directory, and reports its output if it fails.
func command(directory, program string, args ...string) error {
	c := exec.Command(program, args...)
	c.Dir, c.Env = directory, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := c.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", c, err, output)
	}
	return nil
}

func goBuild(directory, output, source string) error {
	return command(directory, "go", "build", "-tags", "gms_pure_go", "-ldflags", "-s -w", "-o", output, source)
}

// buildRelease takes the release's source from the repository, and builds its server.
func (b *bench) buildRelease() error {
	if err := os.MkdirAll(released(""), 0o755); err != nil {
		return err
	}
	if err := command("../..", "git", "archive", "--output", released("source.tar"), b.release); err != nil {
		return err
	}
	if err := command(released(""), "tar", "-xf", "source.tar"); err != nil {
		return err
	}
	return goBuild(released(""), released("layersql"), "./cmd/layersql")
}

// releasePointRead compares the embedded driver with the release's.
func (b *bench) releasePointRead() error {
	ours, theirs := released("pointread-ours"), released("pointread-theirs")
	err := errors.Join(
		os.CopyFS(released("pointread"), os.DirFS("pointread")),
		goBuild(".", ours, "./pointread"),
		goBuild(released(""), theirs, "./pointread"),
	)
	if err != nil {
		return err
	}
	var readers [2]*pointReader
	for i, program := range []string{ours, theirs} {
		if readers[i], err = startPointReader(program, slices.Min(b.sizes)); err != nil {
			return err
		}
		defer readers[i].stop()
	}
	all := [2]samples{make(samples, b.rounds), make(samples, b.rounds)}
	for round := range b.rounds {
		for range b.duration / pointReadTurn {
			for i, reader := range readers {
				if err := reader.takeTurn(&all[i][round]); err != nil {
					return err
				}
			}
		}
	}
	b.record(result{group: "Embedded, against " + b.peerName(), name: "point read", ours: all[0], theirs: all[1]})
	return nil
}

// pointReadTurn is short, since a machine's speed drifts from second to second by more than two releases differ.
const pointReadTurn = 50 * time.Millisecond

// pointReader is a running pointread.
type pointReader struct {
	process *exec.Cmd
	turns   io.WriteCloser
	results io.Reader
}

func startPointReader(program string, rows int) (*pointReader, error) {
	process := exec.Command(program, program+"-store", strconv.Itoa(rows), pointReadTurn.String())
	process.Stderr = os.Stderr
	turns, inputErr := process.StdinPipe()
	results, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, process.Start()); err != nil {
		return nil, err
	}
	r := &pointReader{process, turns, results}
	return r, r.takeTurn(&sample{}) // This waits until its rows are loaded.
}

func (r *pointReader) takeTurn(total *sample) error {
	if _, err := fmt.Fprintln(r.turns); err != nil {
		return err
	}
	var turn sample
	_, err := fmt.Fscanln(r.results, &turn.operations, &turn.elapsed)
	total.operations, total.elapsed = total.operations+turn.operations, total.elapsed+turn.elapsed
	return err
}

// stop leaves it to the program to print any failure.
func (r *pointReader) stop() {
	_ = r.turns.Close()
	_ = r.process.Wait()
}
