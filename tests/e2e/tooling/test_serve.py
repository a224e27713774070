import os
import re
import shutil
from urllib.parse import urljoin

import pytest

from support.control_plane import stackctl
from support.registry import RegistryServer, publish, small_release

TOKEN = "FAKE-registry-token"
ZIP = "terraform-provider-pets_1.0.0_linux_amd64.zip"
DOWNLOAD = "/v1/providers/acme/pets/1.0.0/download/linux/amd64"
MIRROR = "/mirror/registry.terraform.io/acme/pets/"
MODULE = "/v1/modules/acme/network/gcp/"


@pytest.fixture
def filled(registry, release, module):
    publish(registry, "provider", "acme/pets", release)
    publish(registry, "module", "acme/network/gcp", "1.0.0", module)
    return registry


def test_listings_follow_the_folder(tmp_path, filled, keyring, key):
    with RegistryServer(filled) as server:
        publish(filled, "provider", "acme/pets", small_release(tmp_path, keyring, key, "2.0.0-RC1"))
        (filled / "providers/acme/pets/notes").mkdir()
        linux, darwin = {"os": "linux", "arch": "amd64"}, {"os": "darwin", "arch": "arm64"}
        assert server.json("/v1/providers/ACME/p%65ts/versions") == {"versions": [
            {"version": "1.0.0", "protocols": ["6.0"], "platforms": [darwin, linux]},
            {"version": "2.0.0-RC1", "protocols": ["6.0"], "platforms": [linux]}]}
        assert server.json(MODULE + "versions") == {
            "modules": [{"versions": [{"version": "1.0.0"}]}]}
        for name in ("index.json", "1.0.0.json", "2.0.0-RC1.json"):
            stored = filled / MIRROR[1:] / name
            assert server.request(MIRROR + name).content == stored.read_bytes()

        head = server.request(MIRROR + ZIP, method="HEAD")
        assert int(head.headers["Content-Length"]) == (filled / MIRROR[1:] / ZIP).stat().st_size
        refused = server.request(MIRROR + ZIP, method="PUT", body=bytes(100_000))
        assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD")
        for path in ["/", "/registry.json", "/v1/providers/acme/cats/versions",
                     DOWNLOAD.replace("amd64", "arm64"), DOWNLOAD.replace("1.0.0", "3.0.0"),
                     MODULE + "3.0.0/download", "/v1/modules/a/b/c/versions", MIRROR + "3.0.0.json",
                     MIRROR + "x" * 300, "/mirror/example.test/acme/pets/1.0.0.json"]:
            assert server.request(path).status == 404, path


