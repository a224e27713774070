#!/usr/bin/env bash
# Prepares a platform's kit: all that a standalone executable is linked from.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
    cat <<'END'
usage: ./prepare-standalone.sh [--no-sdk] [PLATFORM]

PLATFORM is linux_amd64, linux_arm64, windows_amd64, darwin_amd64 or darwin_arm64. The default is
this machine's, and amd64 and arm64 mean Linux.

  --no-sdk   leave out libstack and the SDK, which only a provider outside this tree needs

The kit goes to ${STACK_TOOLS:-.tools}/standalone/PLATFORM. A second run redoes only the steps whose
recipe or sources changed. To take Debian's security updates, remove the kit first.
END
}

with_sdk=yes platform=
for argument; do
    case $argument:$platform in
    --no-sdk:*) with_sdk= ;;
    -h:* | --help:*) usage && exit ;;
    amd64: | arm64:) platform=linux_$argument ;;
    linux_amd64: | linux_arm64: | windows_amd64: | darwin_amd64: | darwin_arm64:)
        platform=$argument
        ;;
    *) echo "prepare-standalone.sh: unexpected \"$argument\"" >&2 && usage >&2 && exit 2 ;;
    esac
done

hash apt-get dpkg 2>/dev/null || {
    echo "prepare-standalone.sh needs Debian 12; a container or chroot will do." >&2
    exit 1
}
native=linux_$(dpkg --print-architecture)
platform=${platform:-$native}
os=${platform%_*} arch=${platform#*_}
case $arch in
amd64) cpu=x86_64 ;;
arm64) cpu=aarch64 ;;
*) echo "prepare-standalone.sh: there is no kit for $native; name a platform." >&2 && exit 2 ;;
esac
case $platform in
"$native") ./setup.sh standalone ;;
linux_*) ./setup.sh cross ;;
windows_*) ./setup.sh mingw ;;
darwin_*) ./setup.sh zig ;;
esac

tree=$PWD
tools=$(realpath -m "${STACK_TOOLS:-.tools}")
out=$tools/standalone/${platform#linux_}
work=$out/work
# shellcheck source=pkgconfig/standalone/debian.sh
. pkgconfig/standalone/debian.sh
# shellcheck source=pkgconfig/standalone/describe.sh
. pkgconfig/standalone/describe.sh
# shellcheck source=pkgconfig/standalone/sdk.sh
. pkgconfig/standalone/sdk.sh
# shellcheck source=pkgconfig/standalone/recipes/common.sh
. pkgconfig/standalone/recipes/common.sh
# shellcheck source=pkgconfig/standalone/recipes/darwin.sh
. "pkgconfig/standalone/recipes/$os.sh"

# Runs a function with its output in a log, which is shown if it fails.
logged() {
    local log=$work/$1.log
    rm -rf "${work:?}/$1"
    mkdir -p "$work/$1"
    # In the background, because a condition would switch off `set -e` inside the function.
    (cd "$work/$1" && "$1") >"$log" 2>&1 &
    wait $! || {
        tail -n 40 "$log" >&2
        echo "prepare-standalone.sh: $1 failed; the whole log is $log" >&2
        exit 1
    }
}

# renew RECIPE INPUTS: runs the recipe, unless it last ran on the same inputs.
renew() {
    local stamp=$out/stamps/${1#recipe_} digest
    digest=$(sha256sum <<<"$2")
    [ "$(cat "$stamp" 2>/dev/null)" != "$digest" ] || return 0
    echo "Preparing ${1#recipe_} for $platform"
    rm -f "$stamp"
    [ "$1" = recipe_sdk ] || rm -f "$out/packages.txt"
    logged "$1"
    rm -rf "${work:?}/$1"
    echo "$digest" >"$stamp"
}

# step RECIPE [FUNCTION-THAT-IT-DEPENDS-ON...]
step() {
    renew "$1" "$(declare -f set_flags "$@")"
}

mkdir -p "$out"/{include,lib,licenses,outdated,stamps,versions}
# A Linux kit's folder is named for its architecture alone; this gives it the platform's name too.
[ "$os" != linux ] || [ -e "$tools/standalone/$platform" ] ||
    ln -sfn "$arch" "$tools/standalone/$platform"
exec 9>"$out/lock"
flock 9
rm -rf "$work"
set_flags
prepare_libraries
step recipe_utf8proc cmake_build
describe_toolchain
# Written last: meson takes this file to mean that the libraries are complete.
cat "$out"/versions/* | update "$out/packages.txt"
[ -z "$with_sdk" ] || renew recipe_sdk "$(sdk_sources)"
rm -rf "$work"
find "$out/outdated" -type f -exec sed 's/^/warning: /' {} + >&2
