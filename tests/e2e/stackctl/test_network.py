"""`stackctl check`, exit statuses, the network options and Ctrl-C."""
import json
import resource
import signal
import socket
import subprocess

import pytest

from support.control_plane import stackctl
from support.mock_server import MockServer, Reply
from support.paths import BIN, DATA, clean_env

CONFIG = {"config": {"install_id": "inl1"}}
ROUTE = "/v1/stacks/inl1/config"
REPORT = "/v1/stacks/inl1/phone-home"
TOKEN = {"NUON_API_TOKEN": "FAKE-token"}
FACTS = {"source", "version"}  # The lines of `check` that are not steps.


def check(url, *arguments, code, env=TOKEN, facts=False):
    done = stackctl("check", "--api-url", url, *arguments, code=code, env=env)
    steps = dict(line.split(None, 1) for line in done.stdout.splitlines())
    assert steps.pop("url") == url and "FAKE-" not in done.stdout + done.stderr
    if code:
        last = list(steps)[-1]
        assert steps[last] == "FAILED" and f"the {last} step failed" in done.stderr
    return {step: result for step, result in steps.items() if facts or step not in FACTS}


def test_check_names_the_credentials_and_the_version(tmp_path):
    file = tmp_path / "token"
    file.write_text("FAKE-file")
    named, oidc = ["--install-id", "inl1"], {"NUON_ORG_ID": "org"}
    with MockServer() as server:
        server.on(ROUTE, Reply(200, {"config": {"stack_version_id": "isv1\x1b\nauth FAILED"}}))
        server.on("/v1/stack-runs/FAKE-file/config", Reply(200, CONFIG))
        server.on("/v1/oidc/token", Reply(200, {"authenticated": True, "token": "FAKE-api"}))
        server.on("/id?audience=a", Reply(200, {"value": "FAKE-id"}))
        github = {"ACTIONS_ID_TOKEN_REQUEST_URL": server.url + "/id", "NUON_OIDC_AUDIENCE": "a",
                  "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "FAKE-github", **oidc}
        for source, arguments, env in [
            ("NUON_API_TOKEN", named, {**TOKEN, "NUON_API_TOKEN_FILE": file}),
            ("NUON_API_TOKEN_FILE", named, {"NUON_API_TOKEN_FILE": file, **github}),
            ("NUON_OIDC_TOKEN", named, {"NUON_OIDC_TOKEN": "FAKE-id", **github}),
            ("NUON_OIDC_TOKEN_FILE", named, {"NUON_OIDC_TOKEN_FILE": file, **oidc}),
            ("GitHub Actions", named, github),
            ("--api-token-file", [*named, "--api-token-file", file], TOKEN),
            ("--oidc-token-file", [*named, "--oidc-token-file", file], {**TOKEN, **oidc}),
            ("--phone-home-id", ["--phone-home-id", "FAKE-file"], TOKEN),
            ("--phone-home-id-file", ["--phone-home-id-file", file], TOKEN),
            ("NUON_PHONE_HOME_ID", [], {"NUON_PHONE_HOME_ID": "FAKE-file"}),
        ]:
            steps = check(server.url, *arguments, code=0, env=env, facts=True)
            assert steps["source"] == source
            assert steps["version"] == ("isv1\ufffd" if arguments[:2] == named else "none")
            assert steps["auth"] != "FAILED"
        assert check(server.url, *named, code=3, env={}, facts=True)["source"] == "none"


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


def test_check_blames_no_step_for_a_lack_of_descriptors(tls_plane, certificate):
    install, codes = tls_plane.add_case("gen2-gcp"), []
    for limit in range(5, 14):
        done = subprocess.run(
            [BIN / "stackctl", "check", "--api-url", tls_plane.url, "--install-id", install.id,
             "--ca-file", certificate[0], "--api-token-file", tls_plane.token_file],
            env=clean_env(), capture_output=True, text=True, stdin=subprocess.DEVNULL,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit)))
        codes.append(done.returncode)
        assert "FAILED" not in done.stdout and "step failed" not in done.stderr
        assert done.returncode == 0 or "not enough free file descriptors" in done.stderr
    assert (codes[0], codes[-1]) == (1, 0)


