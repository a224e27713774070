#!/usr/bin/env bash
# Builds the standalone executables for all five platforms from nothing, and packs them. Or
# builds the Debian packages.
set -euo pipefail

usage() {
    cat <<'END'
usage: ./release.sh (--signing-key ID | --unsigned) [FOLDER]
       ./release.sh --debian [FOLDER]

Runs ./test.sh release. If that passes, writes each provider's zips, manifest and sums, and an
archive of stackctl and the credentials helper, to FOLDER (default: build/release), which must not
hold anything yet.

With --debian it runs no tests, and writes Debian packages for this machine to FOLDER (default:
build/debian). Their maintainer comes from DEBFULLNAME and DEBEMAIL.
END
}

kind=release
case ${1:-} in
--debian) kind=debian && shift ;;
--signing-key) signing=("$1" "${2:?$(usage)}") && shift 2 ;;
--unsigned) signing=("$1") && shift ;;
-h | --help) usage && exit ;;
*) usage >&2 && exit 2 ;;
esac
[[ $# -le 1 && ${1:-} != -* ]] || { usage >&2 && exit 2; }
output=$(realpath -m "${1:-$(dirname "$0")/build/$kind}")
if [ -n "$(ls -A "$output" 2>/dev/null)" ]; then
    echo "release.sh: $output is not empty; remove it, or name another folder." >&2
    exit 1
fi

cd "$(dirname "$0")"
umask 022
unset CC CFLAGS CPPFLAGS LDFLAGS
[ $kind != debian ] || exec pkgconfig/debian/build.sh "$output"

platforms=(linux_amd64 linux_arm64 windows_amd64 darwin_amd64 darwin_arm64)
native=linux_$(dpkg --print-architecture)
kits=$(realpath -m "${STACK_TOOLS:-.tools}/standalone")
licenses=share/doc/libstack/licenses
staging=build/release-staging

prefix_of() {
    echo "build/release-$1-prefix"
}

# build PLATFORM
build() {
    local options=(-Dstandalone=true)
    ./prepare-standalone.sh --no-sdk "$1"
    [ "$1" = "$native" ] || options+=(--cross-file "$kits/$1/cross.ini")
    rm -rf "build/release-$1"
    PATH=$kits/$1/bin:$PATH tests/build.sh "release-$1" "${options[@]}"
}

# Every zip of a provider gets the same folder, so that holds a list of packages for each platform.
gather_licenses() {
    local platform file target
    mkdir -p "$staging/licenses"
    for platform in "${platforms[@]}"; do
        for file in "$(prefix_of "$platform")/$licenses"/*; do
            target=$staging/licenses/${file##*/}
            if [[ $file == */packages.txt ]] || { [ -e "$target" ] && ! cmp -s "$file" "$target"; }
            then
                target=${target%.txt}-$platform.txt
            fi
            cp "$file" "$target"
        done
    done
}

# pack_provider NAME
pack_provider() {
    local platform executables=()
    for platform in "${platforms[@]}"; do
        executables+=("$(prefix_of "$platform")/bin/terraform-provider-$1"*)
    done
    "$stackctl" provider release "${executables[@]}" --include "$staging/licenses" \
        --output "$output/$1" "${signing[@]}"
}

# pack_stackctl PLATFORM
pack_stackctl() {
    local prefix folder=$staging/$1 archive=$output/stackctl/stackctl_${version}_$1
    prefix=$(prefix_of "$1")
    mkdir -p "$folder/bin"
    cp "$prefix"/bin/{stackctl,terraform-credentials-stack}* "$folder/bin"
    # Only a native build has the man page and the completions, since stackctl writes them.
    cp -R "$(prefix_of "$native")/share" "$folder"
    rm -r "${folder:?}/$licenses"
    cp -R "$prefix/$licenses" "$folder/$licenses"
    chmod -R u=rwX,go=rX "$folder"
    TZ=UTC0 find "$folder" -exec touch -t 200001010000 {} +
    if [[ $1 == windows_* ]]; then
        (cd "$folder" && TZ=UTC0 python3 -m zipfile -c "$archive.zip" bin share)
    else
        tar -c --sort=name --numeric-owner --owner=0 --group=0 --format=ustar -C "$folder" \
            bin share | gzip -9n >"$archive.tar.gz"
    fi
}

# Those tests run this script in turn.
[ -n "${STACK_TESTING_RELEASE:-}" ] || ./test.sh release

for platform in "${platforms[@]}"; do build "$platform"; done

stackctl=$(prefix_of "$native")/bin/stackctl
version=$("$stackctl" --version)
version=${version##* }
rm -rf "$staging"
mkdir -p "$output/stackctl"
gather_licenses
for provider in cloudinit script stack; do pack_provider "$provider"; done
for platform in "${platforms[@]}"; do pack_stackctl "$platform"; done

sums=stackctl_${version}_SHA256SUMS
cd "$output/stackctl"
sha256sum -- *.tar.gz *.zip >"$sums"
[ "${signing[0]}" = --unsigned ] || gpg --local-user "${signing[1]}" --detach-sign "$sums"
echo "The release is in $output"
