package builtin

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/calendar"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/locale"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// setting returns a session's system variable. It is NULL where there is no session, as while a statement is built.
func setting(env *expr.Env, name string) value.Value {
	if env.Ctx == nil {
		return null
	}
	stored, err := env.Ctx.GetSessionVariable(env.Ctx, name)
	if err != nil {
		return null
	}
	v, _, _ := value.Natural(stored) // Every variable has a plain value.
	return v
}

func packetLimit(env *expr.Env) int64 {
	const defaultLimit = 64 << 20
	if limit := setting(env, "max_allowed_packet"); !limit.IsNull() {
		return limit.Int()
	}
	return defaultLimit
}

// perExecution returns read so that an execution runs it once.
func perExecution[T any](b *expr.Builder, read func(env *expr.Env) T) func(env *expr.Env) T {
	once := expr.Once(b, func(env *expr.Env) (T, error) { return read(env), nil })
	return func(env *expr.Env) T {
		result, _ := once(env) // Nothing can fail.
		return result
	}
}

func timeNames(env *expr.Env) *locale.Locale {
	if names, ok := locale.Named(setting(env, "lc_time_names").Str()); ok {
		return names
	}
	return locale.English()
}

func defaultWeekMode(env *expr.Env) calendar.WeekMode {
	return calendar.WeekMode(setting(env, "default_week_format").Uint())
}