@pytest.mark.threads
def test_a_token_guards_listings_and_links_guard_downloads(filled, certificate):
    with RegistryServer(filled, certificate, TOKEN) as server:
        assert "providers.v1" in server.json("/.well-known/terraform.json")
        package = server.json(DOWNLOAD, TOKEN)
        archives = server.json(MIRROR + "1.0.0.json", TOKEN)["archives"]
        links = [package["download_url"], package["shasums_url"], package["shasums_signature_url"],
                 urljoin(MIRROR, archives["linux_amd64"]["url"]),
                 server.request(MODULE + "1.0.0/download", TOKEN).headers["X-Terraform-Get"]]
        for link, other in zip(links, links[1:] + links[:1]):
            path, query = link.split("?")
            assert server.request(link).content == (filled / path[1:]).read_bytes()
            assert server.request(path, TOKEN).status == 200
            for refused in (path, link[:-1], link.replace("expires=", "expires=1"),
                            f"{other.split('?')[0]}?{query}"):
                assert server.request(refused).status == 401, refused

        for path in (DOWNLOAD, MIRROR + "index.json", MODULE + "versions", MODULE + "9/download"):
            for token in (None, TOKEN[:-1], TOKEN + "x"):
                response = server.request(path, token)
                assert (response.status, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert f"GET {DOWNLOAD} 401" in server.log()
    assert TOKEN not in server.log() and not re.search("[0-9a-f]{64}", server.log())


def test_no_request_reads_outside_the_folder(tmp_path, filled):
    secret = tmp_path / "secret"
    secret.write_text("MARKER")
    version = filled / "providers/acme/pets/1.0.0"
    outside = shutil.copytree(version, tmp_path / "outside" / "1.0.0")
    (version / "link").symlink_to(secret)
    (version / ".hidden").write_text("MARKER")
    (version / "folder").mkdir()
    os.mkfifo(version / "pipe")
    (version.parent / "2.0.0").symlink_to(outside)
    (filled / "providers/acme/cats").symlink_to(outside.parent)
    with RegistryServer(filled) as server:
        here = "/providers/acme/pets/1.0.0/"
        assert server.request(here + ZIP).status == 200
        for path in [here + "link", here + ".hidden", here + "folder", here + "pipe", here + "%",
                     here + ZIP + "/", here + ZIP + "%00", here + "..%2f" * 5 + "secret",
                     "/providers/acme/../../../secret", "/providers/./../../secret",
                     "/providers/%2e/%2e%2e/%2e%2e/secret", "/.lock", f"/{secret}", "*",
                     f"/providers/acme/pets/2.0.0/{ZIP}", f"/providers/acme/cats/1.0.0/{ZIP}",
                     "/v1/providers/acme/cats/versions", DOWNLOAD.replace("1.0.0", "2.0.0")]:
            response = server.request(path)
            assert (response.status, b"MARKER" in response.content) == (404, False), path
        assert len(server.json("/v1/providers/acme/pets/versions")["versions"]) == 1


def test_a_damaged_record_is_logged(filled):
    record = filled / "providers/acme/pets/1.0.0/release.json"
    record.write_text(record.read_text().replace(ZIP, "../../secret"))
    with RegistryServer(filled) as server:
        assert server.request(DOWNLOAD).status == 500
    assert "500: providers/acme/pets/1.0.0/release.json is damaged" in server.log()


def test_what_cannot_be_read_is_not_called_absent(filled):
    version = filled / "providers/acme/pets/1.0.0"
    with RegistryServer(filled) as server:
        (key,) = version.glob("*.asc")
        key.write_text("")
        assert server.request(DOWNLOAD).status == 500
        (version / "release.json").unlink()
        (filled / "modules/acme/network/gcp/1.0.0/module.tar.gz").unlink()
        for path in (DOWNLOAD, "/v1/providers/acme/pets/versions", MIRROR + "1.0.0.json",
                     MODULE + "1.0.0/download"):
            assert server.request(path).status == 500, path
        shutil.rmtree(filled)
        assert server.request(MODULE + "versions").status == 500
    for cause in ("signing-key.asc is empty", "1.0.0 lacks release.json", "lost its registry.json"):
        assert cause in server.log()


def test_off_loopback_takes_a_token_or_a_decision(tmp_path):
    """The folder is no registry, which is the next thing checked, so nothing ever listens."""
    def serve(host, *options, code):
        return stackctl("registry", "serve", "--registry", tmp_path, "--no-tls", "--listen",
                        f"{host}:0", *options, code=code).stderr

    (tmp_path / "token").write_text(TOKEN)
    with_token = ["--token-file", tmp_path / "token"]
    for host in ("0.0.0.0", "[::]", "0", "192.0.2.1", "127.0.0.1.example.test", "localhost.test"):
        said = serve(host, code=2)
        assert "is not a loopback address" in said and "--token-file FILE, or --public" in said
        for options in (with_token, ["--public"]):
            assert "is not a registry" in serve(host, *options, code=1)
    for host in ("127.0.0.1", "127.8.9.10", "[::1]", "LocalHost"):
        assert "is not a registry" in serve(host, code=1)
    assert "either --token-file or --public" in serve("[::1]", "--public", *with_token, code=2)


def test_mistakes_are_explained(tmp_path, filled, certificate):
    cert, key = certificate
    (tmp_path / "empty").write_text("\n")
    (tmp_path / "two").write_text("FAKE-one\nFAKE-two\n")
    (tmp_path / "cp1252").write_text("FAKE-tökén", encoding="cp1252")
    with RegistryServer(filled) as running:
        for options, code, message in [
            ({"no-tls": None}, 2, "only over HTTPS"),
            ({"tls-cert-file": cert, "tls-key-file": key}, 2, "or else --no-tls"),
            ({"no-tls": None, "tls-cert-file": cert, "tls-key-file": cert}, 1, "belong together"),
            ({"registry": tmp_path}, 1, "is not a registry"),
            ({"listen": "8443"}, 2, "HOST:PORT"),
            ({"listen": running.host}, 1, "choose another --listen"),
            ({"token-file": tmp_path / "empty"}, 1, "must hold one token"),
            ({"token-file": tmp_path / "two"}, 1, "must hold one token"),
            ({"token-file": tmp_path / "cp1252"}, 1, "save it as UTF-8"),
            ({"token-file": tmp_path / "absent"}, 1, "No such file"),
        ]:
            chosen = {"registry": filled, "listen": "127.0.0.1:0", "no-tls": True, **options}
            arguments = [f"--{name}" if value is True else f"--{name}={value}"
                         for name, value in chosen.items() if value]
            done = stackctl("registry", "serve", *arguments, code=code)
            assert message in done.stderr and "FAKE" not in done.stderr
