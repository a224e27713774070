"""stack_rest_send: settings, credentials, retries, redirects, limits and errors."""
import base64
import gzip
import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.compiler import compile_program
from support.mock_server import Handler, MockServer, Reply
from support.paths import clean_env
from support.sdk import block, diagnostics, resource
from support.self_signed import self_signed
from support.waiting import wait_until

TOKEN = "tok-51d0c2a97e"
OK = Reply(body={"id": "1"})
MAYBE_DONE = "may have been carried out"
# Only ever named to a proxy on loopback, which answers for it.
REMOTE = "http://api.test"


class AnyMethod(Handler):
    do_PUT = do_PATCH = do_DELETE = do_HEAD = do_PURGE = Handler.answer


@pytest.fixture(scope="module")
def web_program(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("web") / "terraform-provider-web",
                           [Path(__file__).parent / "requests/main.c"],
                           ["libstack-plugin-rest", "libstack-plugin-test"])


@pytest.fixture
def serve():
    with ExitStack() as servers:
        def start(*arguments):
            made = MockServer(*arguments)
            made.RequestHandlerClass = AnyMethod
            return servers.enter_context(made)
        yield start


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def send(web_program, server):
    """Sends one request without Terraform. Gives the state's attributes, and `error`."""
    def run(path="/x", settings=None, kind="token", env=None, **request):
        given = {"url": server.url, **(settings or {})}
        printed = subprocess.check_output(
            [web_program, "probe", json.dumps(given), json.dumps({"path": path, **request})],
            env=clean_env(WEB_KIND=kind, **(env or {})), text=True)
        state, error = printed.split("\n", 1)
        return SimpleNamespace(**{"status": None, **json.loads(state)}, error=error)
    return run


@pytest.fixture
def web(tf, web_program):
    tf.override({"example/web": web_program.parent})
    tf.require(web="example/web")
    return tf


def provider(**settings):
    return block('provider "web"', *(f"{name} = {json.dumps(value)}"
                                     for name, value in settings.items()))


def post(name, path, *lines):
    return resource("web_request", name, 'method = "POST"', f'path = "{path}"', 'body = "{}"',
                    *lines)


def basic(pair):
    return base64.b64encode(pair.encode()).decode()


# ---- What is sent ----

def test_a_request_and_its_reply(send, server):
    server.on("/api/x", Reply(201, gzip.compress(b"[1]"),
                              {"ETag": ["v1", "v2"], "Content-Encoding": "gzip"}))
    for base in "/api", "/api/":
        got = send(method="POST", body='{"a":1}',
                   settings={"url": f" {server.url}{base}\n", "token": TOKEN + "\n"})
        assert (got.status, got.reply, got.etag, got.error) == (201, "[1]", "v1", "")
    sent = server.requests[-1]
    assert (sent.method, sent.body) == ("POST", b'{"a":1}')
    assert [sent.headers.get_all(name) for name in (
        "Authorization", "Content-Type", "Accept", "User-Agent")] == [
        [f"Bearer {TOKEN}"], ["application/json"], ["application/json"],
        ["terraform-provider-web/1.2.3"]]


def test_methods_with_no_body(send, server):
    server.on("/x", Reply(204))
    methods = {"GET": None, "HEAD": None, "DELETE": None, "PURGE": None, "PUT": "0", "POST": "0"}
    assert [send(method=method).status for method in methods] == [204] * len(methods)
    assert {sent.method: sent.headers["Content-Length"] for sent in server.requests} == methods
    assert not any("Content-Type" in sent.headers or "Authorization" in sent.headers
                   for sent in server.requests)


def test_whose_header_wins(send, server):
    server.on("/x", OK)
    got = send(kind="key", method="PATCH", body="a", headers=["content-type: text/plain", "x-a: 3"],
               settings={"token": TOKEN, "headers": {"X-A": "1", "x-zone": "b\n", "X-None": None}})
    assert got.status == 200
    headers = server.requests[0].headers
    wanted = {"X-API-Key": [TOKEN], "Authorization": None, "X-Version": ["2"], "X-Zone": ["b"],
              "X-A": ["3"], "Content-Type": ["text/plain"], "X-None": None}
    assert {name: headers.get_all(name) for name in wanted} == wanted


