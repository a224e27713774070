import hashlib
import json
import os
import shutil
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.registry import publish, small_release, snapshot

PREFIX = "terraform-provider-pets_1.0.0_"
HOSTS = ["registry.opentofu.org", "registry.terraform.io"]


def assert_nothing_published(registry):
    assert set(snapshot(registry)) <= {"registry.json", ".lock"}


def resign(release, keyring, key):
    """Makes the sums and the signature fit whatever the folder holds now."""
    sums = release / f"{PREFIX}SHA256SUMS"
    sums.write_text("".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
                            for path in sorted(release.iterdir()) if "SHA256" not in path.name))
    keyring.sign(sums, key)


def replace_zip(release, modes):
    with zipfile.ZipFile(release / f"{PREFIX}linux_amd64.zip", "w") as archive:
        for name, mode in modes.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            archive.writestr(entry, "" if name.endswith("/") else "text")


def record(registry):
    return json.loads((registry / "providers/acme/pets/1.0.0/release.json").read_text())


def test_the_stored_layout(registry, release, module, key):
    done = publish(registry, "provider", "Acme/Pets", release)
    assert f"1.0.0 for darwin_arm64, linux_amd64, signed by {key}" in done.stdout
    publish(registry, "module", "Acme/Network/gcp", "v1.0.0", module)
    zips = [f"{PREFIX}darwin_arm64.zip", f"{PREFIX}linux_amd64.zip"]
    files = snapshot(registry)
    assert set(files) == {
        ".lock", "registry.json", "modules/acme/network/gcp/1.0.0/module.tar.gz",
        *(f"providers/acme/pets/1.0.0/{name}" for name in ["release.json", *os.listdir(release)]),
        *(f"mirror/{host}/acme/pets/{name}" for host in HOSTS
          for name in ["index.json", "1.0.0.json", *zips])}
    assert json.loads(files["registry.json"]) == {"format_version": 1}
    stored = record(registry)
    assert (stored["protocols"], sorted(stored["mirror_hosts"])) == (["6.0"], HOSTS)
    assert stored["packages"][1] == {
        "os": "linux", "arch": "amd64", "filename": zips[1],
        "sha256": hashlib.sha256((release / zips[1]).read_bytes()).hexdigest(),
        "h1": "h1:miHTR5ex7PBD8EqgqOKOj3YIKU+gRsnCwX6Sh3uuA7E="}
    assert (registry / "providers/acme/pets/1.0.0").stat().st_mode == registry.stat().st_mode


@pytest.mark.parametrize("address, hosts", [
    ("example.test/acme/pets", ["example.test"]), ("example.test:8443/acme/pets", [])])
def test_the_mirror_follows_the_host(registry, release, address, hosts):
    publish(registry, "provider", address, release / f"{PREFIX}SHA256SUMS")
    assert [path.name for path in registry.glob("mirror/*")] == hosts


def test_a_version_is_never_replaced(registry, release, module):
    for arguments in (["provider", "acme/pets", release], ["module", "a/b/c", "1.0.0", module]):
        publish(registry, *arguments)
        before = snapshot(registry)
        (module / "more.tf").touch()
        assert "1.0.0 is already published" in publish(registry, *arguments, code=1).stderr
        assert snapshot(registry) == before


def test_publishers_that_run_at_once(tmp_path, registry, keyring, key):
    versions = ["1.0.0", "1.1.0", "2.0.0-rc.1"]
    releases = [small_release(tmp_path, keyring, key, version) for version in versions]
    with ThreadPoolExecutor(9) as pool:
        runs = list(pool.map(lambda release: publish(registry, "provider", "acme/pets", release,
                                                     code=None), releases * 3))
    assert sorted(run.returncode for run in runs) == [0] * 3 + [1] * 6
    assert all("already published" in run.stderr for run in runs if run.returncode)
    for host in HOSTS:
        index = json.loads((registry / "mirror" / host / "acme/pets/index.json").read_text())
        assert index == {"versions": {version: {} for version in versions}}


