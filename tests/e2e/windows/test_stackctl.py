"""stackctl.exe and the credentials helper."""
import json
import os
import pty
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import pytest

from support import wine
from support.control_plane import stackctl as linux_stackctl
from support.mock_server import MockServer, Reply
from support.paths import EXAMPLES, clean_env
from support.registry import RegistryServer
from support.self_signed import self_signed
from support.stack_provider import config_path

TOKEN = {"NUON_API_TOKEN": "FAKE-token"}
STATUS_CONTROL_C_EXIT = 0xC000013A
urlopen = build_opener(ProxyHandler({})).open


@pytest.fixture
def stackctl(tmp_path):
    return lambda *arguments, **options: wine.run(wine.installed("stackctl"), *arguments,
                                                  cwd=tmp_path, **options)


def is_private(path):
    """Wine keeps an access list as a Unix mode, in which a user's own group counts as the user."""
    return path.stat().st_mode & 0o007 == 0


def start(folder, *arguments, **streams):
    return subprocess.Popen(wine.command(wine.installed("stackctl"), *arguments), cwd=folder,
                            env=clean_env(**TOKEN), **streams)


@contextmanager
def serving(folder, *arguments):
    """Gives the URL, and ends the server with Ctrl-C."""
    with start(folder, *arguments, "--listen", "127.0.0.1:0", stdout=subprocess.PIPE) as server:
        try:
            yield server.stdout.readline().decode().removesuffix("\n")
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_serve_config_and_phone_home(stackctl, tmp_path):
    shutil.copytree(EXAMPLES / "configs", tmp_path / "mes configs é")
    (tmp_path / "日本.json").write_bytes('{"name": "é日"}\r\n'.encode("utf-16"))
    database = wine.windows_path(tmp_path / "données.db")
    with serving(tmp_path, "serve", "--configs", "mes configs é", "--database", database) as url:
        env = {**TOKEN, "NUON_API_URL": url, "NUON_INSTALL_ID": "inl-gcp"}
        for form in "json", "env", "powershell":
            printed = stackctl("config", "--format", form, env=env).stdout
            assert printed == linux_stackctl("config", "--format", form, env=env).stdout
            assert "inl-gcp" in printed
        report = ["phone-home", "--phone-home-type", "gcp"]
        stackctl(*report, "create", "--payload-file", "日本.json", env=env)
        stackctl(*report, "update", "--payload", '{"name": "a \\"b\\" 日本"}', env=env)
        stackctl(*report, "delete", "--payload-file", "-", stdin=b'{"name":\r\n"c"}', env=env)
        assert "404" in stackctl("config", "--install-id", "absent", env=env, code=3).stderr

    # A database that Windows wrote opens anywhere.
    listed = stackctl("reports", "--database", "données.db", "--format", "json").stdout
    assert [(report["request_type"], report["body"]["name"]) for report in json.loads(listed)] == [
        ("Create", "é日"), ("Update", 'a "b" 日本'), ("Delete", "c")]
    assert listed == linux_stackctl("reports", "--database", tmp_path / "données.db",
                                    "--format", "json").stdout
    assert [path.name for path in tmp_path.glob("données*")] == ["données.db"]
    assert is_private(tmp_path / "données.db")


def test_the_servers_refuse_https_and_a_port_in_use(stackctl, tmp_path):
    certificate, key = self_signed(tmp_path)
    serve = ["serve", "--configs", ".", "--listen"]
    refusal = stackctl(*serve, "127.0.0.1:0", "--tls-cert-file", certificate.name,
                       "--tls-key-file", key.name, env=TOKEN, code=1).stderr
    assert "cannot serve HTTPS" in refusal and "proxy" in refusal
    with MockServer() as other:
        refusal = stackctl(*serve, other.url.removeprefix("http://"), env=TOKEN, code=1).stderr
    assert "cannot listen on 127.0.0.1" in refusal and "Unknown error" not in refusal


