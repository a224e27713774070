"""The provider block, deferral, logs and the program's own flags."""
import json
import re
import signal
import subprocess

import pytest

from support.paths import clean_env
from support.sdk import actions, block, diagnostics, later, outputs, resource, take_journal

CONTEXT = block('data "probe_context" "it"')
FILE = resource("probe_file", "it", 'path = "a.txt"', 'content = "one"')
UNKNOWN_PROVIDER = (later("greeting", '"late"')
                    + block('provider "probe"', "greeting = terraform_data.greeting.output"))


def test_each_alias_has_its_own_data_and_releases_it(probe):
    probe.write(CONTEXT + block('provider "probe"', 'alias = "french"', 'greeting = "salut"')
                + block('data "probe_context" "french"', "provider = probe.french")
                + block("terraform", block('provider_meta "probe"', 'module = "m"')))
    probe.apply()
    for name, greeting in [("it", "hello"), ("french", "salut")]:
        found = probe.attributes(f"data.probe_context.{name}")
        assert found.pop("config")["value"] == {"greeting": greeting, "token": None}
        assert found == {"data": greeting, "module": "m", "deferred": False, "cancelled": False,
                         "log": None}
    events = take_journal(probe, "configure", "release")
    for greeting in ["hello", "salut"]:
        assert events.count(f"configure {greeting}") == events.count(f"release {greeting}") > 0


@pytest.mark.parametrize("line, summary", [('greeting = ""', "Empty greeting"),
                                           ('token = "expired"', "Expired token")])
def test_errors_point_into_the_provider_block(probe, line, summary):
    probe.write(CONTEXT + block('provider "probe"', line))
    (error,) = diagnostics(probe, "plan")
    assert error.text.startswith(summary) and error.code == line


def test_resources_plan_while_the_configuration_is_unknown(probe):
    probe.write(FILE)
    probe.apply()
    take_journal(probe)
    probe.write(UNKNOWN_PROVIDER + FILE + resource("probe_planned", "new", 'name = "web"'))
    changes = probe.changes()
    assert actions(changes) == {"it": "no-op", "new": "create"}
    assert changes["probe_planned.new"]["after"]["title"] == "The web"
    assert take_journal(probe, "configure", "read") == []
    probe.apply("saved.tfplan")
    assert take_journal(probe, "configure") == ["configure late"]


@pytest.mark.parametrize("user", [
    CONTEXT,
    FILE + block("import", "to = probe_file.it", 'id = "a.txt"'),
    block('ephemeral "probe_lease" "it"', 'name = "db"'),
], ids=["data", "import", "ephemeral"])
def test_what_needs_the_configuration_names_the_unknown_setting(probe, user):
    if "ephemeral" in user:
        probe.needs(terraform=(1, 10), tofu=(1, 11))
    probe.write(UNKNOWN_PROVIDER + user)
    (error,) = diagnostics(probe, "plan")
    assert "greeting" in error.text


def test_released_clis_allow_no_deferral(probe):
    probe.write(CONTEXT + outputs(deferred="data.probe_context.it.deferred"))
    assert "allow-deferral" in probe.plan("-allow-deferral", code=1).text
    assert "deferred = false" in probe.plan().text


def test_log_lines_keep_their_level(probe):
    probe.write(block('data "probe_context" "it"', 'log = "say \\"%s\\""'))
    assert "level 5" not in probe.plan().text
    log = probe.plan(env={"TF_LOG_PROVIDER": "trace"}).stderr
    for number, level in enumerate(["TRACE", "DEBUG", "INFO", "WARN", "ERROR"], 1):
        assert re.search(rf'\[{level}\] .*probe: level {number}: say "%s"', log), level
    assert re.search(r"\[INFO\] .*no call, bad byte \ufffd\.", log)
    assert 8000 < len(re.search(r"\[INFO\] .*long (0+)", log)[1]) <= 8192


def test_terraform_attaches_to_a_provider_under_debug(probe, probe_program):
    with subprocess.Popen([probe_program, "-debug"], cwd=probe.dir, env=clean_env(), text=True,
                          stdout=subprocess.PIPE) as provider:
        try:
            line = next(line for line in provider.stdout if "TF_REATTACH_PROVIDERS=" in line)
            env = {"TF_REATTACH_PROVIDERS": line.split("'")[1]}
            probe.override({})
            for greeting in ["first", "second"]:
                probe.write(CONTEXT + block('provider "probe"', f'greeting = "{greeting}"'))
                probe.apply(env=env)
                assert probe.attributes("data.probe_context.it")["data"] == greeting
        finally:
            provider.send_signal(signal.SIGINT)
    assert provider.returncode == 0


def test_flags(probe_program):
    def run(*flags):
        return subprocess.run([probe_program, *flags], env=clean_env(), text=True,
                              capture_output=True, timeout=60)

    assert "1.2.3" in run("-version").stdout
    assert all(flag in run("-help").stdout for flag in ["-debug", "-schema", "-version"])
    assert "probe_planned" in json.dumps(json.loads(run("-schema").stdout))
    for refused in [run(), run("-shema")]:
        assert refused.returncode != 0 and refused.stderr and not refused.stdout
