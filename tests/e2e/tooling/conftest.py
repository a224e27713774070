import shutil
import subprocess
import tempfile

import pytest

from support.compiler import build_env
from support.control_plane import stackctl
from support.paths import missing
from support.registry import Keyring, small_release
from support.self_signed import self_signed


@pytest.fixture(scope="session")
def keyring():
    if not shutil.which("gpg"):
        missing("gpg")
    with tempfile.TemporaryDirectory(prefix="gpg-") as home:
        ring = Keyring(home)
        yield ring
        ring.close()


@pytest.fixture(scope="session")
def key(keyring):
    return keyring.add_key("releases@example.test", "rsa2048")


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def release(tmp_path, keyring, key):
    return small_release(tmp_path, keyring, key, platforms=["linux_amd64", "darwin_arm64"])


@pytest.fixture
def registry(tmp_path):
    return tmp_path / "registry"


@pytest.fixture
def module(tmp_path):
    folder = tmp_path / "network"
    folder.mkdir()
    (folder / "main.tf").write_text('output "name" {\n  value = "first"\n}\n')
    return folder


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """What `provider new acme/pets` writes, built in build/."""
    parent = tmp_path_factory.mktemp("new project")
    stackctl("provider", "new", "acme/pets", cwd=parent)
    folder = parent / "terraform-provider-pets"
    for command in (["setup", "build", "-Dwerror=true"], ["compile", "-C", "build"]):
        subprocess.run(["meson", *command], cwd=folder, env=build_env(), check=True)
    return folder


@pytest.fixture
def pets(project):
    return project / "build" / "terraform-provider-pets"