def test_ctrl_c_cancels_a_request(tmp_path):
    with MockServer() as server:
        server.on(config_path("inl1"), Reply(503, {}, headers={"Retry-After": "60"}))
        with start(tmp_path, "config", "--install-id", "inl1", "--api-url", server.url,
                   stderr=subprocess.PIPE) as client:
            server.wait_for(config_path("inl1"))
            client.send_signal(signal.SIGINT)
            assert b"cancelled" in client.communicate(timeout=30)[1]
    assert client.returncode == 130


def test_ctrl_c_leaves_a_piped_terraform_its_reader(tmp_path):
    """More than a pipe holds is written each time, so each write proves that it is being read."""
    lines = b'{"type": "log"}\n' * 20000
    with start(tmp_path, "changes", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        reader.stdin.write(lines)
        reader.send_signal(signal.SIGINT)
        with pytest.raises(subprocess.TimeoutExpired):
            reader.wait(2)
        reader.stdin.write(lines)
        assert reader.communicate(timeout=30)[0] == b""
    assert reader.returncode == STATUS_CONTROL_C_EXIT & 0xFF


@pytest.mark.parametrize("program, arguments", [
    ("stackctl", ["phone-home", "create", "--dry-run", "--payload-file", "-"]),
    ("stackctl", ["diff", "-", "new.json", "--fail-on", "access"]),
    ("terraform-credentials-stack", ["--file", "credentials.json", "store", "example.test"])],
    ids=["phone-home", "diff", "store"])
def test_ctrl_c_before_any_request_is_no_success(tmp_path, program, arguments):
    shutil.copy(EXAMPLES / "configs" / "gcp.json", tmp_path / "new.json")
    with subprocess.Popen(wine.command(wine.installed(program), *arguments), cwd=tmp_path,
                          env=clean_env(**TOKEN), stdin=subprocess.PIPE, pipesize=4096) as reader:
        # More than the pipe holds, so the program has started when this returns.
        reader.stdin.write(b" " * 32768)
        reader.send_signal(signal.SIGINT)
        assert reader.wait(30) == STATUS_CONTROL_C_EXIT & 0xFF


def test_a_reader_that_has_had_enough_is_no_error(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with start(tmp_path, "man", stdout=writer, stderr=subprocess.PIPE) as client:
        os.close(writer)
        assert client.stderr.read() == b""


@pytest.mark.parametrize("arguments, code", [
    (["phone-home", "create", "--dry-run", "--payload", '{"a": "é日"}'], 0),
    (["changes", "é日.json"], 1)], ids=["output", "error"])
def test_a_console_shows_utf8(tmp_path, arguments, code):
    screen, terminal = pty.openpty()
    shown = b""
    with start(tmp_path, *arguments, stdin=terminal, stdout=terminal, stderr=terminal,
               start_new_session=True) as client:
        os.close(terminal)
        with open(screen, "rb", buffering=0) as reader, suppress(OSError):
            while piece := reader.read(4096):
                shown += piece
    assert client.returncode == code
    assert "é" in shown.decode() and "日" in shown.decode()


def test_provider_install_uses_terraforms_folder(stackctl, tmp_path):
    provider = shutil.copy(wine.installed("terraform-provider-script"), tmp_path)
    # Wine sets APPDATA by itself, so it is changed from inside.
    command = (f"set APPDATA={wine.windows_path(tmp_path)}\\Roaming&& "
               "stackctl.exe provider install terraform-provider-script.exe")
    shutil.copy(wine.installed("stackctl"), tmp_path)
    assert "warning" not in wine.run("cmd", "/c", command, cwd=tmp_path).stderr
    version = stackctl("--version").stdout.split()[1]
    for host in "registry.terraform.io", "registry.opentofu.org":
        folder = tmp_path / f"Roaming/terraform.d/plugins/{host}/orgads/script/{version}"
        installed = folder / f"windows_amd64/terraform-provider-script_v{version}.exe"
        assert installed.read_bytes() == Path(provider).read_bytes()

    (tmp_path / "Roaming/tofu.rc").write_text("provider_installation {\r\n direct {}\r\n}\r\n")
    warning = wine.run("cmd", "/c", command, cwd=tmp_path).stderr
    assert "tofu.rc has a provider_installation block" in warning

    with subprocess.Popen(wine.command(installed, "-debug"), env=clean_env(),
                          stdout=subprocess.PIPE) as running:
        running.stdout.readline()
        refusal = wine.run("cmd", "/c", command, cwd=tmp_path, code=None).stderr
        running.send_signal(signal.SIGINT)
    assert "close that program" in refusal
    assert [path.name for path in installed.parent.iterdir()] == [installed.name]


def test_a_release_is_the_same_as_one_made_on_linux(stackctl, tmp_path):
    shutil.copy(wine.installed("terraform-provider-script"), tmp_path)
    (tmp_path / "licences é").mkdir()
    (tmp_path / "licences é" / "日本🚀.txt").write_text("text\n")
    release = ["provider", "release", "terraform-provider-script.exe", "--unsigned",
               "--provider-version", "1.0.0", "--skip-version-check", "--include", "licences é",
               "--output"]
    stackctl(*release, "from windows\\dist")
    linux_stackctl(*release, "from linux", cwd=tmp_path)
    sums = "terraform-provider-script_1.0.0_SHA256SUMS"
    assert (tmp_path / "from windows/dist" / sums).read_text() == (
        tmp_path / "from linux" / sums).read_text()


def test_a_published_module_is_served_on_both_systems(stackctl, tmp_path, tf):
    (tmp_path / "module é" / "sous dossier").mkdir(parents=True)
    (tmp_path / "module é" / "main.tf").write_text('output "a" { value = "日本" }\n')
    (tmp_path / "module é" / "sous dossier" / "é.txt").write_text("text")
    (tmp_path / "module é" / "terraform.tfstate").write_text("{}")
    publish = ["registry", "publish", "module", "acme/stack/gcp", "1.0.0", "module é\\",
               "--registry", wine.windows_path(tmp_path / "le registre")]
    assert "with 2 files" in stackctl(*publish).stdout
    assert "already" in stackctl(*publish, code=1).stderr

    certificate = self_signed(tmp_path)
    with RegistryServer(tmp_path / "le registre", certificate) as server:
        tf.write(f'module "m" {{\n source = "{server.host}/acme/stack/gcp"\n}}\n')
        tf.run("init", env={"SSL_CERT_FILE": str(certificate[0])})
    assert (tf.dir / ".terraform/modules/m/sous dossier/é.txt").read_text() == "text"

    (archive,) = (tmp_path / "le registre").rglob("*.tar.gz")
    with serving(tmp_path, "registry", "serve", "--no-tls", "--registry", "le registre") as url:
        with urlopen(f"{url}/v1/modules/acme/stack/gcp/1.0.0/download") as answer:
            link = urljoin(answer.url, answer.headers["X-Terraform-Get"])
        with urlopen(link) as answer:
            assert answer.read() == archive.read_bytes()
        for name in "nul", "con", "1.0.0::$DATA", "1.0.0.", "x%5c..%5c1.0.0":
            with pytest.raises(HTTPError, match="404"):
                urlopen(link.replace("/1.0.0/", f"/{name}/"))


def test_credentials_are_kept_for_their_owner_alone(tmp_path):
    helper = shutil.copy(wine.installed("terraform-credentials-stack"), tmp_path / "helper.exe")

    def run(verb, stdin=b""):
        line = f"set APPDATA={wine.windows_path(tmp_path)}&& {helper.name} {verb} example.test"
        return wine.run("cmd", "/c", line, cwd=tmp_path, stdin=stdin)

    for token in "first", "é second":
        run("store", json.dumps({"token": token}, ensure_ascii=False).encode())
        done = run("get")
        assert (json.loads(done.stdout), done.stderr) == ({"token": token}, "")
    (stored,) = tmp_path.rglob("*.json")
    assert is_private(stored)
    run("forget")
    assert run("get").stdout == "{}\n"
