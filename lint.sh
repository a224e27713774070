#!/usr/bin/env bash
# Runs the formatter and the linters over the whole tree, tests and examples included.
#
# usage: ./lint.sh [format|tidy|shell|python]...
set -euo pipefail
cd "$(dirname "$0")"

# files FIND-TEST...: the project's files; works in a release tarball too.
files() {
    find . \( -path './build*' -o -name .git -o -name .tools -o -name .terraform -o -name seeds \) \
        -prune -o -type f \( "$@" \) -printf '%P\n' | sort
}

lint_format() {
    files -name '*.[ch]' -o -name '*.cc' -o -name '*.cpp' | xargs clang-format --dry-run --Werror
}

lint_tidy() {
    local folder=build/lint status=0
    [ -f $folder/build.ninja ] ||
        CC=clang meson setup $folder -Dfuzz=true -Dtests=enabled -Db_lundef=false >/dev/null ||
        return
    ninja -C $folder build.ninja >/dev/null || return
    # Generated headers are all that clang-tidy needs built.
    ninja -C $folder -t targets all | sed -En 's/^(.*\.(h|inc)): CUSTOM_COMMAND.*/\1/p' |
        xargs -r ninja -C $folder >/dev/null || return
    # One command a file: clang-tidy would check a shared source once for each of its targets.
    mkdir -p $folder/once
    jq 'unique_by(.file)' $folder/compile_commands.json >$folder/once/compile_commands.json &&
        jq -r '.[].file | select(startswith("../../"))[6:]' $folder/once/compile_commands.json |
        sort >$folder/built.txt || return

    local tidy=(xargs -r -P "$(nproc)" -I FILE clang-tidy --quiet FILE)
    {
        "${tidy[@]}" -p $folder/once <$folder/built.txt || status=1
        # The rest is built as a user would build it, against the public headers.
        files -name '*.c' | comm -23 - $folder/built.txt |
            "${tidy[@]}" -- -std=gnu11 -Iinclude || status=1
        files -name '*.cc' -o -name '*.cpp' | "${tidy[@]}" -- -std=c++11 -Iinclude || status=1
    } >$folder/tidy.log 2>&1
    grep -v ' generated\.$' $folder/tidy.log || true
    return $status
}

lint_shell() {
    files -name '*.sh' -o -name '*.bash' -o -path ./.ci/run | xargs shellcheck --external-sources
}

lint_python() {
    # mypy takes one folder at a time, since two folders may use one module name.
    files -name '*.py' | xargs /usr/bin/flake8 &&
        files -name '*.py' ! -path './tests/e2e/*' | xargs dirname | sort -u |
        xargs -n 1 /usr/bin/mypy --strict --no-error-summary --cache-dir build/mypy
}

[ $# -gt 0 ] || set -- format shell python tidy
./setup.sh lint
failed=0
for check; do
    result=ok
    case $check in
    format) lint_format ;;
    tidy) lint_tidy ;;
    shell) lint_shell ;;
    python) lint_python ;;
    *) echo "usage: ./lint.sh [format|tidy|shell|python]..." >&2 && exit 2 ;;
    esac || { result=FAILED && failed=1; }
    echo "$check: $result"
done
exit $failed
