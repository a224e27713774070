"""The provider block, deferral, logs and the program's own flags."""
import json
import re
import signal
import subprocess

import pytest

from support.paths import clean_env
from support.sdk import actions, block, diagnostics, later, outputs, resource, take_journal

CONTEXT = block('data "core_context" "it"')
FILE = resource("core_file", "it", 'path = "a.txt"', 'content = "one"')
UNKNOWN_PROVIDER = (later("greeting", '"late"')
                    + block('provider "core"', "greeting = terraform_data.greeting.output"))


def test_each_alias_has_its_own_data_and_releases_it(core):
    core.write(CONTEXT + block('provider "core"', 'alias = "french"', 'greeting = "salut"')
               + block('data "core_context" "french"', "provider = core.french")
               + block("terraform", block('provider_meta "core"', 'module = "m"')))
    core.apply()
    for name, greeting in [("it", "hello"), ("french", "salut")]:
        found = core.attributes(f"data.core_context.{name}")
        assert found.pop("config")["value"] == {"greeting": greeting, "token": None}
        assert found == {"data": greeting, "module": "m", "deferred": False, "cancelled": False,
                         "log": None}
    events = take_journal(core, "configure", "release")
    for greeting in ["hello", "salut"]:
        assert events.count(f"configure {greeting}") == events.count(f"release {greeting}") > 0


@pytest.mark.parametrize("line, summary", [('greeting = ""', "Empty greeting"),
                                           ('token = "expired"', "Expired token")])
def test_errors_point_into_the_provider_block(core, line, summary):
    core.write(CONTEXT + block('provider "core"', line))
    (error,) = diagnostics(core, "plan")
    assert error.text.startswith(summary) and error.code == line


def test_resources_plan_while_the_configuration_is_unknown(core):
    core.write(FILE)
    core.apply()
    take_journal(core)
    core.write(UNKNOWN_PROVIDER + FILE + resource("core_planned", "new", 'name = "web"'))
    changes = core.changes()
    assert actions(changes) == {"it": "no-op", "new": "create"}
    assert changes["core_planned.new"]["after"]["title"] == "The web"
    assert take_journal(core, "configure", "read") == []
    core.apply("saved.tfplan")
    assert take_journal(core, "configure") == ["configure late"]


@pytest.mark.parametrize("user", [
    CONTEXT,
    FILE + block("import", "to = core_file.it", 'id = "a.txt"'),
    block('ephemeral "core_lease" "it"', 'name = "db"'),
], ids=["data", "import", "ephemeral"])
def test_what_needs_the_configuration_names_the_unknown_setting(core, user):
    if "ephemeral" in user:
        core.needs(terraform=(1, 10), tofu=(1, 11))
    core.write(UNKNOWN_PROVIDER + user)
    (error,) = diagnostics(core, "plan")
    assert "greeting" in error.text


def test_released_clis_allow_no_deferral(core):
    core.write(CONTEXT + outputs(deferred="data.core_context.it.deferred"))
    assert "allow-deferral" in core.plan("-allow-deferral", code=1).text
    assert "deferred = false" in core.plan().text


def test_log_lines_keep_their_level(core):
    core.write(block('data "core_context" "it"', 'log = "say \\"%s\\""'))
    assert "level 5" not in core.plan().text
    log = core.plan(env={"TF_LOG_PROVIDER": "trace"}).stderr
    for number, level in enumerate(["TRACE", "DEBUG", "INFO", "WARN", "ERROR"], 1):
        assert re.search(rf'\[{level}\] .*core: level {number}: say "%s"', log), level
    assert re.search(r"\[INFO\] .*no call, bad byte \ufffd\.", log)
    assert 8000 < len(re.search(r"\[INFO\] .*long (0+)", log)[1]) <= 8192


def test_terraform_attaches_to_a_provider_under_debug(core, core_program):
    with subprocess.Popen([core_program, "-debug"], cwd=core.dir, env=clean_env(), text=True,
                          stdout=subprocess.PIPE) as provider:
        try:
            line = next(line for line in provider.stdout if "TF_REATTACH_PROVIDERS=" in line)
            env = {"TF_REATTACH_PROVIDERS": line.split("'")[1]}
            core.override({})
            for greeting in ["first", "second"]:
                core.write(CONTEXT + block('provider "core"', f'greeting = "{greeting}"'))
                core.apply(env=env)
                assert core.attributes("data.core_context.it")["data"] == greeting
        finally:
            provider.send_signal(signal.SIGINT)
    assert provider.returncode == 0


def test_flags(core_program):
    def run(*flags):
        return subprocess.run([core_program, *flags], env=clean_env(), text=True,
                              capture_output=True, timeout=60)

    assert "1.2.3" in run("-version").stdout
    assert all(flag in run("-help").stdout for flag in ["-debug", "-schema", "-version"])
    assert "core_planned" in json.dumps(json.loads(run("-schema").stdout))
    for refused in [run(), run("-shema")]:
        assert refused.returncode != 0 and refused.stderr and not refused.stdout
