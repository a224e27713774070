#!/usr/bin/env python3
"""The Cat API: a fictional service that keeps cats in memory. See docs/sdk/http-api.md."""
import argparse
import itertools
import json
import re
import threading
from dataclasses import asdict, dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MAX_BODY_BYTES = 16 * 1024
COLOURS = ("black", "ginger", "tabby", "white")


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


@dataclass
class Cat:
    id: str
    name: str
    colour: str
    toys: list[str]
    revision: int


def invalid(message: str) -> Refusal:
    return Refusal(HTTPStatus.BAD_REQUEST, "invalid", message)


def parse_cat(body: bytes, cat_id: str, revision: int) -> Cat:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        raise invalid("the body is not JSON") from None
    if not isinstance(fields, dict):
        raise invalid("the body must be an object")
    name, colour, toys = fields.get("name"), fields.get("colour"), fields.get("toys", [])
    if not isinstance(name, str) or not name:
        raise invalid("a cat needs a name")
    if not isinstance(colour, str) or colour not in COLOURS:
        raise invalid(f"colour must be one of {', '.join(COLOURS)}")
    if not isinstance(toys, list) or not all(isinstance(toy, str) for toy in toys):
        raise invalid("toys must be a list of strings")
    return Cat(cat_id, name, colour, toys, revision)


class Shelter:
    def __init__(self) -> None:
        self.cats: dict[str, Cat] = {}
        self.numbers = itertools.count(1)

    def answer(self, method: str, path: str, body: bytes) -> tuple[HTTPStatus, object]:
        if (method, path) == ("GET", "/cats"):
            return HTTPStatus.OK, [asdict(cat) for cat in self.cats.values()]
        if (method, path) == ("POST", "/cats"):
            cat = parse_cat(body, f"cat-{next(self.numbers)}", 1)
            self.cats[cat.id] = cat
            return HTTPStatus.CREATED, asdict(cat)
        route = re.fullmatch("/cats/([^/]*)", path)
        if not route or method == "POST":
            raise Refusal(HTTPStatus.NOT_FOUND, "no_such_route", "see /cats and /cats/ID")
        return HTTPStatus.OK, asdict(self.visit(method, route[1], body))

    def visit(self, method: str, cat_id: str, body: bytes) -> Cat:
        if cat_id not in self.cats:
            raise Refusal(HTTPStatus.NOT_FOUND, "no_such_cat", "no cat has this id")
        if method == "DELETE":
            return self.cats.pop(cat_id)
        if method == "PUT":
            changed = parse_cat(body, cat_id, self.cats[cat_id].revision + 1)
            if changed.colour != self.cats[cat_id].colour:
                raise Refusal(HTTPStatus.CONFLICT, "colour_is_fixed", "a cat keeps its colour")
            self.cats[cat_id] = changed
        return self.cats[cat_id]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 30
    token = ""
    shelter = Shelter()
    lock = threading.Lock()

    def read_body(self) -> bytes:
        length = self.headers.get("Content-Length", "0")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_BODY_BYTES:
            self.close_connection = True
            raise invalid(f"the body may have up to {MAX_BODY_BYTES} bytes")
        return self.rfile.read(int(length))

    def respond(self) -> None:
        try:
            body = self.read_body()
            if self.headers.get("Authorization") != f"Bearer {self.token}":
                raise Refusal(HTTPStatus.UNAUTHORIZED, "bad_token", "the token is wrong")
            with self.lock:
                status, reply = self.shelter.answer(self.command, self.path, body)
        except Refusal as refusal:
            status, reply = refusal.status, {"error": refusal.code, "message": str(refusal)}
        text = json.dumps(reply).encode() + b"\n"
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PUT = do_DELETE = respond


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # Terraform makes ten requests at once.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8642, help="on loopback; 0 picks a free one")
    parser.add_argument("--token", required=True, help="the bearer token to accept")
    arguments = parser.parse_args()
    Handler.token = arguments.token
    with Server(("127.0.0.1", arguments.port), Handler) as server:
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
