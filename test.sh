#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them. See docs/maintainers/testing.md.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
    cat <<'END'
usage: ./test.sh [MODE] [PYTEST-ARGUMENT...]

  (no mode)   the unit and end-to-end tests, on a build installed to build/prefix;
              when CI is set and there is no argument, the same as coverage
  sanitize    the same under AddressSanitizer and UBSan, but for slow tests and repeats under tofu
  tsan        the unit tests and the end-to-end tests marked "threads" under ThreadSanitizer
  coverage    the same as no mode, with line coverage of lib/, which must be 90% or more
  fuzz        ten seconds of each fuzz target, from a fixed seed
  posix       the tests of the OS layer and of RPC, built with only the calls of macOS and the BSDs
  curl        the tests of libstack and of REST requests, on conda-forge's current libcurl
  windows     the Windows executables and their unit tests under Wine, and PowerShell's formats
  standalone  the self-contained executables for this machine
  release     the files of all five platforms, that two releases are the same byte for byte, and
              the Debian packages

Example: ./test.sh -k cloudinit
END
}

STACK_TOOLS=$(mkdir -p "${STACK_TOOLS:-.tools}" && cd "${STACK_TOOLS:-.tools}" && pwd -P)
export STACK_TOOLS
failed=0
everyday='not standalone and not windows'

# build_for_tests NAME [MESON-OPTION...]
build_for_tests() {
    export STACK_PREFIX=$PWD/build/$1-prefix
    [ "$1" != test ] || STACK_PREFIX=$PWD/build/prefix
    tests/build.sh "$1" -Dtests=enabled "${@:2}"
}

# unit_tests NAME [MESON-TEST-OPTION...]
unit_tests() {
    meson test -C "build/$1" "${@:2}" --print-errorlogs --timeout-multiplier 10 || failed=1
    awk -F '[:,] ' '/^[0-9]+%: Checks: / { all += $3; bad += $5 + $7 }
        END { printf "unit: %d passed, %d failed\n", all - bad, bad }' \
        "build/$1/meson-logs/testlog.txt"
}

end_to_end_tests() {
    # Debian's pytest belongs to the system's Python, which need not be the first on PATH.
    local python=/usr/bin/python3
    "$python" -c 'import pytest, pytest_timeout, xdist' 2>/dev/null || python=python3
    "$python" -m pytest -q -n 2 -c tests/e2e/pytest.ini --durations=5 \
        -o testpaths="$PWD/tests/e2e" "$@" || failed=1
}

