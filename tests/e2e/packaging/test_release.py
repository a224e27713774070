"""./release.sh, run twice."""
import hashlib
import os
import tarfile
import zipfile

import pytest

from support.packaging import PROVIDERS, copy_checkout, run
from support.paths import TOOLS, clean_env

pytestmark = [pytest.mark.standalone, pytest.mark.release, pytest.mark.slow]


def release(folder, umask, **env):
    checkout = copy_checkout(folder)
    run("sh", "-c", f"umask {umask} && ./release.sh --unsigned", cwd=checkout,
        env=clean_env(STACK_TOOLS=TOOLS.resolve(), CCACHE_DISABLE=1, **env))
    return checkout / "build" / "release"


def digests(folder):
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in folder.rglob("*") if path.is_file()}


def test_two_release_builds_are_byte_identical(tmp_path):
    if "STACK_TESTING_RELEASE" not in os.environ:
        pytest.skip("run ./test.sh release")
    first = release(tmp_path / "one", "022", TZ="UTC0")
    second = release(tmp_path / "another" / "place", "077", TZ="JST-9", LC_ALL="C")
    assert digests(first) == digests(second)

    for arch, machine in (("amd64", 62), ("arm64", 183)):
        for provider in PROVIDERS:
            (path,) = (first / provider).glob(f"terraform-provider-{provider}_*_linux_{arch}.zip")
            with zipfile.ZipFile(path) as archive:
                (program,) = [name for name in archive.namelist() if name.startswith("terraform-")]
                assert archive.read(program)[18] == machine
                assert {"licenses/packages.txt", "licenses/openssl.txt"} <= set(archive.namelist())
        (path,) = (first / "stackctl").glob(f"stackctl_*_linux_{arch}.tar.gz")
        with tarfile.open(path) as archive:
            for program in ("stackctl", "terraform-credentials-stack"):
                assert archive.extractfile(f"bin/{program}").read()[18] == machine
            assert {"share/doc/libstack/licenses/gnutls28.txt",
                    "share/man/man1/stackctl.1"} <= set(archive.getnames())
    run("sh", "-c", "sha256sum --check ./*SHA256SUMS", cwd=first / "stackctl")

    refusal = run("./release.sh", "--unsigned", cwd=tmp_path / "one", code=1)
    assert "is not empty" in refusal and digests(first) == digests(second)
