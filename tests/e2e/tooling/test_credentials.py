import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.paths import BIN, clean_env

HELPER = BIN / "terraform-credentials-stack"


@pytest.fixture
def helper(tmp_path):
    def run(*arguments, stdin="", code=0, **env):
        done = subprocess.run([HELPER, *arguments], input=stdin, text=True, capture_output=True,
                              env=clean_env(**{"HOME": tmp_path, **env}), umask=0)
        assert done.returncode == code, done.stderr
        assert "FAKE" not in done.stderr
        return done
    return run


@pytest.fixture
def file(tmp_path):
    return tmp_path / ".config" / "stackctl" / "credentials.json"


def test_get_store_and_forget(helper, file, tmp_path):
    assert helper("get", "example.test").stdout == "{}\n"
    helper("forget", "example.test")
    assert not list(tmp_path.iterdir())

    exact = '{"token":"FAKE-é\\u0000","n":12345678901234567890123,"more":{"a":[1.10]}}'
    helper("store", "example.test", stdin='{"token": "FAKE-old"}')
    helper("store", "Example.TEST:443", stdin=f"\ufeff{exact}\r\n")
    helper("store", "example.test:8443", stdin='{"token": "FAKE-other"}')
    assert helper("get", "example.test").stdout == exact + "\n"
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)

    helper("forget", "example.test")
    assert helper("get", "example.test").stdout == "{}\n"
    assert json.loads(file.read_text()) == {
        "format_version": 1, "credentials": {"example.test:8443": {"token": "FAKE-other"}}}


def test_runs_at_once_lose_nothing(helper, file):
    def store(number):
        helper("store", f"host{number}.test", stdin=json.dumps({"token": f"FAKE-{number}"}))
        return json.loads(helper("get", f"host{number}.test").stdout)

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(store, range(48))) == [{"token": f"FAKE-{n}"} for n in range(48)]
    assert len(json.loads(file.read_text())["credentials"]) == 48


def test_other_places_for_the_file(helper, tmp_path):
    helper("store", "a.test", stdin='{"token":"FAKE-a"}', XDG_CONFIG_HOME=tmp_path / "xdg")
    real, link = tmp_path / "xdg" / "stackctl" / "credentials.json", tmp_path / "link"
    link.symlink_to(real)
    real.chmod(0o644)
    assert "chmod 600" in helper(f"--file={link}", "get", "a.test").stderr
    helper("--file", link, "store", "b.test", stdin='{"token":"FAKE-b"}')
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert list(json.loads(real.read_text())["credentials"]) == ["a.test", "b.test"]
    assert "HOME is not set" in helper("get", "a.test", HOME="", code=1).stderr


@pytest.mark.parametrize("content, message", [
    ('{"format_version": 1, "credentials": {"a.test": {"token": "FAKE', "not valid JSON"),
    ('{"format_version": 2, "credentials": {}}', "a newer release"),
    ('{"credentials": {"a.test": {"token": "FAKE"}}}', "another program"),
    ('{"format_version": 1}', 'no "credentials" object'),
])
def test_a_file_that_is_not_understood_is_kept(helper, file, content, message):
    file.parent.mkdir(parents=True)
    file.write_text(content)
    for verb in ("get", "store", "forget"):
        assert message in helper(verb, "a.test", stdin='{"token":"FAKE"}', code=1).stderr
    assert file.read_text() == content


def test_an_empty_file_holds_nothing(helper, file):
    file.parent.mkdir(parents=True)
    file.write_text("\n")
    assert helper("get", "a.test").stdout == "{}\n"
    assert "will send none" in helper("store", "a.test", stdin='{"Token":"FAKE"}').stderr


def test_an_entry_that_is_not_utf8_leaves_the_others_usable(helper, file):
    """Release 0.10 stored whatever bytes it was given."""
    file.parent.mkdir(parents=True)
    file.write_bytes(b'{"format_version": 1, "credentials": {\n"old.test": {"token":"FAKE-\xe4"},'
                     b'\n"a.test": {"token":"FAKE-a"}}}')
    assert helper("get", "a.test").stdout == '{"token":"FAKE-a"}\n'
    assert "is not UTF-8 text (line 2)" in helper("get", "old.test", code=1).stderr
    helper("store", "b.test", stdin='{"token":"FAKE-b"}')
    assert b'"FAKE-\xe4"' in file.read_bytes()


def test_mistakes_are_explained(helper, file):
    for stdin, message in [
        ("FAKE-bare-token", 'should be {"token": "..."}'), ("", "not valid JSON"),
        ('"FAKE"', "must be a JSON object"), ('{"token": 5}', "must be a string"),
        (json.dumps({"token": "FAKE" * 20_000}), "over the limit of 64 KiB"),
        ('{"a":' * 255 + "1" + "}" * 255, "too deeply nested"),
    ]:
        assert message in helper("store", "a.test", stdin=stdin, code=1).stderr
    assert not file.exists()
    for arguments in ([], ["get"], ["list", "a.test"], ["--file=", "get", "a.test"]):
        assert "see --help" in helper(*arguments, code=2).stderr
    assert "without https://" in helper("get", "https://a.test/FAKE", code=2).stderr
    assert 'credentials_helper "stack"' in helper("--help").stdout
    assert helper("--version").stdout.startswith("terraform-credentials-stack ")


def test_an_answer_that_nobody_reads_is_an_error(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([HELPER, "get", "a.test"], stdout=writer, stderr=subprocess.PIPE,
                          env=clean_env(HOME=tmp_path))
    os.close(writer)
    assert done.returncode == 1 and b"cannot write to standard output" in done.stderr
