#!/usr/bin/env bash
# Builds the standalone executables for amd64 and arm64 from nothing, and packs them.
set -euo pipefail

usage() {
    cat <<'END'
usage: ./release.sh (--signing-key ID | --unsigned) [FOLDER]

Runs ./test.sh release. If that passes, writes each provider's zips, manifest and sums, and an
archive of stackctl and the credentials helper, to FOLDER (default: build/release), which must not
hold anything yet.
END
}

case ${1:-} in
--signing-key) signing=("$1" "${2:?$(usage)}") && shift 2 ;;
--unsigned) signing=("$1") && shift ;;
-h | --help) usage && exit ;;
*) usage >&2 && exit 2 ;;
esac
[[ $# -le 1 && ${1:-} != -* ]] || { usage >&2 && exit 2; }
output=$(realpath -m "${1:-$(dirname "$0")/build/release}")
if [ -n "$(ls -A "$output" 2>/dev/null)" ]; then
    echo "release.sh: $output is not empty; remove it, or name another folder." >&2
    exit 1
fi

cd "$(dirname "$0")"
umask 022
unset CC CFLAGS CPPFLAGS LDFLAGS
architectures=(amd64 arm64)
host_arch=$(dpkg --print-architecture)

# Those tests run this script in turn.
[ -n "${STACK_TESTING_RELEASE:-}" ] || ./test.sh release

for arch in "${architectures[@]}"; do
    ./prepare-standalone.sh "$arch"
    options=(-Dstandalone=true)
    [ "$arch" = "$host_arch" ] ||
        options+=(--cross-file "${STACK_TOOLS:-.tools}/standalone/$arch/cross.ini")
    rm -rf "build/release-$arch"
    tests/build.sh "release-$arch" "${options[@]}"
done

native=build/release-$host_arch-prefix
version=$("$native/bin/stackctl" --version)
version=${version##* }
mkdir -p "$output/stackctl"

# One zip's licence folder serves both architectures, so they must carry the same versions.
diff -r build/release-{amd64,arm64}-prefix/share/doc/libstack/licenses >&2 || {
    echo "release.sh: amd64 and arm64 were prepared from different packages. Remove" \
        "${STACK_TOOLS:-.tools}/standalone and run this again." >&2
    exit 1
}
for provider in cloudinit script stack; do
    "$native/bin/stackctl" provider release \
        build/release-{amd64,arm64}-prefix/bin/terraform-provider-$provider \
        --include "$native/share/doc/libstack/licenses" --output "$output/$provider" "${signing[@]}"
done

for arch in "${architectures[@]}"; do
    # Only a native build has the man page and the completions, since stackctl writes them.
    tar -c --sort=name --mtime=2000-01-01T00:00Z --numeric-owner --owner=0 --group=0 \
        --mode=go=u,go-w --format=ustar -C "$PWD/build/release-$arch-prefix" bin/stackctl \
        bin/terraform-credentials-stack -C "$PWD/$native" share |
        gzip -9n >"$output/stackctl/stackctl_${version}_linux_$arch.tar.gz"
done
sums=stackctl_${version}_SHA256SUMS
cd "$output/stackctl"
sha256sum -- *.tar.gz >"$sums"
[ "${signing[0]}" = --unsigned ] || gpg --local-user "${signing[1]}" --detach-sign "$sums"
echo "The release is in $output"
