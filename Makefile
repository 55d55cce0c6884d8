# The build is pure Go. For ICU's regular expressions: make build TAGS= CGO_ENABLED=1
TAGS        ?= gms_pure_go
CGO_ENABLED ?= 0
export CGO_ENABLED

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LDFLAGS    = -s -w -X main.version=$(VERSION)
PLATFORMS ?= $(shell go env GOOS)/$(shell go env GOARCH)
# Tests that need third-party clients or peers are modules of their own.
MODULES    = . $(patsubst %/go.mod,%,$(shell find tests -name go.mod 2>/dev/null))

SOAK_TIME ?= 20m
FUZZ_TIME ?= 2m
RELEASE   ?= c4fb590

# Each checkout has its own: a cached finding names the files of the checkout that made it, and is
# reported in spite of its nolint comment once those are gone.
export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/.lint-cache

.PHONY: help run build test race lint dist soak fuzz bench bench-release bench-scale clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' Makefile

run: build ## Start a server on ./layersql-data; ARGS adds flags
	bin/layersql serve $(ARGS)

build: ## Build bin/layersql
	go build -tags '$(TAGS)' -ldflags '$(LDFLAGS)' -o bin/ ./cmd/layersql

test: ## Run every test; one that needs a missing program skips
	@set -e; for module in $(MODULES); do \
		echo "go test $$module/..."; \
		go -C $$module test -tags '$(TAGS)' -ldflags -w -vet=off -count=1 -timeout 20m $(ARGS) ./...; \
	done

race: ## Run the tests below the SQL layer with the race detector; needs a C compiler
	CGO_ENABLED=1 go test -race -short ./engine/... ./layered/... ./epoch/... ./prepare/...

lint: ## Run golangci-lint and go vet
	@set -e; for module in $(MODULES); do \
		echo "lint $$module/..."; \
		(cd $$module && golangci-lint run --config $(CURDIR)/.golangci.yml && go vet -tags '$(TAGS)' ./...); \
	done

dist: ## Pack archives into dist/; for others, PLATFORMS='darwin/arm64 windows/amd64'
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=layersql-$(VERSION)-$$os-$$arch; \
		rm -rf dist/$$name; mkdir -p dist/$$name; \
		GOOS=$$os GOARCH=$$arch go build -tags '$(TAGS)' -ldflags '$(LDFLAGS)' -o dist/$$name/ ./cmd/layersql; \
		cp -R README.md docs $(wildcard LICENSE*) dist/$$name/; \
		tar -C dist -czf dist/$$name.tar.gz $$name; rm -rf dist/$$name; \
		echo dist/$$name.tar.gz; \
	done

soak: ## Kill and freeze real servers under load for SOAK_TIME
	go test -tags '$(TAGS)' -v -count=1 -timeout=0 -run '^TestSoak$$' ./tests/process -soak=$(SOAK_TIME) $(ARGS)

fuzz: ## Run each fuzz target for FUZZ_TIME
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*/\1/p' $$file); do \
			echo "$$target in $${file%/*}"; \
			go -C $${file%/*} test -tags '$(TAGS)' -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZ_TIME); \
		done; \
	done

bench: build ## Compare speed with MySQL and SQLite; ARGS adds flags
	CGO_ENABLED=1 go -C tests/bench run -tags '$(TAGS)' . -layersql $(CURDIR)/bin/layersql $(ARGS)

bench-release: ## Compare sysbench and the embedded point read with RELEASE, briefly; ARGS adds flags
	$(MAKE) bench ARGS='-release $(RELEASE) -workloads sysbench,embedded -sizes 100000 -seconds 1 $(ARGS)'

bench-scale: build ## Measure memory, start-up, store size and requests on large data; ARGS adds flags
	go run ./tests/scale -layersql bin/layersql $(ARGS)

clean: ## Remove what build and dist made
	rm -rf bin dist
