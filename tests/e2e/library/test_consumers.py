"""The examples, built against the installed library in each way that the manual gives."""
import json
import re
import shlex
import shutil
import subprocess

import pytest

from support.compiler import EXTRA_FLAGS, LIBDIR, build_env, compile_program
from support.mock_server import MockServer, Reply
from support.paths import DATA, EXAMPLES, PREFIX, ROOT, clean_env, missing

REPORT_C = EXAMPLES / "c" / "report.c"
HEADER = PREFIX / "include" / "stack" / "stack.h"
MANUAL = ROOT / "docs/library/guide.md"


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def run(program, server, *arguments, **env):
    return subprocess.run([program, *arguments], text=True, capture_output=True,
                          env=clean_env(NUON_API_URL=server.url, **env))


@pytest.fixture
def server():
    with MockServer() as server:
        answer = json.loads((DATA / "config" / "gen2-gcp.json").read_text())
        answer["config"]["install_id"] = "inl1"
        answer["config"]["phone_home_url"] = server.url + "/v1/stacks/inl1/phone-home"
        server.on("/v1/stacks/inl1/config", Reply(body=answer))
        server.on("/v1/stacks/inl1/phone-home", Reply(201))
        yield server


def assert_reports(program, server):
    result = run(program, server, "inl1", '{"n": 12345678901234567890123}', NUON_API_TOKEN="t")
    assert result.returncode == 0, result.stderr
    assert "input domain = gcp.acme.invalid\n" in result.stdout
    assert "input license_key = (sensitive)\n" in result.stdout
    assert server.requests[-1].json == {"request_type": "Create", "phone_home_type": "gcp",
                                        "n": 12345678901234567890123}


def test_c_example(server, tmp_path):
    program = compile_program(tmp_path / "report", [REPORT_C], ["libstack"],
                              flags=("-std=c99", "-pedantic"))
    assert_reports(program, server)

    answer = json.loads((DATA / "config" / "gen1-aws.json").read_text())
    answer["config"]["install_id"] = "inl1"
    server.on("/v1/stack-runs/ph-secret/config", Reply(body=answer))
    server.on("/v1/installs/inl1/phone-home/ph-secret", Reply(201))
    assert run(program, server, "inl1", "{}", PHONE_HOME_ID="ph-secret").returncode == 0
    assert server.requests[-1].json == {"request_type": "Create", "phone_home_type": "aws"}

    refused = run(program, server, "inl1", "[]", NUON_API_TOKEN="t")
    assert refused.returncode == 1 and "must be a JSON object" in refused.stderr


def test_c_example_with_the_static_library(server, tmp_path):
    def pkg_config(*arguments):
        return shlex.split(output_of("pkg-config", *arguments, env=build_env()))

    program = tmp_path / "report"
    subprocess.run(["cc", *EXTRA_FLAGS, REPORT_C, "-o", program, "-pthread",
                    *pkg_config("--cflags", "libstack"), LIBDIR / "libstack.a",
                    *pkg_config("--libs", *pkg_config("--print-requires-private", "libstack")),
                    "-lz"], check=True)
    assert "libstack.so" not in output_of("readelf", "-d", program)
    assert_reports(program, server)


@pytest.mark.threads
def test_cpp_example_on_threads(server, tmp_path):
    program = compile_program(tmp_path / "pairs", [EXAMPLES / "cpp" / "pairs.cpp"], ["libstack"],
                              compiler="c++", flags=("-std=c++11", "-pedantic", "-pthread"))
    result = run(program, server, "inl1", "inl1", NUON_API_TOKEN="t")
    for line in ("gcp.region = europe-west4", "custom_stacks[2].index = 300", "aws = null",
                 "gcp.runner_api_token = (sensitive)", "secrets.smtp_password.required = true"):
        assert result.stdout.splitlines().count(line) == 2, line
    assert "FAKE-" not in result.stdout

    failed = run(program, server, "inl1", "inl2", NUON_API_TOKEN="t")
    assert failed.returncode == 1 and "answered 404" in failed.stderr


