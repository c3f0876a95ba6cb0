# The tools that recipes install come after the machine's own.
export PATH := env("PATH") + ":" + justfile_directory() / ".tools/pack/bin:" + justfile_directory() / ".tools/dist/bin"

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

# Lint all code, tests too.
lint: lint-scripts
    golangci-lint run ./...

# Lint and type-check all but Go: TypeScript, JavaScript, Python, shell and the workflow.
lint-scripts: pack-tools
    cd packaging/npm && npm run lint
    packaging/npm/node_modules/.bin/biome lint --diagnostic-level=error e2e/*.mjs internal/face/harness/shims
    cd packaging/python && ruff check && ruff check --isolated --select E,F ../../examples && ruff format --check && ../../.tools/pack/bin/mypy
    shellcheck .ci/* packaging/*.sh
    actionlint

# Run the tests.
test:
    go test ./...

# Run the tests that a build without a C compiler changes.
test-nocgo:
    CGO_ENABLED=0 go test ./internal/text/syntax ./ladder

# Run the tests for Windows, under Wine.
test-windows *args: dist-tools
    packaging/wine.sh {{args}}

# Run the concurrent packages under the race detector, but for two long tests that are sequential.
race:
    go test -race -timeout 30m -skip 'Fault|TheDiffThatGit' ./txn ./journal ./workspace ./internal/face/mcpserver

# Drive the binary with real MCP clients, coding agents and language servers.
e2e *args: agents (e2e-with args)

# The same without opencode, pi, Copilot CLI and Cline, which are slow to install and to start.
e2e-quick: (e2e-with "-short")

[private]
e2e-with *args: npm pack-tools
    go test -tags e2e -count=1 -timeout 30m ./e2e {{args}}

# pi needs Node.js 22. Where the machine's is older, the tests take the one in .tools/node.
[private]
agents: (npm "e2e/agents")
    node -e 'process.exit(+(parseInt(process.versions.node) < 22))' || [ -x .tools/node/bin/node ] || micromamba create -y -q -p "$PWD/.tools/node" -c conda-forge nodejs=24

# Time darn beside its peers, with the target of each ratio, and measure its memory. Linux only.
bench: npm
    go test -tags e2e ./e2e -run '^$' -bench 'Peers|IdleHook' -benchtime 300x
    go test -tags e2e ./e2e -run '^$' -bench ServerMemory -benchtime 1x

# Run one fuzz target, such as `just fuzz ladder FuzzResolve`.
fuzz package target time="1m":
    go test ./{{package}} -run '^$' -fuzz '^{{target}}$' -fuzztime {{time}}

# Test the npm package and the Python package.
test-packages: pack-tools
    go build -o darn ./cmd/darn
    cd packaging/npm && npm run build && DARN_BINARY="$PWD/../../darn" npm test
    cd packaging/python && DARN_BINARY="$PWD/../../darn" python3 -m unittest discover -s tests

# Make this machine's npm packages and wheel, in dist/.
pack: pack-tools
    rm -rf dist
    go build -ldflags '-s -w' -o dist/darn ./cmd/darn
    go run ./packaging/pack dist dist/darn

# Make all that a release has, for six platforms, in dist/. Nothing is published.
dist mode="--snapshot": pack-tools dist-tools
    goreleaser release --config packaging/goreleaser.yaml --clean --parallelism 1 --timeout 3h {{mode}}
    go run ./packaging/pack dist

# Install the pinned npm programs.
npm dir="e2e":
    cd {{dir}} && { [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund; }

[private]
pack-tools: (npm "packaging/npm")
    [ -x .tools/pack/bin/actionlint ] || { rm -rf .tools/pack && micromamba create -y -q -p "$PWD/.tools/pack" -c conda-forge \
        hatchling=1.32.4 mypy=2.3.0 ruff=0.16.9 shellcheck=0.11.0 actionlint=1.7.12; }

[private]
dist-tools:
    [ -x .tools/dist/bin/zig ] || micromamba create -y -q -p "$PWD/.tools/dist" -c conda-forge goreleaser=2.11.2 zig=0.15.2
