import subprocess

import pytest

from support.control_plane import ControlPlane


@pytest.fixture
def plane(tmp_path):
    with ControlPlane(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed certificate for the loopback host, and its key."""
    folder = tmp_path_factory.mktemp("tls")
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-days", "2", "-subj", "/CN=localhost", "-keyout", "key.pem", "-out", "cert.pem",
         "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"],
        cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem", folder / "key.pem"


@pytest.fixture
def tls_plane(tmp_path, certificate):
    cert, key = certificate
    with ControlPlane(tmp_path, "--tls-cert-file", cert, "--tls-key-file", key) as running:
        yield running
