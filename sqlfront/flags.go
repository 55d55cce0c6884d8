package sqlfront

import (
	"errors"
	"flag"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/layersql/layersql/engine"
)

// newFlagSet returns a set that reports errors and prints nothing. The values
// below have a Type method, by which cobra's help names them.
func newFlagSet() *flag.FlagSet {
	set := flag.NewFlagSet("layersql", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	return set
}

type roleValue engine.Role

func (*roleValue) Type() string     { return "role" }
func (v *roleValue) String() string { return engine.Role(*v).String() }

func (v *roleValue) Set(text string) error {
	for _, role := range []engine.Role{engine.Leader, engine.Follower} {
		if strings.EqualFold(text, role.String()) {
			*v = roleValue(role)
			return nil
		}
	}
	return errors.New("a role is leader or follower")
}

type durationValue time.Duration

func (*durationValue) Type() string     { return "duration" }
func (v *durationValue) String() string { return time.Duration(*v).String() }

func (v *durationValue) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("a duration is not negative and has a unit, as in 500ms, 30s or 5m")
	}
	*v = durationValue(d)
	return nil
}

// retainValue also notes that it was given, which its default must not count as.
type retainValue struct{ options *engine.Options }

func (*retainValue) Type() string { return "duration" }

func (v *retainValue) String() string {
	if v.options == nil { // Package flag asks a zero value.
		return ""
	}
	return v.options.Retain.String()
}

func (v *retainValue) Set(text string) error {
	v.options.RetainGiven = true
	return (*durationValue)(&v.options.Retain).Set(text)
}

type sizeValue int64

func (*sizeValue) Type() string { return "size" }

// String is exact, so that two sizes are equal if their texts are.
func (v *sizeValue) String() string {
	n, units := int64(*v), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for n != 0 && n%1024 == 0 && len(units) > 1 {
		n, units = n/1024, units[1:]
	}
	return strconv.FormatInt(n, 10) + units[0]
}

func (v *sizeValue) Set(text string) error {
	// The library drops commas, which would turn 1,5GiB into 15GiB.
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > math.MaxInt64 || strings.Contains(text, ",") {
		return errors.New("a size is above zero, as in 65536, 64MiB or 2GB")
	}
	*v = sizeValue(n)
	return nil
}

// retainSizeValue shows the size that stands in when none is given or recorded.
type retainSizeValue struct{ *sizeValue }

func (v *retainSizeValue) String() string {
	if v.sizeValue == nil || *v.sizeValue == 0 {
		return "1GiB"
	}
	return v.sizeValue.String()
}

// optionalSize shows the size that stands in when none is given.
type optionalSize struct {
	*sizeValue
	otherwise string
}

func (v *optionalSize) String() string {
	if v.sizeValue == nil || *v.sizeValue == 0 {
		return v.otherwise
	}
	return v.sizeValue.String()
}
