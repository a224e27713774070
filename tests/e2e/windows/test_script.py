"""The script provider: how Windows programs are found, given their arguments and stopped."""
import json
import os
import shutil
import signal

import pytest

from support import wine
from support.diagnostics import by_resource, diagnostics
from support.script import ACTIONS, Scripts
from support.waiting import wait_until

# Each with what Go puts on the command line for it.
ARGUMENTS = {
    "two words": '"two words"', 'say "hi"': r'"say \"hi\""', 'a"b': r'a\"b', "": '""',
    r"C:\dir\file": r"C:\dir\file", "C:\\my dir\\": r'"C:\my dir\\"', "end\\": "end\\",
    r'back\"quote': r'back\\\"quote', "100% %PATH%": '"100% %PATH%"', "a&b|c": "a&b|c",
    "日本": "日本", "tab\there": '"tab\there"', "line\nbreak": "line\nbreak", "*.tf": "*.tf",
}
BATCH = "@tool.exe act %*\r\n"


class WindowsScripts(Scripts):
    """Runs tool.c, which takes its orders from on(): "hang", "fail", "print TEXT" and so on."""

    def __init__(self, tf, tool):
        super().__init__(tf)
        self.tool = shutil.copy(tool, tf.dir)

    @staticmethod
    def settings(name):
        return {"working_dir": "", **{action: ["./tool", "act", name, action, "##ID##", "##CS##"]
                                      for action in ACTIONS}}

    def recorded(self, name):
        return self.text(name).split("\0")[:-1]

    def running(self, name):
        return wine.run(self.tool, "running", *self.recorded(f"{name}.pids")[0].split()).stdout


@pytest.fixture
def scripts(tf, tool):
    return WindowsScripts(tf, tool)


def test_a_life(tf, scripts):
    scripts.on("a", "create", 'print {"id": "é 日本", "resource": "v1"}\r\n')
    scripts.write(a={})
    tf.apply()
    assert scripts.calls("a") == [["create", "##ID##", "##CS##"]]
    tf.assert_no_changes()
    assert scripts.calls("a") == [["read", "é 日本", "##CS##"], ["target_state", "##ID##", "v1"]]

    target = '{"size": 2}\r\n'
    scripts.on("a", "target_state", f"print {target}")
    tf.apply()
    assert scripts.calls("a")[-1] == ["update", "é 日本", target]
    assert scripts.stored("a")["resource"] == target
    tf.destroy()
    assert scripts.calls("a")[-1] == ["delete", "é 日本", "##CS##"]


def test_arguments_arrive_whole_and_are_quoted_as_by_go(tf, scripts):
    scripts.write(a={"create": ["./tool", "act", "a", "create", *ARGUMENTS]})
    tf.apply()
    assert scripts.calls("a") == [["create", *ARGUMENTS]]
    assert scripts.recorded("a.lines") == [" ".join(["./tool act a create", *ARGUMENTS.values()])]


def test_variables_are_utf8_and_have_no_letter_case(tf, scripts):
    (tf.dir / "dé").mkdir()
    scripts.write('provider "script" {\n environment = { Colour = "日本" }\n}',
                  a={"working_dir": "dé", "create": [r"..\tool.exe", "act", "a", "create"]})
    tf.apply(env={"COLOUR": "inherited", "KEPT": "é日"})
    variables = scripts.recorded("dé/a.variables")
    assert {"Colour=日本", "KEPT=é日", f"PWD={wine.windows_path(tf.dir / 'dé')}"} <= set(variables)
    assert not [entry for entry in variables if entry.startswith(("COLOUR=", "PLUGIN_CLIENT"))]

    scripts.write('provider "script" {\n environment = { Path = "a" }\n'
                  ' sensitive_environment = { PATH = "b" }\n}', a={})
    assert "PATH and Path are one variable" in tf.plan(code=1).text


def test_where_programs_are_found(tf, scripts):
    (tf.dir / "a;b").mkdir()
    shutil.copy(scripts.tool, tf.dir / "a;b" / "found.exe")
    shutil.copy(scripts.tool, tf.dir / "a;b" / "unlisted.com")
    tf.write("@exit 7\r\n", "a;b/found.bat")
    tf.write("exit 0\r\n", "script.ps1")
    variables = {"PATH": f'C:\\none;"{wine.windows_path(tf.dir)}\\a;b"', "PATHEXT": ".EXE;.BAT"}
    refused = {"unlisted": "with the endings in PATHEXT", "tool": "looked up on PATH",
               "./absent": "starts from working_dir", "./script.ps1": "interpreter first"}
    names = {program: f"r{index}" for index, program in enumerate(["found", *refused])}
    scripts.write(f'provider "script" {{\n environment = {json.dumps(variables)}\n}}',
                  **{name: {"create": [program, "act", name, "create"]}
                     for program, name in names.items()})
    errors = by_resource(tf.apply("-json", code=1))
    assert scripts.stored(names["found"])["id"] == "id-1"
    for program, phrase in refused.items():
        assert phrase in errors[names[program]]["text"], program


