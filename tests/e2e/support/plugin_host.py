"""Starts a provider as Terraform would, and makes raw gRPC calls on its socket."""
import base64
import collections
import contextlib
import os
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path

import h2.config
import h2.connection
import h2.events

from support.paths import clean_env

COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
SHUTDOWN = "/plugin.GRPCController/Shutdown"
HEALTH = "/grpc.health.v1.Health/Check"
PATIENCE_SECONDS = 60
SANITIZED = "-fsanitize" in os.environ.get("STACK_TEST_CFLAGS", "")

Identity = collections.namedtuple("Identity", "certificate key")


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, content):
    """A protobuf field that holds a string, bytes or a message."""
    return varint(number << 3 | 2) + varint(len(content)) + content


def framed(message):
    return b"\0" + len(message).to_bytes(4, "big") + message


def make_identity(folder, name, *options, subject="/O=HashiCorp/CN=localhost", curve="P-521"):
    """By default, a certificate like the one that Terraform makes for each launch."""
    identity = Identity(folder / f"{name}.pem", folder / f"{name}.key")
    key = ["-newkey", "ec", "-pkeyopt", f"ec_paramgen_curve:{curve}"] if curve else []
    subprocess.run(["openssl", "req", "-x509", *key, "-sha512", "-nodes", "-subj", subject,
                    "-addext", "subjectAltName=DNS:localhost", "-set_serial", "1", *options,
                    "-keyout", identity.key, "-out", identity.certificate],
                   check=True, capture_output=True)
    return identity


class Reply:
    def __init__(self):
        self.headers, self.body, self.ended = {}, b"", False

    @property
    def status(self):
        return int(self.headers["grpc-status"])

    @property
    def problem(self):
        return self.headers.get("grpc-message", "")

    @property
    def message(self):
        assert self.body == framed(self.body[5:]), self.headers
        return self.body[5:]


class Connection:
    def __init__(self, transport):
        self.transport = transport
        self.replies = collections.defaultdict(Reply)
        self.http2 = h2.connection.H2Connection(h2.config.H2Configuration(header_encoding="utf-8"))
        self.http2.initiate_connection()
        self.flush()

    def flush(self):
        if data := self.http2.data_to_send():
            self.transport.sendall(data)

    def receive(self):
        # A provider that has replied and exited cannot take acknowledgements.
        with contextlib.suppress(ssl.SSLEOFError, BrokenPipeError):
            self.flush()
        data = self.transport.recv(1 << 16)
        if not data:
            raise ConnectionResetError("the provider closed the connection")
        for event in self.http2.receive_data(data):
            if isinstance(event, (h2.events.ResponseReceived, h2.events.TrailersReceived)):
                self.replies[event.stream_id].headers.update(event.headers)
            elif isinstance(event, h2.events.DataReceived):
                self.replies[event.stream_id].body += event.data
                self.http2.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            elif isinstance(event, (h2.events.StreamEnded, h2.events.StreamReset)):
                self.replies[event.stream_id].ended = True

    def send(self, method, body, end=True):
        """Starts a call whose body goes out as it is, unless a reply comes first."""
        stream = self.http2.get_next_available_stream_id()
        path = method if method.startswith("/") else f"/tfplugin6.Provider/{method}"
        self.http2.send_headers(stream, [
            (":method", "POST"), (":scheme", "https"), (":path", path), (":authority", "localhost"),
            ("content-type", "application/grpc"), ("te", "trailers")])
        rest = memoryview(body)
        while rest and not self.replies[stream].ended:
            room = min(self.http2.local_flow_control_window(stream), 16384)
            if room:
                self.http2.send_data(stream, bytes(rest[:room]))
                rest = rest[room:]
            else:
                self.receive()
        if end and not self.replies[stream].ended:
            self.http2.end_stream(stream)
        self.flush()
        return stream

    def wait(self, stream):
        while not self.replies[stream].ended:
            self.receive()
        return self.replies[stream]

    def call(self, method, message=b""):
        return self.wait(self.send(method, framed(message)))

    def assert_serving(self):
        assert self.call(HEALTH).message == b"\x08\x01"


class Plugin:
    def __init__(self, host, process, log):
        self.host, self.process, self.log = host, process, log
        self.line = process.stdout.readline().decode()

    @property
    def path(self):
        return Path(self.line.split("|")[3])

    @property
    def certificate(self):
        return self.line.rstrip("\n").split("|")[5]

    @property
    def port(self):
        return int(self.line.split("|")[3].rpartition(":")[2])

    def dial(self):
        is_tcp = self.line.split("|")[2] == "tcp"
        transport = socket.socket(socket.AF_INET if is_tcp else socket.AF_UNIX)
        self.host.sockets.append(transport)
        transport.connect(("127.0.0.1", self.port) if is_tcp else str(self.path))
        transport.settimeout(PATIENCE_SECONDS)
        return transport

    def tls_context(self, identity):
        """Trusts only the announced certificate."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(cadata=base64.b64decode(self.certificate + "=="))
        context.set_alpn_protocols(["h2"])
        if identity:
            context.load_cert_chain(*identity)
        return context

    def connect(self, context=None):
        if not self.certificate:
            return Connection(self.dial())
        context = context or self.tls_context(self.host.identity)
        self.host.sockets.append(context.wrap_socket(self.dial(), server_hostname="localhost"))
        return Connection(self.host.sockets[-1])

    def peak_memory(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.split("VmHWM:")[1].split()[0])

    def assert_exits(self, code=0):
        assert self.process.wait(PATIENCE_SECONDS) == code, self.log.read_text()
        assert not self.path.parent.exists()


class Host:
    """Owns the providers that it launches, and their temporary folder."""

    def __init__(self, identity):
        self.identity = identity
        self.processes, self.sockets = [], []
        # pytest's own folders are too deep for a socket's path.
        self.temporary = tempfile.TemporaryDirectory(prefix="host")
        self.folder = Path(self.temporary.name)

    def launch(self, command, cwd=None, **variables):
        """A variable set to None is left out."""
        variables = {"TF_PLUGIN_MAGIC_COOKIE": COOKIE, "PLUGIN_PROTOCOL_VERSIONS": "5,6",
                     "PLUGIN_CLIENT_CERT": self.identity.certificate.read_text(),
                     "TMPDIR": self.folder, **variables}
        env = clean_env(**{name: value for name, value in variables.items() if value is not None})
        log = self.folder / f"stderr-{len(self.processes)}"
        with log.open("wb") as stderr:
            self.processes.append(subprocess.Popen(
                [command] if isinstance(command, os.PathLike) else command, cwd=cwd, env=env,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=stderr))
        return Plugin(self, self.processes[-1], log)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for transport in self.sockets:
            transport.close()
        for process in self.processes:
            with process:
                process.terminate()
                try:
                    process.wait(PATIENCE_SECONDS)
                finally:
                    process.kill()
        self.temporary.cleanup()
