#!/usr/bin/env bash
# Installs what a job needs. Quiet and quick when nothing is missing.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
    cat <<'END'
usage: ./setup.sh GROUP...

  build       compiler, meson and the libraries
  terraform   a terraform or tofu: the one on PATH, else conda-forge's if micromamba is there
  test        build, the test tools, and the pinned Terraform releases if micromamba is there
  bench       test and jq
  lint        build and the linters
  fuzz        build, clang and libFuzzer
  coverage    test and gcovr
  standalone  build and what ./prepare-standalone.sh compiles with
  cross       standalone, the other architecture's compiler and qemu-user
  ci          all of these but cross

Packages come from apt, through sudo unless run as root. Terraform goes to ${STACK_TOOLS:-.tools}.
END
}

tools=${STACK_TOOLS:-$PWD/.tools}
packages=()
want_terraform=

add_group() {
    case $1 in
    build)
        packages+=(gcc libc6-dev meson ninja-build pkgconf protobuf-c-compiler ca-certificates
            libarchive-dev libcurl4-openssl-dev libjansson-dev libmicrohttpd-dev libmsgpack-dev
            libnghttp2-dev libprotobuf-c-dev libsqlite3-dev libssl-dev zlib1g-dev)
        ;;
    terraform) want_terraform=${want_terraform:-any} ;;
    test)
        add_group build
        packages+=(abigail-tools check clang-format cmake curl g++ git gnupg groff-base make openssl
            procps python3-h2 python3-pytest python3-pytest-xdist xz-utils zsh)
        want_terraform=pinned
        ;;
    bench)
        add_group test
        packages+=(jq)
        ;;
    lint)
        add_group build
        packages+=(check clang clang-format clang-tidy flake8 g++ git jq libclang-rt-dev mypy
            shellcheck)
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
    cross)
        add_group standalone
        if [ "$(uname -m)" = aarch64 ]; then
            packages+=(gcc-x86-64-linux-gnu libc6-dev-amd64-cross qemu-user-static)
        else
            packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user-static)
        fi
        ;;
    ci) for group in coverage bench lint fuzz standalone; do add_group "$group"; done ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
    esac
}

# Without apt, only the build can be checked for: package names differ between systems.
check_other_system() {
    local modules=(jansson libarchive libcurl libmicrohttpd libnghttp2 libprotobuf-c openssl
        sqlite3 zlib)
    hash cc meson ninja pkg-config protoc-c 2>/dev/null && pkg-config --exists "${modules[@]}" &&
        return
    cat >&2 <<END
setup.sh installs packages with apt, which this system lacks. Install a C compiler, meson, ninja,
pkg-config, protoc-c and the development files of: ${modules[*]}.
On Debian the packages are: ${packages[*]}
END
    exit 1
}

install_packages() {
    local installed package missing=() as_root=()
    # A package that provides a name is as good as the one called so.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        sed -n 's/^installed//p' | tr ',\n' '  ')
    for package in "${packages[@]}"; do
        [[ "$installed ${missing[*]} " == *" $package "* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if [ "$(id -u)" != 0 ]; then
        hash sudo 2>/dev/null || {
            echo "setup.sh: as root, run: apt-get install ${missing[*]}" >&2
            exit 1
        }
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300)
    # An unreachable third-party source fails the update, though Debian's own lists arrived.
    "${apt[@]}" update || echo "setup.sh: some package lists are stale; going on" >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_install FOLDER NAME=VERSION...
conda_install() {
    local folder=$tools/$1 spec complete=yes
    shift
    for spec; do
        compgen -G "$folder/conda-meta/${spec/=/-}-*.json" >/dev/null || complete=
    done
    [ -z "$complete" ] || return 0
    echo "Installing $* from conda-forge"
    for _ in 1 2 3; do
        rm -rf "$folder"
        micromamba create --quiet --yes --prefix "$folder" --override-channels \
            --channel conda-forge "$@" >/dev/null && return
    done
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
        [ "$want_terraform" = any ] || conda_install old terraform=1.5.7
    elif [ -z "$on_path" ]; then
        echo "setup.sh: found no terraform or tofu. Put one on PATH, or install micromamba" \
            "and run this again." >&2
        [ -z "${CI:-}" ]
    fi
}

[ $# -gt 0 ] || { usage >&2 && exit 2; }
for group; do add_group "$group"; done

if [ ${#packages[@]} -gt 0 ]; then
    if hash apt-get dpkg-query 2>/dev/null; then install_packages; else check_other_system; fi
fi
[ -z "$want_terraform" ] || install_terraform
