#!/usr/bin/env bash
# Runs the formatter and the linters over the whole tree, tests and examples included.
#
# usage: ./lint.sh [format|layout|tidy|shell|python|portability]...
#
# The last one downloads compilers for other systems, so it runs only when named or when CI is set.
set -euo pipefail
cd "$(dirname "$0")"

# files FIND-TEST...: the project's files; works in a release tarball too.
files() {
    find . \( -path './build*' -o -name .git -o -name .tools -o -name .terraform -o -name seeds \) \
        -prune -o -type f \( "$@" \) -printf '%P\n' | sort
}

lint_format() {
    files -name '*.[ch]' -o -name '*.cc' -o -name '*.[ch]pp' | xargs clang-format --dry-run --Werror
}

# configure FOLDER MESON-OPTION...: also makes the generated sources, which is all that is built.
configure() {
    local folder=$1 log
    if [ ! -f "$folder/build.ninja" ] && ! log=$(CC=clang meson setup "$@"); then
        tail <<<"$log" >&2
        return 1
    fi
    ninja -C "$folder" build.ninja >/dev/null || return
    ninja -C "$folder" -t targets all | sed -En 's/^(.*\.(c|h|inc)): CUSTOM_COMMAND.*/\1/p' |
        xargs -r ninja -C "$folder" >/dev/null
}

configure_plain() {
    configure build/lint-plain -Dplain_posix=true -Dtests=disabled
}

lint_tidy() {
    local folder=build/lint status=0
    configure $folder -Dfuzz=true -Dtests=enabled -Db_lundef=false && configure_plain || return
    # One command a file: clang-tidy would check a shared source once for each of its targets.
    mkdir -p $folder/once
    jq --slurp 'add | unique_by(.file)' {$folder,build/lint-plain}/compile_commands.json \
        >$folder/once/compile_commands.json &&
        jq -r '.[].file | select(startswith("../../"))[6:]' $folder/once/compile_commands.json |
        sort >$folder/built.txt || return

    local tidy=(xargs -r -P "$(nproc)" -I FILE clang-tidy --quiet FILE)
    {
        "${tidy[@]}" -p $folder/once <$folder/built.txt || status=1
        # Windows's files are left to lint_portability. The rest is built as a user would build it,
        # against the public headers.
        files -name '*.c' ! -path '*/win32/*' ! -name win32.c ! -path '*/windows/*' |
            comm -23 - $folder/built.txt |
            "${tidy[@]}" -- -std=gnu11 -Iinclude || status=1
        files -name '*.cc' -o -name '*.cpp' | "${tidy[@]}" -- -std=c++11 -Iinclude || status=1
    } >$folder/tidy.log 2>&1
    grep -v ' generated\.$' $folder/tidy.log || true
    return $status
}

lint_portability() {
    local cross=build/lint-windows.ini libgcc
    ./setup.sh portability && libgcc=$(x86_64-w64-mingw32-gcc-posix -print-libgcc-file-name) &&
        mkdir -p build || return
    # Enough for meson to choose files and flags, with this machine's libraries standing in.
    [ -f $cross ] || cat >$cross <<END
[binaries]
c = ['clang', '--target=x86_64-w64-mingw32']
ar = 'x86_64-w64-mingw32-ar'
pkgconfig = 'pkg-config'
[built-in options]
c_args = ['-DCURL_STATICLIB']
c_link_args = ['-L${libgcc%/*}']
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
    configure build/lint-linux -Dtests=disabled && configure_plain &&
        configure build/lint-windows --cross-file $cross -Dtests=enabled &&
        tests/portability/compile.py "${STACK_TOOLS:-.tools}" build/lint-{linux,plain,windows}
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

[ $# -gt 0 ] || set -- format layout shell python tidy ${CI:+portability}
./setup.sh lint
failed=0
for check; do
    result=ok
    case $check in
    format) lint_format ;;
    layout) tests/lint/layout.py ;;
    tidy) lint_tidy ;;
    shell) lint_shell ;;
    python) lint_python ;;
    portability) lint_portability ;;
    *) echo "usage: ./lint.sh [format|layout|tidy|shell|python|portability]..." >&2 && exit 2 ;;
    esac || { result=FAILED && failed=1; }
    echo "$check: $result"
done
exit $failed
