#!/usr/bin/env bash
# Gathers the static libraries that `meson setup B -Dstandalone=true` links.
#
# usage: ./prepare-standalone.sh [amd64|arm64]
#
# Everything comes from Debian, through an apt state of its own, and goes to
# ${STACK_TOOLS:-.tools}/standalone/ARCH. A second run redoes only the steps whose recipe changed.
# To take Debian's security updates, remove that folder first.
set -euo pipefail
cd "$(dirname "$0")"

hash apt-get dpkg 2>/dev/null || {
    echo "prepare-standalone.sh needs Debian 12; a container or chroot will do." >&2
    exit 1
}
host_arch=$(dpkg --print-architecture)
arch=${1:-$host_arch}
case $#:$arch in
[01]:amd64) cpu=x86_64 ;;
[01]:arm64) cpu=aarch64 ;;
*) echo "usage: ./prepare-standalone.sh [amd64|arm64]" >&2 && exit 2 ;;
esac
if [ "$arch" = "$host_arch" ]; then ./setup.sh standalone; else ./setup.sh cross; fi

triplet=$cpu-linux-gnu
out=$(realpath -m "${STACK_TOOLS:-.tools}/standalone/$arch")
work=$out/work
# shellcheck source=provider/standalone/recipes.sh
. provider/standalone/recipes.sh

apt_options=(-o Dir::Etc::SourceList="$work/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$work/apt/lists" -o Dir::State::Status=/dev/null
    -o Dir::Cache="$work/apt/cache" -o APT::Architecture="$arch" -o APT::Architectures="$arch"
    -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3)

# Reads the mirrors that the system uses for Debian itself, with their source packages.
update_lists() {
    local codename options='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
    # shellcheck disable=SC1091
    codename=$(. /etc/os-release && echo "$VERSION_CODENAME")
    mkdir -p "$work/apt/lists/partial" "$work/apt/cache/archives/partial"
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
        grep -E "debian.* $codename(-updates|-security)? main$" | sort -u |
        sed "s|.*|deb $options &\ndeb-src $options &|" >"$work/apt/sources.list"
    apt-get "${apt_options[@]}" -qq update
}

# fetch download|source PACKAGE
# A mirror can list a version before it holds the files. The next older one then serves, and a note
# says so at every run and in every release, since it may lack a security fix.
fetch() {
    local list=Packages versions version
    [ "$1" = download ] || list=Sources
    mapfile -t versions < <(apt-cache "${apt_options[@]}" madison "$2" |
        awk -v list=$list '$NF == list { print $3 }' | sort -urV)
    rm -f "$out/outdated/$2"
    for version in "${versions[@]}"; do
        apt-get "${apt_options[@]}" -qq -o APT::Get::Only-Source=true "$1" "$2=$version" && return
        echo "$2 is older than ${versions[0]}, which the mirror lists but did not serve" \
            >"$out/outdated/$2"
    done
    return 1
}

# record NAME VERSION COPYRIGHT-FILE
record() {
    cp -L "$3" "$out/licenses/$1.txt"
    echo "$1 $2" >"$out/versions/$1"
}

# Unpacks a binary package into ./root, and records its source package.
# shellcheck disable=SC2016 # dpkg expands these
unpack_binary() {
    fetch download "$1"
    dpkg-deb -x "$1"_*.deb root
    local name
    name=$(dpkg-deb -W --showformat '${source:Package}' "$1"_*.deb)
    record "$name" "$(dpkg-deb -W --showformat '${source:Version}' "$1"_*.deb)" \
        "root/usr/share/doc/$1/copyright"
}

# Unpacks a source package with Debian's patches applied, and enters it.
enter_source() {
    fetch source "$1"
    cd "$(dirname "$(echo ./*/debian)")"
    record "$1" "$(dpkg-parsechangelog -S Version)" debian/copyright
    SOURCE_DATE_EPOCH=$(dpkg-parsechangelog -S Timestamp)
    export SOURCE_DATE_EPOCH
}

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

# step RECIPE [FUNCTION-THAT-IT-DEPENDS-ON...]
step() {
    local stamp=$out/stamps/$1 digest
    digest=$(declare -f set_flags "$@" | sha256sum)
    [ "$(cat "$stamp" 2>/dev/null)" != "$digest" ] || return 0
    echo "Preparing ${1#recipe_} for $arch"
    rm -f "$out/packages.txt" "$stamp"
    [ -d "$work/apt" ] || logged update_lists
    logged "$1"
    rm -rf "${work:?}/$1"
    echo "$digest" >"$stamp"
}

mkdir -p "$out"/{include,lib,licenses,outdated,stamps,versions}
exec 9>"$out/lock"
flock 9
rm -rf "$work"
set_flags
step recipe_debian_archives
step recipe_openssl
step recipe_curl cmake_build recipe_openssl
step recipe_libarchive cmake_build
step recipe_gnutls
step recipe_toolchain
rm -rf "$work"
# Written last: meson takes this file to mean that the folder is complete.
[ -f "$out/packages.txt" ] || cat "$out"/versions/* >"$out/packages.txt"
find "$out/outdated" -type f -exec sed 's/^/warning: /' {} + >&2
