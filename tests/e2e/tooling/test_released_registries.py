"""Registry folders as earlier releases wrote them. The archives in released/ must never be edited.

Each holds what that release's stackctl made: registry/, with pets 1.0.0 and a module, and next/, a
release of pets 1.1.0 by the same key. In 0.11.0's, other.test/acme/pets came from a mirror.
"""
import shutil
from pathlib import Path

import pytest

from support.registry import RegistryServer, publish, small_release, snapshot

PETS = "example.test/acme/pets"


@pytest.fixture(params=["0.10.0", "0.11.0"])
def old(request, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / f"released/{request.param}.tar.gz", tmp_path)
    return tmp_path / "registry"


def test_every_file_is_served_and_terraform_takes_them(old, tf, certificate):
    before = snapshot(old)
    with RegistryServer(old, certificate) as server:
        for name, content in before.items():
            if name.startswith(("mirror/", "modules/", "providers/")):
                assert server.request(f"/{name}").content == content, name
        tf.env["SSL_CERT_FILE"] = str(certificate[0])
        tf.cli_config.write_text(
            f'provider_installation {{\n  direct {{ include = ["{server.host}/*/*"] }}\n}}\n')
        tf.write(f'module "a" {{\n  source = "{server.host}/acme/network/gcp"\n}}\n')
        tf.run("get")
        assert (tf.dir / ".terraform/modules/a/sizes.tfvars").read_text() == "size = 1\n"

        lock = ["providers", "lock", "-platform=linux_amd64", "-platform=darwin_arm64"]
        tf.require(pets=f"{server.host}/acme/pets")
        assert "signed" in tf.run(*lock).text
        for host in (old / "mirror").iterdir():
            tf.require(pets=f"{host.name}/acme/pets")
            tf.run(*lock, f"-net-mirror={server.url}/mirror/")
            assert f'"{host.name}/acme/pets"' in (tf.dir / ".terraform.lock.hcl").read_text()
    assert snapshot(old) == before


def test_it_takes_the_next_version_from_the_same_key_only(old, tmp_path, keyring, key):
    before = snapshot(old)
    assert "acme/pets 1.0.0 by another key" in publish(
        old, "provider", PETS, small_release(tmp_path, keyring, key, "1.1.0"), code=1).stderr
    assert not publish(old, "provider", PETS, tmp_path / "next").stderr
    after = snapshot(old)
    assert {name for name in before if after[name] != before[name]} == {f"mirror/{PETS}/index.json"}
    with RegistryServer(old) as server:
        assert set(server.json(f"/mirror/{PETS}/index.json")["versions"]) == {"1.0.0", "1.1.0"}