def test_settings_come_from_variables(send, server):
    server.on("/x", OK)
    env = {"WEB_URL": server.url, "WEB_USERNAME": "me", "WEB_PASSWORD": " p:ä \r\n",
           "WEB_HEADERS": '{"X-A": "1"}'}
    assert send(kind="password", settings={"url": None}, env=env).status == 200
    headers = server.requests[0].headers
    assert (headers["Authorization"], headers["X-A"]) == ("Basic " + basic("me: p:ä "), "1")
    assert "WEB_URL" in send(settings={"url": None}).error
    # The provider's own `url` takes the place of the usual one.
    assert "OWN_URL" in send(kind="key", settings={"url": None}, env=env).error


def test_placeholders_stay_text(send, server):
    for path, values, wanted in [
            ("/c/{name}", {"name": "a/b?c#d e%2F&é"}, "/c/a%2Fb%3Fc%23d%20e%252F%26%C3%A9"),
            ("/c/{name}/x", {"name": "../.."}, "/c/..%2F../x"),
            ("/c/./{size}/../x", {"size": 12}, "/c/./12/../x"),
            ("/c?n={name}&s={size}", {"name": "a&b=c"}, "/c?n=a%26b%3Dc"),
            ("/c?s={size}&n={name}", {"name": ".."}, "/c?n=.."),
            ("/c?s={size}", {}, "/c")]:
        assert send(path, expected="404", **values).status == 404
        assert server.requests[-1].path == wanted


def test_a_bad_request_is_not_sent(send, server):
    for request, words in [
            ({"path": "/c/{name}"}, "`name` is null"),
            ({"path": "/c/{name}", "name": ""}, "`name` is empty"),
            ({"path": "/c/{name}", "name": "."}, '"." or ".."'),
            ({"path": "/c/{name}", "name": ".."}, '"." or ".."'),
            ({"path": "/c/{name}", "name": "a\0b"}, "holds a NUL"),
            ({"path": "/c/{nmae}"}, "nmae"),
            ({"path": "/c/{name"}, "placeholder"),
            ({"path": "/a b"}, "must escape"),
            ({"path": "@other/"}, 'must start with "/"'),
            ({"path": None}, 'must start with "/"'),
            ({"method": "GET /y"}, "capital letters"),
            ({"method": "HEAD", "body": "a"}, "cannot have a body"),
            ({"expected": "404,409"}, "`expected`"),
            ({"headers": ["If-Match: 1\r\nX-B: 2"]}, "not one line"),
            ({"headers": ["Content-Length: 1"]}, "only the connection"),
            ({"headers": ["If-Match"]}, "no colon"),
            ({"headers": ["X-A: " + "a" * 70000]}, "64 KiB")]:
        assert words in send(**request).error, request
    assert server.connections == 0


def test_a_bad_setting_is_named_and_not_quoted(send, server, tmp_path):
    for kind, settings, words in [
            ("token", {"url": "private.test"}, "`url` (or WEB_URL) must be an http"),
            ("token", {"url": server.url + "/?private"}, "no query"),
            ("token", {"url": server.url + "\0private"}, "holds a NUL"),
            ("token", {"url": server.url.replace("//", "//me:private@")}, "holds a user name"),
            ("own", {"url": None}, "`url` must be an http"),
            ("token", {"token": "private\nX-B: 2"}, "`token` (or WEB_TOKEN) holds a line break"),
            ("token", {"token": "private" * 10000}, "64 KiB"),
            ("token", {"headers": {"X-A: private": "1"}}, "whose name is not"),
            ("token", {"headers": {"X-A": "private\nb"}}, "Change or remove X-A"),
            ("token", {"headers": {"Host": "private"}}, "only the connection"),
            ("token", {"token": "t", "headers": {"authorization": "private"}}, "already given"),
            ("token", {"proxy_url": "ftp://me:private@a"}, "proxy_url is not a proxy's URL"),
            ("token", {"ca_file": str(tmp_path / "none")}, "Cannot read ca_file"),
            ("token", {"client_key_file": __file__}, "without client_cert_file"),
            ("token", {"timeout": "30"}, "must be a duration"),
            ("token", {"timeout": "2h"}, "must be a duration"),
            ("token", {"max_retries": 101}, "100"),
            ("password", {"password": "private"}, "without `username`"),
            ("password", {"username": "a:private"}, "holds a colon"),
            ("password", {"username": "a", "password": "private\nb"}, "holds a line break")]:
        error = send(kind=kind, settings=settings).error
        assert words in error and "private" not in error, settings
    assert server.connections == 0


def test_mistakes_in_the_declaration(send):
    error = send(kind="mistaken").error
    for words in ("needs a setting named `url`", "`timeout`, so its type must be string",
                  "`token` must be SENSITIVE", "`rest.token_header` is a header with no colon",
                  "`rest.headers` has a header that only"):
        assert words in error


