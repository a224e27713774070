"""libstack over TLS: whom it trusts, client certificates and tunnels."""
import ctypes
import os
import select
import shutil
import socket
import ssl
import struct
import subprocess
import threading
from collections import namedtuple
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.mock_server import MockServer, Reply
from support.paths import EXAMPLES, clean_env

OK, TLS, LIMIT = 0, 7, 11
CONFIG, REPORT = "/v1/stacks/inl1/config", "/v1/stacks/inl1/phone-home"
Outcome = namedtuple("Outcome", "status subject message")


def openssl(*arguments):
    subprocess.run(["openssl", *arguments], check=True, capture_output=True)


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    """NAME.crt, NAME.key, and NAME.pem with both."""
    folder = tmp_path_factory.mktemp("pki")

    def issue(name, *options):
        crt, key = folder / f"{name}.crt", folder / f"{name}.key"
        openssl("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                "-subj", f"/CN={name}", "-days", "2", "-out", crt, "-keyout", key, *options)
        (folder / f"{name}.pem").write_text(crt.read_text() + key.read_text())

    def signed_by(authority, names):
        return ("-CA", folder / f"{authority}.crt", "-CAkey", folder / f"{authority}.key",
                "-addext", f"subjectAltName={names}", "-addext", "basicConstraints=CA:FALSE")

    issue("ca")
    issue("stranger")
    issue("namesake", "-subj", "/CN=ca")
    issue("server", *signed_by("ca", "IP:127.0.0.1,DNS:plane.test"))
    issue("misnamed", *signed_by("ca", "DNS:elsewhere.test"))
    issue("github", *signed_by("stranger", "IP:127.0.0.1"))
    issue("client", *signed_by("ca", "DNS:client.test"))
    (folder / "bundle.crt").write_text((folder / "stranger.crt").read_text() * 100 +
                                       (folder / "ca.crt").read_text())
    return folder


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    program = compile_program(tmp_path_factory.mktemp("probe") / "probe",
                              [Path(__file__).with_name("probe.c")], ["libstack"],
                              flags=("-std=c99", "-pthread"))

    def run(server, threads=1, **env):
        env = {"NUON_API_URL": server.url, "NUON_API_TOKEN": "token-1",
               "NUON_TIMEOUT_SECONDS": 100, **env}
        output = subprocess.check_output([program, str(threads)], env=clean_env(**env), text=True,
                                         stdin=subprocess.DEVNULL, timeout=200)
        assert len(output.splitlines()) == threads
        (line,) = set(output.splitlines())
        status, subject, message = line.split("|", 2)
        return Outcome(int(status), subject, message)

    return run


@pytest.fixture
def serve():
    with ExitStack() as servers:
        def start(*arguments):
            server = servers.enter_context(MockServer(*arguments))
            server.on(CONFIG, Reply(body={"config": {}}))
            server.on(REPORT, Reply(201))
            return server

        yield start


def folder_with(path, *files, hashed=False):
    path.mkdir()
    for file in files:
        shutil.copy(file, path)
    if hashed:
        openssl("rehash", path)
    return path


def test_certificates_that_are_not_trusted_are_final(pki, probe, serve):
    server, misnamed = serve(pki / "server.pem"), serve(pki / "misnamed.pem")
    for outcome in (probe(server),
                    probe(server, NUON_CA_FILE=pki / "stranger.crt", SSL_CERT_FILE=pki / "ca.crt"),
                    probe(misnamed, NUON_CA_FILE=pki / "ca.crt")):
        assert outcome[:2] == (TLS, "ca_file")
        assert "not trusted" in outcome.message and "Gave up" not in outcome.message
        assert ("set ca_file" in outcome.message) != ("Check that ca_file" in outcome.message)
    assert "Check that ca_file holds" in probe(server, NUON_CA_FILE=pki / "stranger.crt").message
    assert "subject name" in probe(misnamed, SSL_CERT_FILE=pki / "ca.crt").message
    assert "must name a PEM file" in probe(server, NUON_CA_FILE=pki / "ca.key").message
    assert not server.requests and not misnamed.requests


def test_the_library_leaves_sslkeylogfile_to_its_host(pki, probe, serve, tmp_path):
    keys = tmp_path / "keys.log"
    outcome = probe(serve(pki / "server.pem"), NUON_CA_FILE=pki / "ca.crt", SSLKEYLOGFILE=keys)
    assert outcome.status == OK and "CLIENT_" in keys.read_text()


def test_a_report_whose_answer_is_lost_may_have_arrived(pki, probe, serve):
    server = serve(pki / "server.pem")
    server.on(REPORT, Reply(hang_up=True))
    outcome = probe(server, NUON_CA_FILE=pki / "ca.crt", NUON_MAX_RETRIES=0)
    assert "may have arrived" in outcome.message and len(server.sent_to(REPORT)) == 1


def test_each_source_of_trust(pki, probe, serve, tmp_path):
    server = serve(pki / "server.pem")
    hashed = folder_with(tmp_path / "hashed", pki / "ca.crt", hashed=True)
    loose = folder_with(tmp_path / "loose", pki / "stranger.crt", pki / "ca.crt")
    (loose / "notes.bin").write_bytes(b"\0 not a certificate")
    windows = tmp_path / "windows.crt"
    windows.write_bytes(b"\xef\xbb\xbf" + (pki / "ca.crt").read_bytes().replace(b"\n", b"\r\n"))
    for env in ({"NUON_CA_FILE": pki / "ca.crt"},
                {"NUON_CA_FILE": windows},
                {"SSL_CERT_FILE": pki / "ca.crt"},
                {"SSL_CERT_DIR": hashed},
                {"SSL_CERT_DIR": hashed, "SSL_CERT_FILE": pki / "namesake.crt"},
                {"SSL_CERT_DIR": loose, "SSL_CERT_FILE": tmp_path / "gone"},
                {"SSL_CERT_DIR": f"{tmp_path}/gone::{hashed}",
                 "SSL_CERT_FILE": pki / "stranger.crt"}):
        assert probe(server, **env) == (OK, "", ""), env
    assert len(server.sent_to(REPORT)) == 7
    assert probe(server, SSL_CERT_DIR=tmp_path / "gone", SSL_CERT_FILE=tmp_path / "gone")[0] == TLS


def test_every_source_of_trust_is_offered_in_one_handshake(pki, probe, serve, tmp_path):
    server, handshakes = serve(pki / "server.pem"), []
    accept = server.get_request
    server.get_request = lambda: (handshakes.append(1), accept())[1]
    hashed = folder_with(tmp_path / "hashed", pki / "stranger.crt", hashed=True)
    loose = folder_with(tmp_path / "loose", pki / "client.pem", pki / "ca.crt")
    spare = (pki / "github.crt").read_text()
    for name, damaged in {"torn": spare[:200], "one-line": spare.replace("\n", " "),
                          "gap": spare[:100] + spare[101:],
                          "marked": spare[:100] + "!" + spare[101:]}.items():
        (loose / f"{name}.crt").write_text(damaged)
    assert probe(server, SSL_CERT_FILE=pki / "stranger.crt",
                 SSL_CERT_DIR=f"{hashed}:{loose}").status == OK
    assert len(handshakes) == len(server.requests) == 2


def test_a_port_without_tls(probe, serve):
    server = serve()
    server.finish_request = lambda peer, _: (peer.recv(65536),
                                             peer.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n"))
    outcome = probe(server, NUON_API_URL=server.url.replace("http", "https"))
    assert outcome.status == TLS and "does not speak TLS" in outcome.message


def test_client_certificates(pki, probe, serve, tmp_path):
    server = serve(pki / "server.pem", pki / "ca.crt")
    # Closing with the request unread resets the connection, which can overtake the TLS alert.
    server.shutdown_request = lambda peer: (drain(peer), peer.close())

    def present(cert="", key=""):
        return probe(server, NUON_CA_FILE=pki / "ca.crt", NUON_CLIENT_CERT_FILE=cert,
                     NUON_CLIENT_KEY_FILE=key)

    encrypted = tmp_path / "encrypted.key"
    openssl("pkey", "-in", pki / "client.key", "-aes128", "-passout", "pass:x", "-out", encrypted)
    for outcome, advice in ((present(), "wants a client certificate"),
                            (present(pki / "stranger.pem"), "refused the client certificate"),
                            (present(pki / "client.crt", pki / "ca.key"), "its own key"),
                            (present(pki / "client.crt", encrypted), "not encrypted")):
        assert outcome[:2] == (TLS, "client_cert_file") and advice in outcome.message
    assert not server.requests
    assert present(pki / "client.pem").status == OK
    assert present(pki / "client.crt", pki / "client.key").status == OK


def test_a_refused_handshake_is_not_blamed_on_a_certificate_that_was_not_asked_for(probe, serve):
    server, handshake_failure = serve(), bytes([21, 3, 3, 0, 2, 2, 40])
    server.finish_request = lambda peer, _: (peer.recv(65536), peer.sendall(handshake_failure))
    outcome = probe(server, NUON_API_URL=server.url.replace("http", "https"))
    assert outcome[:2] == (TLS, "api_url") and "handshake was refused" in outcome.message
    assert "certificate" not in outcome.message


def test_a_lost_answer_is_not_blamed_on_a_certificate_that_was_accepted(pki, probe, serve):
    server = serve(pki / "server.pem", pki / "ca.crt")
    server.on(REPORT, Reply(hang_up=True))
    outcome = probe(server, NUON_CA_FILE=pki / "ca.crt", NUON_MAX_RETRIES=0,
                    NUON_CLIENT_CERT_FILE=pki / "client.pem")
    assert "may have arrived" in outcome.message and "certificate" not in outcome.message


@pytest.mark.parametrize("secure", [True, False])
def test_a_proxys_handshake_is_not_blamed_on_the_server(secure, pki, probe, serve):
    server = serve(pki / "server.pem" if secure else None)
    strict, misnamed = serve(pki / "server.pem", pki / "ca.crt"), serve(pki / "misnamed.pem")
    strict.shutdown_request = lambda peer: (drain(peer), peer.close())

    def through(proxy):
        return probe(server, NUON_CA_FILE=pki / "ca.crt", NUON_PROXY_URL=proxy.url,
                     NUON_CLIENT_CERT_FILE=pki / "client.pem")

    outcome = through(strict)
    assert outcome[:2] == (TLS, "proxy_url")
    assert "The proxy wants a client certificate, and none is presented" in outcome.message
    assert "The proxy's certificate is not trusted" in through(misnamed).message
    assert server.connections == 0


def test_a_server_behind_a_tls_proxy_wants_a_certificate(pki, probe, serve):
    server, proxy = serve(pki / "server.pem", pki / "ca.crt"), serve(pki / "server.pem")
    server.shutdown_request = lambda peer: (drain(peer), peer.close())
    proxy.RequestHandlerClass = tunnel_to(server, [])
    outcome = probe(server, NUON_CA_FILE=pki / "ca.crt", NUON_PROXY_URL=proxy.url)
    assert outcome[:2] == (TLS, "client_cert_file")
    assert "The server wants a client certificate" in outcome.message


def test_a_lack_of_descriptors_is_named_and_does_not_last(pki, serve, tmp_path):
    program = compile_program(tmp_path / "crowded", [Path(__file__).with_name("crowded.c")],
                              ["libstack"])
    server = serve(pki / "server.pem", pki / "ca.crt")
    hashed = folder_with(tmp_path / "hashed", pki / "ca.crt", hashed=True)
    loose = folder_with(tmp_path / "loose", pki / "ca.crt")
    (tmp_path / "token").write_text("token-1")
    base = {"NUON_API_URL": server.url, "NUON_API_TOKEN": "token-1", "NUON_MAX_RETRIES": 0,
            "NUON_CLIENT_CERT_FILE": pki / "client.pem", "NUON_TIMEOUT_SECONDS": 100}
    pinned = {"NUON_CA_FILE": pki / "ca.crt"}
    # A label of more than 63 bytes cannot be put in a query, so no resolver is asked.
    nameless = f"https://{'a' * 70}.invalid"
    for env, usual in [
        (pinned, "0|"), ({"SSL_CERT_DIR": hashed}, "0|"), ({"SSL_CERT_DIR": loose}, "0|"),
        ({"SSL_CERT_FILE": pki / "ca.crt"}, "0|"),
        ({**pinned, "NUON_API_TOKEN": "", "NUON_API_TOKEN_FILE": tmp_path / "token"}, "0|"),
        ({**pinned, "NUON_API_URL": nameless}, "5|"),
        ({**pinned, "NUON_PROXY_URL": nameless}, "5|"),
    ]:
        crowded = []
        for free in range(8):
            during, after = subprocess.check_output(
                [program, str(free)], env=clean_env(**{**base, **env}), text=True).splitlines()
            assert after.startswith(usual), (env, free)
            crowded.append(not during.startswith(usual))
            if crowded[-1]:
                assert during.startswith(f"{LIMIT}|"), (env, free, during)
                assert "not enough free file descriptors" in during and "Check" not in during
        assert all(crowded[:4]) and not crowded[-1], env


def drain(peer):
    while select.select([peer], [], [], 10)[0]:
        try:
            if not os.read(peer.fileno(), 65536):
                return
        except OSError:
            return


def test_github_is_not_held_to_the_control_planes_ca(pki, probe, serve):
    server, github = serve(pki / "server.pem"), serve(pki / "github.pem")
    github.on("/id?audience=a", Reply(body={"value": "id-token"}))
    server.on("/v1/oidc/token", Reply(body={"authenticated": True, "token": "exchanged"}))
    assert probe(server, NUON_CA_FILE=pki / "ca.crt", SSL_CERT_FILE=pki / "stranger.crt",
                 NUON_API_TOKEN="", NUON_ORG_ID="org1", NUON_OIDC_AUDIENCE="a",
                 ACTIONS_ID_TOKEN_REQUEST_URL=github.url + "/id",
                 ACTIONS_ID_TOKEN_REQUEST_TOKEN="job").status == OK
    assert server.sent_to(REPORT)[0].headers["Authorization"] == "Bearer exchanged"


def relay(one, other):
    while True:
        waiting = isinstance(one, ssl.SSLSocket) and one.pending()
        source = one if waiting else select.select([one, other], [], [])[0][0]
        data = source.recv(65536)
        if not data:
            return
        (other if source is one else one).sendall(data)


def tunnel_to(server, seen):
    """A proxy that takes every tunnel to `server`, whatever host was asked for."""
    class Tunnel(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            seen.append((self.path, self.headers["Proxy-Authorization"],
                         self.headers["Authorization"]))
            with socket.create_connection(server.server_address) as upstream:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                relay(self.connection, upstream)

    return Tunnel


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_tunnel_to_a_vendors_confirmed_url(scheme, pki, probe, serve):
    server, seen = serve(pki / "server.pem"), []
    proxy = serve(pki / "server.pem" if scheme == "https" else None)
    proxy.RequestHandlerClass = tunnel_to(server, seen)
    server.on(CONFIG, Reply(body={"config": {"phone_home_url": "https://plane.test" + REPORT}}))
    assert probe(server, NUON_CA_FILE=pki / "ca.crt",
                 NUON_PROXY_URL=proxy.url.replace("://", "://me:p%40ss@")).status == OK
    assert seen == [(host, "Basic bWU6cEBzcw==", None)
                    for host in (f"127.0.0.1:{server.server_port}", "plane.test:443")]
    assert [request.path for request in server.requests] == [CONFIG, CONFIG, REPORT]
    assert server.requests[-1].headers["Authorization"] == "Bearer token-1"


@contextmanager
def counting_opens(path):
    """Gives a list with an item for each time that any process opened the file."""
    opened, closed = 0x20, 0x10  # Closes are watched too, or inotify would merge the opens.
    libc = ctypes.CDLL(None)
    watch = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    assert libc.inotify_add_watch(watch, bytes(path), opened | closed) >= 0
    opens = []
    yield opens
    opens += [event for event in struct.iter_unpack("iIII", os.read(watch, 1 << 20))
              if event[1] & opened]
    os.close(watch)


@pytest.mark.parametrize("source", ["NUON_CA_FILE", "SSL_CERT_FILE", "SSL_CERT_DIR"])
@pytest.mark.threads
def test_fifty_parallel_calls_read_the_bundle_once(source, pki, probe, serve, tmp_path):
    server, everyone = serve(pki / "server.pem"), threading.Barrier(50)

    def once_all_have_asked(_):
        everyone.wait(100)
        return Reply(body={"config": {}})

    server.on(CONFIG, once_all_have_asked)
    bundle = folder_with(tmp_path / "certs", pki / "bundle.crt") / "bundle.crt"
    # In the last case, a smaller file is trusted beside it.
    env = {"SSL_CERT_FILE": pki / "stranger.crt",
           source: bundle.parent if source == "SSL_CERT_DIR" else bundle}
    with counting_opens(bundle) as opens:
        assert probe(server, threads=50, **env).status == OK
    assert len(server.sent_to(REPORT)) == 50 and server.connections >= 100
    assert len(opens) == 1


def test_the_vault_example_takes_every_secret_from_memory(pki, serve, tmp_path):
    program = compile_program(tmp_path / "vault", [EXAMPLES / "c" / "vault.c"], ["libstack"],
                              flags=("-std=c99", "-pedantic"))
    server = serve(pki / "server.pem", pki / "ca.crt")
    server.on("/v1/oidc/token", Reply(body={"authenticated": True, "token": "FAKE-bought"}))

    def run(ca="bundle.crt", cert="client.crt", key="client.key", **env):
        pems = {f"VAULT_{name}": (pki / file).read_text()
                for name, file in {"CA": ca, "CERT": cert, "KEY": key}.items() if file}
        done = subprocess.run([program, server.url, "inl1"], capture_output=True, text=True,
                              env=clean_env(**pems, **(env or {"VAULT_API_TOKEN": "FAKE-api"})))
        assert "FAKE" not in done.stderr and done.returncode == bool(done.stderr)
        return done.stderr

    for arguments, words in [
        ({"ca": "stranger.crt"}, "Check that ca_pem holds"),
        ({"ca": "ca.key"}, "ca_pem must hold whole PEM"),
        ({"key": "stranger.key"}, "certificate and its own key"),
        ({"key": None}, "certificate and its own key"),
        ({"cert": "stranger.pem", "key": None}, "trusts the certificate in client_cert_pem"),
    ]:
        said = run(**arguments)
        assert said.startswith("STACK_ERROR_TLS: ") and words in said
    assert "the vault has none" in run(VAULT_ORG_ID="org1")
    assert not server.requests

    assert run() == run(cert="client.pem", key=None) == ""
    assert server.requests[-1].headers["Authorization"] == "Bearer FAKE-api"
    server.on(CONFIG, Reply(403, "FAKE-gateway is old", {"WWW-Authenticate": "Key realm=corp"}))
    said = run(VAULT_ORG_ID="org1", VAULT_ID_TOKEN="FAKE-id", VAULT_GATEWAY_KEY="FAKE-gateway")
    assert said.endswith("The gateway asks for: Key realm=corp\n")
    exchange, read = server.requests[-2:]
    assert exchange.json == {"org_id": "org1", "token": "FAKE-id"}
    assert exchange.headers["X-Gateway-Key"] == read.headers["X-Gateway-Key"] == "FAKE-gateway"
