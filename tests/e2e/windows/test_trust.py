"""The stack provider over HTTPS, with roots from the Windows store and from files."""
import hashlib
import shutil
import ssl
import uuid
from contextlib import contextmanager

import pytest

from support import wine
from support.control_plane import ControlPlane
from support.paths import EXAMPLES
from support.self_signed import self_signed

ROOTS = "HKLM\\Software\\Microsoft\\SystemCertificates\\Root\\Certificates\\"


@pytest.fixture
def identity(tmp_path):
    """With a name of its own, since all the tests share one store."""
    return self_signed(tmp_path, name=uuid.uuid4().hex)


@pytest.fixture
def plane(tf, tmp_path, identity):
    with ControlPlane(tmp_path, "--tls-cert-file", identity[0],
                      "--tls-key-file", identity[1]) as running:
        shutil.copytree(EXAMPLES / "configs", running.configs, dirs_exist_ok=True)
        for source in (EXAMPLES / "gcp").glob("*.tf"):
            shutil.copy(source, tf.dir)
        assert running.url.startswith("https://")
        tf.env.update(NUON_API_URL=running.url, TF_VAR_install_id="inl-gcp",
                      NUON_API_TOKEN_FILE=wine.windows_path(running.token_file))
        yield running


@contextmanager
def in_the_store(tool, certificate):
    der = certificate.with_suffix(".der")
    der.write_bytes(ssl.PEM_cert_to_DER_cert(certificate.read_text()))
    wine.run(tool, "trust", der)
    try:
        yield
    finally:
        wine.run("reg", "delete", ROOTS + hashlib.sha1(der.read_bytes()).hexdigest(), "/f")


def assert_refused(tf, **variables):
    assert "certificate is not trusted" in tf.plan(code=1, env=variables).text


def test_the_gcp_example_applies_changes_and_destroys(tf, plane, identity, tool):
    assert_refused(tf)
    assert "/v1/" not in plane.log()
    with in_the_store(tool, identity[0]):
        tf.apply()
        tf.apply("-var=network_name=日本")
        assert "delete failed" not in tf.destroy("-var=network_name=日本").text
    assert [(report["request_type"], report["body"]["network_name"])
            for report in plane.reports()] == [
        ("Create", "main"), ("Update", "日本"), ("Delete", "日本")]
    assert_refused(tf)


def test_files_of_certificates_beside_the_store(tf, plane, identity, tool, tmp_path):
    (tmp_path / "other").mkdir()
    ours, folder = wine.windows_path(identity[0]), wine.windows_path(tmp_path / "other")
    other = wine.windows_path(self_signed(tmp_path / "other", name="other")[0])
    tf.plan(env={"NUON_CA_FILE": ours})
    tf.plan(env={"SSL_CERT_FILE": ours})
    tf.plan(env={"SSL_CERT_DIR": f"{folder};{wine.windows_path(tmp_path)}"})
    assert_refused(tf, SSL_CERT_FILE=other)
    with in_the_store(tool, identity[0]):
        tf.plan(env={"SSL_CERT_FILE": other})
        tf.plan(env={"SSL_CERT_DIR": folder})
        assert_refused(tf, NUON_CA_FILE=other)
        assert_refused(tf, SSL_CERT_FILE=other, SSL_CERT_DIR=folder)
