"""examples/c/agent.c, and the C++ handles."""
import subprocess

import pytest

from support.compiler import compile_program
from support.mock_server import MockServer, Reply
from support.paths import EXAMPLES, clean_env

AGENT = EXAMPLES / "c" / "agent.c"
CONFIG, REPORT = "/v1/stacks/inl1/config", "/v1/stacks/inl1/phone-home"


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    """It runs until an error is final, and does not sleep between polls."""
    folder = tmp_path_factory.mktemp("agent")
    (folder / "awake.c").write_text("unsigned __wrap_sleep(unsigned s) { return s * 0; }\n")
    program = compile_program(folder / "agent", [AGENT, folder / "awake.c"], ["libstack"],
                              flags=("-std=c99", "-pedantic", "-Wl,--wrap=sleep"))

    def run(configs, reports):
        with MockServer() as server:
            server.on(CONFIG, *configs, Reply(401))
            server.on(REPORT, *reports, Reply(201))
            result = subprocess.run(
                [program], text=True, capture_output=True, timeout=120,
                env=clean_env(NUON_API_URL=server.url, NUON_API_TOKEN="t", NUON_MAX_RETRIES=0,
                              INSTALL_ID="inl1"))
        assert result.returncode == 1 and "answered 401" in result.stderr.splitlines()[-1]
        assert "FAKE-" not in result.stdout + result.stderr
        return result, [report.json for report in server.sent_to(REPORT)]
    return run


def config(version, region="west", token="FAKE-token-1"):
    return Reply(body={"config": {
        "install_id": "inl1", "stack_version_id": version,
        "secrets": {"password": {"value": f"FAKE-password-{version}"}},
        "gcp": {"region": region, "runner_api_token": token}}})


def update(version):
    return {"request_type": "Update", "deployed_version": version}


def test_the_agent_is_short():
    assert len(AGENT.read_text().splitlines()) < 40


def test_the_agent_reports_each_change_once(agent):
    # A report reads the config again, to see that it is not stale.
    result, reports = agent([config("v1"), config("v1"), config("v1", token="FAKE-token-2"),
                             Reply(503), config("v2", "east"), config("v2", "east"),
                             config("v2", "east")], [])
    assert reports == [update("v1"), update("v2")]
    assert result.stdout.count("east") == 1 and "west" in result.stdout
    assert "answered 503" in result.stderr


def test_the_agent_makes_a_failed_or_stale_report_anew(agent):
    result, reports = agent([config("v1"), config("v2"), *[config("v2")] * 5], [Reply(429)])
    assert reports == [update("v2"), update("v2")]
    assert "out of date" in result.stderr and "answered 429" in result.stderr


def test_each_cpp_handle_frees_once_with_its_own_function(tmp_path):
    names = ["client", "request", "config", "error", "review", "review_options", "string"]
    types = {name: "char" if name == "string" else f"stack_{name}" for name in names}
    (tmp_path / "main.cpp").write_text("\n".join([
        "#include <stack/stack.hpp>", "#include <cstdio>", "#include <stack>",
        "using namespace std;", "stack<int> no_clash;", "static char stand_in;",
        *(f'void stack_{name}_free({types[name]} *) {{ puts("{name}"); }}' for name in names),
        "int main() {",
        *(f"""{{ libstack::{name}_ptr empty, first(reinterpret_cast<{types[name]} *>(&stand_in));
                 static_assert(sizeof first == sizeof(void *), "");
                 auto second = std::move(first); }}""" for name in names), "}", ""]))
    program = compile_program(tmp_path / "main", [tmp_path / "main.cpp"], ["libstack"],
                              compiler="c++", flags=("-std=c++11", "-pedantic"))
    assert subprocess.check_output([program], text=True).split() == names
