"""`stackctl serve -- COMMAND`."""
import json
import os
import pty
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support.control_plane import TIMEOUT_SECONDS, stackctl
from support.mock_server import MockServer
from support.paths import BIN, PREFIX, clean_env
from support.stack_provider import Hcl, block, read, report
from support.waiting import wait_until

SERVE = ["serve", "--configs", "configs"]
PRINT_VARIABLES = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]
SEND = "stackctl phone-home create --phone-home-type gcp --payload {}"
# Names each signal as it comes, and ends at the end of its input.
LISTENER = """
import os, signal, sys
if sys.argv[1:]:
    os.setpgid(0, 0)
for name in "SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2":
    signal.signal(getattr(signal, name), lambda *_, name=name: os.write(1, f"{name}\\n".encode()))
os.write(1, b"ready\\n")
sys.stdin.readline()
sys.exit(7)
"""
LISTEN = [BIN / "stackctl", *SERVE, "--", sys.executable, "-c", LISTENER]


def add_config(folder, install_id="inl", **fields):
    (folder / "configs").mkdir(exist_ok=True)
    config = {"install_id": install_id, "org_id": "org", "gcp": {"runner_api_token": "t"}, **fields}
    (folder / "configs" / f"{install_id}.json").write_text(json.dumps({"config": config}))


@pytest.fixture
def env(tmp_path):
    """Every test here also checks that nothing is left in the temporary folder."""
    add_config(tmp_path)
    (tmp_path / "tmp").mkdir()
    yield {"TMPDIR": tmp_path / "tmp", "PATH": f"{BIN}:{os.environ['PATH']}"}
    assert not list((tmp_path / "tmp").glob(".stackctl*"))


@pytest.fixture
def serve(tmp_path, env):
    def run(*arguments, variables=(), **options):
        return stackctl(*SERVE, *arguments, env={**env, **dict(variables)}, cwd=tmp_path, **options)
    return run


@pytest.fixture
def start(tmp_path, env):
    """Starts it as a shell starts a job, and checks that it leaves no process in its group."""
    @contextmanager
    def started(command, variables=(), cwd=tmp_path):
        with subprocess.Popen(command, env=clean_env(**{**dict(variables), **env}), cwd=cwd,
                              bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, start_new_session=True) as job:
            try:
                yield job
                job.wait(TIMEOUT_SECONDS)
                with pytest.raises(ProcessLookupError):
                    os.killpg(job.pid, 0)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(job.pid, signal.SIGKILL)
    return started


def wait_for(stream, text):
    """Gives all up to the end of `text`."""
    seen = b""
    while not seen.endswith(text.encode()):
        assert select.select([stream], [], [], TIMEOUT_SECONDS)[0], seen
        byte = stream.read(1)
        assert byte, seen
        seen += byte
    return seen.decode()


def settle():
    """Long enough for a signal to be passed on, rightly or not."""
    time.sleep(0.4)


def test_the_command_has_a_server_of_its_own(serve, tmp_path):
    before = set(tmp_path.iterdir())
    first, second = (json.loads(serve("--", *PRINT_VARIABLES).stdout) for _ in range(2))
    for name in "NUON_API_TOKEN", "STACKCTL_DATABASE":
        assert first[name] != second[name]
    url = urlsplit(first["NUON_API_URL"])
    assert url.hostname == "127.0.0.1" and url.port not in (1, 8083)
    done = serve("--", "sh", "-c", f"cd / && {SEND} && stackctl reports --expect Create >&2 && "
                                   'echo "$NUON_API_TOKEN"')
    assert re.fullmatch("[0-9a-f]{32}\n", done.stdout) and done.stdout.strip() not in done.stderr
    assert "201 POST" in done.stderr and set(tmp_path.iterdir()) == before


def test_what_is_given_is_used_and_kept(serve, tmp_path, certificate):
    (tmp_path / "tokens").write_text("\n first \r\nsecond\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    done = serve("--database", "kept.db", "--api-token-file", "tokens", "--tls-cert-file", "-",
                 "--tls-key-file", certificate[1], f"--listen=127.0.0.1:{port}", "--", "sh", "-c",
                 f'cd / && {SEND} && echo "$NUON_API_URL $NUON_API_TOKEN $STACKCTL_DATABASE"',
                 stdin=certificate[0].read_text())
    assert done.stdout == f"https://127.0.0.1:{port} first {tmp_path / 'kept.db'}\n"
    serve("--", *SEND.split(), variables={"STACKCTL_DATABASE": "kept.db"})
    assert stackctl("reports", "--database", tmp_path / "kept.db").stdout.count("Create") == 2


