"""Debian's RabbitMQ, as ./setup.sh unpacks it, with every listener on a free loopback port."""
import base64
import contextlib
import http.client
import json
import os
import shlex
import signal
import socket
import subprocess
import time

from support.paths import TOOLS, missing

UNPACKED = TOOLS / "rabbitmq/usr/lib"
ADMIN = ("admin", "the admin's secret")
START_SECONDS = 300


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
                for _ in range(count)]


class Broker:
    """A context manager."""

    def __init__(self, folder):
        self.server = next(UNPACKED.glob("rabbitmq/lib/*/sbin/rabbitmq-server"), None)
        if not self.server:
            missing("rabbitmq-server")
        self.folder, self.processes = folder, []
        self.port, self.mapper_port, self.node_port = free_ports(3)
        self.url = f"http://127.0.0.1:{self.port}"

    def prepare(self):
        (runtime,) = UNPACKED.glob("erlang/erts-*/bin")
        # Debian's own `erl` looks for Erlang under /usr.
        (self.folder / "erl").write_text(
            f'#!/bin/sh\nexec {shlex.quote(str(runtime / "erlexec"))} "$@"\n')
        (self.folder / "erl").chmod(0o755)
        (self.folder / "plugins").write_text("[rabbitmq_management].\n")
        (self.folder / "env.conf").touch()
        (self.folder / "rabbitmq.conf").write_text(
            "listeners.tcp = none\ndisk_free_limit.absolute = 1MB\n"
            f"management.tcp.ip = 127.0.0.1\nmanagement.tcp.port = {self.port}\n"
            f"default_user = {ADMIN[0]}\ndefault_pass = {ADMIN[1]}\n")
        return runtime, {name: str(value) for name, value in dict(
            PATH=f"{self.folder}:/usr/bin:/bin", HOME=self.folder, LANG="C.UTF-8",
            ROOTDIR=UNPACKED / "erlang", BINDIR=runtime, EMU="beam", PROGNAME="erl",
            ERL_EPMD_ADDRESS="127.0.0.1", ERL_EPMD_PORT=self.mapper_port,
            ERL_AFLAGS="-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} "
                       "+S 1 +sbwt none +sbwtdcpu none +sbwtdio none",
            RABBITMQ_NODENAME="test@localhost", RABBITMQ_DIST_PORT=self.node_port,
            RABBITMQ_CONF_ENV_FILE=self.folder / "env.conf",
            RABBITMQ_CONFIG_FILE=self.folder / "rabbitmq.conf",
            RABBITMQ_ADVANCED_CONFIG_FILE=self.folder / "none.config",
            RABBITMQ_ENABLED_PLUGINS_FILE=self.folder / "plugins",
            RABBITMQ_PLUGINS_DIR=self.server.parents[1] / "plugins",
            RABBITMQ_MNESIA_BASE=self.folder / "data", RABBITMQ_LOG_BASE=self.folder / "log",
        ).items()}

    def __enter__(self):
        runtime, env = self.prepare()
        log = self.folder / "output.log"
        with log.open("w") as output, contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            for program in (runtime / "epmd", self.server):
                self.processes.append(subprocess.Popen(
                    [program], cwd=self.folder, env=env, stdin=subprocess.DEVNULL, stdout=output,
                    stderr=output, start_new_session=True))
            deadline = time.monotonic() + START_SECONDS
            while not self.is_up():
                assert self.processes[-1].poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            on_failure.pop_all()
        return self

    def __exit__(self, *_):
        for process in self.processes:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def is_up(self):
        with contextlib.suppress(ConnectionError):
            return self.ask("GET", "/api/vhosts/%2F")[0] == 200

    def ask(self, method, path, body=None, user=ADMIN):
        """The status, and the body as JSON if there is one."""
        credentials = base64.b64encode(":".join(user).encode()).decode()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 60)) as link:
            link.request(method, path, None if body is None else json.dumps(body),
                         {"Authorization": f"Basic {credentials}",
                          "Content-Type": "application/json"})
            reply = link.getresponse()
            return reply.status, json.loads(reply.read() or "null")
