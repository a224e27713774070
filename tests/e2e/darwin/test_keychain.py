"""Whom the Keychain's trust settings make us trust, through real handshakes."""
import pytest

from support.authorities import Certificate
from support.control_plane import stackctl
from support.mock_server import MockServer
from support.stack_provider import config_path, config_reply

ROOT, AS_ROOT, DENY, UNSPECIFIED = (f"Result={number}" for number in (1, 2, 3, 4))


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    """The server's issuer is `middle`, which it sends along."""
    folder = tmp_path_factory.mktemp("pki")
    root = Certificate(folder)
    middle = Certificate(folder, root)
    server = middle.server()
    server.pem.write_text(server.pem.read_text() + middle.crt.read_text())
    padded = Certificate(folder, serial="0x7f01020304")
    padded.der.write_bytes(padded.der.read_bytes().replace(b"\2\5\x7f\1", b"\2\5\0\1"))
    return {"root": root, "middle": middle, "server": server, "other": Certificate(folder),
            "padded": padded}


@pytest.fixture
def trusts(pki, like_macos):
    """Each entry is "DOMAIN NAME SETTING...". With None, there is no framework."""
    def ask(entries, **env):
        if entries is not None:
            env["KEYCHAIN"] = "\n".join(" ".join([domain, str(pki[name].der), *settings])
                                        for domain, name, *settings in map(str.split, entries))
        done = stackctl("config", "--install-id", "inl1", code=None, env={
            **like_macos, "NUON_API_URL": server.url, "NUON_API_TOKEN": "FAKE-token", **env})
        assert done.returncode >= 0
        assert done.returncode == 0 or "certificate is not trusted" in done.stderr, done.stderr
        return done.returncode == 0

    with MockServer(pki["server"].pem) as server:
        server.on(config_path("inl1"), config_reply())
        yield ask


@pytest.mark.parametrize("trusted, entries", [
    (False, []),
    (True, ["system root"]),
    (True, ["admin root"]),
    (True, ["user root"]),
    (True, [f"admin root Policy=ssl,{ROOT}"]),
    (True, ["admin root Policy=ssl"]),
    (True, [f"user middle {AS_ROOT}"]),
    (True, [f"user root Policy=smime,{DENY} {UNSPECIFIED} Policy=ssl,{ROOT}"]),
    (False, [f"user root Policy=smime,{ROOT}"]),
    (False, [f"user root {UNSPECIFIED}"]),
    (False, [f"user root Policy=ssl,PolicyString=elsewhere.test,{ROOT}"]),
    (False, [f"user root Application=Safari,{ROOT}"]),
    (False, [f"user root Policy=ssl,{DENY}", "admin root", "system root"]),
    (False, [f"admin root {DENY}", "system root"]),
    (False, ["admin root unreadable", "system root"]),
    (False, ["admin root Result=99", "system root"]),
    (True, ["user root", f"admin root {DENY}"]),
    (True, [f"user root Policy=smime,{DENY}", f"admin root {UNSPECIFIED}", "system root"]),
    (True, ["admin padded", "system root"]),
])
def test_trust_settings(trusts, trusted, entries):
    assert trusts([*entries, "system other"]) == trusted


def test_files_of_certificates_beside_the_keychain(trusts, pki, tmp_path):
    ours, other = pki["root"].crt, pki["other"].crt
    assert trusts(["system other"], SSL_CERT_FILE=ours)
    assert trusts([f"user root {DENY}", "system other"], NUON_CA_FILE=ours)
    assert trusts(["system root"], SSL_CERT_FILE=other)
    assert trusts(["system root"], SSL_CERT_DIR=tmp_path)
    assert not trusts(["system root"], SSL_CERT_FILE=other, SSL_CERT_DIR=tmp_path)
    assert not trusts(["system root"], NUON_CA_FILE=other)


def test_a_keychain_that_cannot_be_read_leaves_the_files(trusts, pki):
    assert trusts(None, SSL_CERT_FILE=pki["root"].crt)
    assert not trusts(None)
    assert trusts(["user root"])
