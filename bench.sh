#!/usr/bin/env bash
# Builds the standalone providers and measures them beside the Go cloudinit provider.
# See docs/performance.md, or ./bench.sh --help.
set -euo pipefail
cd "$(dirname "$0")"

export STACK_TOOLS=${STACK_TOOLS:-$PWD/.tools}
case " $* " in
*' --help '* | *' -h '* | *' --prefix'*) ;;
*)
    ./setup.sh test
    ./prepare-standalone.sh
    tests/build.sh standalone -Dstandalone=true
    ;;
esac
exec python3 tests/bench/bench.py "$@"
