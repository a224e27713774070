#!/usr/bin/env python3
"""Runs a command beside a stand-in for the API, which keeps items in memory until the command ends.

usage: server.py COMMAND [ARGUMENT...]

The command finds the API in @ENV@_URL and @ENV@_TOKEN.
"""
import itertools
import json
import os
import secrets
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = secrets.token_hex(16)
items: dict[str, object] = {}
numbers = itertools.count(1)
lock = threading.Lock()


def answer(method: str, path: str, body: bytes) -> tuple[int, object]:
    if (method, path) == ("GET", "/items"):
        return 200, list(items.values())
    if (method, path) == ("POST", "/items"):
        item_id = f"item-{next(numbers)}"
    elif method != "POST" and path.startswith("/items/"):
        item_id = path.removeprefix("/items/")
        if item_id not in items:
            return 404, {"error": "no_such_item"}
    else:
        return 404, {"error": "no_such_route"}
    if method in ("POST", "PUT"):
        items[item_id] = {**json.loads(body), "id": item_id}
    return 200, items.pop(item_id) if method == "DELETE" else items[item_id]


class Handler(BaseHTTPRequestHandler):
    def respond(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", "0")))
        with lock:
            if self.headers.get("Authorization") == f"Bearer {TOKEN}":
                status, reply = answer(self.command, self.path, body)
            else:
                status, reply = 401, {"error": "bad_token"}
        text = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PUT = do_DELETE = respond


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # Terraform makes ten requests at once.


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        return subprocess.call(sys.argv[1:],
                               env={**os.environ, "@ENV@_URL": url, "@ENV@_TOKEN": TOKEN})


if __name__ == "__main__":
    sys.exit(main())
