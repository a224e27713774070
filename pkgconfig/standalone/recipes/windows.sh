# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets cpu, out and tree
# Windows: Debian's mingw-w64, with its POSIX threads.

# shellcheck source=pkgconfig/standalone/recipes/ported.sh
. pkgconfig/standalone/recipes/ported.sh

triplet=$cpu-w64-mingw32

set_flags() {
    unset CPPFLAGS LDFLAGS PKG_CONFIG_PATH
    export LC_ALL=C MAKEFLAGS CC=$triplet-gcc-posix AR=$triplet-ar RANLIB=$triplet-ranlib
    export RC=$triplet-windres PKG_CONFIG_LIBDIR=/nonexistent
    export CFLAGS='-O1 -fstack-protector-strong -D_WIN32_WINNT=0x0A00'
    MAKEFLAGS=-j$(nproc)
}

# OpenSSL puts /usr/local before this folder. The colon then makes a path at which no other user can
# plant certificates, as one could at \etc\ssl.
configure_openssl() {
    CFLAGS+=' -DWIN32_LEAN_AND_MEAN' ./Configure mingw64 \
        --openssldir='C:/Program Files/Common Files/SSL' no-{makedepend,capieng} "$@"
}

# With the system's sscanf, since mingw's own crashes when memory runs out.
build_curl() {
    CFLAGS+=' -DNGHTTP2_STATICLIB -D__USE_MINGW_ANSI_STDIO=0' cmake_build libcurl \
        -DENABLE_THREADED_RESOLVER=ON \
        -DCURL_TARGET_WINDOWS_VERSION=0x0A00 -DENABLE_UNIX_SOCKETS=OFF -DPICKY_COMPILER=OFF "$@"
}

# That macro tells a DLL from an archive by running a program, which a cross build cannot do.
build_libarchive() {
    sed -i '/^MACRO (TRY_MACRO_FOR_LIBRARY/,+2 s/IF(WIN32.*/IF(FALSE)/' CMakeLists.txt
    cmake_build archive_static -DWINDOWS_VERSION=WIN10 "$@"
    [ -f built/libarchive/libarchive.a ] || mv built/libarchive/libarchive{_static,}.a
}

# Only the unit tests link it, so it is not among the licences that a release carries.
recipe_check() {
    enter_source check
    mv "$out/licenses/check.txt" "$out/lib/libcheck.copyright"
    mv "$out/versions/check" "$out/lib/libcheck.version"
    cmake_build check -DBUILD_TESTING=OFF
    cp built/src/check.h built/check_stdint.h "$out/include"
    cp built/src/libcheck.a "$out/lib"
}

# What the compiler links in: its own runtime with libssp, and mingw-w64's with winpthreads.
# shellcheck disable=SC2016 # dpkg expands these
recipe_toolchain() {
    record gcc-mingw-w64 "$(dpkg-query -W -f '${Version}' gcc-mingw-w64-base)" \
        /usr/share/doc/gcc-mingw-w64-base/copyright
    record mingw-w64 "$(dpkg-query -W -f '${Version}' mingw-w64-common)" \
        /usr/share/doc/mingw-w64-common/copyright
    cp /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3} "$out/licenses"
}

prepare_libraries() {
    prepare_ported_libraries
    step recipe_check cmake_build
    step recipe_toolchain
}

describe_toolchain() {
    local flags='-static -Wl,--gc-sections -s'
    flags+=' -Wl,--no-insert-timestamp,--dynamicbase,--high-entropy-va,--nxcompat'
    # shellcheck disable=SC2016 # pkg-config expands this
    describe_program "$flags" '${libdir}/manifest.o'
    describe_libraries '-lws2_32 -lbcrypt -lcrypt32 -ladvapi32' ''
    describe_library check "$(cut -d ' ' -f 2 "$out/lib/libcheck.version")" '-lcheck -pthread'
    # Even a DLL takes winpthreads and libssp statically, since Windows has neither.
    describe_machine <<END
[binaries]
c = '$CC'
ar = '$AR'
strip = '$triplet-strip'
windres = '$RC'
pkgconfig = 'pkg-config'
pkg-config = 'pkg-config'

[built-in options]
c_link_args = ['-static', '-fstack-protector-strong']
END
}

build_program_objects() {
    $RC -I "$tree/pkgconfig/standalone/windows" "$tree/pkgconfig/standalone/windows/manifest.rc" \
        "$out/lib/manifest.o"
}