# ---- Errors ----

def test_what_an_error_quotes(send, server):
    for body, said in [
            ({"message": "no name", "token": "private"}, ": no name."),
            ({"error": "bad_request", "reason": "no name"}, ": bad_request; no name."),
            ({"error": "same", "message": "same"}, ": same."),
            ({"error": {"code": 3, "message": "deep."}}, ": deep."),
            ({"errors": ["a", {"field": "size", "detail": "b"}]}, ": a; size: b."),
            ({"errors": {"name": ["is taken"]}}, ": name: is taken."),
            ({"detail": [{"msg": "missing", "input": "private"}]}, ": missing."),
            ([{"description": "listed"}, "private"], ": listed."),
            ({"other": "private"}, "."),
            ('{"message": "private', "."),
            ("line one\nline two", ": line one line two."),
            ("", ".")]:
        server.on("/x?a=1", Reply(400, body))
        assert send("/x?a=1").error.endswith(f"GET {server.url}/x?a=1 answered 400{said}\n")


def test_html_is_an_error_unless_its_status_is_expected(send, server):
    for status in 200, 404:
        server.on("/x", Reply(status, "<html>private</html>", {"Content-Type": "text/html"}))
        error = send().error
        assert f"answered {status} with an HTML page" in error and "Check url" in error
        assert "private" not in error
        assert send(expected=f"409 {status}").reply == "<html>private</html>"
    server.on("/x", Reply(409, "a" * 200000))
    assert len(send(expected="409").reply) == 200000


def test_an_echo_holds_no_secret(send, server):
    def echo(request):
        headers = " ".join(request.headers.get(name, "").split(" ")[-1] for name in (
            "Authorization", "Proxy-Authorization", "X-Gate", "X-Own"))
        return Reply(400, {"message": f"{headers} pw1 via-proxy {request.body.decode()}"})

    server.on(f"{REMOTE}/x/s%20s-private", echo)
    error = send("/x/{secret}", kind="password", method="PUT", secret="s s-private",
                 body="s s-private", headers=["X-Own: own-private"], settings={
                     "url": REMOTE, "username": "me", "password": "pw1", "allow_http": True,
                     "headers": {"X-Gate": "Key gate-private"},
                     "proxy_url": server.url.replace("//", "//me:via-proxy@")}).error
    assert server.requests[0].headers["Proxy-Authorization"] == "Basic " + basic("me:via-proxy")
    assert "answered 400: [hidden] [hidden]" in error
    for secret in "private", "pw1", "via-proxy", basic("me:pw1"), basic("me:via-proxy"):
        assert secret not in error


def test_a_secret_that_crosses_the_cut_is_hidden(send, server):
    for secret in "private-token-0123456789", "private-value-0123456789":
        server.on("/x", Reply(400, "a " * 245 + secret + " b" * 50))
        error = send(settings={"token": "private-token-0123456789\n"},
                     secret="private-value-0123456789").error
        assert error.endswith("...\n") and "priv" not in error


def test_a_401_says_which_credentials(send, server):
    server.on("/x", Reply(401))
    for kind, settings, advice in [
            ("token", {}, "No credentials are set. Set `token` (or WEB_TOKEN)."),
            ("token", {"token": TOKEN}, "Check `token` (or WEB_TOKEN)."),
            ("own", {"token": " "}, "No credentials are set. Set `token`."),
            ("password", {"username": "me", "password": "password"},
             "Check `username` (or WEB_USERNAME) and `password` (or WEB_PASSWORD).")]:
        assert send(kind=kind, settings=settings).error.endswith(f"answered 401. {advice}\n")


def test_the_limit_on_a_reply(send, server):
    server.on("/x", Reply(body=gzip.compress(bytes(64 << 20) + b"1", 1),
                          headers={"Content-Encoding": "gzip"}))
    assert "more than 64 MiB, which is the limit. Check that url is the API's." in send().error
    assert len(server.requests) == 1


# ---- Redirects ----

def test_redirects_within_the_origin(send, server):
    server.on("/y", OK)
    for method, status, then in [("GET", 302, ("GET", b"")), ("POST", 307, ("POST", b"1")),
                                 ("PUT", 308, ("PUT", b"1")), ("POST", 303, ("GET", b""))]:
        server.on("/x", Reply(status, headers={"Location": "y"}))
        assert send(method=method, body=None if method == "GET" else "1",
                    settings={"token": TOKEN}).status == 200
        last = server.requests[-1]
        assert (last.path, last.method, last.body) == ("/y", *then)
        assert last.headers["Authorization"] == f"Bearer {TOKEN}"
    assert send(method="POST", expected="303").status == 303


