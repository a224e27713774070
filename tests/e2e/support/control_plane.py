"""Runs `stackctl serve` on a free loopback port.

    with ControlPlane(tmp_path) as plane:
        install = plane.add_case("gen2-gcp")
        ...  # use plane.url, plane.token and install.id
        assert plane.request_types() == ["Create"]
"""
import http.client
import json
import select
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support.paths import BIN, DATA, clean_env

TIMEOUT_SECONDS = 120


def stackctl(*arguments, code=0, env=None, stdin="", cwd=None):
    """Runs it to the end, in text mode unless `stdin` is bytes. Asserts the exit status."""
    done = subprocess.run(
        [BIN / "stackctl", *map(str, arguments)], env=clean_env(**(env or {})), input=stdin,
        cwd=cwd, capture_output=True, timeout=TIMEOUT_SECONDS,
        encoding="utf-8" if isinstance(stdin, str) else None)
    assert code in (None, done.returncode), (done.returncode, done.stdout[-3000:], done.stderr)
    return done


@dataclass
class Install:
    id: str
    phone_home_id: str
    org_id: str
    config: dict
    path: Path


@dataclass
class Answer:
    status: int
    body: object
    headers: object


class ControlPlane:
    token = "FAKE-local-api-token"
    oidc_token = "FAKE-local-oidc-id-token"

    def __init__(self, folder, *arguments):
        """`arguments` are more options for `stackctl serve`."""
        self.dir = Path(folder) / "control-plane"
        self.configs = self.dir / "configs"
        self.configs.mkdir(parents=True, exist_ok=True)
        self.database = self.dir / "reports.db"
        self.token_file = self.dir / "api-token"
        self.token_file.write_text(self.token + "\n")
        self.oidc_token_file = self.dir / "oidc-token"
        self.oidc_token_file.write_text(self.oidc_token + "\n")
        self.arguments = arguments
        self.process, self.url, self.port = None, None, 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """After a stop, it comes back on the same port with the same reports."""
        with open(self.dir / "log", "a") as log:
            self.process = subprocess.Popen(
                [BIN / "stackctl", "serve", "--configs", self.configs, "--database", self.database,
                 "--listen", f"127.0.0.1:{self.port}", "--api-token-file", self.token_file,
                 "--oidc-token-file", self.oidc_token_file, *map(str, self.arguments)],
                env=clean_env(), stdout=subprocess.PIPE, stderr=log, text=True)
        with self.process.stdout as printed:
            ready, _, _ = select.select([printed], [], [], TIMEOUT_SECONDS)
            self.url = printed.readline().strip() if ready else ""
        if not self.url:
            self.stop(signal.SIGKILL)
            raise AssertionError(f"stackctl serve did not start:\n{self.log()}")
        self.port = int(self.url.rsplit(":", 1)[1])
        return self

    def stop(self, how=signal.SIGTERM):
        process, self.process = self.process, None
        if process:
            process.send_signal(how)
            code = process.wait(TIMEOUT_SECONDS)
            assert how == signal.SIGKILL or code == 0, self.log()

    def add(self, config, phone_home_id=None, name=None):
        """Serves `config`, the object under "config". The same install id replaces it."""
        install_id = config["install_id"]
        _, found, in_url = (config.get("phone_home_url") or "").rpartition("/phone-home/")
        phone_home_id = phone_home_id or (in_url if found else "phi" + install_id[::-1])
        path = self.configs / f"{name or install_id}.json"
        path.write_text(json.dumps({"phone_home_id": phone_home_id, "config": config}))
        return Install(install_id, phone_home_id, config.get("org_id") or "org", config, path)

    def add_case(self, name, **changes):
        """Serves tests/data/config/NAME.json, with top-level fields replaced by `changes`."""
        case = json.loads((DATA / "config" / f"{name}.json").read_text(encoding="utf-8"))
        return self.add({**case["config"], **changes})

    def call(self, path, body=None, token=token, headers=()):
        """A GET, or with a body a POST, by a client that is not libstack."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = dict(headers, **({"Authorization": f"Bearer {token}"} if token else {}))
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            answer = connection.getresponse()
            is_json = answer.getheader("Content-Type") == "application/json"
            return Answer(answer.status, json.load(answer) if is_json else answer.read().decode(),
                          answer.headers)
        finally:
            connection.close()

    def reports(self):
        """Oldest first: id, generation, received_at, install_id, request_type, user_agent, body."""
        listed = stackctl("reports", "--database", self.database, "--format", "json")
        return json.loads(listed.stdout)

    def request_types(self):
        return [report["request_type"] for report in self.reports()]

    def outputs(self, *options):
        """What the hosted control plane would hold. `options` are for `stackctl reports`."""
        listed = stackctl("reports", "--database", self.database, "--format", "outputs", *options)
        return json.loads(listed.stdout)

    def inputs(self, install_id):
        return self.call(f"/v1/stacks/{install_id}/config").body["config"]["install_inputs"]

    def raw_body(self, report_id):
        return stackctl("reports", "--database", self.database, "--id", report_id,
                        "--format", "body", stdin=b"").stdout

    def log(self):
        """A line for each request, such as "stackctl: 200 POST /v1/oidc/token (trace ID)"."""
        return (self.dir / "log").read_text()
