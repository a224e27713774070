"""`registry publish mirror`, with folders that the real `providers mirror` wrote."""
import hashlib
import json
import shutil
import zipfile

import pytest

from support.control_plane import stackctl
from support.paths import BIN, which_cli
from support.registry import RegistryServer, publish, small_release, snapshot
from support.terraform import Terraform

HOST = "origin.test"
PETS = f"{HOST}/acme/pets"
ZIP = "terraform-provider-pets_1.0.0_linux_amd64.zip"
TOKEN = "FAKE-registry-token"


def download(tf, origin, folder, *platforms):
    """The `host` block stands in for discovery, so the name is never looked up."""
    with RegistryServer(origin) as server:
        tf.cli_config.write_text(
            f'host "{HOST}" {{\n  services = {{ "providers.v1" = "{server.url}/v1/providers/" }}\n'
            f'}}\nprovider_installation {{\n  direct {{ include = ["{HOST}/*/*"] }}\n}}\n')
        tf.run("providers", "mirror", *(f"-platform={name}" for name in platforms), folder)


@pytest.fixture(scope="module")
def written(tmp_path_factory, keyring, key):
    """The release of pets 1.0.0, and a mirror of two of its platforms."""
    folder = tmp_path_factory.mktemp("mirror")
    release = small_release(folder, keyring, key, platforms=["linux_amd64", "darwin_arm64"])
    publish(folder / "origin", "provider", PETS, release)
    tf = Terraform("terraform" if which_cli("terraform") else "tofu", folder)
    tf.require(pets=PETS)
    download(tf, folder / "origin", folder / "downloads", "linux_amd64", "darwin_arm64")
    return release, folder / "downloads"


@pytest.fixture
def downloads(written, tmp_path):
    return shutil.copytree(written[1], tmp_path / "downloads")


def edit_listing(downloads, change):
    path = downloads / PETS / "1.0.0.json"
    listing = json.loads(path.read_text())
    change(listing["archives"])
    path.write_text(json.dumps(listing))


def edit_entry(**changes):
    return lambda folder: edit_listing(folder, lambda found: found["linux_amd64"].update(changes))


def add_to_zip(path, name="planted"):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(name, "")


def test_a_closed_network_installs_what_was_downloaded(
        tf, tmp_path, registry, keyring, key, certificate):
    origin, downloads, dist = tmp_path / "origin", tmp_path / "downloads", tmp_path / "dist"
    stackctl("provider", "release", BIN / "terraform-provider-cloudinit", "--signing-key", key,
             "--output", dist, env=keyring.env)
    publish(origin, "provider", f"{HOST}/acme/cloudinit", dist)
    platform = next(dist.glob("*.zip")).stem.split("_", 2)[2]
    # Other packers write an entry for a folder, which Terraform's hash of the zip counts.
    pets = small_release(tmp_path, keyring, key, platforms=[platform])
    (path,), (sums,) = pets.glob("*.zip"), pets.glob("*SUMS")
    before = hashlib.sha256(path.read_bytes()).hexdigest()
    add_to_zip(path, "docs/")
    sums.write_text(sums.read_text().replace(before, hashlib.sha256(path.read_bytes()).hexdigest()))
    keyring.sign(sums, key)
    publish(origin, "provider", PETS, pets)

    tf.require(cloudinit=f"{HOST}/acme/cloudinit", pets=PETS)
    download(tf, origin, downloads)
    done = publish(registry, "mirror", downloads)
    assert done.stdout.splitlines()[1:] == [f"Published {PETS} 1.0.0 for {platform}"]
    assert done.stderr == ""
    shutil.rmtree(downloads)

    with RegistryServer(registry, certificate, TOKEN) as server:
        tf.cli_config.write_text(
            f'credentials "{server.host}" {{ token = "{TOKEN}" }}\nprovider_installation {{\n'
            f'  network_mirror {{ url = "{server.url}/mirror/" }}\n}}\n')
        tf.env["SSL_CERT_FILE"] = str(certificate[0])
        assert tf.run("init").text.count("verified checksum") == 2
        assert server.request("/v1/providers/acme/pets/versions", TOKEN).status == 404
        tf.require(cloudinit=f"{HOST}/acme/cloudinit")
        tf.write('data "cloudinit_config" "this" {\n  part { content = "mirrored" }\n'
                 '  gzip = false\n  base64_encode = false\n}\n')
        tf.run("init")
    tf.apply()
    assert "mirrored" in tf.attributes("data.cloudinit_config.this")["rendered"]


def test_a_second_run_adds_only_what_is_new(registry, downloads, written):
    edit_listing(downloads, lambda archives: archives.pop("darwin_arm64"))
    done = publish(registry, "mirror", downloads)
    assert "darwin_arm64.zip is left out: no listing gives its hash" in done.stderr
    assert publish(registry, "mirror", written[1]).stdout == (
        f"Already had {PETS} 1.0.0 for linux_amd64\nPublished {PETS} 1.0.0 for darwin_arm64\n")
    stored = snapshot(registry)
    zips = [ZIP, ZIP.replace("linux_amd64", "darwin_arm64")]
    assert set(stored) == {
        "registry.json", ".lock",
        *(f"imported/{PETS}/1.0.0/{name}" for name in ["release.json", *zips]),
        *(f"mirror/{PETS}/{name}" for name in ["index.json", "1.0.0.json", *zips])}
    assert json.loads(stored["registry.json"]) == {"format_version": 1}
    assert len(json.loads(stored[f"mirror/{PETS}/1.0.0.json"])["archives"]) == 2
    assert (registry / "mirror" / PETS / ZIP).samefile(registry / "imported" / PETS / "1.0.0" / ZIP)

    # What a killed publisher leaves: no mirror yet, and a version without its record.
    shutil.rmtree(registry / "mirror")
    (registry / "imported" / PETS / "2.0.0").mkdir()
    assert "Published" not in publish(registry, "mirror", written[1]).stdout
    assert snapshot(registry) == stored


