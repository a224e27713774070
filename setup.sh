#!/usr/bin/env bash
# Installs what a job needs. Quiet and quick when nothing is missing.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
    cat <<'END'
usage: ./setup.sh GROUP...

  build       compiler, meson and the libraries
  terraform   a terraform or tofu: the one on PATH, else conda-forge's if micromamba is there
  test        build, the test tools, Debian's RabbitMQ, and the pinned Terraform releases if
              micromamba is there
  bench       test, jq and simdjson
  clouds      the providers of AWS, GCP and Azure, which take 2 GB, if micromamba is there
  curl        conda-forge's current libcurl, if micromamba is there
  lint        build and the linters
  fuzz        build, clang and libFuzzer
  coverage    test and gcovr
  standalone  build and what ./prepare-standalone.sh compiles with
  debian      build and debhelper
  debian-test debian, lintian and mmdebstrap
  cross       standalone, the other architecture's compiler and qemu-user
  mingw       standalone and the compiler for Windows
  windows     mingw, Wine, and PowerShell if micromamba is there
  zig         standalone, LLVM's tools, and conda-forge's zig and meson, which build for macOS
  portability lint, mingw, zig and, on amd64, conda-forge's gcc
  ci          all of these but cross and the two for Debian

Packages come from apt, through sudo unless run as root. RabbitMQ, and what comes from
conda-forge, go to ${STACK_TOOLS:-.tools}.
END
}

tools=${STACK_TOOLS:-$PWD/.tools}
packages=()
want_terraform=
want_zig=
want_newest_gcc=
want_powershell=
want_clouds=
want_curl=
want_broker=

add_group() {
    case $1 in
    build)
        packages+=(gcc libc6-dev meson ninja-build pkgconf protobuf-c-compiler ca-certificates
            libarchive-dev libcurl4-openssl-dev libjansson-dev libmicrohttpd-dev libmsgpack-dev
            libnghttp2-dev libpcre2-dev libprotobuf-c-dev libsqlite3-dev libssl-dev
            libutf8proc-dev zlib1g-dev)
        ;;
    terraform) want_terraform=${want_terraform:-any} ;;
    test)
        add_group build
        packages+=(abigail-tools check clang-format cmake curl g++ git gnupg groff-base
            libjson-c-dev make openssl procps python3-h2 python3-pytest python3-pytest-timeout
            python3-pytest-xdist xz-utils zsh)
        want_terraform=pinned
        want_broker=yes
        ;;
    bench)
        add_group test
        packages+=(jq libsimdjson-dev)
        ;;
    clouds) want_clouds=yes ;;
    curl) want_curl=yes ;;
    lint)
        add_group build
        packages+=(check clang clang-format clang-tidy flake8 g++ git jq libclang-rt-dev
            libsimdjson-dev mypy shellcheck)
        ;;
    fuzz)
        add_group build
        packages+=(clang libclang-rt-dev llvm)
        ;;
    coverage)
        add_group test
        packages+=(gcovr)
        ;;
    standalone)
        add_group build
        packages+=(cmake debian-archive-keyring dpkg-dev git gnupg make openssl perl)
        ;;
    debian)
        add_group build
        packages+=(build-essential debhelper git)
        ;;
    debian-test)
        add_group debian
        packages+=(lintian mmdebstrap)
        ;;
    cross)
        add_group standalone
        if [ "$(uname -m)" = aarch64 ]; then
            packages+=(gcc-x86-64-linux-gnu libc6-dev-amd64-cross qemu-user-static)
        else
            packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user-static)
        fi
        ;;
    mingw)
        add_group standalone
        packages+=(gcc-mingw-w64-x86-64-posix tcl)
        ;;
    windows)
        add_group mingw
        packages+=(llvm wine wine64)
        want_powershell=yes
        ;;
    zig)
        add_group standalone
        packages+=(lld llvm tcl)
        want_zig=yes
        ;;
    portability)
        for group in lint mingw zig; do add_group "$group"; done
        want_newest_gcc=yes
        ;;
    ci)
        for group in coverage clouds curl bench fuzz windows portability; do
            add_group "$group"
        done
        ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
    esac
}

# Without apt, only the build can be checked for: package names differ between systems.
check_other_system() {
    local modules=(jansson libarchive libcurl libmicrohttpd libnghttp2 libpcre2-8 libprotobuf-c
        libutf8proc openssl sqlite3 zlib)
    hash cc meson ninja pkg-config 2>/dev/null && pkg-config --exists "${modules[@]}" &&
        { hash protoc-c || hash protoc protoc-gen-c; } 2>/dev/null && return
    cat >&2 <<END
setup.sh installs packages with apt, which this system lacks. Install a C compiler, meson, ninja,
pkg-config, protoc-c (or protoc and protoc-gen-c) and the development files of:
${modules[*]}.
docs/reference/platforms.md names the packages for Homebrew, MSYS2, Fedora and Alpine.
On Debian the packages are: ${packages[*]}
END
    exit 1
}

apt_as_root() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=3 \
        -o DPkg::Lock::Timeout=300 "$@"
}

update_lists() {
    # An unreachable third-party source fails the update, though Debian's own lists arrived.
    apt_as_root update || echo "setup.sh: some package lists are stale; going on" >&2
}