def test_redirects_that_are_refused(send, server, serve):
    other = serve()
    server.on("/away", Reply(307, headers={"Location": other.url + "/x"}))
    assert f"another origin ({other.url})" in send("/away", settings={"token": TOKEN}).error
    assert other.connections == 0
    server.on("/x", Reply(302, headers={"Location": "/x"}))
    assert "would turn the DELETE into a GET" in send(method="DELETE").error
    assert MAYBE_DONE in send(method="POST").error
    assert len(server.sent_to("/x")) == 2
    assert "redirected more than 10 times" in send().error


# ---- TLS, proxies and clear text ----

def test_a_private_authority_and_a_client_certificate(send, serve, tmp_path):
    (tmp_path / "client").mkdir()
    cert, key = self_signed(tmp_path)
    client_cert, client_key = self_signed(tmp_path / "client", "client")
    both = tmp_path / "both.pem"
    both.write_text(cert.read_text() + key.read_text())
    open_to_all, strict = serve(both), serve(both, client_cert)
    open_to_all.on("/x", OK)
    strict.on("/x", OK)

    assert "set ca_file to" in send(settings={"url": open_to_all.url}).error
    assert "set SSL_CERT_FILE to" in send(kind="own", settings={"url": open_to_all.url}).error
    assert not open_to_all.requests
    assert send(kind="own", settings={"url": open_to_all.url},
                env={"SSL_CERT_FILE": cert}).status == 200

    settings = {"url": strict.url, "ca_file": str(cert), "max_retries": 0}
    assert "client certificate" in send(settings=settings).error
    assert send(method="POST", settings={**settings, "client_cert_file": str(client_cert),
                                         "client_key_file": str(client_key)}).status == 200
    assert len(strict.requests) == 1


def test_credentials_cross_no_network_in_clear(send, server):
    server.on(f"{REMOTE}/x", OK)

    def through_proxy(settings, **request):
        return send(settings={"url": REMOTE, **settings}, env={"HTTP_PROXY": server.url}, **request)

    for settings, request in [
            ({"token": TOKEN}, {}), ({"headers": {"X-Key": "k"}}, {}),
            ({"username": "me"}, {"kind": "password"}), ({}, {"headers": ["Authorization: a"]}),
            ({}, {"headers": ["X-Key: private"], "secret": "private"}),
            ({}, {"method": "PUT", "body": '{"password": "private"}', "secret": "private"}),
            ({}, {"path": "/x?key={secret}", "secret": "private"})]:
        assert through_proxy(settings, **request).error.endswith(
            "in clear. Use an https:// URL. If you trust that network, set allow_http.\n")
    assert through_proxy({"token": TOKEN}, kind="own").error.endswith("Use an https:// URL.\n")
    assert server.connections == 0
    assert through_proxy({}).status == 200
    assert through_proxy({"token": TOKEN, "allow_http": True}).status == 200


def test_a_proxy_gets_no_credential_of_an_https_api(send, server):
    server.on("api.test:443", Reply(407, headers={"Proxy-Authenticate": "NTLM"}))
    for kind, setting in ("token", "proxy_url"), ("own", "HTTPS_PROXY"):
        error = send(kind=kind, method="POST", settings={"url": "https://api.test", "token": TOKEN},
                     env={"HTTPS_PROXY": server.url}).error
        assert f"set {setting} to a local proxy" in error and MAYBE_DONE not in error
    assert [(sent.method, sent.headers["Authorization"]) for sent in server.requests] == [
        ("CONNECT", None)] * 2


# ---- Retries ----

def test_a_request_that_is_not_idempotent_is_sent_once(send, server):
    server.on("/first", OK)
    for method, reply in [("POST", Reply(hang_up=True)), ("PATCH", Reply(hang_up=True)),
                          ("PURGE", Reply(hang_up=True)), ("POST", Reply(500)),
                          ("POST", Reply(503)), ("POST", Reply(408)),
                          ("POST", Reply(201, {"id": "1"}, cut_short=True))]:
        server.requests.clear()
        server.on("/x", reply, OK)
        assert MAYBE_DONE in send(method=method, first="/first").error
        first, only = server.requests
        assert only.client_port == first.client_port
    server.on("/x", Reply(409))
    assert send(method="POST").error.endswith("answered 409.\n")


def test_a_timeout(send, server):
    server.on("/x", Reply(delay=600))
    error = send(settings={"timeout": "50ms", "max_retries": 0}).error
    assert "raise the provider's timeout" in error


