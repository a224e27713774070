"""The files that stop `registry publish module` and `provider release --include`."""
import contextlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import tarfile
import zipfile

import pytest

from support.control_plane import ControlPlane, stackctl
from support.executables import elf
from support.paths import BIN, EXAMPLES, ROOT, clean_env
from support.registry import publish, snapshot

CONFIGS = ROOT / "tests/data/config"
TOKEN = "FAKE0123456789abcdef0123456789abcdef"


def write(folder, files, mode=0o644):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        (folder / name).chmod(mode)


def openssl(*arguments):
    return subprocess.run(["openssl", *arguments], check=True, capture_output=True).stdout


def release(folder, *includes, **options):
    return stackctl("provider", "release", elf(folder / "terraform-provider-pets_v1.0.0", 62),
                    "--unsigned", "--output", folder / "dist",
                    *(f"--include={path}" for path in includes), **options)


def refused(module):
    """The reason for each file that is named. Both commands agree, and neither writes anything."""
    registry = module.parent / "registry"
    said = publish(registry, "module", "a/b/c", "1.0.0", module, code=1).stderr
    assert release(module.parent, module, code=1).stderr == said
    assert not (registry / "modules").exists() and not os.listdir(module.parent / "dist")
    assert f"{module}/.terraformignore" in said and "!NAME" in said and "FAKE" not in said
    return dict(re.findall(r"^  (.*?): (.*)", said, re.MULTILINE))


def assert_packs_all(module):
    registry = module.parent / "registry"
    publish(registry, "module", "a/b/c", "1.0.0", module)
    with tarfile.open(registry / "modules/a/b/c/1.0.0/module.tar.gz") as archive:
        assert set(archive.getnames()) == set(snapshot(module))
    release(module.parent, module)
    with zipfile.ZipFile(next(module.parent.glob("dist/*.zip"))) as archive:
        assert len(archive.namelist()) == len(snapshot(module)) + 1


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def test_private_keys_in_any_form_and_under_any_name(module, certificate, keyring, key):
    cert, key_file = certificate
    pem = key_file.read_text()
    keys = {
        "server.pem": pem, "sub/bundle": cert.read_text() + pem, "utf16": pem.encode("utf-16"),
        "account.json": json.dumps({"type": "service_account", "private_key": pem}),
        "inline.tf": f"{'# padding' * 1000}\nlocals {{\n  key = <<EOT\n{pem}EOT\n}}\n",
        "locked": openssl("pkey", "-in", key_file, "-traditional", "-aes128", "-passout", "pass:x"),
        "der": openssl("pkey", "-in", key_file, "-outform", "DER"),
        "ed25519": openssl("genpkey", "-algorithm", "ed25519", "-outform", "DER"),
        "p12": openssl("pkcs12", "-export", "-in", cert, "-inkey", key_file, "-passout", "pass:"),
        "signer.asc": keyring.gpg("--armor", "--export-secret-keys", key),
        "signer.gpg": keyring.gpg("--export-secret-keys", key),
    }
    write(module, keys)
    write(module, {
        "ca.pem": cert.read_text(), "ca.der": openssl("x509", "-in", cert, "-outform", "DER"),
        "public.pem": openssl("pkey", "-in", key_file, "-pubout"),
        "public.gpg": keyring.gpg("--export", key),
        "README.md": "Give\n-----BEGIN PRIVATE KEY-----\nMIIEvQ...\n-----END PRIVATE KEY-----\n",
        "key.tftpl": "-----BEGIN PRIVATE KEY-----\n${key}\n-----END PRIVATE KEY-----\n",
        "check.tf": 'locals { ok = startswith(var.key, "-----BEGIN RSA PRIVATE KEY-----") }\n'})
    (module / "alias").symlink_to("server.pem")
    assert refused(module) == dict.fromkeys([*keys, "alias"], "it holds a private key")

    (module / ".terraformignore").write_text("!*\n!sub/\n")
    assert len(refused(module)) == len(keys) + 1
    (module / ".terraformignore").write_text("".join(f"!{name}\n" for name in [*keys, "alias"]))
    assert_packs_all(module)


def test_a_file_that_is_ignored_stops_nothing(registry, module):
    write(module, {"token": TOKEN, ".terraformignore": "token\n"})
    assert "left out token: .terraformignore lists it" in publish(
        registry, "module", "a/b/c", "1.0.0", module).stderr


def test_a_file_that_is_named_is_judged_too(tmp_path, certificate):
    write(tmp_path, {"server.pem": certificate[1].read_text(), "t": TOKEN}, 0o600)
    for name, reason in [("server.pem", "it holds a private key"), ("t", "it looks like a token")]:
        assert f"  {name}: {reason}" in release(tmp_path, name, cwd=tmp_path, code=1).stderr
    write(tmp_path, {".terraformignore": "!server.pem\n"})
    release(tmp_path, tmp_path / "server.pem")
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.zip"))) as archive:
        assert "server.pem" in archive.namelist()


def test_tokens_and_files_that_were_made_private(module):
    write(module, {"t": f"{TOKEN}\n", "login.ini": "user = a\npassword = FAKE\n"}, 0o600)
    write(module, {"run.sh": "#!/bin/sh\n"}, 0o700)
    write(module, {"token": f"\ufeff{TOKEN}\r\n", "db_password.txt": "FAKE!pw",
                   "commit": "0123456789abcdef" * 2, "token.tftpl": "${a_token}", "README": "a b"})
    subprocess.run([BIN / "terraform-credentials-stack", "--file", module / "saved", "store", "a"],
                   input=json.dumps({"token": TOKEN}), text=True, env=clean_env(), check=True)
    assert refused(module) == {
        **dict.fromkeys(["t", "token", "db_password.txt"], "it looks like a token or a password"),
        "login.ini": "only its owner may read it, unlike the other files",
        "saved": "it is a credentials file"}


