# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets platform, os, cpu and out
# Writes what build systems read of a kit: the pkg-config files and meson's cross file.

# Writes standard input to a file, unless it holds that already: a newer time would make every
# build that uses the kit configure again.
update() {
    local text
    text=$(cat)
    mkdir -p "$(dirname "$1")"
    [ "$text" = "$(cat "$1" 2>/dev/null)" ] || echo "$text" >"$1"
}

# Prints a source package's version without what Debian adds.
upstream_version() {
    sed -E 's/^\S+ ([0-9]+:)?([0-9.]*[0-9]).*/\2/' "$out/versions/$1"
}

# describe_library NAME VERSION LIBS [CFLAGS [VARIABLE=VALUE]]
# A kit has only archives, so nothing is private.
describe_library() {
    update "$out/lib/pkgconfig/$1.pc" <<END
prefix=\${pcfiledir}/../..
libdir=\${prefix}/lib
includedir=\${prefix}/include
${5:-}

Name: $1
Description: $1 of libstack's kit for $platform
Version: ${2%%-*}
Libs: -L\${libdir} $3
Cflags: -isystem\${includedir} ${4:-}
END
}

# describe_libraries SYSTEM-LIBS MICROHTTPD-TLS-LIBS
describe_libraries() {
    local name package libs define
    while IFS='|' read -r name package libs define; do
        [ "$os" = windows ] || define=
        describe_library "$name" "$(upstream_version "$package")" "$libs $1 -pthread" "$define"
    done <<END
jansson|jansson|-ljansson
libarchive|libarchive|-larchive -lz|-DLIBARCHIVE_STATIC
libcrypto|openssl|-lcrypto
libcurl|curl|-lcurl -lnghttp2 -lssl -lcrypto -lz|-DCURL_STATICLIB
libmicrohttpd|libmicrohttpd|-lmicrohttpd $2
libnghttp2|nghttp2|-lnghttp2|-DNGHTTP2_STATICLIB
libpcre2-8|pcre2|-lpcre2-8|-DPCRE2_STATIC
libprotobuf-c|protobuf-c|-lprotobuf-c
libssl|openssl|-lssl -lcrypto
libutf8proc|utf8proc|-lutf8proc|-DUTF8PROC_STATIC
msgpack|msgpack-c|-lmsgpackc|-DMSGPACK_DLLEXPORT=
openssl|openssl|-lssl -lcrypto
sqlite3|sqlite3|-lsqlite3
zlib|zlib|-lz
END
}

# describe_program FLAGS FILES: what makes an executable need only the system's own libraries.
describe_program() {
    # The files come first: after a -Wl flag, pkgconf does not escape a space in their path.
    describe_library stack-standalone 1 "$2 \${flags}" '' "flags=$1"
}

# Reads the sections that name the tools.
describe_machine() {
    update "$out/cross.ini" <<END
[constants]
kit = '$out'

$(cat)

[properties]
stack_kit = kit
pkg_config_libdir = kit / 'lib/pkgconfig'

[host_machine]
system = '$os'
cpu_family = '$cpu'
cpu = '$cpu'
endian = 'little'
END
}
