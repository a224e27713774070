# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets os, triplet and out
# The libraries that Debian has ready for Linux only. The small ones are compiled directly, since
# their configure scripts would take longer than their sources.

# archive NAME 'FLAGS' SOURCE...
archive() {
    # shellcheck disable=SC2086
    printf '%s\n' "${@:3}" | xargs -P "$(nproc)" -n 1 $CC $CFLAGS -DNDEBUG $2 -c
    rm -f "$out/lib/lib$1.a"
    $AR rcsD "$out/lib/lib$1.a" ./*.o
}

# Unless fdopen is a macro, zlib takes macOS for the classic Mac OS and defines it away.
recipe_zlib() {
    enter_source zlib
    archive z '-DHAVE_UNISTD_H -Dfdopen=fdopen' ./*.c
    cp zlib.h zconf.h "$out/include"
}

recipe_nghttp2() {
    enter_source nghttp2
    local version number flags='-DHAVE_ARPA_INET_H -DHAVE_CLOCK_GETTIME'
    [ "$os" != windows ] || flags='-DWIN32 -DHAVE_SYSINFOAPI_H -DHAVE_GETTICKCOUNT64'
    version=$(upstream_version nghttp2)
    # shellcheck disable=SC2086
    number=$(printf '0x%02x%02x%02x' ${version//./ })
    mkdir -p "$out/include/nghttp2"
    cp lib/includes/nghttp2/nghttp2.h "$out/include/nghttp2"
    sed "s/@PACKAGE_VERSION@/$version/; s/@PACKAGE_VERSION_NUM@/$number/" \
        lib/includes/nghttp2/nghttp2ver.h.in >"$out/include/nghttp2/nghttp2ver.h"
    archive nghttp2 "$flags -DHAVE_TIME_H -DNGHTTP2_STATICLIB -Ilib/includes -I$out/include" lib/*.c
}

recipe_jansson() {
    enter_source jansson
    sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' src/jansson_config.h.in \
        >src/jansson_config.h
    printf '#define %s 1\n' HAVE_{STDINT_H,UNISTD_H,FCNTL_H,SCHED_H,SYS_TIME_H,ATOMIC_BUILTINS} \
        HAVE_{SCHED_YIELD,OPEN,CLOSE,READ,GETPID,GETTIMEOFDAY} USE_{URANDOM,WINDOWS_CRYPTOAPI} \
        >src/jansson_private_config.h
    archive jansson '-DHAVE_CONFIG_H -D__USE_MINGW_ANSI_STDIO=1 -Isrc' src/*.c
    cp src/jansson.h src/jansson_config.h "$out/include"
}

recipe_protobuf_c() {
    enter_source protobuf-c
    archive protobuf-c '' protobuf-c/protobuf-c.c
    mkdir -p "$out/include/protobuf-c"
    cp protobuf-c/protobuf-c.h "$out/include/protobuf-c"
}

recipe_msgpack() {
    enter_source msgpack-c
    local header
    for header in pack_template.h sysdep.h; do
        sed 's/@MSGPACK_ENDIAN_BIG_BYTE@/0/; s/@MSGPACK_ENDIAN_LITTLE_BYTE@/1/' \
            "cmake/$header.in" >"include/msgpack/$header"
    done
    archive msgpackc '-DMSGPACK_DLLEXPORT= -Iinclude' src/*.c
    cp -R include/. "$out/include"
}

recipe_sqlite() {
    enter_source sqlite3
    mkdir built
    cd built || return
    make -f ../Makefile.linux-gcc TOP=.. BCC=gcc sqlite3.c
    local flags
    flags=$(echo -DSQLITE_{THREADSAFE=1,SECURE_DELETE,OMIT_LOAD_EXTENSION,OMIT_JSON} \
        -DSQLITE_{ENABLE_LOCKING_STYLE=0,WITHOUT_ZONEMALLOC} -DHAVE_USLEEP)
    rm -f ./*.o
    archive sqlite3 "$flags" sqlite3.c
    cp sqlite3.h "$out/include"
}

# Without HTTPS, for which GnuTLS, Nettle and GMP would have to be compiled too.
recipe_microhttpd() {
    enter_source libmicrohttpd
    ./configure --host="$triplet" --enable-static --without-gnutls \
        --disable-{shared,maintainer-mode,dependency-tracking,nls,doc,examples,curl,https} \
        --disable-{bauth,dauth,postprocessor,httpupgrade,sendfile,thread-names,epoll}
    make -C src/microhttpd libmicrohttpd.la
    cp src/include/microhttpd.h "$out/include"
    cp src/microhttpd/.libs/libmicrohttpd.a "$out/lib"
}

prepare_ported_libraries() {
    step recipe_openssl configure_openssl
    local library
    for library in zlib nghttp2 jansson protobuf_c msgpack; do step "recipe_$library" archive; done
    step recipe_curl build_curl cmake_build recipe_openssl
    step recipe_libarchive build_libarchive cmake_build
    step recipe_pcre2 cmake_build
    step recipe_microhttpd
    step recipe_sqlite archive
}
