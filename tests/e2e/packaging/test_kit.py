"""An outside author's provider that calls libcurl, released with the kits as its README says."""
import os
import re
import shlex
import shutil

import pytest

from support.control_plane import stackctl
from support.inspection import assert_needs_only_its_system
from support.jail import HOST, Jail
from support.mock_server import MockServer, Reply
from support.packaging import KITS, PLATFORMS, run, unpack
from support.paths import BIN, ROOT, clean_env
from support.registry_lock import assert_locks_for_all_platforms
from support.self_signed import self_signed
from support.terraform import Terraform

pytestmark = [pytest.mark.standalone, pytest.mark.release, pytest.mark.slow]

NATIVE = "linux_arm64" if os.uname().machine == "aarch64" else "linux_amd64"
FETCH = """
static int fetch(const char *url)
{
    CURL *curl = curl_easy_init();
    use_system_roots(curl);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    return (int)curl_easy_perform(curl);
}

int main(int argc, char **argv)
{
    if (argc == 3)
        return fetch(argv[2]);
"""
CURLE_PEER_FAILED_VERIFICATION = 60
WINE = ROOT / "tests" / "wine.sh"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def move_kits(tools):
    """Copies whose cross files name a place that is gone."""
    for platform in PLATFORMS:
        kit = shutil.copytree(KITS / platform, tools / "standalone" / platform)
        edit(kit / "cross.ini", str(KITS), "/nonexistent")
    (tools / "zig").symlink_to(KITS.parent / "zig")
    return tools / "standalone"


