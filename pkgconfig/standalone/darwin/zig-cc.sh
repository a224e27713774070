#!/usr/bin/env bash
# The C compiler of a kit for macOS. prepare-standalone.sh fills in the processor and the version.
set -euo pipefail
zig=$(dirname "$0")/../../../zig

# meson adds this with -Dwerror=true, and neither linker here knows it.
for argument; do
    shift
    [ "$argument" = -Wl,--fatal-warnings ] || set -- "$@" "$argument"
done

if [[ $* != *-exported_symbols_list* ]]; then
    # Unless told otherwise, zig adds debug information and UBSan.
    exec "$zig/bin/zig" cc -target @CPU@-macos.@VERSION@ -g0 -fno-sanitize=undefined "$@"
fi

# zig's linker cannot limit what a library exports. LLVM's can, but lacks the GNU flags that meson
# gives to zig.
arguments=() previous='' whole=
for argument; do
    [ "$previous" != -o ] || name=${argument##*/}
    previous=$argument
    case $argument in
    -Wl,--as-needed | -Wl,--no-undefined | -Wl,--start-group | -Wl,--end-group | -Wl,-soname,*) ;;
    -pthread | -ldl | -lm) ;; # All in libSystem.
    -Wl,--whole-archive) whole=yes ;;
    -Wl,--no-whole-archive) whole= ;;
    *.a) arguments+=(${whole:+-force_load} "$argument") ;;
    *) arguments+=("$argument") ;;
    esac
done
exec "$zig/bin/zig" clang -target @CPU@-apple-macos@VERSION@ -fuse-ld=lld -nostdlib \
    --ld-path="$(llvm-config --bindir)/ld64.lld" -install_name "@rpath/${name:?}" \
    "${arguments[@]}" "$zig/lib/zig/libc/darwin/libSystem.tbd"
