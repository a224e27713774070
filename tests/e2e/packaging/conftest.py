import fcntl
import os
import tempfile

import pytest

from support.jail import HOST
from support.packaging import make_release, run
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


@pytest.fixture(scope="session")
def our_release(kits_prepared, signer, tmp_path_factory):
    """What ./release.sh writes. It takes minutes, so pytest's workers share one."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    checkout, done = shared / "release", shared / "release.done"
    with open(shared / "release.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not checkout.exists():
            make_release(checkout, "022", signer[0], TZ="UTC0", **signer[1])
            done.touch()
    assert done.exists(), "./release.sh failed in another test"
    return checkout / "build" / "release"
