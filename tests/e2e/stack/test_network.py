"""What a corporate network needs: its own CA, client certificates and a proxy."""
import subprocess

from support.mock_server import MockServer
from support.stack_provider import (aliased, config_reply, diagnose, gen1_config_path, provider,
                                    read)


def self_signed(folder, name):
    """Writes NAME.crt, NAME.key, and both together as NAME.pem, which it returns."""
    certificate, key, both = (folder / f"{name}.{end}" for end in ("crt", "key", "pem"))
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key],
                   check=True, capture_output=True)
    both.write_text(certificate.read_text() + key.read_text())
    return both


def test_an_untrusted_certificate_is_explained_and_not_retried(tf):
    with MockServer(self_signed(tf.dir, "server")) as server:
        tf.write(provider(api_url=server.url) + read("this", phone_home_id="ph1"))
        detail = diagnose(tf.plan, code=1)["this"].detail
    assert "certificate" in detail and "ca_file" in detail
    # One attempt, which may try the system's certificate folder and then its bundle.
    assert server.connections <= 2 and server.requests == []


def test_ca_file_and_client_certificate(tf):
    settings = {"split": {"client_cert_file": "client.crt", "client_key_file": "client.key"},
                "joined": {"client_cert_file": "client.pem"}, "anonymous": {}}
    with MockServer(self_signed(tf.dir, "server"), self_signed(tf.dir, "client")) as server:
        module = ""
        for name, arguments in settings.items():
            server.on(gen1_config_path(name), config_reply())
            module += provider(alias=name, api_url=server.url, ca_file="server.crt", max_retries=0,
                               **arguments)
            module += read(name, provider=aliased(name), phone_home_id=name)
        tf.write(module)
        assert set(diagnose(tf.plan, code=1)) == {"anonymous"}
    assert {request.path for request in server.requests} == {
        gen1_config_path("split"), gen1_config_path("joined")}


def test_a_proxy_with_a_password(tf, server, other_server):
    server.on(other_server.url + gen1_config_path("ph1"), config_reply())
    tf.write(provider(api_url=other_server.url, proxy_url=server.url.replace("//", "//user:pass@"))
             + read("this", phone_home_id="ph1"))
    tf.plan()
    (request,) = server.requests
    assert request.headers["Proxy-Authorization"] == "Basic dXNlcjpwYXNz"
    assert other_server.requests == []
