"""A loopback control plane that answers with one config, and counts reads and connections."""
import contextlib
import json
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, inputs: dict[str, str], delay: float,
                 handler: type["Handler"] | None = None) -> None:
        super().__init__(("127.0.0.1", 0), handler or Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.config = json.dumps({"config": {"install_inputs": inputs}},
                                 separators=(",", ":")).encode()
        self.delay = delay
        self.lock = threading.Lock()
        self.open_reads = self.most_open_reads = self.connections = 0

    def count_read(self, step: int) -> None:
        with self.lock:
            self.open_reads += step
            self.most_open_reads = max(self.most_open_reads, self.open_reads)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def setup(self) -> None:
        super().setup()
        with self.server.lock:
            self.server.connections += 1

    def do_GET(self) -> None:
        self.server.count_read(+1)
        time.sleep(self.server.delay)
        self.server.count_read(-1)
        self.answer(200, self.server.config)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(201, b"{}")

    def answer(self, status: int, body: bytes) -> None:
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextlib.contextmanager
def running(server: Server) -> Iterator[Server]:
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def serving(inputs: dict[str, str], delay: float = 0) -> contextlib.AbstractContextManager[Server]:
    return running(Server(inputs, delay))
