version: "2"

run:
  build-tags: [e2e, integration, bench, live, mutants]
  timeout: 20m

linters:
  default: standard
  enable:
  - bodyclose
  - depguard
  - errorlint
  - forcetypeassert
  - gocognit
  - gocritic
  - gosec
  - misspell
  - nilerr
  - noctx
  - revive
  - unconvert
  - unparam
  - usestdlibvars
  - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    depguard:
      rules:
        only-the-edge-knows-protobuf:
          files: ["**/internal/cluster/*.go", "**/internal/cluster/*/*.go", "**/internal/compose/*.go", "**/internal/operator/*.go", "**/internal/upstream/*.go", "**/internal/schema/*.go"]
          deny:
          - pkg: google.golang.org/protobuf
          - pkg: github.com/crossplane/function-sdk-go
  exclusions:
    rules:
    # Tests and build tools exist to run programs and read the files that they are given.
    - path: ^(test|hack|internal/manifest)/|_test\.go$
      linters: [gosec]
      text: "G(101|204|30[1246]|404|70[23])"

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/functionopensearch/function-opensearch]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