install_packages() {
    local installed package missing=()
    # A package that provides a name is as good as the one called so.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        sed -n 's/^installed//p' | tr ',\n' '  ')
    for package in "${packages[@]}"; do
        [[ "$installed ${missing[*]} " == *" $package "* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if [ "$(id -u)" != 0 ] && ! hash sudo 2>/dev/null; then
        echo "setup.sh: as root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    echo "Installing ${missing[*]}"
    update_lists
    apt_as_root install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Unpacked and not installed, which would start a broker and Erlang's port mapper on every interface.
unpack_broker() {
    local folder=$tools/rabbitmq archive
    local names=(rabbitmq-server erlang-{asn1,base,crypto,eldap,inets,mnesia,os-mon,parsetools}
        erlang-{public-key,runtime-tools,snmp,ssl,syntax-tools,tools,xmerl})
    [ ! -d "$folder" ] || return 0
    echo "Unpacking Debian's rabbitmq-server"
    rm -rf "$folder.new"
    mkdir -p "$folder.new"
    download() { (cd "$folder.new" && apt-get -qq -o Acquire::Retries=3 download "${names[@]}"); }
    if ! download 2>/dev/null && ! { update_lists && download; }; then
        echo "setup.sh: apt could not download rabbitmq-server" >&2
        [ -z "${CI:-}" ]
        return
    fi
    for archive in "$folder.new"/*.deb; do
        dpkg-deb --extract "$archive" "$folder.new"
        rm "$archive"
    done
    mv "$folder.new" "$folder"
}

# conda_install FOLDER NAME=VERSION...
conda_install() {
    local folder=$tools/$1 spec pause said complete=yes
    shift
    for spec; do
        compgen -G "$folder/conda-meta/${spec/=/-}-*.json" >/dev/null || complete=
    done
    [ -z "$complete" ] || return 0
    echo "Installing $* from conda-forge"
    for pause in 0 5 20; do
        sleep $pause
        rm -rf "$folder"
        said=$(micromamba create --yes --prefix "$folder" --override-channels \
            --channel conda-forge "$@" 2>&1) && return
    done
    tail <<<"$said" >&2
    echo "setup.sh: micromamba could not install $*" >&2
    [ -z "${CI:-}" ]
}

install_terraform() {
    local on_path
    on_path=$(PATH=$tools/env/bin:$PATH type -P terraform tofu || true)
    if [ "$want_terraform" = any ] && [ -n "$on_path" ]; then
        return
    elif hash micromamba 2>/dev/null; then
        conda_install env terraform=1.15.5 opentofu=1.11.5 terraform-provider-cloudinit=2.4.0
        [ "$want_terraform" = pinned ] || return 0
        conda_install old terraform=1.5.7
        conda_install oldest terraform=1.3.9
        conda_install local terraform-provider-local=2.9.0
    elif [ -z "$on_path" ]; then
        echo "setup.sh: found no terraform or tofu. Put one on PATH, or install micromamba" \
            "and run this again." >&2
        [ -z "${CI:-}" ]
    fi
}

# Debian 12 has no zig, and its meson does not know zig's linker.
install_zig() {
    if hash micromamba 2>/dev/null; then conda_install zig zig=0.15.2 meson=1.12.0; fi
    [[ -x $tools/zig/bin/zig && -x $tools/zig/bin/meson ]] || {
        echo "setup.sh: building for macOS needs conda-forge's zig and meson in $tools/zig." \
            "Install micromamba, and run this again." >&2
        exit 1
    }
    # A release needs zig's licence, which is only in micromamba's cache, and that may be emptied.
    [ ! -f "$tools/zig/LICENSE.zig" ] || return 0
    local package
    package=$(grep -o '"extracted_package_dir": "[^"]*' "$tools"/zig/conda-meta/zig-[0-9]*.json)
    cp "${package##*\"}/info/licenses/zig-source/LICENSE" "$tools/zig/LICENSE.zig"
}

[ $# -gt 0 ] || { usage >&2 && exit 2; }
for group; do add_group "$group"; done

if [ ${#packages[@]} -gt 0 ]; then
    if hash apt-get dpkg-query 2>/dev/null; then install_packages; else check_other_system; fi
fi
[ -z "$want_terraform" ] || install_terraform
if [ -n "$want_broker" ] && hash apt-get dpkg-deb 2>/dev/null; then unpack_broker; fi
[ -z "$want_zig" ] || install_zig
if [ -n "$want_powershell" ] && hash micromamba 2>/dev/null; then
    conda_install pwsh powershell=7.6.6
fi
if [ -n "$want_clouds" ] && hash micromamba 2>/dev/null; then
    conda_install clouds terraform-provider-aws=6.46.0 terraform-provider-google=7.33.0 \
        terraform-provider-azurerm=4.74.0
fi
if [ -n "$want_curl" ] && hash micromamba 2>/dev/null; then conda_install curl libcurl=8.23.0; fi
if [[ -n $want_newest_gcc && $(uname -m) = x86_64 ]] && hash micromamba 2>/dev/null; then
    conda_install gcc gcc_impl_linux-64=16.2.0
fi
