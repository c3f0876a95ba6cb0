#!/usr/bin/env bash
# Usage: wine.sh [ARGUMENT of go test]...
# Runs the tests as a release builds darn for Windows, under Wine 8 or later. zig must be on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

command -v wine >/dev/null || { echo "wine.sh needs Wine, such as Debian's packages wine and wine64" >&2; exit 1; }
export WINEPREFIX=$PWD/.tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CGO_CFLAGS='-O2 -g0' CC='zig cc -target x86_64-windows-gnu'

# Wine's services start now and stay. Started by a test, they would hold its output open after it has ended.
mkdir -p "$WINEPREFIX"
wineserver --persistent >/dev/null 2>&1 || true # one may be left from a run that was killed
trap 'wineserver --kill' EXIT
wineboot >/dev/null 2>&1

# Go takes its random numbers from a library that Wine 8 lacks.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$random" ]; then
  cat >"$WINEPREFIX/random.c" <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, (ULONG)size); }
END
  $CC -O2 -shared -o "$random" "$WINEPREFIX/random.c" -ladvapi32
fi

# With -trimpath, a test learns where Go's source is only from this.
GOROOT=$(go env GOROOT)
export GOROOT

# Wine 8 also lacks the newer way to delete a file, and says so with an error that Go does not expect.
# One more file in package testing makes Go use the older way, as it does on FAT.
printf 'package testing\nimport "internal/syscall/windows"\nfunc init() { windows.TestDeleteatFallback = true }\n' >"$WINEPREFIX/delete.go"
printf '{"Replace": {"%s": "%s"}}' "$GOROOT/src/testing/wine.go" "$WINEPREFIX/delete.go" >"$WINEPREFIX/overlay.json"

skips=$(grep -v -e "^#" -e "^$" packaging/wine-skips.txt | paste -sd"|" -)
go test -exec wine -overlay "$WINEPREFIX/overlay.json" -trimpath -tags netgo,osusergo -vet off -timeout 30m -skip "$skips" "${@:-./...}"
