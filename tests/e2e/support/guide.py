"""Follows a Markdown guide as its reader would, in one shell.

A fence marked `file=NAME` is saved under that name, and one marked `from=NAME` must be an excerpt
of that file. In a `console` fence each `$ ` line is run and must succeed, and the lines after it
must appear in its output, in order.
"""
import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess

from support.compiler import EXTRA_FLAGS, LIBDIR
from support.paths import ROOT
from support.terraform import TIMEOUT_SECONDS

NEXT_COMMAND = "--- next command ---"


def fences(text):
    """(info string, content) for each block of code."""
    return re.findall(r"^```(.*?)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def needed_outputs(cloud):
    """From the table in docs/concepts.md: each name, with "[]", "{}" or "" for its kind."""
    section = (ROOT / "docs/concepts.md").read_text().split("## Outputs that each cloud needs")[1]
    row = re.search(rf"^\| {cloud} \|(.*)\|$", section, re.MULTILINE | re.IGNORECASE)[1]
    return dict(re.findall(r"`(\w+)(\[\]|\{\}|)`", row))


def assert_has_needed_outputs(body, cloud):
    needed = needed_outputs(cloud)
    assert len(needed) > 10 and needed.keys() - body.keys() == set()
    for name, kind in needed.items():
        if kind == "{}":
            assert all(isinstance(value, str) for value in body[name].values()), name
        else:
            assert body[name] and not isinstance(body[name], dict), name


def steps(text, folder):
    """(command, expected lines) for everything that the guide has its reader do."""
    for info, content in fences(text):
        kind, _, name = info.split()[-1].partition("=")
        if kind == "from":
            assert content in (folder / name).read_text(), f"not in {name}:\n{content}"
        elif kind == "file":
            yield f'mkdir -p "$(dirname {name})"; printf %s {shlex.quote(content)} > {name}', []
        else:
            assert kind == "console", f"nothing checks this block:\n{content}"
            for step in re.split(r"^\$ ", content.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *expected = step.splitlines()
                yield command, expected


def readers_env(tf):
    """`terraform` is the CLI under test, and `cc` suits a sanitized library."""
    tools = tf.home / "bin"
    tools.mkdir()
    for name, command in [("terraform", [tf.program]), ("cc", [shutil.which("cc"), *EXTRA_FLAGS])]:
        (tools / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (tools / name).chmod(0o755)
    return {**tf.env, "PATH": f'{tools}:{tf.env["PATH"]}', "CC": "cc",
            "PKG_CONFIG_PATH": str(LIBDIR / "pkgconfig")}


def follow(text, tf, quoted=None):
    """`quoted` is the folder that excerpts are from, if it is not the reader's own."""
    planned = list(steps(text, quoted or tf.dir))
    script = "".join(f"{{ {command}\n}} || exit\necho '{NEXT_COMMAND}'\n" for command, _ in planned)
    with subprocess.Popen(["bash", "-c", script], cwd=tf.dir, env=readers_env(tf), text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, start_new_session=True) as shell:
        try:
            printed = shell.communicate(timeout=TIMEOUT_SECONDS)[0].split(NEXT_COMMAND)
        finally:
            # A guide that fails half-way leaves its server running.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    assert shell.returncode == 0, f"$ {planned[len(printed) - 1][0]}{printed[-1]}"
    for (command, expected), output in zip(planned, printed):
        assert re.search(".*".join(map(re.escape, expected)), output, re.DOTALL), command + output
