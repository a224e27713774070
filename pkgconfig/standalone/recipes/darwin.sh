# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets cpu, out and tools
# macOS: zig's clang and linker. zig has the headers of libSystem, but no framework.

# shellcheck source=pkgconfig/standalone/recipes/ported.sh
. pkgconfig/standalone/recipes/ported.sh

triplet=$cpu-apple-darwin20

# The first version for Apple's own processors.
least_macos=11.0

set_flags() {
    unset CPPFLAGS LDFLAGS PKG_CONFIG_PATH
    export LC_ALL=C MAKEFLAGS CC=zig-cc AR=zig-ar RANLIB=zig-ranlib PKG_CONFIG_LIBDIR=/nonexistent
    export CFLAGS='-O1 -g0 -fstack-protector-strong'
    MAKEFLAGS=-j$(nproc)
}

# wrap NAME COMMAND: build systems want a tool to be one word. $zig is found from the kit's own
# place, so that the tools folder can move.
wrap() {
    update "$out/bin/$1" <<END
#!/bin/sh
zig=\$(dirname "\$0")/../../../zig/bin
exec $2 "\$@"
END
    chmod +x "$out/bin/$1"
}

# shellcheck disable=SC2016
write_wrappers() {
    sed "s/@CPU@/$cpu/; s/@VERSION@/$least_macos/" pkgconfig/standalone/darwin/zig-cc.sh |
        update "$out/bin/zig-cc"
    chmod +x "$out/bin/zig-cc"
    wrap zig-ar '"$zig/zig" ar'
    wrap zig-ranlib '"$zig/zig" ranlib'
    # Debian 12's meson does not know zig's linker.
    wrap meson '"$zig/python3" "$zig/meson"'
    # Meson calls these by Apple's names, and Debian has them only in LLVM's own folder.
    wrap otool '"$(llvm-config --bindir)/llvm-otool"'
    wrap install_name_tool '"$(llvm-config --bindir)/llvm-install-name-tool"'
}

configure_openssl() {
    ./Configure "darwin64-${cpu/aarch64/arm64}-cc" --prefix=/usr --openssldir=/etc/ssl \
        -DOPENSSL_NO_APPLE_CRYPTO_RANDOM no-makedepend "$@"
}

darwin_cmake_build() {
    cmake_build "$@" -DCMAKE_SYSTEM_VERSION=20 -DCMAKE_AR="$out/bin/$AR" \
        -DCMAKE_RANLIB="$out/bin/$RANLIB" -DCMAKE_INSTALL_NAME_TOOL="$out/bin/install_name_tool"
}

# The SystemConfiguration framework serves only to reach IPv4 literals from a NAT64 network.
build_curl() {
    sed -i 's/if(CMAKE_SYSTEM_NAME STREQUAL "Darwin" AND NOT ENABLE_ARES)/if(FALSE)/' CMakeLists.txt
    sed -i '/define CURL_OSX_CALL_COPYPROXIES/d' lib/curl_setup.h
    darwin_cmake_build libcurl -DENABLE_THREADED_RESOLVER=ON -DPICKY_COMPILER=OFF "$@"
}

# zig lacks most of CommonCrypto's headers, which serve only encrypted zips.
build_libarchive() {
    sed -i '/define ARCHIVE_.*_USE_Apple_CommonCrypto/d' libarchive/archive_{cryptor,hmac}_private.h
    darwin_cmake_build archive_static "$@"
}

# zig links its compiler-rt into every program.
recipe_toolchain() {
    record zig "$("$tools/zig/bin/zig" version)" "$tools/zig/LICENSE.zig"
    cp /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3} "$out/licenses"
}

prepare_libraries() {
    write_wrappers
    PATH=$out/bin:$PATH
    prepare_ported_libraries
    step recipe_toolchain
}

describe_toolchain() {
    describe_program '-Wl,-dead_strip -s' ''
    describe_libraries '' ''
    describe_machine <<END
[binaries]
c = kit / 'bin/zig-cc'
ar = kit / 'bin/zig-ar'
ranlib = kit / 'bin/zig-ranlib'
strip = 'llvm-strip'
nm = 'llvm-nm'
otool = kit / 'bin/otool'
pkg-config = 'pkg-config'
END
}

build_program_objects() {
    : # A program for macOS needs none.
}
