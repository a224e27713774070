#!/usr/bin/env bash
# Builds in build/NAME and installs afresh to build/NAME-prefix (for "test", to build/prefix).
# Shows the log only after a failure.
#
# usage: tests/build.sh NAME [MESON-OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."

folder=build/${1:?} log=build/$1.log prefix=$PWD/build/$1-prefix
[ "$1" != test ] || prefix=$PWD/build/prefix
options=(--prefix "$prefix" -Dwerror=false -Dsdk=enabled -Dstackctl=enabled
    -Ddefault_library=both "${@:2}")
[ -z "${CI:-}" ] || options[2]=-Dwerror=true
[ ! -f "$folder/build.ninja" ] || options+=(--reconfigure)

echo "Building in $folder"
mkdir -p build
rm -rf "$prefix"
if ! { meson setup "$folder" "${options[@]}" && meson install -C "$folder"; } >"$log" 2>&1; then
    tail -n 60 "$log" >&2
    exit 1
fi
