"""Launches a provider as Terraform does, up to the end of the mutual TLS handshake."""
import re
import socket
import ssl
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

MAGIC_COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
EMPTY_SETTINGS_FRAME = b"\0\0\0\4\0\0\0\0\0"
HTTP2_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + EMPTY_SETTINGS_FRAME


class Launch(NamedTuple):
    seconds: float
    peak_bytes: int


class Launcher:
    def __init__(self, folder: Path) -> None:
        key, certificate = folder / "terraform.key", folder / "terraform.pem"
        # The same kind of certificate as Terraform's, since checking it is part of the cost.
        subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-521",
             "-sha512", "-nodes", "-subj", "/O=HashiCorp/CN=localhost",
             "-addext", "subjectAltName=DNS:localhost",
             "-addext", "extendedKeyUsage=clientAuth,serverAuth",
             "-keyout", str(key), "-out", str(certificate)], check=True, capture_output=True)
        self.env = {"TF_PLUGIN_MAGIC_COOKIE": MAGIC_COOKIE, "PLUGIN_PROTOCOL_VERSIONS": "5,6",
                    "PLUGIN_CLIENT_CERT": certificate.read_text(), "TMPDIR": str(folder)}
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.tls.check_hostname, self.tls.verify_mode = False, ssl.CERT_NONE
        self.tls.load_cert_chain(certificate, key)
        self.tls.set_alpn_protocols(["h2"])

    def launch(self, provider: Path) -> Launch:
        start = time.perf_counter()
        with subprocess.Popen([provider], env=self.env, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            try:
                assert process.stdout
                fields = process.stdout.readline().decode().split("|")
                if len(fields) < 6:
                    raise RuntimeError(f"{provider} printed no handshake line")
                with self.connect(fields[3]):
                    seconds = time.perf_counter() - start
                    status = Path(f"/proc/{process.pid}/status").read_text()
            finally:
                process.kill()
        return Launch(seconds, 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0]))

    def connect(self, path: str) -> ssl.SSLSocket:
        """Waits for the first HTTP/2 frame: in TLS 1.3 the client finishes before the server."""
        plain = socket.socket(socket.AF_UNIX)
        plain.settimeout(10)
        plain.connect(path)
        connection = self.tls.wrap_socket(plain, server_hostname="localhost")
        connection.sendall(HTTP2_GREETING)
        if connection.recv(len(EMPTY_SETTINGS_FRAME))[3:4] != EMPTY_SETTINGS_FRAME[3:4]:
            raise RuntimeError("the provider did not open with HTTP/2 SETTINGS")
        return connection
