#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them. See docs/testing.md.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
    cat <<'END'
usage: ./test.sh [MODE] [PYTEST-ARGUMENT...]

  (no mode)   the unit and end-to-end tests, on a build installed to build/prefix
  sanitize    the same under AddressSanitizer and UBSan, without the slow tests
  tsan        the unit tests and the concurrent end-to-end tests under ThreadSanitizer
  coverage    line coverage of lib/, which must be 90% or more
  fuzz        ten seconds of each fuzz target, from a fixed seed
  standalone  the self-contained executables, for amd64 and arm64

Example: ./test.sh -k cloudinit
END
}

export STACK_TOOLS=${STACK_TOOLS:-$PWD/.tools}
failed=0

# build_for_tests NAME [MESON-OPTION...]
build_for_tests() {
    export STACK_PREFIX=$PWD/build/$1-prefix
    [ "$1" != test ] || STACK_PREFIX=$PWD/build/prefix
    tests/build.sh "$1" -Dtests=enabled "${@:2}"
}

unit_tests() {
    meson test -C "build/$1" --print-errorlogs --timeout-multiplier 10 || failed=1
    awk -F '[:,] ' '/^[0-9]+%: Checks: / { all += $3; bad += $5 + $7 }
        END { printf "unit: %d passed, %d failed\n", all - bad, bad }' \
        "build/$1/meson-logs/testlog.txt"
}

end_to_end_tests() {
    # Debian's pytest belongs to the system's Python, which need not be the first on PATH.
    local python=/usr/bin/python3
    "$python" -c 'import pytest, xdist' 2>/dev/null || python=python3
    "$python" -m pytest -q -n 2 -c tests/e2e/pytest.ini --durations=5 \
        -o testpaths="$PWD/tests/e2e" "$@" || failed=1
}

# sanitized_tests NAME SANITIZERS [PYTEST-ARGUMENT...]
# Terraform hides a provider's stderr and exit status, so reports go to files, and any file fails
# the run. GCC's UBSan ignores log_path beside ASan: it aborts instead, and ASan reports that.
sanitized_tests() {
    local reports=$PWD/build/$1-reports report
    build_for_tests "$1" -Db_sanitize="$2" -Db_lundef=false -Doptimization=1
    rm -rf "$reports"
    mkdir -m 1777 "$reports"
    export STACK_TEST_CFLAGS="-g -fsanitize=$2"
    export ASAN_OPTIONS=log_path=$reports/report:handle_abort=1
    export UBSAN_OPTIONS=log_path=$reports/report:halt_on_error=1:abort_on_error=1
    export TSAN_OPTIONS=log_path=$reports/report
    unit_tests "$1"
    end_to_end_tests -m 'not slow and not standalone' "${@:3}"
    for report in "$reports"/*; do
        [ -f "$report" ] || continue
        echo "== $report"
        head -n 80 "$report"
        failed=1
    done
}

coverage() {
    build_for_tests coverage -Db_coverage=true -Doptimization=0 -Dc_args=-fprofile-update=atomic
    find build/coverage -name '*.gcda' -delete
    export STACK_TEST_CFLAGS=--coverage
    unit_tests coverage
    end_to_end_tests -m 'not slow and not standalone' "$@"
    mkdir -p build/coverage-report
    gcovr build/coverage --root . --filter lib/ --fail-under-line 90 --print-summary \
        --txt --html-details build/coverage-report/index.html || failed=1
}

standalone() {
    local other=arm64
    [ "$(uname -m)" != aarch64 ] || other=amd64
    ./setup.sh cross
    # Side by side, since much of each is a configure script on one core.
    printf '%s\n' amd64 arm64 | xargs -P 2 -n 1 ./prepare-standalone.sh
    export STACK_STANDALONE_PREFIX=$PWD/build/standalone-prefix
    export STACK_CROSS_PREFIX=$PWD/build/cross-prefix
    build_for_tests test
    tests/build.sh standalone -Dstandalone=true
    tests/build.sh cross -Dstandalone=true --cross-file "$STACK_TOOLS/standalone/$other/cross.ini"
    end_to_end_tests -m standalone "$@"
}

mode=all
case ${1:-} in
-h | --help) usage && exit ;;
sanitize | tsan | coverage | fuzz | standalone) mode=$1 && shift ;;
'' | -* | tests/*) ;;
*) usage >&2 && exit 2 ;;
esac

case $mode in
coverage | fuzz) ./setup.sh "$mode" ;;
*) ./setup.sh test ;;
esac

case $mode in
all)
    build_for_tests test
    unit_tests test
    end_to_end_tests -m 'not standalone' "$@"
    ;;
sanitize) sanitized_tests sanitize address,undefined "$@" ;;
tsan) sanitized_tests tsan thread -k 'concurren or parallel or thread or overlap or ctrl_c' "$@" ;;
coverage) coverage "$@" ;;
fuzz) tests/fuzz/run.sh 10 ;;
standalone) standalone "$@" ;;
esac

[ $failed = 0 ] || echo "test.sh: FAILED" >&2
exit $failed
