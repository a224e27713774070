import pytest

from support.control_plane import ControlPlane
from support.self_signed import self_signed


@pytest.fixture
def plane(tmp_path):
    with ControlPlane(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def tls_plane(tmp_path, certificate):
    cert, key = certificate
    with ControlPlane(tmp_path, "--tls-cert-file", cert, "--tls-key-file", key) as running:
        yield running
