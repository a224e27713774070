#!/usr/bin/env bash
# Runs Windows programs under Wine, in the prefix that STACK_WINE_PREFIX names.
#
# usage: tests/wine.sh start | stop | PROGRAM [ARGUMENT...]
set -euo pipefail

export WINEPREFIX=${STACK_WINE_PREFIX:?} WINEDEBUG=-all
# No offer to download .NET or a browser, no menu entries, and no debugger after a crash.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
# Wine reads names, arguments and variables in the locale's encoding.
export LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY

# Debian's Wine has no preloader, so now and then a randomly placed heap takes an address that
# Windows needs, and the program dies as it starts.
wine=(setarch --addr-no-randomize wine)

case ${1:?} in
start)
    # Otherwise each program would start Wine's services, which keep its pipes open for seconds.
    mkdir -p "$WINEPREFIX"
    wineserver -k || true
    wineserver -w
    { wineserver -p && "${wine[@]}" wineboot && "${wine[@]}" winecfg -v win10; } </dev/null \
        &>"$WINEPREFIX.log" || {
        cat "$WINEPREFIX.log" >&2
        exit 1
    }
    ;;
stop) wineserver -k ;;
*) exec "${wine[@]}" "$@" ;;
esac
