"""What ./release.sh writes for the five platforms."""
import hashlib

import pytest

from support.inspection import assert_needs_only_its_system
from support.packaging import PLATFORMS, PROGRAMS, PROVIDERS, make_release, run, unpack
from support.registry_lock import assert_locks_for_all_platforms

pytestmark = [pytest.mark.standalone, pytest.mark.release, pytest.mark.slow]

EVERYWHERE = {"curl", "jansson", "libarchive", "libmicrohttpd", "msgpack-c", "nghttp2", "openssl",
              "pcre2", "protobuf-c", "sqlite3", "utf8proc", "zlib"}
ONLY_ON = {"linux": {"gcc", "glibc", "gmp", "gnutls28", "nettle"},
           "windows": {"gcc-mingw-w64", "mingw-w64"},
           "darwin": {"zig"}}


def digests(folder):
    """Of all but the signatures and their key."""
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in folder.rglob("*") if path.is_file() and path.suffix not in (".sig", ".asc")}


def test_two_release_builds_are_byte_identical(request, kits_prepared, tmp_path):
    checkout = tmp_path / "another" / "place"
    second = make_release(checkout, "077", ["--unsigned"], TZ="JST-9", LC_ALL="C")
    # Asked for only now, so that the other worker can make it meanwhile.
    first = request.getfixturevalue("our_release")
    assert digests(first) == digests(second)
    assert len(digests(first)) == len(PROVIDERS) * (len(PLATFORMS) + 2) + len(PLATFORMS) + 1

    refusal = run("./release.sh", "--unsigned", cwd=checkout, code=1)
    assert "is not empty" in refusal and digests(first) == digests(second)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_program_needs_only_its_system(our_release, platform, tmp_path):
    unpack(our_release, platform, tmp_path)
    programs = [*tmp_path.glob("stackctl/bin/*"), *tmp_path.glob("*/terraform-provider-*")]
    names = [path.name.partition("_v")[0].removesuffix(".exe") for path in programs]
    assert sorted(names) == PROGRAMS
    for path in programs:
        assert (path.suffix == ".exe") == platform.startswith("windows")
        assert_needs_only_its_system(path, platform)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_archive_has_the_platforms_licences(our_release, platform, tmp_path):
    unpack(our_release, platform, tmp_path)
    lists = [tmp_path / name / f"licenses/packages-{platform}.txt" for name in PROVIDERS]
    for listing in (*lists, tmp_path / "stackctl/share/doc/libstack/licenses/packages.txt"):
        packages = {line.split()[0] for line in listing.read_text().splitlines()}
        assert packages == EVERYWHERE | ONLY_ON[platform.partition("_")[0]]
        for name in packages:
            assert b"copyright" in listing.with_name(f"{name}.txt").read_bytes().lower()


def test_stackctl_comes_in_the_archive_that_each_system_opens(our_release, tmp_path):
    sums = run("sh", "-c", "sha256sum --check ./*SHA256SUMS", cwd=our_release / "stackctl")
    for platform in PLATFORMS:
        assert f"_{platform}.{'zip' if platform.startswith('windows') else 'tar.gz'}: OK" in sums
        share = unpack(our_release / "stackctl", platform, tmp_path / platform) / "stackctl/share"
        assert (share / "man/man1/stackctl.1").is_file()
        assert (share / "powershell/stackctl.ps1").is_file()


def test_terraform_locks_the_release_for_all_platforms(our_release, tf, tmp_path):
    assert_locks_for_all_platforms(tf, tmp_path,
                                   {f"acme/{name}": our_release / name for name in PROVIDERS})
