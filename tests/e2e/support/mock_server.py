"""A loopback HTTP server whose answers a test scripts, and which records what it was sent."""
import json
import ssl
import sys
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """A body that is neither bytes nor text is sent as JSON. A list repeats its header."""
    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)
    delay: float = 0  # Seconds before answering; closing the server ends the wait.
    cut_short: bool = False  # Sends half of the body, and closes the connection.
    hang_up: bool = False  # Closes the connection without an answer.
    no_length: bool = False  # Only the end of the connection ends the body.

    def encoded(self):
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    time: float
    client_port: int

    @property
    def json(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.reply_to(Request(self.command, self.path, self.headers, body,
                                             time.monotonic(), self.client_address[1]))
        self.server.closing.wait(reply.delay)
        self.close_connection = reply.hang_up or reply.cut_short or reply.no_length
        if reply.hang_up:
            return
        content = reply.encoded()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            for each in value if isinstance(value, list) else [value]:
                self.send_header(name, each)
        if not reply.no_length:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:len(content) // 2] if reply.cut_short else content)

    do_CONNECT = do_DELETE = do_GET = do_PATCH = do_POST = do_PUT = answer

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """A context manager. With `certificate`, a PEM file that also holds the key, it speaks HTTPS;
    with `client_ca` too, only to clients that it trusts."""
    request_queue_size = 256

    def __init__(self, certificate=None, client_ca=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.requests = []
        self.connections = 0
        self.closing = threading.Event()
        self.otherwise = Reply(404, "404 page not found", {"Content-Type": "text/plain"})
        self._scripts = {}
        self._changed = threading.Condition()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            if client_ca:
                context.verify_mode = ssl.CERT_REQUIRED
                context.load_verify_locations(client_ca)
            self.socket = context.wrap_socket(self.socket, server_side=True,
                                              do_handshake_on_connect=False)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def on(self, path, *replies):
        """Gives the replies in turn, then the last one again and again. Each is a Reply, or a
        function from the Request to one. Other paths get `otherwise`, a router's plain 404."""
        with self._changed:
            self._scripts[path] = list(replies)

    def sent_to(self, path):
        return [request for request in self.requests if request.path == path]

    def wait_for(self, path, count=1):
        with self._changed:
            assert self._changed.wait_for(lambda: len(self.sent_to(path)) >= count, 120), path

    def reply_to(self, request):
        with self._changed:
            self.requests.append(request)
            self._changed.notify_all()
            script = self._scripts.get(request.path) or [self.otherwise]
            reply = script.pop(0) if len(script) > 1 else script[0]
        return reply(request) if callable(reply) else reply

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """Clients that time out, are interrupted or refuse the certificate are expected."""
        if not isinstance(sys.exc_info()[1], OSError):
            super().handle_error(request, client_address)
