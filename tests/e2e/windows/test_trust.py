"""The stack provider over HTTPS, with roots from the Windows store and from files."""
import hashlib
import shutil
import ssl
import uuid
from contextlib import contextmanager

import pytest

from support import wine
from support.authorities import Certificate
from support.control_plane import ControlPlane
from support.mock_server import MockServer
from support.paths import EXAMPLES
from support.self_signed import self_signed
from support.stack_provider import config_path, config_reply

STORES = "HKLM\\Software\\Microsoft\\SystemCertificates"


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
def in_the_store(tool, certificate, store="Root"):
    der = certificate.with_suffix(".der")
    der.write_bytes(ssl.PEM_cert_to_DER_cert(certificate.read_text()))
    wine.run(tool, "store", store, der)
    try:
        yield
    finally:
        key = hashlib.sha1(der.read_bytes()).hexdigest()
        wine.run("reg", "delete", f"{STORES}\\{store}\\Certificates\\{key}", "/f")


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


def trusts(certificate):
    """Whether a server is trusted that sends this certificate alone."""
    with MockServer(certificate.pem) as server:
        server.on(config_path("inl1"), config_reply())
        done = wine.run(wine.installed("stackctl"), "config", "--install-id", "inl1", code=None,
                        env={"NUON_API_URL": server.url, "NUON_API_TOKEN": "FAKE-token"})
    assert done.returncode == 0 or "certificate is not trusted" in done.stderr, done.stderr
    return done.returncode == 0


def test_an_intermediate_in_the_store_leads_to_a_root_and_is_none(tool, tmp_path):
    root = Certificate(tmp_path)
    middle = Certificate(tmp_path, root)
    server = middle.server()
    with in_the_store(tool, root.crt):
        assert not trusts(server)
        with in_the_store(tool, middle.crt, "CA"):
            assert trusts(server)
    with in_the_store(tool, middle.crt, "CA"):
        assert not trusts(server)
        with in_the_store(tool, root.crt, "CA"):
            assert not trusts(server) and not trusts(root.server())


def test_the_limits_of_a_root_hold_through_an_intermediate_in_the_store(tool, tmp_path):
    root = Certificate(tmp_path, None, "nameConstraints=permitted;IP:192.0.2.0/255.255.255.0")
    middle = Certificate(tmp_path, root)
    with in_the_store(tool, root.crt), in_the_store(tool, middle.crt, "CA"):
        assert not trusts(middle.server())
