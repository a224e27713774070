# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets os, cpu and out
# The libraries that are compiled for every platform. A recipe starts in an empty folder and leaves
# headers in $out/include and archives in $out/lib. No path of this machine may end up in an
# archive, or releases would differ between machines.
#
# The system's file defines set_flags, configure_openssl, build_curl, build_libarchive and
# prepare_libraries.

# cmake_build TARGET [OPTION...]
cmake_build() {
    cmake -S . -B built -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-DNDEBUG \
        -DCMAKE_SYSTEM_NAME="${os^}" -DCMAKE_SYSTEM_PROCESSOR="$cpu" \
        -DCMAKE_C_FLAGS="$CFLAGS -ffile-prefix-map=$PWD=." \
        -DCMAKE_FIND_ROOT_PATH="$out" -DCMAKE_PREFIX_PATH=/ \
        -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY -DBUILD_SHARED_LIBS=OFF "${@:2}"
    ninja -C built -j "$(nproc)" "$1"
}

# Without the algorithms and protocols that TLS 1.2 and 1.3 have no use for: every provider carries
# this library, and sets up its algorithm tables at each launch.
recipe_openssl() {
    enter_source openssl
    configure_openssl enable-ec_nistp_64_gcc_128 \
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
    build_curl -DHTTP_ONLY=ON -DBUILD_{CURL_EXE,TESTING}=OFF -DCURL_USE_OPENSSL=ON \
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
    build_libarchive -DENABLE_{TAR,CPIO,CAT,TEST,WERROR,ACL,XATTR,ICONV}=OFF \
        -DENABLE_{OPENSSL,LIBB2,LZ4,LZMA,ZSTD,BZip2,LIBXML2,EXPAT,CNG}=OFF -DPOSIX_REGEX_LIB=LIBC
    cp libarchive/archive.h libarchive/archive_entry.h "$out/include"
    cp built/libarchive/libarchive.a "$out/lib"
}

# Without the compiler to machine code, which would double its size in every provider.
recipe_pcre2() {
    enter_source pcre2
    cmake_build pcre2-8-static -DPCRE2_{BUILD_PCRE2GREP,BUILD_TESTS,SUPPORT_JIT}=OFF
    cp built/pcre2.h "$out/include"
    cp built/libpcre2-8.a "$out/lib"
}

recipe_utf8proc() {
    enter_source utf8proc
    cmake_build utf8proc -DUTF8PROC_ENABLE_TESTING=OFF
    cp utf8proc.h "$out/include"
    cp built/libutf8proc.a "$out/lib"
}
