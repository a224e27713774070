"""A clean Debian of this machine's release, from this machine's apt sources."""
import os
import platform
import re
import shutil

import pytest

from support.packaging import run
from support.paths import TOOLS, clean_env, missing

SOURCE_FIELDS = "$(REPO_URI) $(RELEASE) $(COMPONENT)"
# The tests add nothing else, so a library that no package depends on is missed.
TOOLCHAIN = "gcc,libc6-dev,pkgconf,cmake,ninja-build,ca-certificates"


def apt_settings():
    """How this machine reaches its mirrors."""
    dump = run("apt-config", "dump", "Acquire")
    return "".join(re.findall(r"(?im)^Acquire::(?:Check-|https?::Proxy).*\n", dump))


def cached_archive():
    codename = platform.freedesktop_os_release()["VERSION_CODENAME"]
    archive = TOOLS.resolve() / "debian" / f"{codename}.tar"
    if not archive.exists():
        targets = run("apt-get", "indextargets", "--no-release-info", "--format", SOURCE_FIELDS)
        sources = set(re.findall(rf"(?m)^\S*debian\S* {codename}(?:-\w+)? main$", targets))
        assert sources, "apt has no source for Debian itself"
        archive.parent.mkdir(exist_ok=True)
        partial = archive.with_suffix(".partial.tar")
        mmdebstrap = shutil.which("mmdebstrap") or missing("mmdebstrap", "debian-test")
        run("unshare", "--mount", mmdebstrap, "--variant=apt", f"--include={TOOLCHAIN}",
            f"--aptopt={apt_settings()}", codename, partial,
            *(f"deb {source}" for source in sorted(sources)), env=os.environ)
        partial.rename(archive)
    return archive


class DebianRoot:
    def __init__(self, path):
        if os.geteuid() != 0:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("installing packages needs root")
        self.path = path
        path.mkdir()
        run("tar", "--extract", "--file", cached_archive(), "--directory", path)
        for name in ("hosts", "resolv.conf"):
            shutil.copy(f"/etc/{name}", path / "etc")

    def run(self, script, code=0, **env):
        """Its one mount is private and ends with it, as do its processes."""
        plain = {name: clean_env()[name] for name in ("CHECKPOINT_DISABLE", "NUON_API_URL")}
        return run("unshare", "--mount", "--pid", "--kill-child", f"--mount-proc={self.path}/proc",
                   "chroot", self.path, "sh", "-ec", script, code=code,
                   env={**plain, "PATH": "/usr/sbin:/usr/bin", "HOME": "/root", **env})

    def apt(self, arguments):
        proxies = {name: value for name, value in os.environ.items() if name.endswith("_proxy")}
        self.run("apt-get -qq -o Acquire::Retries=3 -o Dpkg::Options::=--force-unsafe-io "
                 f"--no-install-recommends {arguments}",
                 DEBIAN_FRONTEND="noninteractive", **proxies)

    def files(self):
        """Outside of what apt and the tests write to."""
        return set(self.run("find /etc /opt /usr").splitlines())