@pytest.fixture(scope="module")
def dist(kits_prepared, signer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("an author")
    project = folder / "pets"
    stackctl("provider", "new", "acme/pets", "--output", project)
    advice = dict(re.findall(r"```(meson|c)\n(.*?)```", (project / "README.md").read_text(), re.S))
    edit(project / "meson.build", "provider = ", advice["meson"] + "provider = ")
    edit(project / "src/main.c", "int main(int argc, char **argv)\n{\n", advice["c"] + FETCH)
    printed = run("./release.sh", move_kits(folder / "tools"), *signer[0], cwd=project,
                  env=clean_env(PATH=f"{BIN}:{os.environ['PATH']}", **signer[1]))
    assert not re.search(r":\d+:\d+: warning|stackctl: warning", printed), printed
    return project / "dist"


def unpack_program(dist, platform, folder):
    (program,) = unpack(dist, platform, folder).glob("dist/terraform-provider-pets_v0.1.0*")
    program.chmod(0o755)
    return program


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_executable_needs_only_its_system_and_has_its_licences(dist, platform, tmp_path):
    program = unpack_program(dist, platform, tmp_path)
    assert_needs_only_its_system(program, platform)
    assert b"libcurl" in program.read_bytes()
    listing = program.parent / f"licenses/packages-{platform}.txt"
    packages = [line.split()[0] for line in listing.read_text().splitlines()]
    assert "curl" in packages
    assert all(listing.with_name(f"{name}.txt").exists() for name in packages)


def test_terraform_locks_the_release_and_applies_it(dist, tf, tmp_path):
    assert_locks_for_all_platforms(tf, tmp_path, {"acme/pets": dist})
    tf.write('resource "pets_file" "it" {\n  path    = "it.txt"\n  content = "text"\n}\n')
    tf.apply()
    assert (tf.dir / "it.txt").read_text() == "text"


def test_it_finds_the_hosts_roots_and_ignores_its_modules(dist, certificates, bundle, tmp_path):
    (tmp_path / "bin").mkdir()
    unpack_program(dist, NATIVE, tmp_path).rename(tmp_path / "bin/pets")
    jail = Jail(tmp_path / "root", tmp_path, None)
    jail.write("etc/nsswitch.conf", "hosts: myhostname\n")
    with MockServer(certificates / "server.pem") as server:
        server.on("/", Reply(body="over HTTPS"))
        url = f"https://{HOST}:{server.server_port}/"
        jail.run("pets", "fetch", url, code=CURLE_PEER_FAILED_VERIFICATION)
        jail.write("etc/pki/tls/certs/ca-bundle.crt", bundle)
        assert jail.run("pets", "fetch", url) == "over HTTPS"


@pytest.fixture
def wine_env(tmp_path):
    prefix = tmp_path / "wine"
    env = {"STACK_WINE_PREFIX": str(prefix)}
    run(WINE, "start", env=clean_env(**env))
    yield env
    run(WINE, "stop", env=clean_env(**env))
    shutil.rmtree(prefix)


def test_on_windows_it_keeps_names_and_bytes_and_checks_certificates(dist, wine_env, tmp_path):
    program = unpack_program(dist, "windows_amd64", tmp_path)
    wrapper = tmp_path / "terraform-provider-pets"
    wrapper.write_text(f"#!/bin/sh\nexec {shlex.join([str(WINE), str(program)])}\n")
    wrapper.chmod(0o755)
    tf = Terraform("terraform", tmp_path)
    tf.env.update(wine_env)
    tf.override({"acme/pets": tmp_path})
    tf.require(pets="acme/pets")
    tf.write('resource "pets_file" "it" {\n  path    = "é 日本.txt"\n  content = "a\\nb\\r\\n"\n}\n')
    file = tf.dir / "é 日本.txt"
    file.write_text("someone else's")
    assert "Cannot create the file" in tf.apply(code=1).text
    file.unlink()
    tf.apply()
    assert file.read_bytes() == b"a\nb\r\n"
    tf.assert_no_changes()
    tf.destroy()
    assert not file.exists()

    certificate, key = self_signed(tmp_path)
    (tmp_path / "server.pem").write_text(certificate.read_text() + key.read_text())
    with MockServer(tmp_path / "server.pem") as server:
        server.on("/", Reply(body="over HTTPS"))
        fetch = [WINE, program, "fetch", server.url]
        run(*fetch, env=clean_env(**wine_env), code=CURLE_PEER_FAILED_VERIFICATION)
        assert run(*fetch, env=clean_env(SSL_CERT_FILE=certificate, **wine_env)) == "over HTTPS"


def test_a_rest_provider_is_released_and_speaks_https(kits_prepared, wine_env, tmp_path):
    project = tmp_path / "pets"
    stackctl("provider", "new", "acme/pets", "--rest", "--output", project)
    run("./release.sh", KITS, "--unsigned", cwd=project,
        env=clean_env(PATH=f"{BIN}:{os.environ['PATH']}"))
    programs = {platform: unpack_program(project / "dist", platform, tmp_path / platform)
                for platform in PLATFORMS}
    for platform, program in programs.items():
        assert_needs_only_its_system(program, platform)

    certificate, key = self_signed(tmp_path)
    (tmp_path / "server.pem").write_text(certificate.read_text() + key.read_text())
    for platform, launcher in ((NATIVE, []), ("windows_amd64", [str(WINE)])):
        wrapper = tmp_path / platform / "terraform-provider-pets"
        wrapper.write_text(f"#!/bin/sh\nexec {shlex.join([*launcher, str(programs[platform])])}\n")
        wrapper.chmod(0o755)
        tf = Terraform("terraform", tmp_path / platform)
        tf.override({"acme/pets": wrapper.parent})
        shutil.copy(project / "examples/main.tf", tf.dir)
        with MockServer(tmp_path / "server.pem") as server:
            server.on("/items", lambda request: Reply(201, {**request.json, "id": "item-1"}))
            tf.env.update(wine_env, PETS_URL=server.url)
            assert "not trusted" in tf.apply(code=1).text
            tf.apply(env={"SSL_CERT_FILE": str(certificate)})
        assert tf.outputs() == {"id": "item-1"}
