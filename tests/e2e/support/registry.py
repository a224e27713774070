"""Signing keys, small releases, and `stackctl registry serve` on a free loopback port."""
import http.client
import json
import select
import ssl
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from support.control_plane import TIMEOUT_SECONDS, stackctl
from support.paths import BIN, clean_env


class Keyring:
    """A GnuPG home. Its path must be short enough for the agent's socket."""

    def __init__(self, home):
        self.env = {"GNUPGHOME": str(home)}

    def gpg(self, *arguments, stdin=b""):
        return subprocess.run(["gpg", "--batch", *map(str, arguments)], env=clean_env(**self.env),
                              input=stdin, check=True, capture_output=True).stdout

    def add_key(self, email, algorithm="ed25519", passphrase="", expires="never", options=()):
        """Returns the fingerprint."""
        self.gpg(*options, "--pinentry-mode", "loopback", "--passphrase", passphrase,
                 "--quick-generate-key", email, algorithm, "sign", expires)
        listing = self.gpg("--with-colons", "--list-keys", email).decode()
        return next(line for line in listing.splitlines() if line.startswith("fpr")).split(":")[9]

    def sign(self, file, key, *options):
        self.gpg(*options, "--yes", "--local-user", key, "--output", f"{file}.sig",
                 "--detach-sign", file)

    def close(self):
        subprocess.run(["gpgconf", "--kill", "all"], env=clean_env(**self.env), check=True)


def small_release(folder, keyring, key, version="1.0.0", platforms=("linux_amd64",)):
    """A signed release of "pets" whose executables are only a few bytes. Returns its folder."""
    operands = []
    for platform in platforms:
        executable = Path(folder) / platform / "terraform-provider-pets"
        executable.parent.mkdir(parents=True, exist_ok=True)
        executable.write_text(f"pets {version} for {platform}\n")
        operands.append(f"{platform}={executable}")
    output = Path(folder) / f"dist-{version}"
    stackctl("provider", "release", *operands, "--provider-version", version, "--signing-key", key,
             "--output", output, env=keyring.env)
    return output


def publish(registry, kind, *arguments, **options):
    return stackctl("registry", "publish", kind, *arguments, "--registry", registry, **options)


def snapshot(folder):
    """The contents of every file below `folder`, by relative path."""
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in Path(folder).rglob("*") if path.is_file()}


class RegistryServer:
    """A context manager. Without `certificate`, a (certificate, key) pair, it speaks HTTP."""

    def __init__(self, registry, certificate=None, token=None, stackctl_program=BIN / "stackctl"):
        self.log_file = Path(f"{registry}.log")
        self.certificate = certificate
        self.command = [stackctl_program, "registry", "serve", "--registry", registry,
                        "--listen", "127.0.0.1:0"]
        self.command += (["--tls-cert-file", certificate[0], "--tls-key-file", certificate[1]]
                         if certificate else ["--no-tls"])
        if token:
            Path(f"{registry}.token").write_bytes(f"\ufeff{token}\r\n".encode())
            self.command += ["--token-file", f"{registry}.token"]

    def __enter__(self):
        with open(self.log_file, "w") as log:
            self.process = subprocess.Popen(self.command, env=clean_env(), stdout=subprocess.PIPE,
                                            stderr=log, text=True)
        with self.process.stdout as printed:
            ready, _, _ = select.select([printed], [], [], TIMEOUT_SECONDS)
            self.url = printed.readline().strip() if ready else ""
        if not self.url:
            self.process.kill()
            raise AssertionError(f"the registry did not start:\n{self.log()}")
        self.host = urlsplit(self.url).netloc
        return self

    def __exit__(self, *_):
        self.process.terminate()
        assert self.process.wait(TIMEOUT_SECONDS) == 0, self.log()

    def log(self):
        """A line for each request, such as "stackctl: GET /v1/... 200"."""
        return self.log_file.read_text()

    def request(self, path, token=None, method="GET", body=None):
        """Sends `path` exactly as it is given. The response has its body as `content`."""
        if self.certificate:
            context = ssl.create_default_context(cafile=self.certificate[0])
            connection = http.client.HTTPSConnection(self.host, context=context)
        else:
            connection = http.client.HTTPConnection(self.host)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        response.content = response.read()
        connection.close()
        return response

    def json(self, path, token=None):
        response = self.request(path, token)
        assert (response.status, response.headers["Content-Type"]) == (200, "application/json")
        return json.loads(response.content)
