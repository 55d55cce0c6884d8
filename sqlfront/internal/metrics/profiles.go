package metrics

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"
)

const (
	defaultSeconds = 30
	maxSeconds     = 600
	// writeMargin is how long a profile may take to send, once it has been taken.
	writeMargin = time.Minute
)

// WithProfiles adds Go's profiles to a handler, as `go tool pprof` expects them. It does
// not use net/http/pprof, whose import alone would add them to the default server of
// every program that embeds the database.
func WithProfiles(rest http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", rest)
	mux.Handle("GET /debug/pprof/profile", recording(pprof.StartCPUProfile, pprof.StopCPUProfile))
	mux.Handle("GET /debug/pprof/trace", recording(trace.Start, trace.Stop))
	mux.HandleFunc("GET /debug/pprof/{name}", func(w http.ResponseWriter, r *http.Request) {
		profile := pprof.Lookup(r.PathValue("name"))
		if profile == nil {
			http.NotFound(w, r)
			return
		}
		debug, _ := strconv.Atoi(r.FormValue("debug")) // Anything else asks for the binary form.
		_ = profile.WriteTo(w, debug)                  // The client has gone.
	})
	mux.HandleFunc("GET /debug/pprof/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "profile\ntrace")
		for _, profile := range pprof.Profiles() {
			fmt.Fprintln(w, profile.Name())
		}
	})
	return mux
}

// recording serves a profile that is taken over ?seconds.
func recording(start func(io.Writer) error, stop func()) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), strconv.Itoa(defaultSeconds)))
		if err != nil || seconds < 1 || seconds > maxSeconds {
			http.Error(w, fmt.Sprintf("seconds must be from 1 to %d", maxSeconds), http.StatusBadRequest)
			return
		}
		length := time.Duration(seconds) * time.Second
		deadline, exchange := time.Now().Add(length+writeMargin), http.NewResponseController(w)
		if err = errors.Join(exchange.SetReadDeadline(deadline), exchange.SetWriteDeadline(deadline)); err == nil {
			err = start(w)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		defer stop()
		select {
		case <-time.After(length):
		case <-r.Context().Done():
		}
	}
}