def test_failures_give_the_status_and_stderr(tf, scripts):
    scripts.on("failed", "create", "fail")
    scripts.on("crashed", "create", "crash")
    scripts.write(failed={}, crashed={}, long={"create": ["./tool", *["x" * 20000] * 2]})
    errors = by_resource(tf.apply("-json", code=1))
    assert "exit status 3." in errors["failed"]["text"]
    assert "it went wrong" in errors["failed"]["text"]
    assert "exit status 0xC0000005." in errors["crashed"]["text"]
    assert "limit of 32,766 characters" in errors["long"]["text"]


def test_a_batch_file_gets_ordinary_arguments(tf, scripts):
    tf.write(BATCH, "my R&D/run.cmd")
    arguments = ["two words", "", r"C:\dir", "(x86)"]
    scripts.write(a={"create": ["my R&D/run", "a", "create", *arguments],
                     "delete": ["my R&D/run.cmd", "a", "delete", "##ID##"]})
    tf.apply()
    assert scripts.calls("a") == [["create", *arguments]]
    tf.destroy()
    assert scripts.calls("a")[-1] == ["delete", "id-1"]


def test_an_id_never_becomes_a_command(tf, scripts):
    tf.write(BATCH, "run.bat")
    tf.write(BATCH, "other.CMD")
    ids = ["a&md>made", 'a"&md made&"', "a|md made", "%CMDCMDLINE%", "a\nmd made", "a) else (b"]
    ways = [["./run.bat"], ["./run"], ["./other.cmd"], ["./run.bat. ."], ["cmd", "/c", "run.bat"]]
    resources = {}
    for index, (given, way) in enumerate((given, way) for given in ids for way in ways):
        name = f"r{index}"
        scripts.on(name, "create", "print " + json.dumps({"id": given, "resource": "v1"}))
        resources[name] = {"delete": [*way, name, "delete", "##ID##"]}
    scripts.write(**resources)
    tf.apply()
    refusals = [entry for entry in diagnostics(tf.destroy("-json", "-refresh=false", code=1))
                if "cmd.exe could take an argument for a command" in entry["text"]]
    assert len(refusals) == len(resources)
    assert [name for name in resources if scripts.actions(name) != ["create"]] == []
    assert not (tf.dir / "made").exists()


def test_a_timeout_stops_the_whole_tree(tf, scripts):
    scripts.on("a", "create", "hang")
    scripts.write(a={"timeout": "10s"})
    assert "timed out after 10s" in tf.apply(code=1).text
    assert scripts.running("a") == ""


def test_a_background_child_neither_blocks_the_call_nor_is_stopped(tf, scripts):
    scripts.on("a", "create", "leave a child")
    scripts.write(a={})
    with tf.start("apply", "-auto-approve") as process:
        assert any("Creation complete" in line for line in process.stdout)
        (child,) = scripts.running("a").split()
        # Wine lends every process its parent's Unix stderr, whose end Terraform waits for.
        wine.run(scripts.tool, "end", child)
        process.communicate(timeout=60)
    assert process.returncode == 0


def start_slow_create(tf, scripts):
    scripts.on("a", "create", "hang")
    scripts.write(a={})
    process = tf.start("apply", "-auto-approve")
    wait_until((tf.dir / "a.pids").exists)
    assert len(scripts.running("a").split()) == 2
    return process


def test_ctrl_c_stops_the_whole_tree(tf, scripts):
    process = start_slow_create(tf, scripts)
    os.killpg(process.pid, signal.SIGINT)
    output, _ = process.communicate(timeout=60)
    assert "because Terraform was interrupted" in " ".join(output.split())
    assert scripts.running("a") == ""
    assert tf.instances("script.a") == []


@pytest.mark.parametrize("kill", [os.kill, os.killpg], ids=["terraform", "provider too"])
def test_a_command_does_not_outlive_what_ran_it(tf, scripts, kill):
    process = start_slow_create(tf, scripts)
    kill(process.pid, signal.SIGKILL)
    process.communicate(timeout=60)
    wait_until(lambda: scripts.running("a") == "")
