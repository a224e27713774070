#!/usr/bin/env bash
# Builds the standalone programs and libstack, and measures them against their targets.
# See docs/maintainers/performance.md, or ./bench.sh --help.
set -euo pipefail
cd "$(dirname "$0")"

export STACK_TOOLS=${STACK_TOOLS:-$PWD/.tools}
case " $* " in
*' --help '* | *' -h '* | *' --prefix'*) ;;
*)
    ./setup.sh bench
    ./prepare-standalone.sh --no-sdk
    tests/build.sh standalone -Dstandalone=true
    # The standalone build installs no library.
    tests/build.sh library -Dstackctl=disabled -Dtests=disabled
    ;;
esac
exec python3 tests/bench/bench.py "$@"