def test_a_post_that_cannot_have_arrived_is_repeated(send):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        error = send(method="POST", settings={"url": url, "max_retries": 1}).error
    assert error.endswith("Gave up after 2 attempts.\n")


def test_retries_under_terraform(web, server):
    passing = {"408": Reply(408), "502": Reply(502), "closed": Reply(hang_up=True),
               "cut": Reply(body={"id": "1"}, cut_short=True),
               "unframed": Reply(body={"id": "1"}, cut_short=True, no_length=True)}
    for name, reply in passing.items():
        server.on(f"/{name}", reply, OK)
    server.on("/busy", Reply(429, headers={"Retry-After": "1"}), OK)
    server.on("/keyed", Reply(500), OK)
    server.on("/other", Reply(303, headers={"Location": "/result"}))
    server.on("/result", Reply(503), OK)
    server.on("/down", Reply(503, {"message": f"{TOKEN} must wait"}))
    server.on("/slow", Reply(delay=600))
    web.write(provider(url=server.url, token=TOKEN, max_retries=1) + "".join([
        resource("web_request", "passing", f"for_each = toset({json.dumps(list(passing))})",
                 'method = "PUT"', 'path = "/${each.key}"'),
        post("busy", "/busy"), post("keyed", "/keyed", "idempotent = true"),
        post("other", "/other"), resource("web_request", "down", 'path = "/down"'),
        resource("web_request", "slow", 'path = "/slow"', 'timeouts { create = "200ms" }')]))
    log = web.dir / "log"
    found = diagnostics(web, "apply", env={"TF_LOG_PROVIDER": "debug", "TF_LOG_PATH": str(log)})

    assert {each.owner for each in found} == {"web_request.down", "web_request.slow"}
    for words in "must wait. Gave up after 2 attempts.", "`create` timeout of 200ms":
        assert words in repr(found)
    counts = {path: len(server.sent_to(f"/{path}"))
              for path in [*passing, "busy", "keyed", "result", "down", "other"]}
    assert counts == {**dict.fromkeys(counts, 2), "other": 1}
    logged = log.read_text()
    assert f"POST {server.url}/busy answered 429. Retrying in 1000 ms" in logged
    assert f"POST {server.url}/busy answered 200 in" in logged
    assert TOKEN not in logged + repr(found)


def test_errors_point_at_their_cause(web, server):
    web.write(provider(url=server.url, token="a\nb") + post("a", "/x"))
    (found,) = diagnostics(web, "plan")
    assert found.code.startswith("token =")
    web.write(provider(url=server.url) + post("a", "/x", 'early = "/x"'))
    (found,) = diagnostics(web, "validate")
    assert "web_request sent a request without the provider's settings" in found.text
    assert server.connections == 0


def test_ctrl_c_ends_a_request_and_a_wait(web, server):
    server.on("/slow", Reply(delay=600))
    server.on("/busy", Reply(429), Reply(429, headers={"Retry-After": "600"}))
    web.write(provider(url=server.url) + post("slow", "/slow") + post("busy", "/busy"))
    log = web.dir / "log"
    web.env.update(TF_LOG_PROVIDER="debug", TF_LOG_PATH=str(log))
    process = web.start("apply", "-auto-approve")
    try:
        server.wait_for("/slow")
        server.wait_for("/busy", 2)
        wait_until(lambda: "Retrying in 60000 ms" in log.read_text())
        os.killpg(process.pid, signal.SIGINT)
        printed = " ".join(process.communicate(timeout=50)[0].split())
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
    assert f"/slow was cancelled. It {MAYBE_DONE}" in printed
    assert "/busy answered 429. It was cancelled before the next attempt. Run the" in printed
    # Each 429 has added one to the usual five attempts.
    assert "(attempt 3 of 7)" in log.read_text()


@pytest.mark.threads
def test_many_creates_share_connections(web, server):
    server.on("/cats", Reply(201, {"id": "1"}, delay=0.01))
    server.on("/lost", Reply(hang_up=True), OK)
    web.write(provider(url=server.url, token=TOKEN) + post("cat", "/cats", "count = 150") +
              post("lost", "/lost", "depends_on = [web_request.cat]"))
    (found,) = diagnostics(web, "apply", "-parallelism=10")
    assert len(server.sent_to("/cats")) == 150
    assert 1 < server.connections <= 10
    # Other connections stood ready for libcurl to send it again.
    assert len(server.sent_to("/lost")) == 1
    assert "closed with no answer" in found.text and MAYBE_DONE in found.text