def test_releases_and_imports_share_a_mirror(registry, downloads, written, tmp_path, keyring, key):
    publish(registry, "provider", PETS, small_release(tmp_path, keyring, key, "0.9.0"))
    publish(registry, "provider", "other.test/acme/pets", small_release(tmp_path, keyring, key))
    before = snapshot(registry)
    publish(registry, "mirror", downloads)
    assert {name for name in before if snapshot(registry)[name] != before[name]} == {
        f"mirror/{PETS}/index.json"}
    publish(registry, "provider", PETS, small_release(tmp_path, keyring, key, "1.1.0"))
    with RegistryServer(registry) as server:
        assert set(server.json(f"/mirror/{PETS}/index.json")["versions"]) == {
            "0.9.0", "1.0.0", "1.1.0"}
        assert len(server.json(f"/mirror/{PETS}/1.0.0.json")["archives"]) == 2
        assert len(server.json("/mirror/other.test/acme/pets/1.0.0.json")["archives"]) == 1


def test_nothing_published_is_replaced(tmp_path, downloads, written, keyring, key):
    imported, released = tmp_path / "imported", tmp_path / "released"
    publish(imported, "mirror", downloads)
    assert "from a mirror, is already published" in publish(
        imported, "provider", PETS, written[0], code=1).stderr
    publish(released, "provider", PETS, small_release(tmp_path, keyring, key))
    done = publish(released, "mirror", downloads)
    assert done.stdout == f"Already had {PETS} 1.0.0 for linux_amd64\n"
    assert "was published as a release, which gains no platform" in done.stderr

    add_to_zip(downloads / PETS / ZIP)
    sha256 = hashlib.sha256((downloads / PETS / ZIP).read_bytes()).hexdigest()
    edit_entry(hashes=[f"zh:{sha256}"])(downloads)
    for registry in imported, released:
        before = snapshot(registry)
        assert "already published with other contents" in publish(
            registry, "mirror", downloads, code=1).stderr
        assert snapshot(registry) == before


def write_index(text):
    return lambda folder: (folder / PETS / "index.json").write_text(text)


@pytest.mark.parametrize("damage, phrase", [
    (lambda folder: add_to_zip(folder / PETS / ZIP), "does not match its hash in 1.0.0.json"),
    (lambda folder: edit_listing(folder, lambda all: all["linux_amd64"]["hashes"].append("zh:0")),
     "does not match its hash"),
    (lambda folder: (folder / PETS / ZIP).write_text("cut"), "is not a usable zip"),
    (lambda folder: (folder / PETS / ZIP).unlink(), "is listed but missing"),
    (lambda folder: (folder / PETS / "1.0.0.json").unlink(), "1.0.0.json is missing"),
    (lambda folder: (folder / PETS / "index.json").unlink(), "index.json is missing"),
    (edit_entry(hashes=["h9:new"]), "has no h1: or zh: hash"),
    (edit_entry(url=f"../pets/{ZIP}"), f"must be {ZIP}, a file beside it"),
    (lambda folder: edit_listing(folder, lambda found: found.update({"../x": {}})),
     "is not a platform"),
    (write_index('{"versions": {"../1.0.0": {}}}'), "which is not a version"),
    (write_index('{"versions": {"1.0.0": {}, "1.0.0": {}}}'), "lists 1.0.0 twice"),
    (write_index('{"versions": []}'), 'lists no "versions"'),
    (write_index('{"versions": '), "index.json is not valid JSON"),
    (lambda folder: (folder / HOST).rename(folder / "my copy"), "NAMESPACE/TYPE, in lower case"),
    (lambda folder: (folder / HOST).rename(folder / f"{HOST}:8443"), "whose host has a port"),
    (lambda folder: shutil.rmtree(folder / HOST), "found no provider to publish"),
    (shutil.rmtree, "No such file"),
])
def test_a_bad_folder_publishes_nothing(registry, downloads, damage, phrase):
    damage(downloads)
    assert phrase in publish(registry, "mirror", downloads, code=1).stderr
    assert set(snapshot(registry)) <= {"registry.json", ".lock"}


def test_one_bad_provider_holds_back_the_sound_ones(registry, downloads):
    shutil.copytree(downloads / HOST, downloads / "a.test")
    add_to_zip(downloads / PETS / ZIP)
    publish(registry, "mirror", downloads, code=1)
    assert set(snapshot(registry)) == {"registry.json", ".lock"}


def test_the_folder_above_or_below_is_not_taken_for_a_mirror(registry, downloads):
    for folder in downloads.parent, downloads / HOST:
        assert "that `terraform providers mirror` wrote" in publish(
            registry, "mirror", folder, code=1).stderr
