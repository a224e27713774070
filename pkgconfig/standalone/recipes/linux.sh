# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets cpu and out
# Linux: Debian's gcc, and Debian's own archives where they link as they are.

triplet=$cpu-linux-gnu

set_flags() {
    unset CPPFLAGS LDFLAGS PKG_CONFIG_PATH
    export LC_ALL=C MAKEFLAGS CC=$triplet-gcc PKG_CONFIG_LIBDIR=/nonexistent
    export CFLAGS='-O2 -fPIC -ffunction-sections -fdata-sections -fstack-protector-strong'
    CFLAGS+=' -fstack-clash-protection -D_FORTIFY_SOURCE=2'
    MAKEFLAGS=-j$(nproc)
}

configure_openssl() {
    ./Configure "linux-$cpu" --prefix=/usr --openssldir=/etc/ssl "$@"
}

build_curl() {
    cmake_build libcurl "$@"
}

build_libarchive() {
    cmake_build archive_static "$@"
}

recipe_debian_archives() {
    local package
    for package in libgmp-dev libjansson-dev libmicrohttpd-dev libmsgpack-dev libnghttp2-dev \
        libprotobuf-c-dev libsqlite3-dev zlib1g-dev; do
        unpack_binary "$package"
    done
    # nettle-dev's documentation is a link into this package.
    unpack_binary libnettle8
    fetch download nettle-dev
    dpkg-deb -x nettle-dev_*.deb root
    cp -RL root/usr/include/. "root/usr/include/$triplet/." "$out/include"
    find root -name '*.a' -exec cp -t "$out/lib" {} +
}

# libmicrohttpd's HTTPS. Debian's archive wants p11-kit, which exists only as a shared library.
recipe_gnutls() {
    enter_source gnutls28
    CPPFLAGS=-I$out/include LDFLAGS=-L$out/lib NETTLE_CFLAGS=' ' NETTLE_LIBS=-lnettle \
        HOGWEED_CFLAGS=' ' HOGWEED_LIBS='-lhogweed -lnettle -lgmp' \
        ./configure --host="$triplet" --prefix=/usr --enable-static \
        --disable-{shared,maintainer-mode,dependency-tracking,doc,tests,tools,cxx,nls,guile} \
        --disable-{libdane,gost,gcc-warnings,hardware-acceleration,ssl2-support} \
        --without-{p11-kit,idn,tpm,tpm2,zlib,brotli,zstd} --with-included-{libtasn1,unistring} \
        --with-system-priority-file=/dev/null --with-default-trust-store-file=no
    make -C gl
    make -C lib
    mkdir -p "$out/include/gnutls"
    cp lib/includes/gnutls/*.h "$out/include/gnutls"
    cp lib/.libs/libgnutls.a "$out/lib"
}

# The C library with Debian's security updates, which the cross compiler's own copy lacks, and the
# licences that Debian's copyright files refer to.
recipe_toolchain() {
    unpack_binary libc6-dev
    mkdir -p "$out/libc"
    cp "root/usr/lib/$triplet/libc.a" "$out/libc"
    record gcc "$($CC -dumpfullversion)" "/usr/share/doc/gcc-$($CC -dumpversion)-base/copyright"
    cp /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3} "$out/licenses"
}

prepare_libraries() {
    step recipe_debian_archives
    step recipe_openssl configure_openssl
    step recipe_curl build_curl cmake_build recipe_openssl
    step recipe_libarchive build_libarchive cmake_build
    step recipe_pcre2 cmake_build
    step recipe_gnutls
    step recipe_toolchain
}

describe_toolchain() {
    local flags='-static-pie -Wl,--gc-sections -Wl,-z,relro,-z,now -s'
    # Half a megabyte less to store, and to read at each launch. GNU ld 2.40 lacks it on arm64.
    [ "$cpu" != x86_64 ] || flags+=' -Wl,-z,pack-relative-relocs'
    # -B rather than -L, which meson would drop.
    # shellcheck disable=SC2016 # pkg-config expands these
    describe_program "$flags" '-B${prefix}/libc/ ${libdir}/static_start.o'
    describe_libraries -lm '-lgnutls -lhogweed -lnettle -lgmp'
    describe_machine <<END
[binaries]
c = '$triplet-gcc'
ar = '$triplet-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'
pkg-config = 'pkg-config'
END
}

# What every program must link besides the SDK.
build_program_objects() {
    # shellcheck disable=SC2086
    $CC $CFLAGS -I"$out/include" -c "$tree/lib/util/os/posix/static_start.c" \
        -o "$out/lib/static_start.o"
}