@pytest.mark.threads
def test_the_event_loop_answers_during_a_call_and_can_cancel_it(server, tmp_path):
    program = compile_program(tmp_path / "event_loop", [EXAMPLES / "c" / "event_loop.c"],
                              ["libstack"], flags=("-std=c99", "-pedantic", "-pthread"))
    server.on("/v1/stacks/slow/config", Reply(delay=600))
    env = clean_env(NUON_API_URL=server.url, NUON_API_TOKEN="t", NUON_TIMEOUT_SECONDS=60,
                    NUON_MAX_RETRIES=0)
    assert output_of(program, "inl1", env=env, stdin=subprocess.DEVNULL) == (
        "STACK_OK: runfake00000000000000g2gcp\n")

    with subprocess.Popen([program, "slow"], env=env, text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as loop:
        server.wait_for("/v1/stacks/slow/config")
        print("hello", file=loop.stdin, flush=True)
        assert loop.stdout.readline() == "still waiting\n"
        assert loop.communicate("cancel\n")[0].startswith("STACK_ERROR_CANCELLED: ")
    assert loop.returncode == 1


def test_cmake_example(tmp_path):
    cmake = shutil.which("cmake") or missing("cmake")
    env = build_env()
    del env["PKG_CONFIG_PATH"]
    output_of(cmake, "-S", EXAMPLES / "cmake", "-B", tmp_path, "-G", "Ninja",
              f"-DCMAKE_PREFIX_PATH={PREFIX}", env=env)
    output_of(cmake, "--build", tmp_path, env=env)
    flat = json.loads(output_of(tmp_path / "flatten",
                                input=(DATA / "config" / "gen2-azure.json").read_text()))
    expected = json.loads((DATA / "config" / "gen2-azure.flat.json").read_text())
    assert flat["azure"] == expected["azure"]
    assert {secret["value"] for secret in flat["secrets"].values()} == {None}


@pytest.mark.slow
def test_meson_subproject_from_a_git_url(server, tmp_path):
    # A repository of its own, since the tree may be a tarball or have uncommitted changes.
    origin, project = tmp_path / "origin", tmp_path / "project"
    origin.mkdir()
    for name in ("include", "lib", "pkgconfig", "tests"):
        shutil.copytree(ROOT / name, origin / name)
    for name in ("meson.build", "meson_options.txt"):
        shutil.copy(ROOT / name, origin)
    for command in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qm", "libstack"]):
        output_of("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                  "-c", "commit.gpgsign=false", *command, cwd=origin)

    shutil.copytree(EXAMPLES / "c", project)
    (project / "subprojects").mkdir()
    (project / "subprojects" / "libstack.wrap").write_text(
        f"[wrap-git]\nurl = file://{origin}\nrevision = main\n\n"
        "[provide]\ndependency_names = libstack\n")
    log = output_of("meson", "setup", "build", "--force-fallback-for=libstack", cwd=project,
                    env=clean_env())
    assert not re.search("nghttp2|protobuf|microhttpd|sqlite", log)
    output_of("ninja", "-C", "build", "-j2", cwd=project)
    assert_reports(project / "build" / "report", server)


def declared_functions():
    return set(re.findall(r"STACK_API[^;(#]*\b(stack_\w+)\(", HEADER.read_text()))


def test_the_shared_library_exports_the_header_and_nothing_else():
    library = LIBDIR / "libstack.so"
    symbols = output_of("nm", "-D", "--defined-only", library)
    exported = set(re.findall(r" [^A] (\S+)", symbols))
    since = dict.fromkeys("""
        stack_client_credential_source stack_client_set_api_token_callback stack_client_set_ca_pem
        stack_client_set_client_cert_pem stack_client_set_client_key_pem
        stack_client_set_oidc_token_callback stack_client_set_refuse_stale_reports
        stack_config_answer stack_config_unknown_keys stack_error_header stack_field_wire_name
        stack_payload_warning stack_request_set_header stack_request_set_keep_answer
        stack_request_set_previous_report stack_request_set_stack_version_id stack_setting_is_blank
        stack_status_name
        """.split(), "0.11")
    since |= dict.fromkeys("""
        stack_client_set_allow_http stack_config_redact stack_config_stamp stack_report_body
        stack_request_set_stamp stack_value_is_withheld stack_review_configs stack_review_count
        stack_review_free stack_review_get stack_review_needs_approval stack_review_options_free
        stack_review_options_ignore_key stack_review_options_new stack_review_options_set_catalog
        stack_review_options_set_ceiling stack_review_to_text stack_error_is_retryable
        stack_request_set_deadline_ms stack_request_set_output
        """.split(), "0.12")
    assert exported == {f"{name}@@LIBSTACK_{since.get(name, '0.10')}"
                        for name in declared_functions()}
    assert "soname: [libstack.so.0]" in output_of("readelf", "-d", library)


def test_the_manuals_program_runs(server, tmp_path):
    (source,) = re.findall(r"```c\n(#include.*?)```", MANUAL.read_text(), re.S)
    (tmp_path / "first.c").write_text(source)
    program = compile_program(tmp_path / "first", [tmp_path / "first.c"], ["libstack"])
    result = run(program, server, INSTALL_ID="inl1", NUON_API_TOKEN="t")
    assert result.stdout == "runner runfake00000000000000g2gcp\n"


def test_the_guides_review(tmp_path):
    snippet = re.search(r"(?s)## Reviewing a config.*?```c\n(.*?)```", MANUAL.read_text())[1]
    (tmp_path / "agent.c").write_text("""
        #include <stack/stack.h>
        #include <stdio.h>
        #include <string.h>
        #define fail(error) 1
        #define note(path, action) printf("%s %s\\n", path, action)
        #define deploy(config) puts("deployed")
        int main(int count, char **texts) {
            stack_config *approved, *config;
            stack_error *error;
            if (count != 3 || stack_config_parse(&approved, texts[1], strlen(texts[1]), NULL) ||
                stack_config_parse(&config, texts[2], strlen(texts[2]), NULL))
                return 1;
    """ + snippet + "stack_config_free(approved);\nstack_config_free(config);\n}\n")
    agent = compile_program(tmp_path / "agent", [tmp_path / "agent.c"], ["libstack"])
    for change, expected in [
            ({"runner_api_token": "new"}, "deployed\n"),
            ({"region": "r"}, "gcp.region changed\ndeployed\n"),
            ({"provision_permissions": ["a"]}, "gcp.provision_permissions added\n")]:
        texts = (json.dumps({"config": {"gcp": gcp}}) for gcp in ({}, change))
        assert output_of(agent, *texts) == expected