def test_the_command_can_sign_in_with_oidc(serve, tmp_path):
    (tmp_path / "id-tokens").write_text("id-token\n")
    others = {"NUON_API_TOKEN": "mine", "NUON_API_TOKEN_FILE": "absent", "NUON_ORG_ID": "mine"}
    twice = ["--", "sh", "-c", f"{SEND} && {SEND}"]
    log = serve("--oidc-token-file", "id-tokens", *twice, variables=others).stderr
    assert log.count("200 POST /v1/oidc/token") == log.count("201 POST") == 2
    log = serve("--single-use-oidc-tokens", *twice, variables=others, code=3).stderr
    assert log.count("201 POST") == log.count("has been used before") == 1


def test_the_users_settings_lead_nowhere_else(serve):
    with MockServer() as other:
        variables = {
            **dict.fromkeys(["NUON_API_URL", "NUON_PROXY_URL", "HTTP_PROXY", "http_proxy",
                             "ALL_PROXY", "ACTIONS_ID_TOKEN_REQUEST_URL"], other.url),
            **dict.fromkeys(["NUON_API_TOKEN", "NUON_API_TOKEN_FILE", "NUON_OIDC_TOKEN",
                             "NUON_OIDC_TOKEN_FILE", "NUON_PHONE_HOME_ID", "NUON_CA_FILE",
                             "NUON_CLIENT_CERT_FILE", "NUON_CLIENT_KEY_FILE"], "MINE"),
            "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "for the cloud", "no_proxy": "inside.invalid"}
        fetch = ("import os, urllib.request as r; r.urlopen(r.Request(os.environ['NUON_API_URL'] + "
                 "'/v1/stacks/inl/config', None, {'Authorization': 'Bearer ' + "
                 "os.environ['NUON_API_TOKEN']}))")
        assert "200 GET" in serve("--", sys.executable, "-c", fetch, variables=variables).stderr
        assert "201 POST /v1/stacks/" in serve("--", *SEND.split(), variables=variables).stderr
        seen = json.loads(serve("--", *PRINT_VARIABLES, variables=variables).stdout)
    assert not other.requests and "MINE" not in seen.values()
    assert seen["NO_PROXY"] == seen["no_proxy"] == "inside.invalid,127.0.0.1"
    for name in "HTTP_PROXY", "ACTIONS_ID_TOKEN_REQUEST_TOKEN":
        assert seen[name] == variables[name]
    assert serve("--", "printenv", "no_proxy", variables={"NO_PROXY": "*"}).stdout == "*\n"


def test_the_install_is_named_only_where_there_is_no_choice(serve, tmp_path):
    show = ["--", "printenv", "NUON_INSTALL_ID"]
    assert serve(*show).stdout == "inl\n"
    assert serve(*show, variables={"NUON_INSTALL_ID": "mine"}).stdout == "mine\n"
    assert '"inl"' in serve("--", "stackctl", "config", "--from-file", "configs/inl.json").stdout
    add_config(tmp_path, "second")
    assert serve(*show, code=1).stdout == ""


def test_arguments_input_and_descriptors_are_the_commands(serve, env, tmp_path):
    words = ["", "--help", "--", "$HOME *", "é"]
    assert serve("--", "printf", "%s\n", *words).stdout.splitlines() == words
    assert serve("--", "cat", stdin="typed").stdout == "typed"
    command = "stackctl serve --configs configs -- sh -c 'cat $0; ls /proc/$$/fd' <(echo piped)"
    printed = subprocess.check_output(["bash", "-c", command], env=clean_env(**env), cwd=tmp_path)
    assert printed.split() == [b"piped", b"0", b"1", b"2", b"63"]


def test_the_limit_on_descriptors_is_raised_for_stackctl_alone(env, tmp_path):
    printed = subprocess.check_output(
        ["sh", "-c", 'ulimit -Sn 256 && ulimit -Hn 900 && exec "$@"', "sh", BIN / "stackctl",
         *SERVE, "--", "sh", "-c", "grep -h 'open files' /proc/$PPID/limits /proc/self/limits"],
        env=clean_env(**env), cwd=tmp_path, text=True)
    assert re.findall(r"\d+", printed) == ["900", "900", "256", "900"]


def test_the_exit_status_is_the_commands(serve, tmp_path):
    for status in 1, 2, 255:
        assert serve("--", "sh", "-c", f"exit {status}", code=status).stderr.count("\n") == 1
    assert "sh was ended by a signal" in serve("--", "sh", "-c", "kill -9 $$", code=137).stderr
    assert "words of their own" in serve("--", "sh -c true", code=127).stderr
    assert "Permission denied" in serve("--", "configs/inl.json", code=126).stderr
    assert "put -- before a command" in serve("touch", "ran", code=2).stderr
    assert "cannot create a folder in absent" in serve(
        "--", "touch", "ran", variables={"TMPDIR": "absent"}, code=1).stderr
    shutil.rmtree(tmp_path / "configs")
    assert "cannot read the folder" in serve("--", "touch", "ran", code=1).stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("words", [[], [""], ["", "argument"]])
def test_a_command_from_an_unset_variable_is_a_mistake(serve, tmp_path, words):
    failed = serve("--listen", "127.0.0.1:0", "--", *words, code=2)
    assert "-- needs a command after it" in failed.stderr and not failed.stdout
    assert not (tmp_path / "stack-reports.db").exists()


def test_a_script_that_cannot_start_says_why(serve, tmp_path):
    script = tmp_path / "check.sh"
    script.touch(0o755)
    for first_line, reason in [
        ("#!/bin/sh\r", "ends in CR LF"), ("#!/usr/bin/env sh\r", "ends in CR LF"),
        ("#! /bin/sh -e\r", "ends in CR LF"), ("\ufeff#!/bin/sh", "no byte-order mark"),
        ("#!/absent/shell -e", "the interpreter /absent/shell, which is missing"),
        ("", "a script needs a #! line"),
    ]:
        script.write_bytes(f"{first_line}\necho ran\n".encode())
        for name in "./check.sh", "check.sh":
            failed = serve("--", name, variables={"PATH": f"{tmp_path}:/bin"}, code=126)
            assert f"cannot run {name}: " in failed.stderr and reason in failed.stderr
    script.write_bytes(f"#!/usr/bin/env -S {sys.executable}\r\nprint('ran')\r\n".encode())
    assert serve("--", "./check.sh").stdout == "ran\n"
    assert "no such program" in serve("--", "./absent.sh", code=127).stderr


def assert_arrive_once(job, names):
    arrived = [wait_for(job.stdout, "\n").strip() for _ in names]
    assert sorted(arrived) == sorted(names)
    settle()
    assert not select.select([job.stdout], [], [], 0)[0], job.stdout.readline()


@pytest.mark.threads
def test_signals_that_come_together_arrive_once_each(start):
    """Each kind goes to the group while the others go to stackctl alone, and then the reverse."""
    names = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"]
    with start(LISTEN) as job:
        wait_for(job.stdout, "ready\n")
        for first, others in (os.killpg, os.kill), (os.kill, os.killpg):
            for chosen in names:
                first(job.pid, getattr(signal, chosen))
                for name in set(names) - {chosen}:
                    others(job.pid, getattr(signal, name))
                assert_arrive_once(job, names)
        assert job.communicate(timeout=TIMEOUT_SECONDS)[0] == b"" and job.returncode == 7


def test_signals_are_passed_on_when_the_witness_is_gone(start):
    with start(LISTEN) as job:
        wait_for(job.stdout, "ready\n")
        children = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        (witness,) = [pid for pid in children if Path(f"/proc/{pid}/comm").read_text() == "sh\n"]
        os.kill(int(witness), signal.SIGKILL)
        os.kill(job.pid, signal.SIGTERM)
        assert_arrive_once(job, ["SIGTERM"])
        assert job.communicate(timeout=TIMEOUT_SECONDS)[0] == b"" and job.returncode == 7


@pytest.mark.threads
@pytest.mark.parametrize("more", [[], ["in a group of its own"]], ids=["with-us", "apart"])
def test_each_signal_arrives_once(start, more):
    def as_timeout_does(pid, number):
        os.kill(pid, number)
        os.killpg(pid, number)

    with start(LISTEN + more) as job:
        wait_for(job.stdout, "ready\n")
        for send, name in [(os.killpg, "SIGINT"), (os.kill, "SIGINT"), (as_timeout_does, "SIGTERM"),
                           (os.kill, "SIGQUIT"), (os.killpg, "SIGQUIT"), (os.killpg, "SIGHUP"),
                           (os.kill, "SIGTERM")]:
            send(job.pid, getattr(signal, name))
            assert wait_for(job.stdout, "\n") == name + "\n"
            settle()
        assert job.communicate(timeout=TIMEOUT_SECONDS)[0] == b"" and job.returncode == 7


def test_what_nohup_ignores_stays_ignored(start):
    with start(["nohup", BIN / "stackctl", *SERVE, "--", "sh", "-c", "echo ready; cat"]) as job:
        wait_for(job.stdout, "ready\n")
        os.killpg(job.pid, signal.SIGHUP)
        settle()
        assert job.communicate(b"alive", TIMEOUT_SECONDS)[0] == b"alive" and job.returncode == 0


def test_the_command_has_the_terminal(env, tmp_path):
    ours, theirs = pty.openpty()
    with subprocess.Popen(["setsid", "--ctty", *LISTEN], env=clean_env(**env), cwd=tmp_path,
                          stdin=theirs, stdout=theirs, stderr=theirs) as job, \
            open(ours, "r+b", buffering=0) as terminal:
        os.close(theirs)
        wait_for(terminal, "ready")
        shown = ""
        for key, name in (b"\x03", "SIGINT"), (b"\x1c", "SIGQUIT"), (b"\x03", "SIGINT"):
            terminal.write(key)
            shown += wait_for(terminal, name)
            settle()
        terminal.write(b"done\n")
        shown += wait_for(terminal, "done")
        assert job.wait(TIMEOUT_SECONDS) == 7
    assert re.findall(r"SIG[A-Z]+", shown) == ["SIGINT", "SIGQUIT", "SIGINT"]


@pytest.fixture
def module(tf):
    tf.require(stack="nuonco/stack")
    tf.write(read("this", install_id="inl")
             + block('resource "terraform_data" "runner"',
                     triggers_replace=Hcl("data.stack_config.this.gcp.runner_api_token"))
             + report("inl", phone_home_url=Hcl("data.stack_config.this.phone_home_url")))
    return tf


def test_a_module_meets_faults_and_a_changing_runner_token(serve, module):
    variables = {name: value for name, value in module.env.items() if name.startswith("TF_")}
    terraform = f"{module.program} -chdir={module.dir}"
    done = serve("--fault", "config:503:1", "--fault", "report:lost:1", "--rotate-runner-token",
                 "--", "sh", "-c", f"{terraform} apply -auto-approve && stackctl reports --expect "
                 f"Create,Create && {terraform} plan -detailed-exitcode",
                 variables={**variables, "HOME": module.home}, code=2)
    assert "terraform_data.runner must be replaced" in done.stdout


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interrupted_terraform_saves_its_state(start, tf, tmp_path, send):
    # It outlasts the first interrupt, so that Terraform is there to meet a second.
    slow = ["sh", "-c", "trap '' TERM; touch underway; sleep 1"]
    tf.require(script="orgads/script")
    tf.write('resource "terraform_data" "first" {}\n' + block(
        'resource "script" "slow"', create=slow, read=["true"], update=["true"], delete=["true"],
        target_state=["true"], working_dir=".", depends_on=Hcl("[terraform_data.first]")))
    with start([BIN / "stackctl", *SERVE, "--", tf.program, f"-chdir={tf.dir}", "apply",
                "-auto-approve"], tf.env) as job:
        wait_until(lambda: (tf.dir / "underway").exists() or job.poll() is not None)
        assert job.poll() is None, job.stdout.read()
        send(job.pid, signal.SIGINT)
        printed = job.communicate(timeout=TIMEOUT_SECONDS)[0].decode()
    assert "Interrupt received" in printed and "Two interrupts" not in printed
    assert job.returncode == 1 and tf.instances("terraform_data.first")


def test_completion_goes_on_to_the_command(tmp_path):
    def offers(*words):
        script = ('source "$0"; COMP_WORDS=(stackctl serve "$@"); COMP_CWORD=$(($# + 1));'
                  '_stackctl; echo "${COMPREPLY[@]}"')
        completion = PREFIX / "share/bash-completion/completions/stackctl.bash"
        return set(subprocess.check_output(["bash", "-c", script, completion, *words],
                                           cwd=tmp_path, text=True).split())

    (tmp_path / "printed").touch()
    assert "printenv" in offers("--configs", "c", "--", "print") and not offers("print")
    assert offers("--", "cat", "print") == {"printed"} and not offers("--", "cat", "--fau")
    assert "[-- COMMAND...]" in stackctl("serve", "--help").stdout
