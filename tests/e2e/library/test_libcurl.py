"""Where versions of libcurl differ, for libstack and the REST layer. See `./test.sh curl`."""
import json
import os
import subprocess
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.mock_server import MockServer, Reply
from support.paths import ROOT, clean_env
from support.self_signed import self_signed

HERE = Path(__file__).parent
CONFIG, REPORT = "/v1/stacks/inl1/config", "/v1/stacks/inl1/phone-home"


def output_of(*command, **env):
    return subprocess.check_output(command, env=clean_env(**env), text=True, timeout=60)


def build(folder, source, packages):
    program = compile_program(folder / "program", [source, HERE / "resolver.c"], packages,
                              flags=("-std=gnu11", "-pthread"))
    if "STACK_LIBCURL" in os.environ:
        assert f"=> {os.environ['STACK_LIBCURL']} " in output_of("ldd", program)
    return program


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Reads and reports, and gives the error's message, or ""."""
    program = build(tmp_path_factory.mktemp("library"), HERE / "probe.c", ["libstack"])

    def run(url, timeout=100, retries=4, token="t", ca_file=""):
        return output_of(program, "1", NUON_API_URL=url, NUON_API_TOKEN=token, NUON_ALLOW_HTTP=1,
                         NUON_TIMEOUT_SECONDS=timeout, NUON_MAX_RETRIES=retries,
                         NUON_CA_FILE=ca_file).split("|", 2)[2].strip()
    return run


@pytest.fixture(scope="module")
def rest(tmp_path_factory):
    """Likewise for one request of a REST provider."""
    program = build(tmp_path_factory.mktemp("rest"), ROOT / "tests/e2e/rest/requests/main.c",
                    ["libstack-plugin-rest", "libstack-plugin-test"])

    def run(url, timeout=100, retries=4, token=None, ca_file=None):
        settings = {"url": url, "timeout": f"{timeout}s", "max_retries": retries,
                    "token": token, "ca_file": ca_file and str(ca_file)}
        return output_of(program, "probe", json.dumps(settings), json.dumps({"path": CONFIG}),
                         WEB_KIND="token").split("\n", 1)[1].strip()
    return run


@pytest.fixture(params=["library", "rest"])
def call(request):
    return request.getfixturevalue(request.param)


def plane(*arguments):
    server = MockServer(*arguments)
    server.on(CONFIG, Reply(body={"config": {}}))
    server.on(REPORT, Reply(201))
    return server


def test_a_retry_asks_the_resolver_again(call):
    with plane() as server:
        url = f"http://blip.test:{server.server_port}"
        assert "ould not resolve" in call(url, retries=0)
        assert call(url) == ""


def test_a_stuck_lookup_does_not_hold_up_the_end(call):
    assert "timed out" in call("http://stuck.test:1", timeout=1, retries=0)


def test_the_largest_request_arrives_over_https(call, tmp_path):
    cert, key = self_signed(tmp_path)
    both = tmp_path / "both.pem"
    both.write_text(cert.read_text() + key.read_text())
    with plane(both) as server:
        fits, too_long = 64 * 1024 - 512, 64 * 1024
        while too_long - fits > 1:
            size = (fits + too_long) // 2
            error = call(server.url, token="t" * size, ca_file=cert)
            if error:
                assert "limit of 64 KiB" in error
                too_long = size
            else:
                fits = size
        assert f"Bearer {'t' * fits}" in {each.headers["Authorization"] for each in server.requests}
