"""A chroot in which only a static executable can run."""
import os
import shutil
import subprocess

import pytest

from support.packaging import run
from support.paths import clean_env, missing

HOST = "control-plane.test"


class Jail:
    """A root folder with the executables, /tmp and two files in /etc: no loader, no library."""

    def __init__(self, root, prefix, emulator):
        self.root = root
        shutil.copytree(prefix / "bin", root / "bin")
        (root / "tmp").mkdir()
        self.write("etc/hosts", f"127.0.0.1 {HOST}\n")
        self.write("etc/resolv.conf", "")
        enter = [] if os.geteuid() == 0 else [shutil.which("unshare"), "--map-root-user"]
        self.enter = [*enter, shutil.which("chroot", path="/usr/sbin:/usr/bin:/sbin")]
        if subprocess.run([*self.enter, "/", "true"], capture_output=True).returncode:
            pytest.skip("chroot needs root or user namespaces")
        self.enter.append(str(root))
        if emulator:
            shutil.copy(shutil.which(emulator) or missing(emulator), root / "qemu")
            self.enter.append("/qemu")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def run(self, program, *arguments, code=0, **env):
        return run(*self.enter, f"/bin/{program}", *arguments, env=clean_env(**env), code=code)

    def read_config(self, server, **options):
        return self.run("stackctl", "config", "--api-url", f"https://{HOST}:{server.server_port}",
                        "--phone-home-id", "phone-home-id", **options)
