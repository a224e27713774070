"""From a new project to `apply` on another machine, under both programs and all on loopback."""
import functools
import http.server
import json
import os
import re
import shutil
import ssl
import subprocess
import threading
import zipfile
from pathlib import Path

import pytest

from support.compiler import EXTRA_FLAGS, build_env
from support.control_plane import ControlPlane, stackctl
from support.paths import BIN, EXAMPLES, missing
from support.registry import RegistryServer, publish

TOKEN = "FAKE-registry-token"


@pytest.fixture(scope="module")
def pets_release(project, keyring, key, tmp_path_factory):
    """The folder, and the lock hashes that `release` printed."""
    dist = tmp_path_factory.mktemp("dist")
    done = stackctl("provider", "release", "build/terraform-provider-pets", "--signing-key", key,
                    "--include", "README.md", "--include", "examples", "--output", dist,
                    cwd=project, env=keyring.env)
    return dist, done.stdout.split()


@pytest.fixture
def published(registry, pets_release):
    publish(registry, "provider", "acme/pets", pets_release[0])
    return registry


def configure(tf, certificate, method, programs=BIN):
    """Trusts the certificate, and installs the credentials helper as the manual says."""
    plugins = tf.home / ".terraform.d" / "plugins"
    plugins.mkdir(parents=True, exist_ok=True)
    shutil.copy(programs / "terraform-credentials-stack", plugins)
    tf.cli_config.write_text(
        f'credentials_helper "stack" {{}}\nprovider_installation {{\n  {method}\n}}\n')
    tf.env["SSL_CERT_FILE"] = str(certificate[0])


def only_from(server):
    return f'direct {{ include = ["{server.host}/*/*"] }}'


def mirror_at(url):
    return f'network_mirror {{ url = "{url}" }}'


def helper(tf, verb, host):
    return subprocess.check_output(
        [tf.home / ".terraform.d/plugins/terraform-credentials-stack", verb, host], env=tf.env,
        input=json.dumps({"token": TOKEN}), text=True)


def use_pets(tf, project, source):
    tf.write((project / "examples" / "main.tf").read_text().replace("acme/pets", source))


def assert_applies(tf):
    tf.apply()
    assert (tf.dir / "hello.txt").read_text() == "Hello, world\n"


def init_afresh(tf, **options):
    shutil.rmtree(tf.dir / ".terraform", ignore_errors=True)
    (tf.dir / ".terraform.lock.hcl").unlink(missing_ok=True)
    return tf.run("init", **options)


def assert_tampering_is_refused(tf, registry):
    for path in registry.rglob("*.zip"):
        with zipfile.ZipFile(path, "a") as archive:
            if "planted" not in archive.namelist():
                archive.writestr("planted", "text")
    assert "checksum" in init_afresh(tf, code=1).text
    assert not list(tf.dir.rglob("planted"))


def test_through_the_registry_with_a_token_from_the_helper(
        tf, project, published, pets_release, certificate, key):
    with RegistryServer(published, certificate, TOKEN) as server:
        configure(tf, certificate, only_from(server))
        use_pets(tf, project, f"{server.host}/acme/pets")
        assert "requires authentication" in tf.run("init", code=1).text

        helper(tf, "store", server.host)
        assert f"signed, key ID {key[-16:]}" in tf.run("init").text
        locked = re.findall(r'"((?:h1|zh):.*)"', (tf.dir / ".terraform.lock.hcl").read_text())
        assert locked == pets_release[1]
        assert_applies(tf)

        (sums,) = published.rglob("*SHA256SUMS")
        signed = sums.read_text()
        sums.write_text(signed + "\n")
        assert "signature" in init_afresh(tf, code=1).text
        sums.write_text(signed)
        assert_tampering_is_refused(tf, published)

        tf.run("logout", server.host)
        assert helper(tf, "get", server.host) == "{}\n"


def test_through_the_network_mirror(tf, project, published, certificate):
    with RegistryServer(published, certificate, TOKEN) as server:
        configure(tf, certificate, mirror_at(f"{server.url}/mirror/"))
        use_pets(tf, project, "acme/pets")
        assert "authentication" in tf.run("init", code=1).text
        helper(tf, "store", server.host)
        assert "verified checksum" in tf.run("init").text
        assert_applies(tf)
        assert_tampering_is_refused(tf, published)


def test_the_mirror_folder_works_from_a_static_server_and_from_disk(
        tf, project, published, certificate, tmp_path):
    copy = shutil.copytree(published / "mirror", tmp_path / "www")
    shutil.rmtree(published)
    use_pets(tf, project, "acme/pets")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate)
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=copy)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        configure(tf, certificate, mirror_at(f"https://127.0.0.1:{server.server_port}/"))
        try:
            assert "verified checksum" in tf.run("init").text
        finally:
            server.shutdown()

    shutil.rmtree(tf.dir / ".terraform")
    tf.mirror(copy)
    tf.run("init")
    assert_applies(tf)


