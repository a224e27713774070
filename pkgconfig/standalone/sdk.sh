# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets out and tree
# Adds this tree's libstack and SDK to a kit, as static libraries.

# Prints a digest of all that they are made from.
sdk_sources() {
    (cd "$tree" && find meson.build meson_options.txt include lib/{plugin,stack,util} pkgconfig \
        proto -type f -print0 | sort -z | xargs -0 sha256sum)
    cat "$out/packages.txt"
}

recipe_sdk() {
    env -u CC -u CFLAGS -u PKG_CONFIG_LIBDIR meson setup built "$tree" \
        --cross-file "$out/cross.ini" -Ddebug=false -Ddefault_library=static \
        -Dsdk=enabled -Dstackctl=disabled -Dtests=disabled \
        -Dc_args="['-ffile-prefix-map=$(realpath -m --relative-to built "$tree")/=']"
    local archives=(lib/stack/libstack.a lib/plugin/libstack-plugin.a
        lib/plugin/rest/libstack-plugin-rest.a)
    ninja -C built -j "$(nproc)" "${archives[@]}"
    cp "${archives[@]/#/built/}" "$out/lib"
    rm -rf "$out/include/stack"
    cp -R "$tree/include/stack" "$out/include"
    build_program_objects

    # -isystem, so that a later build of this tree prefers its own headers.
    local name
    for name in libstack libstack-plugin libstack-plugin-rest; do
        # shellcheck disable=SC2016 # pkg-config expands this
        sed -e 's|^prefix=.*|prefix=${pcfiledir}/../..|' -e '/^Cflags:/ s/ -I/ -isystem/' \
            "built/pkgconfig/$name.pc" | update "$out/lib/pkgconfig/$name.pc"
    done
}