def test_check_blames_no_step_for_a_request_that_it_may_not_send():
    with MockServer() as proxy:
        for url, env, code, words in [
            ("http://plane.test", {"HTTP_PROXY": proxy.url}, 3, "cross the network in clear"),
            ("https://plane.test", {"HTTPS_PROXY": "ftp://127.0.0.1"}, None, "not a proxy's URL"),
        ]:
            done = stackctl("check", "--api-url", url, "--install-id", "inl1", code=code,
                            env={**TOKEN, **env})
            assert done.returncode and done.stdout.split() == ["url", url] and words in done.stderr
        assert proxy.connections == 0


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


@pytest.mark.parametrize("command", ["config", "check",
                                     "phone-home create --phone-home-type gcp --payload {}"])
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


@pytest.mark.parametrize("reply, code", [
    (Reply(200, "<html>Sign in</html>"), 1), (Reply(404, "404 page not found"), 3),
    (Reply(403, {"description": "token is not allowed on this api"}), 3),
])
def test_check_does_not_judge_a_token_that_no_route_saw(reply, code):
    with MockServer() as server:
        server.on(ROUTE, reply)
        steps = check(server.url, "--install-id", "inl1", code=code)
        assert (steps["auth"], steps["config"]) == ("unknown", "FAILED")


def phone_home(server, *arguments, **options):
    return stackctl("phone-home", "create", "--api-url", server.url, "--install-id", "inl1",
                    "--phone-home-type", "gcp", "--payload={}", *arguments, **options)


@pytest.mark.parametrize("reply, code, words", [
    (Reply(200, "<html>Sign in</html>"), 1, "answered 200 with an HTML page"),
    (Reply(hang_up=True), 4, "may have arrived all the same: it was sent 2 times"),
    (Reply(201, delay=60), 4, "may have arrived all the same"),
])
def test_a_report_that_is_not_acknowledged_is_not_called_reported(reply, code, words):
    with MockServer() as server:
        server.on(REPORT, reply)
        limits = ["--max-retries=0", "--timeout-seconds=2"] if reply.delay else ["--max-retries=1"]
        done = phone_home(server, *limits, env=TOKEN, code=code)
        assert words in done.stderr and "reported create" not in done.stderr


@pytest.mark.parametrize("option", ["--api-token-file", "--oidc-token-file"])
@pytest.mark.parametrize("rotations, accepted, sent", [
    (["FAKE-2"], "FAKE-2", ["FAKE-1", "FAKE-2"]),
    (["FAKE-2", "FAKE-3"], "FAKE-3", ["FAKE-1", "FAKE-2"]),
    (["FAKE-1\n"], None, ["FAKE-1"]),
    ([""], None, ["FAKE-1"]),
])
def test_a_token_file_that_changes_under_way_gets_one_more_try(tmp_path, option, rotations,
                                                               accepted, sent):
    file, seen, coming = tmp_path / "token", [], list(rotations)
    file.write_text("FAKE-1")

    def judge(request):
        seen.append(request.json.get("token") or request.headers["Authorization"].split()[1])
        if seen[-1] == accepted:
            return Reply(200, {"authenticated": True, "token": "FAKE-granted"})
        if coming:
            file.write_text(coming.pop(0))
        return Reply(401, {"error": f"{seen[-1]} has expired"})

    with MockServer() as server:
        server.on("/v1/oidc/token", judge)
        server.on(REPORT, judge if option == "--api-token-file" else Reply(201))
        done = phone_home(server, option, file, "--org-id=org", code=0 if accepted in sent else 3)
    assert seen == sent and "FAKE-" not in done.stderr
    assert accepted in sent or "answered 401: [hidden] has expired" in done.stderr


def test_a_printed_config_reads_back_the_same():
    def convert(text, *arguments):
        return stackctl("config", "--from-file", "-", *arguments, stdin=text).stdout

    answer = (DATA / "config" / "gen2-gcp.json").read_text()
    shown, withheld = convert(answer, "--show-sensitive"), convert(answer)
    assert json.loads(withheld)["install_inputs"]["license_key"] is None
    for text in shown, f'{{"config": {shown}}}':
        assert convert(text, "--show-sensitive") == shown and convert(text) == withheld