# sanitized_tests NAME SANITIZERS MARKERS [PYTEST-ARGUMENT...]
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
    end_to_end_tests -m "$3 and not tofu_repeat and $everyday" "${@:4}"
    for report in "$reports"/*; do
        [ -f "$report" ] || continue
        echo "== $report"
        head -n 80 "$report"
        failed=1
    done
}

plain_tests() {
    build_for_tests test
    unit_tests test
    end_to_end_tests -m "$everyday" "$@"
}

# Only lib/util/os differs in this build, so only it and RPC are tested.
posix_tests() {
    build_for_tests posix -Dplain_posix=true -Doptimization=0
    unit_tests posix --suite os --suite rpc
    end_to_end_tests -m "os and not slow and not tofu_repeat" "$@"
}

# Only the programs under test get this libcurl. LD_LIBRARY_PATH would reach the tools too.
curl_tests() {
    local folder=$STACK_TOOLS/curl/lib program
    export STACK_LIBCURL=$folder/libcurl.so.4 STACK_TEST_CFLAGS="-L$folder -Wl,-rpath,$folder"
    if [ ! -f "$STACK_LIBCURL" ]; then
        echo "test.sh: $STACK_LIBCURL is missing. Install micromamba, and run this again." >&2
        exit 1
    fi
    build_for_tests curl -Dstackctl=disabled -Doptimization=0 -Ddebug=false \
        -Dpkg_config_path="$folder/pkgconfig" -Dc_link_args="-Wl,-rpath,$folder"
    for program in "$STACK_PREFIX/lib/libstack.so" build/curl/tests/unit/stack/test-faults; do
        [[ $(ldd "$program") != *"=> $STACK_LIBCURL "* ]] || continue
        echo "test.sh: $program does not load $STACK_LIBCURL" >&2
        exit 1
    done
    unit_tests curl --suite stack
    end_to_end_tests tests/e2e/library/test_{agent,libcurl,tls}.py tests/e2e/rest/test_requests.py \
        -m "not slow and not tofu_repeat and $everyday" "$@"
}

# A prefix whose providers are scripts that start the Windows ones, for a Linux Terraform to run.
# Its stackctl is the Linux one, which can play a control plane with HTTPS.
wrap_windows_providers() {
    local provider
    tests/build.sh wrapped -Dsdk=disabled -Dtests=disabled -Doptimization=0
    export STACK_PREFIX=$PWD/build/wrapped-prefix
    for provider in terraform-provider-{cloudinit,script,stack}; do
        printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$PWD/tests/wine.sh" \
            "$STACK_WINDOWS_PREFIX/bin/$provider.exe" >"$STACK_PREFIX/bin/$provider"
        chmod +x "$STACK_PREFIX/bin/$provider"
    done
}

windows_tests() {
    ./prepare-standalone.sh --no-sdk windows_amd64
    export STACK_WINE_PREFIX=$STACK_TOOLS/wine STACK_WINDOWS_PREFIX=$PWD/build/windows-prefix
    trap 'tests/wine.sh stop' EXIT
    tests/wine.sh start
    mkdir -p build
    printf "[binaries]\nexe_wrapper = '%s'\n" "$PWD/tests/wine.sh" >build/wine.ini
    build_for_tests windows -Dstandalone=true --cross-file build/wine.ini \
        --cross-file "$STACK_TOOLS/standalone/windows_amd64/cross.ini"
    unit_tests windows
    wrap_windows_providers
    end_to_end_tests -m 'windows or (portable and not native)' "$@"
}

# Optimized like any build, since in CI this stands for the plain run.
covered_tests() {
    build_for_tests coverage -Db_coverage=true -Doptimization=2 -Dc_args=-fprofile-update=atomic
    find build/coverage -name '*.gcda' -delete
    # The notes of a source that has moved would hang gcovr.
    ninja -C build/coverage -t targets all | sed -n 's|^\(.*\)\.o: .*|build/coverage/\1.gcno|p' |
        sort | comm -13 - <(find build/coverage -name '*.gcno' | sort) | xargs -r rm
    export STACK_TEST_CFLAGS=--coverage
    unit_tests coverage
    end_to_end_tests -m "$everyday" "$@"
    mkdir -p build/coverage-report
    gcovr build/coverage -j "$(nproc)" --root . --filter lib/ --fail-under-line 90 --print-summary \
        --txt --html-details build/coverage-report/index.html || failed=1
}

# The static stackctl also plays the control plane, so no other build is needed.
build_standalone() {
    ./prepare-standalone.sh --no-sdk
    export STACK_PREFIX=$PWD/build/standalone-prefix
    export STACK_STANDALONE_PREFIX=$STACK_PREFIX
    tests/build.sh standalone -Dstandalone=true
}

release_tests() {
    local other=arm64
    [ "$(uname -m)" != aarch64 ] || other=amd64
    # Side by side, since much of each is a configure script on one core.
    printf '%s\n' {linux,darwin}_{amd64,arm64} windows_amd64 | xargs -P 2 -n 1 ./prepare-standalone.sh
    build_standalone
    export STACK_CROSS_PREFIX=$PWD/build/cross-prefix
    tests/build.sh cross -Dstandalone=true --cross-file "$STACK_TOOLS/standalone/$other/cross.ini"
    # These tests run release.sh, which would otherwise run them again.
    export STACK_TESTING_RELEASE=1
    end_to_end_tests -m standalone "$@"
}

mode=all
case ${1:-} in
-h | --help) usage && exit ;;
sanitize | tsan | coverage | fuzz | posix | curl | windows | standalone | release)
    mode=$1 && shift
    ;;
'' | -* | tests/*) ;;
*) usage >&2 && exit 2 ;;
esac

# A choice of tests could not reach the coverage that is asked of them all.
[[ $mode != all || -z ${CI:-} || $# -gt 0 ]] || mode=coverage

case $mode in
coverage) ./setup.sh coverage clouds ;;
fuzz) ./setup.sh fuzz ;;
curl) ./setup.sh test curl ;;
windows) ./setup.sh test windows ;;
release) ./setup.sh test cross windows zig debian-test ;;
*) ./setup.sh test ;;
esac

case $mode in
all) plain_tests "$@" ;;
coverage) covered_tests "$@" ;;
sanitize) sanitized_tests sanitize address,undefined 'not slow' "$@" ;;
tsan) sanitized_tests tsan thread threads "$@" ;;
fuzz) tests/fuzz/run.sh 10 ;;
posix) posix_tests "$@" ;;
curl) curl_tests "$@" ;;
windows) windows_tests "$@" ;;
standalone)
    build_standalone
    end_to_end_tests -m 'standalone and not release' "$@"
    ;;
release) release_tests "$@" ;;
esac

[ $failed = 0 ] || echo "test.sh: FAILED" >&2
exit $failed
