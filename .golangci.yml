version: "2"

run:
  relative-path-mode: cfg
  allow-parallel-runners: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: none
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errcheck
    - errorlint
    - gocritic
    - govet
    - ineffassign
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - staticcheck
    - unconvert
    - unparam
    - unused
    - usestdlibvars

  exclusions:
    presets:
      - std-error-handling
    rules:
      # A test's helper often has one caller, and its fakes ignore arguments.
      - path: _test\.go
        linters: [unparam]
      - path: _test\.go
        linters: [revive]
        text: context-as-argument

  settings:
    misspell:
      locale: UK
      # Comments only: names and strings follow the libraries, HTTP and CSS.
      mode: restricted
      ignore-rules: [authorization, canceled, catalog, dialog, marshaled, marshaling, unmarshaled, unmarshaling]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
          arguments: [disableStutteringCheck, disableChecksOnMethods]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration
    depguard:
      rules:
        # Imports run one way: cmd, handlers, views, jobs, processes, models.
        # A test may reach upwards, to put real parts together.
        views:
          list-mode: lax
          files:
            - "${base-path}/views/**"
            - "!$test"
          deny:
            - pkg: github.com/baton/baton/handlers
              desc: pages and endpoints call the rest, never the reverse
        jobs:
          list-mode: lax
          files:
            - "${base-path}/jobs/**"
            - "!$test"
          deny:
            - pkg: github.com/baton/baton/handlers
              desc: pages and endpoints call the rest, never the reverse
            - pkg: github.com/baton/baton/views
              desc: work must not depend on how it is shown
        processes:
          list-mode: lax
          files:
            - "${base-path}/processes/**"
            - "!$test"
          deny:
            - pkg: github.com/baton/baton/handlers
              desc: pages and endpoints call the rest, never the reverse
            - pkg: github.com/baton/baton/views
              desc: work must not depend on how it is shown
            - pkg: github.com/baton/baton/jobs
              desc: what a process is must not depend on when and how it runs
        models:
          list-mode: lax
          files:
            - "${base-path}/models/**"
            - "!$test"
          deny:
            - pkg: github.com/baton/baton/handlers
              desc: pages and endpoints call the rest, never the reverse
            - pkg: github.com/baton/baton/views
              desc: work must not depend on how it is shown
            - pkg: github.com/baton/baton/jobs
              desc: what a process is must not depend on when and how it runs
            - pkg: github.com/baton/baton/processes
              desc: the store keeps data and knows nothing of what steps do
        store-free-processes:
          list-mode: lax
          files:
            - "${base-path}/processes/**"
            - "!${base-path}/processes/catalog/**"
            - "!$test"
          deny:
            - pkg: github.com/baton/baton/models$
              desc: only the catalog touches the store, so a file can be checked without one
        leaves:
          list-mode: lax
          files:
            - "${base-path}/models/status/**"
            - "${base-path}/models/fault/**"
            - "!$test"
          deny:
            - pkg: github.com/baton/baton
              desc: every layer uses these packages, so they can depend on none
        settings:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/cmd/**"
            - "!${base-path}/configs/**"
            - "!$test"
          deny:
            - pkg: github.com/baton/baton/configs
              desc: only cmd reads settings; the rest is handed what it needs
            - pkg: github.com/baton/baton/cmd
              desc: commands wire the rest together and are not a library
        database:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/models/**"
            - "!${base-path}/cmd/**"
            - "!$test"
          deny:
            - pkg: github.com/baton/baton/models/database
              desc: a raw connection would bypass the store's transactions and lock order
        # Each framework stays behind one package.
        gin:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/handlers/**"
          deny:
            - pkg: github.com/gin-gonic/gin
              desc: only handlers speak HTTP, so pages, endpoints and the CLI share each rule
        gorm:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/models/**"
            - "!${base-path}/cmd/bench/peers/**"
          deny:
            - pkg: gorm.io
              desc: only models writes queries, so both stores are kept alike in one place
        queue:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/jobs/queue/**"
            - "!${base-path}/cmd/internal/services/**"
            - "!${base-path}/cmd/bench/peers/**"
          deny:
            - pkg: github.com/hibiken/asynq
              desc: only jobs/queue delivers jobs, so the engine is the same in both modes
            - pkg: github.com/redis/go-redis
              desc: SQL is the truth; Redis only delivers, and only through jobs/queue
