version: "2"

run:
  build-tags:
    - gms_pure_go

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - revive
    - unconvert
  settings:
    depguard:
      rules:
        library-planner:
          files:
            - "!**/sqlfront/internal/bridge/*.go"
          deny:
            - pkg: github.com/dolthub/go-mysql-server$
              desc: only package bridge may use the library's planner
            - pkg: github.com/dolthub/go-mysql-server/sql/analyzer
              desc: only package bridge may use the library's planner
            - pkg: github.com/dolthub/go-mysql-server/sql/memo
              desc: only package bridge may use the library's planner
            - pkg: github.com/dolthub/go-mysql-server/sql/plan
              desc: only package bridge may use the library's planner
            - pkg: github.com/dolthub/go-mysql-server/sql/rowexec
              desc: only package bridge may use the library's planner
    errcheck:
      # Printing to a terminal or a buffer has no failure that a caller could act on.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
