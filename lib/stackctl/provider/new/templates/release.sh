#!/bin/sh
# Builds the provider for each platform with libstack's kits, and writes the release to dist/.
set -eu

usage() {
    cat <<'END'
usage: ./release.sh KITS (--signing-key KEY | --unsigned) [OPTION...]

KITS is the folder that libstack's ./prepare-standalone.sh fills: .tools/standalone in its checkout.
The options go to `stackctl provider release`. Set PLATFORMS to build for fewer than all five.
END
}

fail() {
    echo "release.sh: $*" >&2
    exit 1
}

case $#:${1:-} in
*:-h | *:--help) usage && exit ;;
[01]:* | *:-*) usage >&2 && exit 2 ;;
esac
case $1 in
/*) kits=$1 ;;
*) kits=$PWD/$1 ;;
esac
shift
platforms=${PLATFORMS:-linux_amd64 linux_arm64 windows_amd64 darwin_amd64 darwin_arm64}
project=$(dirname "$0")
work=$project/build-release

command -v stackctl >/dev/null || fail "stackctl is not on PATH; install libstack first."
for platform in $platforms; do
    [ -f "$kits/$platform/stamps/sdk" ] || fail "$kits has no complete kit for $platform." \
        "Run ./prepare-standalone.sh $platform in libstack's checkout."
done

# These would bring this machine's libraries into the build.
unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PKG_CONFIG_PATH
rm -rf "$work"
mkdir -p "$work/licenses"
for platform in $platforms; do
    kit=$kits/$platform build=$work/$platform
    # The kit may have moved since its cross file was written.
    printf "[constants]\nkit = '%s'\n" "$kit" >"$build.ini"
    (
        PATH=$kit/bin:$PATH
        meson setup "$build" "$project" --cross-file "$kit/cross.ini" --cross-file "$build.ini" \
            --buildtype=release -Dstandalone=true
        meson compile -C "$build"
    ) >&2
    case $platform in
    windows_*) set -- "$build/terraform-provider-@TYPE@.exe" "$@" ;;
    *) set -- "$build/terraform-provider-@TYPE@" "$@" ;;
    esac
    # Every zip gets the same folder, so that holds a list of packages for each platform.
    cp "$kit"/licenses/* "$work/licenses"
    cp "$kit/packages.txt" "$work/licenses/packages-$platform.txt"
done

# Among files that all may read, one from a kit with a stricter umask would pass for a secret.
chmod a+r "$work"/licenses/*
stackctl provider release --include "$work/licenses" "$@"
