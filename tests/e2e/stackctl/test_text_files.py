"""Every text file that users save is read by the same rules, and blank means one thing."""
import json
import subprocess

import pytest

from support.control_plane import ControlPlane, stackctl
from support.paths import BIN, clean_env
from support.registry import RegistryServer, publish

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
WORD = "pässwörd"
SCHEMA = {"provider_schemas": {"acme/zoo": {"provider": {"block": {"description": WORD}}}}}


def save(path, content, encoding):
    """As a Windows editor would, with WORD after the first line."""
    text = content if isinstance(content, str) else json.dumps(content, indent=1,
                                                               ensure_ascii=False)
    path.write_bytes((text + "\n").replace("\n", "\r\n").encode(encoding))
    return path


def config(file, plane):
    return stackctl("config", "--from-file", file, code=None)


def payload(file, plane):
    return stackctl("phone-home", "create", "--dry-run", "--payload-file", file, code=None)


def outputs(file, plane):
    return stackctl("phone-home", "create", "--dry-run", "--from-terraform", file, code=None)


def changes(file, plane):
    return stackctl("changes", file, code=None)


def inputs(file, plane):
    plane.add({"install_id": "inl1", "install_inputs": {"a": ""}})
    done = stackctl("phone-home", "update", "--api-url", plane.url, "--install-id", "inl1",
                    "--phone-home-type", "gcp", "--payload={}", "--inputs-file", file, code=None,
                    env={"NUON_API_TOKEN": plane.token})
    done.stdout = "".join(report["body"]["inputs"]["a"] for report in plane.reports())
    return done


def phone_home_id(file, plane):
    plane.add({"install_id": "inl1", "runner_id": WORD}, phone_home_id=WORD)
    return stackctl("config", "--api-url", plane.url, "--phone-home-id-file", file, code=None)


def schema(file, plane):
    done = stackctl("provider", "docs", file, "--output", file.parent / "docs", code=None)
    done.stdout = "".join(page.read_text() for page in file.parent.glob("docs/*.md"))
    return done


def credentials(file, plane):
    return subprocess.run([BIN / "terraform-credentials-stack", "--file", file, "get", "a.test"],
                          env=clean_env(), capture_output=True, encoding="utf-8")


def stored_credentials(file, plane):
    store = file.with_name("store.json")
    done = subprocess.run([BIN / "terraform-credentials-stack", "--file", store, "store", "a.test"],
                          env=clean_env(), capture_output=True, input=file.read_bytes())
    done.stdout, done.stderr = store.read_text() if store.exists() else "", done.stderr.decode()
    return done


# The reader, what its file holds, and the line that WORD is on.
READERS = [
    (config, {"config": {"runner_id": WORD}}, 3),
    (payload, {"a": WORD}, 2),
    (outputs, {"a": {"sensitive": False, "value": WORD}}, 4),
    (changes, {"format_version": "1.2", "resource_changes": [
        {"address": WORD, "change": {"actions": ["create"]}}]}, 5),
    (inputs, {"a": WORD}, 2),
    (phone_home_id, "\n" + WORD, 2),
    (schema, SCHEMA, 6),
    (credentials, {"format_version": 1, "credentials": {"a.test": {"token": WORD}}}, 5),
    (stored_credentials, {"token": WORD}, 2),
]


@pytest.mark.parametrize("read, content, line", READERS, ids=[row[0].__name__ for row in READERS])
def test_each_reader_takes_the_same_encodings(read, content, line, plane, tmp_path):
    refused = read(save(tmp_path / "file", content, "cp1252"), plane)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert f"is not UTF-8 text (line {line}); save it as UTF-8" in refused.stderr
    for encoding in ENCODINGS:
        (tmp_path / encoding).mkdir()
        done = read(save(tmp_path / encoding / "file", content, encoding), plane)
        assert done.returncode == 0 and WORD in done.stdout, (encoding, done.stderr)
        assert "\ufffd" not in done.stdout


def test_the_local_control_plane_serves_no_guess(plane, tmp_path):
    file = plane.configs / "one.json"
    content = {"phone_home_id": "ph1", "config": {"install_id": "inl1", "runner_id": WORD}}
    read = ["config", "--api-url", plane.url, "--phone-home-id", "ph1"]
    for encoding in ENCODINGS:
        save(file, content, encoding)
        assert json.loads(stackctl(*read).stdout)["runner_id"] == WORD
    save(file, content, "cp1252")
    stackctl(*read, "--max-retries=0", code=4)
    assert "skipped one.json: it is not UTF-8 text (line 5)" in plane.log()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_one_token_file_serves_both_servers_and_the_client(encoding, tmp_path):
    plane = ControlPlane(tmp_path)
    save(plane.token_file, "FAKE-token", encoding)
    with plane:
        plane.add({"install_id": "inl1"})
        read = ["config", "--api-url", plane.url, "--install-id", "inl1"]
        stackctl(*read, "--api-token-file", plane.token_file)
        stackctl(*read, env={"NUON_API_TOKEN": "FAKE-token"})

    (tmp_path / "module").mkdir()
    (tmp_path / "module" / "main.tf").touch()
    publish(tmp_path / "registry", "module", "acme/a/gcp", "1.0.0", tmp_path / "module")
    registry = RegistryServer(tmp_path / "registry")
    registry.command += ["--token-file", plane.token_file]
    with registry:
        assert [registry.request("/v1/modules/acme/a/gcp/versions", token).status
                for token in ("FAKE-token", None)] == [200, 401]


def test_a_token_file_in_another_encoding_is_refused_with_its_line(plane, tmp_path):
    file = save(tmp_path / "token", "\nFAKE-" + WORD, "cp1252")
    refused = stackctl("config", "--api-url", plane.url, "--install-id", "inl1",
                       "--api-token-file", file, code=2)
    assert "is not UTF-8 text (line 2)" in refused.stderr and "FAKE" not in refused.stderr


@pytest.mark.parametrize("blank", ["\f", "\v", "\ufeff", "\ufeff\r\n", " \ufeff\ufeff "])
def test_a_blank_value_never_falls_back(blank, plane, tmp_path):
    plane.add({"install_id": "inl1"})
    env = {"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token, "NUON_INSTALL_ID": "inl1"}
    for option in ("--api-url", "--phone-home-id", "--install-id", "--api-token-file"):
        refused = stackctl("config", option, blank, env=env, code=2)
        assert f"{option} is empty or blank" in refused.stderr
    file = save(tmp_path / "id.txt", blank, "utf-8")
    refused = stackctl("config", "--phone-home-id-file", file, env=env, code=1)
    assert "id.txt is empty or blank" in refused.stderr
    assert "GET" not in plane.log()
