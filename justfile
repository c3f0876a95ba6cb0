# List the recipes.
default:
    @just --list

# Build ./darn, and type-check everything else.
build:
    go build -o darn ./cmd/darn
    go vet -tags e2e ./...

# Type-check for macOS and Windows, and for Linux without a C compiler.
cross:
    CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet ./...
    CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go vet ./...
    CGO_ENABLED=0 go vet ./...

# Run golangci-lint on all code, tests too.
lint:
    golangci-lint run ./...

# Run the tests.
test:
    go test ./...

# Run the tests that a build without a C compiler changes.
test-nocgo:
    CGO_ENABLED=0 go test ./internal/text/syntax ./ladder

# Run the concurrent packages under the race detector, but for two long tests that are sequential.
race:
    go test -race -timeout 30m -skip 'Fault|TheDiffThatGit' ./txn ./journal ./workspace ./internal/face/mcpserver

# Drive the binary with real MCP clients, coding agents and language servers.
e2e *args: npm
    go test -tags e2e -count=1 -timeout 30m ./e2e {{args}}

# Time darn beside its peers, and measure its memory. Linux only.
bench: npm
    go test -tags e2e ./e2e -run '^$' -bench 'Peers|IdleHook' -benchtime 300x
    go test -tags e2e ./e2e -run '^$' -bench ServerMemory -benchtime 1x

# Run one fuzz target, such as `just fuzz ladder FuzzResolve`.
fuzz package target time="1m":
    go test ./{{package}} -run '^$' -fuzz '^{{target}}$' -fuzztime {{time}}

# Install the pinned npm programs.
npm:
    cd e2e && { [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund; }