def test_the_next_publisher_finishes_after_one_that_was_killed(registry, release):
    publish(registry, "provider", "acme/pets", release)
    whole = snapshot(registry)
    shutil.rmtree(registry / "mirror" / HOSTS[0])
    for name in ("index.json", "1.0.0.json"):
        (registry / "mirror" / HOSTS[1] / "acme/pets" / name).unlink()
    (registry / ".staging").mkdir()
    (registry / ".staging" / "half.zip").write_text("half")
    publish(registry, "provider", "acme/pets", release, code=1)
    assert snapshot(registry) == whole


@pytest.mark.parametrize("name, message", [
    ("linux_amd64.zip", "linux_amd64.zip does not match its signed checksum"),
    ("manifest.json", "manifest.json does not match its signed checksum"),
    ("SHA256SUMS", "the signature does not match"),
])
def test_an_altered_file_is_refused(registry, release, name, message):
    with open(release / f"{PREFIX}{name}", "ab") as file:
        file.write(b"\n")
    assert message in publish(registry, "provider", "acme/pets", release, code=1).stderr
    assert_nothing_published(registry)


@pytest.mark.parametrize("pattern, code, message", [
    ("*.sig", 1, "only signed releases"),
    ("*.asc", 2, "--public-key-file"),
    ("*.zip", 1, "holds none of the zips"),
    ("*.json", 1, "which protocol"),
    ("*SUMS", 1, "found no terraform-provider-pets_VERSION_SHA256SUMS"),
])
def test_a_missing_file_is_named(registry, release, pattern, code, message):
    for path in release.glob(pattern):
        path.unlink()
    assert message in publish(registry, "provider", "acme/pets", release, code=code).stderr
    assert_nothing_published(registry)


def test_keys_and_signatures(tmp_path, registry, release, keyring, key):
    other = keyring.add_key("other@example.test")
    key_file = tmp_path / "key"
    arguments = [registry, "provider", "acme/pets", release, "--public-key-file", key_file]
    for content, message in [
        (keyring.gpg("--export", other), "which is not in"),
        (keyring.gpg("--armor", "--export-secret-keys", other), "holds a private key"),
        (b"nonsense", "holds no OpenPGP public key"),
    ]:
        key_file.write_bytes(content)
        assert message in publish(*arguments, code=1).stderr

    armour = keyring.gpg("--armor", "--export", other, key)
    key_file.write_bytes(b"\xef\xbb\xbf" + armour.replace(b"\n", b"\r\n  "))
    keyring.sign(release / f"{PREFIX}SHA256SUMS", other, "--armor")
    assert "gpg --dearmor" in publish(*arguments, code=1).stderr
    assert_nothing_published(registry)

    keyring.sign(release / f"{PREFIX}SHA256SUMS", other)
    assert other in publish(*arguments).stdout
    stored = keyring.gpg("--show-keys", *registry.rglob("*signing-key.asc"))
    assert other.encode() in stored and key.encode() not in stored


def test_an_expired_key_is_taken_and_a_revoked_one_is_not(tmp_path, registry, release, keyring):
    long_ago = ["--faked-system-time", "20200101T000000!"]
    old = keyring.add_key("old@example.test", expires="1y", options=long_ago)
    keyring.sign(release / f"{PREFIX}SHA256SUMS", old, *long_ago)
    key_file = release / f"{PREFIX}signing-key.asc"
    key_file.write_bytes(keyring.gpg("--export", old))
    assert "has expired" in publish(tmp_path / "first", "provider", "acme/pets", release).stderr

    revoked = keyring.add_key("revoked@example.test")
    keyring.sign(release / f"{PREFIX}SHA256SUMS", revoked)
    with open(f"{keyring.env['GNUPGHOME']}/openpgp-revocs.d/{revoked}.rev", "rb") as certificate:
        keyring.gpg("--import", stdin=certificate.read().replace(b":-----BEGIN", b"-----BEGIN"))
    key_file.write_bytes(keyring.gpg("--export", revoked))
    assert "revoked" in publish(registry, "provider", "acme/pets", release, code=1).stderr


