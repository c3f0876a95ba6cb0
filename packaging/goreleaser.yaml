# Builds the binaries and their archives. zig compiles the C of the grammars for every platform, so all have the same parse checks.
version: 2
project_name: darn

before:
  hooks:
    - packaging/macos-stubs.sh .tools/macos

builds:
  - main: ./cmd/darn
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true] # the tag is what --version prints
    tags: [netgo, osusergo]
    ldflags:
      - -s -w
      - '{{ if eq .Os "darwin" }}-extldflags "-L{{ .Env.PWD }}/.tools/macos -F{{ .Env.PWD }}/.tools/macos"{{ end }}'
      - '{{ if eq .Os "linux" }}-extldflags -s{{ end }}'
    mod_timestamp: "{{ .CommitTimestamp }}"
    env:
      - CGO_ENABLED=1
      - CGO_CFLAGS=-O2 -g0
      # With musl the Linux binary is static, and runs on any distribution. Go itself needs macOS 12.
      - >-
        CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-
        {{- if eq .Os "linux" }}linux-musl{{ else if eq .Os "darwin" }}macos.12.0{{ else }}windows-gnu{{ end }}

archives:
  - files: [LICENSE, README.md, docs/*]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-dev"
