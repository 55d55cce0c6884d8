package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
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
	contender := func(program string) func() (sample, error) {
		return func() (m sample, err error) {
			store := released("store")
			c := exec.Command(program, store, strconv.Itoa(slices.Min(b.sizes)), b.duration.String())
			c.Stderr = os.Stderr
			output, err := c.Output()
			if err == nil {
				_, err = fmt.Sscan(string(output), &m.operations, &m.elapsed)
			}
			return m, errors.Join(err, os.RemoveAll(store))
		}
	}
	all, err := b.interleave(contender(ours), contender(theirs))
	if err == nil {
		b.record(result{group: "Embedded, against " + b.peerName(), name: "point read", ours: all[0], theirs: all[1]})
	}
	return err
}
