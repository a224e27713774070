# shellcheck shell=bash disable=SC2154 # prepare-standalone.sh sets arch, out and work
# Fetches Debian's packages through an apt state of its own, and records their licences.

apt_options=(-o Dir::Etc::SourceList="$work/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$work/apt/lists" -o Dir::State::Status=/dev/null
    -o Dir::Cache="$work/apt/cache" -o APT::Architecture="$arch" -o APT::Architectures="$arch"
    -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3)

# Reads the mirrors that the system uses for Debian itself, with their source packages.
# The main archive comes first, since apt tries only the first that lists a source version.
update_lists() {
    local codename options='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
    # shellcheck disable=SC1091
    codename=$(. /etc/os-release && echo "$VERSION_CODENAME")
    mkdir -p "$work/apt/lists/partial" "$work/apt/cache/archives/partial"
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
        grep -E "debian.* $codename(-updates|-security)? main$" | sort -ur |
        sed "s|.*|deb $options &\ndeb-src $options &|" >"$work/apt/sources.list"
    apt-get "${apt_options[@]}" -qq update
}

# fetch download|source PACKAGE
# A mirror can list a version before it holds the files. The next older one then serves, and a note
# says so at every run and in every release, since it may lack a security fix.
fetch() {
    local list=Packages versions version
    [ -d "$work/apt" ] || update_lists
    [ "$1" = download ] || list=Sources
    mapfile -t versions < <(apt-cache "${apt_options[@]}" madison "$2" |
        awk -v list=$list '$NF == list { print $3 }' | sort -urV)
    rm -f "$out/outdated/$2"
    for version in "${versions[@]}"; do
        apt-get "${apt_options[@]}" -qq -o APT::Get::Only-Source=true "$1" "$2=$version" && return
        echo "$2 is older than ${versions[0]}, which the mirror lists but did not serve" \
            >"$out/outdated/$2"
    done
    return 1
}

# record NAME VERSION COPYRIGHT-FILE
record() {
    cp -L "$3" "$out/licenses/$1.txt"
    echo "$1 $2" >"$out/versions/$1"
}

# Unpacks a binary package into ./root, and records its source package.
# shellcheck disable=SC2016 # dpkg expands these
unpack_binary() {
    fetch download "$1"
    dpkg-deb -x "$1"_*.deb root
    local name
    name=$(dpkg-deb -W --showformat '${source:Package}' "$1"_*.deb)
    record "$name" "$(dpkg-deb -W --showformat '${source:Version}' "$1"_*.deb)" \
        "root/usr/share/doc/$1/copyright"
}

# Unpacks a source package with Debian's patches applied, and enters it.
enter_source() {
    fetch source "$1"
    cd "$(dirname "$(echo ./*/debian)")" || return
    record "$1" "$(dpkg-parsechangelog -S Version)" debian/copyright
    SOURCE_DATE_EPOCH=$(dpkg-parsechangelog -S Timestamp)
    export SOURCE_DATE_EPOCH
}
