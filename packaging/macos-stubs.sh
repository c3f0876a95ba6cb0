#!/usr/bin/env bash
# Usage: macos-stubs.sh DIR
# Go's standard library links against three macOS libraries that zig does not bring. A linker needs only their names
# and those of the functions used, so this writes them to DIR from Go's own source, and no Apple SDK is needed.
set -euo pipefail

stub() { # FILE LIBRARY
  mkdir -p "$(dirname "$1")"
  symbols=$(grep -rh --include='*.go' "^//go:cgo_import_dynamic .* \"$2\"" "$(go env GOROOT)"/src/{crypto/x509,internal/syscall} |
    awk '{ print "_" $3 }' | sort -u | paste -sd, -)
  cat >"$1" <<END
--- !tapi-tbd
tbd-version: 4
targets: [x86_64-macos, arm64-macos]
install-name: '$2'
exports:
  - targets: [x86_64-macos, arm64-macos]
    symbols: [$symbols]
...
END
}

stub "$1/libresolv.tbd" /usr/lib/libresolv.9.dylib
for name in CoreFoundation Security; do
  stub "$1/$name.framework/$name.tbd" "/System/Library/Frameworks/$name.framework/Versions/A/$name"
done
