"""How commands are started, reported and stopped."""
import fcntl
import os
import resource
import signal
import threading

import pytest

from support.diagnostics import by_resource
from support.script import is_running, shell
from support.waiting import wait_until

CREATED = """printf '{"id": "id-1", "resource": "v1"}'"""
# The pids are of the command and of a child in its process group.
WITH_CHILD = "sleep 120 & echo $$ $! > $name.tmp; mv $name.tmp $name.pids; wait"


def executable(tf, name, text):
    tf.write(text, name)
    (tf.dir / name).chmod(0o755)


def assert_all_ended(scripts, name):
    pids = scripts.text(f"{name}.pids").split()
    wait_until(lambda: not any(map(is_running, pids)), seconds=30)


def test_a_hundred_at_once_under_the_limit_of_macos(tf, scripts):
    """No command ends until all have begun. The wait is on a lock that the test holds."""
    create = shell(f"ulimit -Sn >>limits; flock --shared gate true; {CREATED}")
    scripts.write(many={"count": 100, "create": create})
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    tf.write("", "limits")
    with open(tf.dir / "gate", "w") as gate:
        fcntl.flock(gate, fcntl.LOCK_EX)
        run = tf.start("apply", "-auto-approve", "-parallelism=100",
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard)))
        printed = []
        reader = threading.Thread(target=lambda: printed.append(run.communicate()[0]))
        reader.start()
        wait_until(lambda: len(scripts.text("limits").split()) == 100, seconds=60)
    reader.join()
    assert run.returncode == 0, printed[0][-3000:]
    assert scripts.text("limits").split() == ["256"] * 100


def test_where_programs_are_found(tf, scripts):
    executable(tf, "sub/inside.sh", f"#!/bin/sh\n{CREATED}")
    executable(tf, "outside.sh", f"#!/bin/sh\n{CREATED}")
    executable(tf, "bare.sh", CREATED)
    executable(tf, "crlf.sh", f"#!/bin/sh\r\n{CREATED}\r\n")
    rows = {
        "outside": ({"working_dir": "sub", "create": ["./outside.sh"]}, "starts from working_dir"),
        "not_on_path": ({"create": ["outside.sh"]}, "looked up on PATH"),
        "not_executable": ({"create": ["./tool.sh"]}, "Make the file executable"),
        "no_interpreter": ({"create": ["./bare.sh"]}, "needs a #! line"),
        "crlf": ({"create": ["./crlf.sh"]}, "CR LF"),
        "no_directory": ({"working_dir": "missing"}, "Cannot enter working_dir"),
        "file": ({"working_dir": "tool.sh"}, "Not a directory"),
    }
    scripts.write(inside={"working_dir": "sub", "create": ["./inside.sh"]},
                  **{name: row[0] for name, row in rows.items()})
    errors = by_resource(tf.apply("-json", code=1))
    assert scripts.stored("inside")["id"] == "id-1"
    for name, (_, phrase) in rows.items():
        assert phrase in errors[name]["text"], name
        assert "may have left" not in errors[name]["text"], name


def test_errors_hold_the_signal_and_the_end_of_stderr(tf, scripts):
    scripts.on("killed", "create", "kill -KILL $$")
    scripts.on("wordy", "create", "seq 100000 >&2; exit 1")
    scripts.on("binary", "create", r"printf 'a\0b\377c' >&2; exit 1")
    scripts.write(killed={}, wordy={}, binary={})
    errors = by_resource(tf.apply("-json", code=1))
    assert "The create command (sh) was ended by signal 9" in errors["killed"]["text"]
    printed = "".join(f"{number}\n" for number in range(1, 100001))
    assert errors["wordy"]["detail"].split("stderr:\n")[1].strip() == printed[-8192:].strip()
    assert errors["binary"]["detail"].split("stderr:\n")[1].startswith("a b")
    assert errors["binary"]["detail"].endswith("c")


def test_the_log_has_stderr_but_neither_arguments_nor_stdout(tf, scripts):
    scripts.prints("good", "create", '{"id": "id-1", "resource": "marker-stdout"}')
    scripts.on("good", "create", "echo a deprecation notice >&2; cat good.create.out")
    scripts.write(good={"create": ["sh", "tool.sh", "good", "create", "marker-argument"]},
                  bad={"create": shell('echo "$1"; exit 1', "marker-argument")})
    result = tf.apply("-json", code=1, env={"TF_LOG": "trace", "TF_LOG_PATH": "log.txt"})
    log = scripts.text("log.txt")
    (line,) = [line for line in log.splitlines() if "a deprecation notice" in line]
    assert "[DEBUG]" in line
    assert "marker-" not in log + by_resource(result)["bad"]["text"]


@pytest.mark.threads
def test_commands_of_different_resources_overlap(tf, scripts):
    for name, other in ("ab", "ba"):
        scripts.on(name, "create",
                   f"touch {name}.up; until [ -f {other}.up ]; do sleep 0.1; done; {CREATED}")
    scripts.write(a={"timeout": "60s"}, b={"timeout": "60s"})
    assert "2 added" in tf.apply().text


def test_a_background_child_neither_blocks_the_call_nor_is_stopped(tf, scripts):
    scripts.on("a", "create", f"sleep 120 & echo $! > a.pid; {CREATED}")
    scripts.create("a")
    pid = int(scripts.text("a.pid"))
    assert is_running(pid)
    os.kill(pid, signal.SIGKILL)


def test_a_timeout_stops_the_process_group(tf, scripts):
    scripts.on("polite", "create", f"trap 'echo tidied up >&2; exit 0' TERM; {WITH_CHILD}")
    scripts.on("stubborn", "create", f"trap '' TERM; {WITH_CHILD}")
    scripts.on("stubborn_child", "create",
               "(trap '' TERM; exec sleep 120) & echo $$ $! > $name.pids; wait")
    names = ("polite", "stubborn", "stubborn_child")
    scripts.write(**{name: {"timeout": "2s"} for name in names})
    errors = by_resource(tf.apply("-json", code=1))
    assert "tidied up" in errors["polite"]["text"]
    for name in names:
        assert "timed out after 2s" in errors[name]["text"]
        assert_all_ended(scripts, name)


def start_slow_create(tf, scripts):
    scripts.on("a", "create", f"trap 'touch a.terminated; exit 0' TERM; {WITH_CHILD}")
    scripts.write(a={})
    process = tf.start("apply", "-auto-approve")
    wait_until((tf.dir / "a.pids").exists)
    return process


@pytest.mark.threads
def test_ctrl_c_reaches_the_process_group(tf, scripts):
    process = start_slow_create(tf, scripts)
    os.killpg(process.pid, signal.SIGINT)
    output, _ = process.communicate(timeout=60)
    assert "because Terraform was interrupted" in " ".join(output.split())
    assert (tf.dir / "a.terminated").exists()
    assert_all_ended(scripts, "a")
    assert tf.instances("script.a") == []


def test_a_command_does_not_outlive_a_killed_terraform(tf, scripts):
    process = start_slow_create(tf, scripts)
    process.kill()
    process.communicate(timeout=60)
    assert_all_ended(scripts, "a")
    assert (tf.dir / "a.terminated").exists()
