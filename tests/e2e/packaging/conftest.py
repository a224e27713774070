import fcntl
import os
import shutil
import tempfile

import pytest

from support.control_plane import ControlPlane
from support.jail import HOST
from support.packaging import copy_checkout, make_release, run
from support.paths import EXAMPLES, clean_env
from support.registry import Keyring


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """As on the public web: an RSA authority that signs for one host name. And a stranger."""
    folder = tmp_path_factory.mktemp("certificates")
    create = ["openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048"]
    for name in ("ca", "stranger"):
        run(*create, "-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem",
            cwd=folder)
    run(*create, "-subj", f"/CN={HOST}", "-addext", f"subjectAltName=DNS:{HOST}", "-CA", "ca.pem",
        "-CAkey", "ca.key", "-keyout", "host.key", "-out", "host.pem", cwd=folder)
    (folder / "server.pem").write_text((folder / "host.pem").read_text()
                                       + (folder / "host.key").read_text())
    return folder


@pytest.fixture
def bundle(certificates):
    return (certificates / "stranger.pem").read_text() + (certificates / "ca.pem").read_text()


@pytest.fixture
def plane(tmp_path):
    with ControlPlane(tmp_path) as running:
        shutil.copytree(EXAMPLES / "configs", running.configs, dirs_exist_ok=True)
        yield running


@pytest.fixture(scope="session")
def kits_prepared():
    if "STACK_TESTING_RELEASE" not in os.environ:
        pytest.skip("run ./test.sh release")


@pytest.fixture(scope="session")
def signer():
    """The options that sign a release, and the environment that they need."""
    with tempfile.TemporaryDirectory(prefix="gpg-") as home:
        keyring = Keyring(home)
        yield ["--signing-key", keyring.add_key("releases@example.test", "rsa2048")], keyring.env
        keyring.close()


def made_once(tmp_path_factory, name, make):
    """The folder that make(folder) creates. That takes minutes, so pytest's workers share one."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    folder, done = shared / name, shared / f"{name}.done"
    with open(shared / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            make(folder)
            done.touch()
    assert done.exists(), "./release.sh failed in another test"
    return folder


@pytest.fixture(scope="session")
def our_release(kits_prepared, signer, tmp_path_factory):
    """What ./release.sh writes."""
    def make(checkout):
        make_release(checkout, "022", signer[0], TZ="UTC0", **signer[1])

    return made_once(tmp_path_factory, "release", make) / "build" / "release"


@pytest.fixture(scope="session")
def debian_packages(tmp_path_factory):
    """What ./release.sh --debian writes, with no kit and no maintainer."""
    def make(folder):
        checkout = copy_checkout(folder / "checkout")
        before = set(checkout.rglob("*"))
        run("sh", "-c", "umask 077 && checkout/release.sh --debian 'the packages'", cwd=folder,
            env=clean_env(STACK_TOOLS=folder / "no tools", DEBFULLNAME="", DEBEMAIL=""))
        assert set(checkout.rglob("*")) == before

    return made_once(tmp_path_factory, "debian", make) / "the packages"
