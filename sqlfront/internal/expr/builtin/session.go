package builtin

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/namedlock"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Connection is what functions need of a session beyond the library's interface.
type Connection interface {
	// Login returns who connected, and from where. Unlike the current user, it stays
	// the same inside a program that runs as its definer.
	Login() string
	// NamedLocks returns the node's locks of GET_LOCK.
	NamedLocks() *namedlock.Table
	// Waiting shows a state in the process list until done is called.
	Waiting(state string) (done func())
	// LoadFile reads a file of up to limit bytes. It reports false if the account may not, or it cannot.
	LoadFile(ctx *sql.Context, name string, limit int64) ([]byte, bool)
}

const (
	nameLength    = 64
	accountLength = 288
	// icuVersion is what released versions reported. Regular expressions follow its syntax, without the library.
	icuVersion = "73.1"
)

func init() {
	define(
		ofSession("database", systemName(nameLength), sometimes, database, "schema"),
		ofSession("user", systemName(accountLength), sometimes, login, "session_user", "system_user"),
		ofSession("version", systemName(nameLength), never, func(env *expr.Env) value.Value { return setting(env, "version") }),
		ofSession("icu_version", systemName(nameLength), never, func(*expr.Env) value.Value { return value.String(icuVersion) }),
		ofSession("connection_id", unsigned, never, func(env *expr.Env) value.Value { return value.Uint(uint64(env.Ctx.ID())) }),
		ofSession("row_count", bigint, never, func(env *expr.Env) value.Value {
			return value.Int(env.Ctx.GetLastQueryInfo().RowCount.Load())
		}),
		ofSession("found_rows", bigint, never, func(env *expr.Env) value.Value {
			return value.Int(env.Ctx.GetLastQueryInfo().FoundRows.Load())
		}),
		function{name: "last_insert_id", params: params{bitmap}, optional: 1, takesNulls: true, result: unsigned, nulls: onlyForNull,
			volatility: expr.Volatile, eval: lastInsertID},
		function{name: "sleep", params: params{float}, takesNulls: true, result: bigint, nulls: never, volatility: expr.Volatile, eval: sleep},
		function{name: "load_file", params: params{ownText}, result: fixed(value.BytesType(anyLength)),
			volatility: expr.Volatile, eval: loadFile},
		locking("get_lock", digits(1), getLock, float),
		locking("release_lock", digits(1), releaseLock),
		locking("is_free_lock", digits(1), isFreeLock),
		locking("is_used_lock", unsigned, isUsedLock),
		function{name: "release_all_locks", result: unsigned, nulls: never, volatility: expr.Volatile, eval: releaseAllLocks},
	)
	expr.Register(expr.Function{Name: "benchmark", Min: 2, Max: 2, Volatility: expr.Volatile, Bind: bindBenchmark})
}

func connectionOf(env *expr.Env) Connection { return env.Ctx.Session.(Connection) }

func ofSession(name string, result typing, nulls nullability, read func(env *expr.Env) value.Value, aliases ...string) function {
	return function{
		name: name, aliases: aliases, result: result, nulls: nulls, strength: expr.System, volatility: expr.PerExecution,
		eval: func(_ *call, env *expr.Env, _ []value.Value) (value.Value, error) { return read(env), nil },
	}
}

func database(env *expr.Env) value.Value {
	if name := env.Ctx.GetCurrentDatabase(); name != "" {
		return value.String(name)
	}
	return null
}

func login(env *expr.Env) value.Value { return value.String(connectionOf(env).Login()) }

func lastInsertID(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	last := &env.Ctx.GetLastQueryInfo().LastInsertId
	if len(v) == 0 {
		return value.Uint(uint64(last.Load())), nil
	}
	last.Store(v[0].Int())
	env.SetsInsertID = true
	return v[0], nil
}