def test_the_next_version_needs_the_latest_ones_key(tmp_path, registry, keyring, key):
    successor = keyring.add_key("successor@example.test")

    def attempt(version, signer, *options, code=0):
        release = small_release(tmp_path, keyring, signer, version)
        return publish(registry, "provider", "acme/pets", release, *options, code=code).stderr

    attempt("1.9.0", key)
    before = snapshot(registry)
    (tmp_path / "key").write_bytes(keyring.gpg("--export", successor))
    for options in ([], ["--public-key-file", tmp_path / "key"]):
        said = attempt("1.10.0", successor, *options, code=1)
        assert f"acme/pets 1.9.0 by another key, {key}" in said and f"--new-key {successor}" in said
    assert "which --new-key does not name" in attempt("1.10.0", successor, "--new-key", key, code=1)
    assert snapshot(registry) == before

    attempt("1.10.0", successor, "--new-key", successor.lower())
    assert f"1.10.0 by another key, {successor}" in attempt("1.9.1", key, code=1)
    keyring.gpg("--pinentry-mode=loopback", "--passphrase=", "--quick-add-key", successor,
                "ed25519", "sign")
    assert not attempt("1.11.0", successor)

    next(registry.glob("providers/acme/pets/1.11.0/*.asc")).unlink()
    assert "cannot tell who signed acme/pets 1.11.0" in attempt("1.12.0", successor, code=1)


def test_a_release_that_was_made_one_platform_at_a_time(tmp_path, registry, keyring, key):
    for platform in ("darwin_arm64", "linux_amd64"):
        release = small_release(tmp_path, keyring, key, platforms=[platform])
    said = publish(registry, "provider", "acme/pets", release, code=1).stderr
    assert f"does not list {PREFIX}darwin_arm64.zip" in said
    assert_nothing_published(registry)
    publish(registry, "provider", "acme/pets", release, "--platform", "linux_amd64")


def test_another_tools_release_with_some_platforms_and_no_manifest(registry, release, keyring, key):
    (release / f"{PREFIX}manifest.json").unlink()
    replace_zip(release, {"terraform-provider-pets_v1.0.0_x5": 0o100755, "döcs/": 0o40755,
                          "döcs/LICENSE": 0o100644})
    resign(release, keyring, key)
    (release / f"{PREFIX}darwin_arm64.zip").unlink()
    arguments = [registry, "provider", "acme/pets", release]
    said = publish(*arguments, code=1).stderr
    assert "lacks the release's zip for darwin_arm64" in said and "--platform linux_amd64" in said
    assert 'holds no zip for "darwin_arm64"' in publish(
        *arguments, "--platform=linux_amd64", "--platform=darwin_arm64", code=1).stderr
    assert_nothing_published(registry)
    assert not publish(*arguments, "--platform=linux_amd64").stderr
    stored = record(registry)
    assert stored["protocols"] == ["5.0"]
    assert [package["os"] for package in stored["packages"]] == ["linux"]


@pytest.mark.parametrize("modes, message", [
    ({"terraform-provider-pets_v1.0.0": 0o100644}, "is not executable"),
    ({"terraform-provider-pets_v1.0.0": 0o100755, "terraform-provider-pets.txt": 0o100644},
     "terraform-provider-pets.txt in"),
    ({"bin/terraform-provider-pets": 0o100755}, "has no terraform-provider-pets at its top level"),
    ({"terraform-provider-pets": 0o120777}, "other than files and folders"),
    (None, "is not a usable zip"),
])
def test_a_zip_that_would_not_run_is_refused(registry, release, keyring, key, modes, message):
    if modes:
        replace_zip(release, modes)
    else:
        (release / f"{PREFIX}linux_amd64.zip").write_text("<html>")
    resign(release, keyring, key)
    assert message in publish(registry, "provider", "acme/pets", release, code=1).stderr
    assert_nothing_published(registry)


