"""`stackctl check`, exit statuses, the network options and Ctrl-C."""
import json
import signal
import socket
import subprocess

import pytest

from support.control_plane import stackctl
from support.mock_server import MockServer, Reply
from support.paths import BIN, clean_env

CONFIG = {"config": {"install_id": "inl1"}}
ROUTE = "/v1/stacks/inl1/config"
TOKEN = {"NUON_API_TOKEN": "FAKE-token"}


def check(url, *arguments, code, env=TOKEN):
    done = stackctl("check", "--api-url", url, *arguments, code=code, env=env)
    steps = dict(line.split(None, 1) for line in done.stdout.splitlines())
    assert steps.pop("url") == url and "FAKE-" not in done.stdout + done.stderr
    if code:
        last = list(steps)[-1]
        assert steps[last] == "FAILED" and f"the {last} step failed" in done.stderr
    return steps


def test_check_names_the_step_that_fails(tls_plane, certificate):
    install, url = tls_plane.add_case("gen2-gcp"), tls_plane.url
    token = {"NUON_API_TOKEN": tls_plane.token}
    trusting = ["--ca-file", certificate[0]]
    named = ["--install-id", install.id]
    reached = {"dns": "ok", "connect": "ok", "tls": "ok"}

    assert check(url, *named, *trusting, env=token, code=0) == {
        **reached, "auth": "ok", "config": "ok"}
    assert check(url, "--install-id", "other", *trusting, env=token, code=3) == {
        **reached, "auth": "ok", "config": "FAILED"}
    for env in (TOKEN, {}, {"NUON_OIDC_TOKEN": "FAKE-wrong", "NUON_ORG_ID": "org"}):
        assert check(url, *named, *trusting, env=env, code=3) == {**reached, "auth": "FAILED"}
    assert check(url, *named, env={}, code=4) == {**reached, "tls": "FAILED"}
    assert check(url, "--phone-home-id", install.phone_home_id, *trusting, code=0)["config"] == "ok"
    assert check(url, "--phone-home-id", "FAKE-id", *trusting, code=3)["config"] == "FAILED"
    assert tls_plane.reports() == []
    tls_plane.stop()
    assert check(url, *named, code=4) == {"dns": "ok", "connect": "FAILED"}


def test_check_names_dns():
    # A label of more than 63 bytes cannot be put in a query, so no resolver is asked.
    assert check(f"https://{'a' * 70}.invalid", "--install-id", "inl1", code=4) == {"dns": "FAILED"}


def test_check_claims_no_step_that_it_did_not_see():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert check(f"http://127.0.0.1:{silent.getsockname()[1]}", "--install-id", "inl1",
                     "--timeout-seconds", 1, code=4) == {"dns": "unknown", "connect": "FAILED"}
    with MockServer() as server:
        server.on(ROUTE, Reply(503))
        steps = check(server.url, "--install-id", "inl1", code=4)
        assert (steps["tls"], steps["auth"]) == ("not used", "unknown")
        assert ["Authorization" in sent.headers for sent in server.requests] == [False, True]
        without_oidc = {"NUON_OIDC_TOKEN": "FAKE-id-token", "NUON_ORG_ID": "org"}
        steps = check(server.url, "--install-id", "inl1", env=without_oidc, code=3)
        assert steps["auth"] == "FAILED"


@pytest.mark.parametrize("reply, code, attempts", [
    (Reply(200, CONFIG), 0, 1), (Reply(200, "<html>"), 1, 1), (Reply(400), 3, 1),
    (Reply(403), 3, 1), (Reply(404), 3, 1), (Reply(503), 4, 2), (Reply(hang_up=True), 4, 2),
])
def test_exit_statuses(reply, code, attempts):
    with MockServer() as server:
        server.on(ROUTE, reply)
        done = stackctl("config", "--api-url", server.url, "--install-id", "inl1",
                        "--max-retries", 1, env=TOKEN, code=code)
        assert len(server.requests) == attempts and bool(done.stdout) == (code == 0)
        assert server.requests[0].headers["User-Agent"].startswith("stackctl/")


def test_client_certificate_and_proxy(certificate, tmp_path):
    cert, key = certificate
    (tmp_path / "both.pem").write_text(cert.read_text() + key.read_text())
    with MockServer(tmp_path / "both.pem", client_ca=cert) as server:
        server.on(ROUTE, Reply(200, CONFIG))
        read = ["config", "--api-url", server.url, "--install-id", "inl1", "--ca-file", cert]
        stackctl(*read, "--max-retries", 0, env=TOKEN, code=4)
        stackctl(*read, "--client-cert-file", cert, "--client-key-file", key, env=TOKEN)
    with MockServer() as proxy, MockServer() as origin:
        proxy.on(origin.url + ROUTE, Reply(200, CONFIG))
        done = stackctl("config", "--api-url", origin.url, "--install-id", "inl1",
                        "--proxy-url", proxy.url, env=TOKEN)
        assert json.loads(done.stdout)["install_id"] == "inl1" and not origin.requests


@pytest.mark.parametrize("command", ["config", "check", "phone-home create --phone-home-type gcp"])
@pytest.mark.threads
def test_ctrl_c_cancels_a_request(command):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        process = subprocess.Popen(
            [BIN / "stackctl", *command.split(), "--install-id", "inl1", "--timeout-seconds=3600",
             "--api-url", f"http://127.0.0.1:{silent.getsockname()[1]}"], env=clean_env(**TOKEN))
        silent.settimeout(60)
        try:
            with silent.accept()[0]:
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 130
        finally:
            process.kill()