// waitOf returns a number of seconds as a duration, or a negative one for a wait without end.
func waitOf(seconds float64) time.Duration {
	const forever = 1 << 31
	if seconds < 0 || seconds >= forever {
		return -1
	}
	return time.Duration(seconds * float64(time.Second))
}

func sleep(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].IsNull() || v[0].Float() < 0 {
		if env.Mode.Has(value.StrictMode) {
			return null, errWrongArguments("sleep.")
		}
		env.Warn(sqlerr.WrongArguments, "Incorrect arguments to sleep.")
		return value.Int(0), nil
	}
	defer connectionOf(env).Waiting("User sleep")()
	var over <-chan time.Time
	if wait := waitOf(v[0].Float()); wait >= 0 {
		over = time.After(wait)
	}
	select {
	case <-over:
		return value.Int(0), nil
	case <-env.Ctx.Done():
		return null, env.Ctx.Err()
	}
}

func bindBenchmark(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	c := &call{name: "benchmark"}
	eval := expr.Strict1(b.AsInt(args[0]), func(env *expr.Env, times value.Value) (value.Value, error) {
		if times.Int() < 0 {
			return c.warnWrongValue(env, "count", env.ToText(times, value.BigIntType))
		}
		for range times.Int() {
			if _, err := args[1].Eval(env); err != nil {
				return null, err
			}
			if err := env.Ctx.Err(); err != nil {
				return null, err
			}
		}
		return value.Int(0), nil
	})
	return &expr.Expr{Type: value.DigitsType(1, false), Nullable: true, Eval: eval}, nil
}

func loadFile(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if contents, ok := connectionOf(env).LoadFile(env.Ctx, v[0].Str(), packetLimit(env)); ok {
		return value.Bytes(contents), nil
	}
	return null, nil
}

// lockBody computes a function from a lock's name and the arguments after it.
type lockBody func(env *expr.Env, locks *namedlock.Table, name string, more []value.Value) (value.Value, error)

func locking(name string, result typing, run lockBody, more ...param) function {
	eval := func(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
		lock := v[0].Str()
		if lock == "" {
			return null, sqlerr.New(wrongLockName, "Incorrect user-level lock name '': it must not be empty or NULL")
		}
		if utf8.RuneCountInString(lock) > nameLength {
			return null, sqlerr.New(longLockName, "User-level lock name '%.64s' should not exceed %d characters.", lock, nameLength)
		}
		return run(env, connectionOf(env).NamedLocks(), strings.Clone(strings.ToLower(lock)), v[1:])
	}
	return function{
		name: name, params: append(params{ownText}, more...), takesNulls: true, result: result, volatility: expr.Volatile, eval: eval,
	}
}

func getLock(env *expr.Env, locks *namedlock.Table, name string, timeout []value.Value) (value.Value, error) {
	defer connectionOf(env).Waiting("User lock")()
	acquired, err := locks.Acquire(env.Ctx, env.Ctx.ID(), name, waitOf(timeout[0].Float()))
	return value.Bool(acquired), err
}

func releaseLock(env *expr.Env, locks *namedlock.Table, name string, _ []value.Value) (value.Value, error) {
	if exists, released := locks.Release(env.Ctx.ID(), name); exists {
		return value.Bool(released), nil
	}
	return null, nil
}

func isFreeLock(_ *expr.Env, locks *namedlock.Table, name string, _ []value.Value) (value.Value, error) {
	_, held := locks.Holder(name)
	return value.Bool(!held), nil
}

func isUsedLock(_ *expr.Env, locks *namedlock.Table, name string, _ []value.Value) (value.Value, error) {
	if owner, held := locks.Holder(name); held {
		return value.Uint(uint64(owner)), nil
	}
	return null, nil
}

func releaseAllLocks(_ *call, env *expr.Env, _ []value.Value) (value.Value, error) {
	return value.Uint(uint64(connectionOf(env).NamedLocks().ReleaseAll(env.Ctx.ID()))), nil
}