def test_a_umask_of_077_makes_no_file_a_secret(module):
    for path in (EXAMPLES / "gcp").iterdir():
        shutil.copy(path, module)
    write(module, {"README.md": "# A module\n", "VERSION": "v1.2.3-rc.20240101120000\n",
                   ".gitignore": ".terraform.lock.hcl\n", "policy.json": '{"Version":"2012-10-17"}',
                   "function.zip.sha256": "0123456789abcdef" * 4, "secrets.yaml": "kind: Secret\n",
                   "source": "https://example.test/0123456789abcdef", "empty": ""})
    for path in module.iterdir():
        path.chmod(0o600)
    write(module, {f"unpacked/{number}.txt": "some text" for number in range(20)})
    write(module, {"t": TOKEN}, 0o600)
    assert refused(module) == {"t": "it looks like a token or a password"}
    (module / "t").unlink()
    assert_packs_all(module)

    write(module.parent, {"licenses/a.txt": "A licence", "licenses/b.txt": "Another one"}, 0o600)
    release(module.parent, module.parent / "licenses")
    (module.parent / "licenses/a.txt").chmod(0o644)
    assert "b.txt: only its owner may read it" in release(
        module.parent, module.parent / "licenses", code=1).stderr


def test_the_control_planes_database_and_no_other(tmp_path, module):
    with ControlPlane(tmp_path) as plane:
        plane.add_case("gen2-gcp")
    write(module, {"data": plane.database.read_bytes()})
    with contextlib.closing(sqlite3.connect(module / "regions.db")) as other:
        other.execute("CREATE TABLE regions (name)")
    (reason,) = refused(module).items()
    assert reason[0] == "data" and "a database of `stackctl serve`" in reason[1]


def printed(case, *options):
    return stackctl("config", "--from-file", CONFIGS / f"{case}.json", *options).stdout


@pytest.mark.parametrize("case", ["gen1-gcp", "gen1-aws", "gen2-gcp", "gen2-azure"])
def test_a_config_in_json_unless_its_secrets_are_gone(module, case):
    answer = (CONFIGS / f"{case}.json").read_text()
    secret = {"answer": answer, "answer16": answer.encode("utf-16"),
              "shown": printed(case, "--show-sensitive")}
    write(module, secret)
    for name in "json", "fixture", "tfmock":
        write(module, {name: printed(case, "--format", name)})
    found = refused(module)
    assert set(found) == set(secret)
    assert all("a stack's config with secrets" in reason for reason in found.values())
    for name in secret:
        (module / name).unlink()
    assert_packs_all(module)


@pytest.mark.parametrize("case", ["gen1-gcp", "gen2-azure"])
def test_a_config_in_a_format_that_cannot_be_searched(module, case):
    shown = {name: printed(case, "--format", name, "--show-sensitive")
             for name in ["tfvars", "pairs", "env", "powershell"]}
    write(module, shown)
    write(module, {"init.sh": 'export PHONE_HOME_URL="${url}"\nexport RUNNER_API_URL="${api}"\n',
                   "locals.tf": 'locals {\n  phone_home_url = "a"\n  runner_api_url = "b"\n}\n'})
    assert refused(module) == dict.fromkeys(
        shown, "it looks like a stack's config, and cannot be read to check it for secrets")


def test_kept_inputs_pass_but_a_secret_that_was_put_back_does_not(module):
    inputs = json.loads((CONFIGS / "gen1-gcp.json").read_text())["config"]["install_inputs"]
    fixture = printed("gen1-gcp", "--format=fixture", *(f"--keep-input={name}" for name in inputs))
    edited = json.loads(fixture)
    edited["config"]["gcp"]["runner_api_token"] = TOKEN
    withheld = {**json.loads(printed("gen1-gcp")), "install_inputs": inputs}
    write(module, {"fixture.json": fixture, "edited.json": json.dumps(edited),
                   "withheld.json": json.dumps(withheld)})
    assert set(refused(module)) == {"edited.json"}


def test_a_token_in_a_url_is_a_secret_too(module):
    for name, query in ("signed.json", f"?token={TOKEN}"), ("plain.json", "?v=2"):
        write(module, {name: json.dumps({"config": {
            "install_id": "inl1", "stack_version_id": "isv1",
            "install_inputs": {"hook": f"https://hooks.invalid/a{query}"}}})})
    assert set(refused(module)) == {"signed.json"}


def test_a_config_that_cannot_be_read_is_not_taken_for_clean(module):
    write(module, {"cut.json": (CONFIGS / "gen2-gcp.json").read_text()[:-20],
                   "app.json": '{"config": {"cloud": 1, "install_inputs": "none"}}'})
    assert refused(module) == {
        "cut.json": "it looks like a stack's config, and cannot be read to check it for secrets"}


def test_a_long_list_is_cut_short(registry, module):
    write(module, {f"token{number}": TOKEN for number in range(53)})
    said = publish(registry, "module", "a/b/c", "1.0.0", module, code=1).stderr
    assert said.count("looks like a token") == 50 and "and 3 more" in said
