#!/usr/bin/env bash
# Builds the Debian packages from a copy of the source, for ./release.sh --debian.
#
# usage: pkgconfig/debian/build.sh ABSOLUTE-FOLDER
set -euo pipefail
cd "$(dirname "$0")/../.."
output=${1:?}

# As Debian's own tools do, this takes DEBEMAIL with or without a name.
name=${DEBFULLNAME:-} address=${DEBEMAIL:-}
if [[ $address =~ ^(.*[^ ])\ +\<(.*)\>$ ]]; then
    name=${name:-${BASH_REMATCH[1]}} address=${BASH_REMATCH[2]}
fi
maintainer="${name:-Unofficial build} <${address:-nobody@example.invalid}>"
form='^[^<>[:cntrl:]]+ <[^<>@[:space:]]+@[^<>@[:space:]]+>$'
if [[ ! $maintainer =~ $form ]]; then
    echo "release.sh: DEBFULLNAME must be one name, and DEBEMAIL one email address." >&2
    exit 2
fi

./setup.sh debian
version=$(sed -n "s/^  version: '\(.*\)',$/\1/p" meson.build)
# A source tarball has no commit to take the date from.
changed=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || stat -c %Y meson.build)}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=$work/libstack-${version:?meson.build names no version}
mkdir "$source"
cp -R CHANGELOG.md meson.build meson_options.txt docs include lib pkgconfig proto provider tests \
    "$source"
cd "$source"
mv pkgconfig/debian .

control=$(<debian/control.in)
printf '%s\n' "${control/@maintainer@/"$maintainer"}" >debian/control
cat >debian/changelog <<END
libstack ($version-1) unstable; urgency=medium

  * Package libstack $version. The upstream changelog has the upgrade steps.

 -- $maintainer  $(date --utc --rfc-email --date "@$changed")
END

dpkg-buildpackage --build=binary --no-sign
mkdir -p "$output"
cp "$work"/*.{deb,buildinfo,changes} "$output"
echo "The packages are in $output"