def test_signed_files_that_make_no_sense(registry, release, keyring, key):
    sums = release / f"{PREFIX}SHA256SUMS"
    good = sums.read_text()
    for text, message in [(good + "oops\n", "line 4 of"), (good * 2, ".zip twice"),
                          (good.replace("  ", " *"), "two spaces")]:
        sums.write_text(text)
        keyring.sign(sums, key)
        assert message in publish(registry, "provider", "acme/pets", release, code=1).stderr
    (release / f"{PREFIX}manifest.json").write_text('{"metadata": {"protocol_versions": [6]}}')
    resign(release, keyring, key)
    assert "must hold strings" in publish(registry, "provider", "acme/pets", release, code=1).stderr

    shutil.copy(sums, release / "terraform-provider-pets_2.0.0_SHA256SUMS")
    assert "several releases" in publish(registry, "provider", "acme/pets", release, code=2).stderr


def test_only_a_registry_of_this_format_is_written_to(registry, module):
    arguments = ["module", "a/b/c", "1.0.0", module]
    assert "is not a registry" in publish(module, *arguments, code=1).stderr
    assert os.listdir(module) == ["main.tf"]
    registry.mkdir()
    (registry / "registry.json").write_text('{"format_version": 2}')
    assert "use a newer stackctl" in publish(registry, *arguments, code=1).stderr


def test_a_module_leaves_out_what_may_hold_secrets(tmp_path, module):
    private = [".git/config", ".terraform/terraform.tfstate", "terraform.tfstate",
               "terraform.tfstate.backup", "terraform.tfstate.d/prod/terraform.tfstate",
               "sub/old.tfstate", "terraform.tfvars", "a.auto.tfvars.json", "saved.tfplan",
               "Prod.TFSTATE", "terraform.rc"]
    long_name = "sub/" + "é" * 100 + ".tpl"
    for name in [*private, long_name, "run.sh"]:
        (module / name).parent.mkdir(parents=True, exist_ok=True)
        (module / name).write_text("MARKER-secret" if name in private else name)
    (module / "run.sh").chmod(0o700)
    (module / "alias.tf").symlink_to("main.tf")
    (module / "innocent").symlink_to(".git/config")

    registries = [module / "registry", tmp_path / "second"]
    done = publish(registries[0], "module", "a/b/c", "1.0.0", ".", cwd=module)
    assert "with 4 files" in done.stdout and "left out sub/old.tfstate" in done.stderr
    archive = "modules/a/b/c/1.0.0/module.tar.gz"
    with tarfile.open(registries[0] / archive) as opened:
        assert {entry.name: entry.mode for entry in opened} == {
            "alias.tf": 0o644, "main.tf": 0o644, "run.sh": 0o755, long_name: 0o644}
        assert opened.extractfile("alias.tf").read() == (module / "main.tf").read_bytes()

    first = (registries[0] / archive).read_bytes()
    shutil.rmtree(registries[0])
    os.utime(module / "main.tf", (0, 0))
    publish(registries[1], "module", "a/b/c", "1.0.0", module)
    assert (registries[1] / archive).read_bytes() == first
    assert first[4:8] == bytes(4), "the gzip header holds a time"


@pytest.mark.parametrize("prepare, message", [
    (lambda folder: (folder / "link").symlink_to(".."), "leads out of"),
    (lambda folder: (folder / "link").symlink_to("."), "a folder that holds it"),
    (lambda folder: (folder / "link").symlink_to("absent"), "No such file"),
    (lambda folder: os.mkfifo(folder / "pipe"), "neither a file nor a folder"),
    (lambda folder: (folder / "two\nlines").touch(), "line break"),
    (lambda folder: (folder / ("d/" * 33)).mkdir(parents=True), "more than 32 folders deep"),
    (lambda folder: (folder / "main.tf").unlink(), "holds no .tf file"),
    (shutil.rmtree, "is not a folder"),
])
def test_a_module_that_cannot_be_packed(registry, module, prepare, message):
    prepare(module)
    assert message in publish(registry, "module", "a/b/c", "1.0.0", module, code=1).stderr
    assert_nothing_published(registry)


@pytest.mark.parametrize("address, version", [
    ("example.test/a/b/c", "1.0.0"), ("../b/c", "1.0.0"), ("a/b/c", "../1"), ("a/b/c", "latest")])
def test_a_bad_module_address_or_version(registry, module, address, version):
    assert "is not a" in publish(registry, "module", address, version, module, code=2).stderr
    assert not registry.exists()
