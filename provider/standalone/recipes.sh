# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets arch, cpu, triplet and out
# How each library of the standalone build is made. A recipe starts in an empty folder and leaves
# headers in $out/include and archives in $out/lib. No path of this machine may end up in an
# archive, or releases would differ between machines.

set_flags() {
    unset CPPFLAGS LDFLAGS PKG_CONFIG_PATH
    export LC_ALL=C MAKEFLAGS CC=$triplet-gcc PKG_CONFIG_LIBDIR=/nonexistent
    export CFLAGS='-O2 -fPIC -ffunction-sections -fdata-sections -fstack-protector-strong'
    CFLAGS+=' -fstack-clash-protection -D_FORTIFY_SOURCE=2'
    MAKEFLAGS=-j$(nproc)
}

cmake_build() {
    cmake -S . -B built -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-DNDEBUG \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$cpu" \
        -DCMAKE_C_FLAGS="$CFLAGS -ffile-prefix-map=$PWD=." \
        -DCMAKE_FIND_ROOT_PATH="$out" -DCMAKE_PREFIX_PATH=/ \
        -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY -DBUILD_SHARED_LIBS=OFF "${@:2}"
    ninja -C built -j "$(nproc)" "$1"
}

# The libraries whose Debian archive links as it is.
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

# Without the algorithms and protocols that TLS 1.2 and 1.3 have no use for: every provider carries
# this library, and sets up its algorithm tables at each launch.
recipe_openssl() {
    enter_source openssl
    ./Configure "linux-$cpu" --prefix=/usr --openssldir=/etc/ssl enable-ec_nistp_64_gcc_128 \
        no-{shared,module,dso,engine,legacy,tests,async,autoload-config,ui-console,filenames} \
        no-{aria,bf,blake2,camellia,cast,cmac,des,dsa,ec2m,gost,idea,md4,mdc2,ocb,rc2,rc4} \
        no-{rmd160,scrypt,seed,siphash,siv,sm2,sm3,sm4,whirlpool} \
        no-{cmp,cms,comp,ct,ocsp,srp,ts} \
        no-{dgram,dtls,nextprotoneg,psk,srtp,ssl3,ssl-trace,tls1,tls1_1}
    make build_generated
    make libcrypto.a libssl.a
    mkdir -p "$out/include/openssl"
    cp include/openssl/*.h "$out/include/openssl"
    cp libcrypto.a libssl.a "$out/lib"
}

# Debian's archive wants Kerberos, LDAP, SSH and more. CMake, because Debian's patches point the
# automake files at other TLS libraries.
recipe_curl() {
    enter_source curl
    cmake_build libcurl -DHTTP_ONLY=ON -DBUILD_{CURL_EXE,TESTING}=OFF -DCURL_USE_OPENSSL=ON \
        -DOPENSSL_USE_STATIC_LIBS=ON -DUSE_NGHTTP2=ON -DCURL_ZLIB=ON -DUSE_LIBIDN2=OFF \
        -DCURL_USE_{LIBPSL,LIBSSH2}=OFF -DCURL_CA_{BUNDLE,PATH}=none \
        -DCURL_DISABLE_{ALTSVC,COOKIES,DOH,HSTS,NETRC,NTLM,OPENSSL_AUTO_LOAD_CONFIG}=ON \
        -DHAVE_POLL_FINE_EXITCODE=0 -DHAVE_POLL_FINE_EXITCODE__TRYRUN_OUTPUT=
    mkdir -p "$out/include/curl"
    cp include/curl/*.h "$out/include/curl"
    cp built/lib/libcurl.a "$out/lib"
}

# For zip, tar and gzip; Debian's archive wants every other compressor, and libxml2.
recipe_libarchive() {
    enter_source libarchive
    cmake_build archive_static -DENABLE_{TAR,CPIO,CAT,TEST,WERROR,ACL,XATTR,ICONV}=OFF \
        -DENABLE_{OPENSSL,LIBB2,LZ4,LZMA,ZSTD,BZip2,LIBXML2,EXPAT,CNG}=OFF -DPOSIX_REGEX_LIB=LIBC
    cp libarchive/archive.h libarchive/archive_entry.h "$out/include"
    cp built/libarchive/libarchive.a "$out/lib"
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

# The C library with Debian's security updates, which the cross compiler's own copy lacks; the
# licences that Debian's copyright files refer to; and meson's cross file.
recipe_toolchain() {
    unpack_binary libc6-dev
    mkdir -p "$out/libc"
    cp "root/usr/lib/$triplet/libc.a" "$out/libc"
    record gcc "$($CC -dumpfullversion)" "/usr/share/doc/gcc-$($CC -dumpversion)-base/copyright"
    cp /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3} "$out/licenses"
    cat >"$out/cross.ini" <<END
[binaries]
c = '$triplet-gcc'
ar = '$triplet-ar'
strip = '$triplet-strip'

[host_machine]
system = 'linux'
cpu_family = '$cpu'
cpu = '$cpu'
endian = 'little'
END
}
