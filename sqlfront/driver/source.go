package driver

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"github.com/layersql/layersql/sqlfront"
)

// source is a parsed data source name.
type source struct {
	store string
	from  string // the store that it starts as, or empty
	node  sqlfront.Options
	conn  sqlfront.ConnOptions
	// settings are the node's parameters, defaults included, as canonical text.
	// given are the names of those that the data source name has.
	settings map[string]string
	given    []string
}

// serverName matches go-sql-driver's names, which would pass for directories.
var serverName = regexp.MustCompile(`(^|@)(tcp[46]?|unix)(\(.*\))/|^[^/]*@(tcp|unix)?/`)

func parseSource(name string) (source, error) {
	store, query := name, ""
	if at := strings.LastIndexByte(name, '?'); at >= 0 {
		store, query = name[:at], name[at+1:]
	}
	// Such a name may hold a password, so it is not repeated.
	if store == "" || serverName.MatchString(store) {
		return source{}, errors.New("layersql: a data source name starts with a directory, s3://bucket/prefix or mem://name")
	}
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return source{}, fmt.Errorf("layersql: parameters: %w", err)
	}
	s := source{store: store, node: sqlfront.DefaultOptions(), settings: map[string]string{}}
	nodeFlags, connFlags := s.node.Flags(), s.connFlags()
	logLevel := nodeFlags.String("log-level", "", "")
	nodeFlags.StringVar(&s.from, "from", "", "")
	for _, parameter := range slices.Sorted(maps.Keys(parameters)) {
		f := connFlags.Lookup(parameter)
		if f == nil {
			f, s.given = nodeFlags.Lookup(parameter), append(s.given, parameter)
		}
		if err := assign(f, parameters[parameter]); err != nil {
			return source{}, fmt.Errorf("layersql: parameter %q: %w", parameter, err)
		}
	}
	if parameters.Has("from") && (s.from == "" || !strings.HasPrefix(store, freshStore)) {
		return source{}, errors.New(`layersql: parameter "from" is for a store in memory: write mem://?from=STORE`)
	}
	if s.node.SlowStatement > 0 {
		*logLevel = cmp.Or(*logLevel, "warn")
	}
	nodeFlags.VisitAll(func(f *flag.Flag) { s.settings[f.Name] = f.Value.String() })
	if s.from == "" {
		delete(s.settings, "from") // It has no default that could be given.
	}
	return s, s.logAt(*logLevel)
}

// assign sets a flag. One that is on or off may be given with no value.
func assign(f *flag.Flag, values []string) error {
	switch {
	case f == nil:
		return errors.New("there is no such parameter")
	case len(values) > 1:
		return errors.New("it is given more than once")
	}
	value := values[0]
	if toggle, ok := f.Value.(interface{ IsBoolFlag() bool }); ok && toggle.IsBoolFlag() {
		on, err := strconv.ParseBool(cmp.Or(value, "true"))
		if err != nil {
			return fmt.Errorf("%q is neither true nor false", value)
		}
		value = strconv.FormatBool(on)
	}
	return f.Value.Set(value)
}

// connFlags are the parameters in which handles on one node may differ.
func (s *source) connFlags() *flag.FlagSet {
	set, o := new(flag.FlagSet), &s.conn
	toggle := func(name string, apply func(on bool)) {
		set.BoolFunc(name, "", func(value string) error { apply(value == "true"); return nil })
	}
	set.StringVar(&o.Database, "database", "", "")
	toggle("parseTime", func(on bool) { o.TextTimes = !on })
	toggle("multiStatements", func(on bool) { o.SingleStatement = !on })
	toggle("clientFoundRows", func(on bool) { o.FoundRows = on })
	toggle("allowAllFiles", func(on bool) {
		if on {
			o.LocalFiles = func(name string) (io.ReadCloser, error) { return os.Open(name) }
		}
	})
	set.Func("loc", "", func(zone string) (err error) {
		o.Location, err = time.LoadLocation(zone)
		return err
	})
	set.Func("charset", "", func(choices string) error {
		if first, _, _ := strings.Cut(choices, ","); first != "utf8mb4" {
			return errors.New("only utf8mb4 is supported")
		}
		return nil
	})
	return set
}

// logAt sends the node's log to standard error, unless level is empty.
func (s *source) logAt(level string) error {
	if level == "" {
		return nil
	}
	for _, known := range []zerolog.Level{zerolog.DebugLevel, zerolog.InfoLevel, zerolog.WarnLevel, zerolog.ErrorLevel} {
		if level == known.String() {
			s.node.Logger = zerolog.New(os.Stderr).Level(known).With().Timestamp().Logger()
			return nil
		}
	}
	return fmt.Errorf(`layersql: parameter "log-level": %q is none of debug, info, warn, error`, level)
}

// agreesWith refuses a parameter that the store's node does not follow. One that
// is left out means whatever that node has.
func (s source) agreesWith(first source) error {
	for _, name := range s.given {
		if ours, theirs := s.settings[name], first.settings[name]; ours != theirs {
			return fmt.Errorf("layersql: parameter %q is %q, but this process already has the store open with %q", name, ours, theirs)
		}
	}
	return nil
}
