package metrics

import (
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// Handler serves the three routes for one node.
func Handler(node *engine.Node, front *pipeline.DB) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collector{node, front},
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, node.Err() == nil, "ok", "stopped") // the cause may name tables, so it stays in the log
	})
	mux.HandleFunc("GET /leader", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, leads(node), "leader", "not the leader")
	})
	return mux
}

func leads(node *engine.Node) bool { return node.Leading() == nil }

func answer(w http.ResponseWriter, holds bool, yes, no string) {
	w.Header().Set("Cache-Control", "no-store")
	if holds {
		fmt.Fprintln(w, yes)
	} else {
		http.Error(w, no, http.StatusServiceUnavailable)
	}
}