def test_a_module_comes_by_version_constraint(tf, registry, module, certificate):
    (module / "sub").mkdir()
    for version in ("1.2.0", "1.10.0", "1.11.0-rc.1", "2.0.0"):
        for folder in (module, module / "sub"):
            (folder / "main.tf").write_text(f'output "is" {{ value = "{folder.name} {version}" }}')
        publish(registry, "module", "acme/network/gcp", version, module)
    with RegistryServer(registry, certificate, TOKEN) as server:
        configure(tf, certificate, only_from(server))
        source = f"{server.host}/Acme/network/gcp"
        tf.write(json.dumps({
            "module": {"a": {"source": source, "version": "~> 1.2"},
                       "b": {"source": source + "//sub", "version": "1.11.0-rc.1"}},
            "output": {"got": {"value": ["${module.a.is}", "${module.b.is}"]}},
        }), "main.tf.json")
        assert "401 Unauthorized" in tf.run("init", code=1).text
        helper(tf, "store", server.host)
        tf.run("init")
    tf.apply()
    assert tf.outputs() == {"got": ["network 1.10.0", "sub 1.11.0-rc.1"]}


@pytest.mark.slow
def test_a_new_projects_standalone_build_needs_no_library_and_repeats(tf, tmp_path, keyring, key):
    releases = []
    # No run path; and only the link gets --coverage, which would put the folder into each object.
    env = {**build_env(), "CFLAGS": "", "LDFLAGS": " ".join(EXTRA_FLAGS)}
    for folder in (tmp_path / "one", tmp_path / "and another"):
        stackctl("provider", "new", "acme/pets", "--output", folder)
        for command in (["setup", "build", "--buildtype=release", "-Dstandalone=true"],
                        ["compile", "-C", "build"]):
            subprocess.run(["meson", *command], cwd=folder, env=env, check=True)
        done = stackctl("provider", "release", "build/terraform-provider-pets", "--signing-key",
                        key, cwd=folder, env=keyring.env)
        assert "warning" not in done.stderr
        releases.append(done.stdout)
    assert releases[0] == releases[1]

    publish(tmp_path / "registry", "provider", "acme/pets", folder / "dist")
    use_pets(tf, folder, "acme/pets")
    tf.mirror(tmp_path / "registry" / "mirror")
    tf.run("init")
    assert_applies(tf)


@pytest.mark.standalone
def test_the_example_stack_from_the_registry_with_the_standalone_provider(
        tf, tmp_path, registry, keyring, key, certificate):
    prefix = Path(os.environ.get("STACK_STANDALONE_PREFIX") or missing("the standalone build"))
    programs = prefix.resolve() / "bin"

    def run(*arguments):
        return subprocess.run([programs / "stackctl", *arguments], cwd=tmp_path, check=True,
                              env={**tf.env, **keyring.env}, text=True, capture_output=True)

    done = run("provider", "release", programs / "terraform-provider-stack", "--signing-key", key,
               "--include", prefix.resolve() / "share/doc/libstack/licenses")
    assert "warning" not in done.stderr
    run("registry", "publish", "provider", "nuonco/stack", "dist", "--registry", registry)
    for version in ("1.0.0", "1.4.0", "2.0.0"):
        run("registry", "publish", "module", "acme/stack/gcp", version, EXAMPLES / "gcp",
            "--registry", registry)

    with (RegistryServer(registry, certificate, TOKEN, programs / "stackctl") as server,
          ControlPlane(tmp_path, "--tls-cert-file", certificate[0],
                       "--tls-key-file", certificate[1]) as plane):
        install = plane.add_case("gen2-gcp")
        configure(tf, certificate, mirror_at(f"{server.url}/mirror/"), programs)
        helper(tf, "store", server.host)
        tf.env.update(NUON_API_URL=f"https://localhost:{plane.port}", NUON_API_TOKEN=plane.token)
        tf.write(json.dumps({
            "module": {"stack": {"source": f"{server.host}/acme/stack/gcp", "version": "~> 1.0",
                                 "install_id": install.id}},
            "output": {"config": {"value": "${module.stack.config}"}},
        }), "main.tf.json")
        tf.run("init")
        tf.apply()
        assert tf.outputs()["config"]["runner_id"] == install.config["runner_id"]
        assert plane.request_types() == ["Create"]
    assert "GET /modules/acme/stack/gcp/1.4.0/module.tar.gz 200" in server.log()
    assert list(tf.dir.glob(".terraform/providers/*/nuonco/stack/*/*/licenses/packages.txt"))
