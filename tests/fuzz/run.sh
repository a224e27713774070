#!/usr/bin/env bash
# Runs libFuzzer targets under AddressSanitizer and UBSan.
#
# usage: tests/fuzz/run.sh SECONDS-PER-TARGET [NAME...]
#
# FUZZ_SEED (default 1; 0 picks one) seeds the mutations. The corpus grows in build/fuzz/corpus, and
# an input that fails is kept in build/fuzz/findings.
set -euo pipefail
cd "$(dirname "$0")/../.."

[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || {
    echo "usage: tests/fuzz/run.sh SECONDS-PER-TARGET [NAME...]" >&2
    exit 2
}
seconds=$1
shift
folder=build/fuzz

./setup.sh fuzz
[ -f $folder/build.ninja ] || CC=clang meson setup $folder -Dfuzz=true -Dtests=disabled \
    -Db_sanitize=address,undefined -Db_lundef=false >/dev/null
ninja -C $folder build.ninja >/dev/null

mapfile -t targets < <(ninja -C $folder -t targets all |
    sed -n "s|^\(tests/fuzz/.*/fuzz-[^/]*\): c_LINKER.*|\1|p" |
    grep -E "/fuzz-($(IFS='|' && echo "${*:-.*}"))$")
[ ${#targets[@]} -gt 0 ] || { echo "run.sh: no fuzz target is called $*" >&2 && exit 2; }
ninja -C $folder "${targets[@]}" | { grep -v '^\[\|^ninja: [En]' || true; }

# fuzz tests/fuzz/AREA/fuzz-NAME
fuzz() {
    local name=${1##*/fuzz-}
    local seeds=${1%/*}/seeds/$name corpus=$folder/corpus/$name log=$folder/$name.log
    mkdir -p "$corpus" $folder/findings
    if UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 "$folder/$1" -seed="${FUZZ_SEED:-1}" \
        -max_total_time="$seconds" -timeout=60 -artifact_prefix="$folder/findings/$name-" \
        "$corpus" "$seeds" >"$log" 2>&1; then
        echo "$name: $(grep '^Done ' "$log")"
    else
        tail -n 60 "$log"
        echo "$name: FAILED; see $log"
        return 1
    fi
}

export -f fuzz
export folder seconds
# A target keeps one core busy. Its verdict is counted, so that one which never ran is a failure.
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$1"' fuzz |
    tee $folder/verdicts.txt || true
passed=$(grep -c '^[^ ]*: Done ' $folder/verdicts.txt || true)
failed=$((${#targets[@]} - passed))
echo "fuzz: $passed passed, $failed failed"
[ $failed = 0 ]
