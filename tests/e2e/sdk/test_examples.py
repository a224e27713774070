"""What the guides leave out about their example providers."""
import shutil
import subprocess
import sys

import pytest

from support.compiler import build_env, compile_program
from support.paths import EXAMPLES, missing
from support.sdk import block, diagnostics, resource

MINIMAL = EXAMPLES / "minimal-provider"
CAT_API = EXAMPLES / "cat-api"


def use(tf, name, folder):
    tf.override({f"example.com/demo/{name}": folder})
    tf.require(**{name: f"example.com/demo/{name}"})


def test_a_complete_provider_takes_at_most_60_lines():
    (source,) = MINIMAL.glob("*.[ch]")
    formatter = shutil.which("clang-format") or missing("clang-format")
    assert "clang-format off" not in source.read_text()
    assert subprocess.check_output([formatter, source], text=True).count("\n") <= 60


@pytest.fixture(scope="module")
def notes_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    for command in [["setup", "-Dwerror=true", folder, MINIMAL], ["compile", "-C", folder]]:
        subprocess.run(["meson", *command], env=build_env(), check=True)
    return folder


def test_notes_are_imported_and_errors_explained(tf, notes_folder):
    use(tf, "notes", notes_folder)
    (tf.dir / "found.txt").write_bytes(b"a\0b")
    tf.write(resource("notes_note", "found", 'path = "found.txt"', 'text = "a\\u0000b"')
             + block("import", "to = notes_note.found", 'id = "found.txt"'))
    assert "1 imported, 0 added, 0 changed" in tf.apply().text
    (tf.dir / "found.txt").unlink()
    assert "1 added" in tf.apply().text
    assert (tf.dir / "found.txt").read_bytes() == b"a\0b"

    tf.write(resource("notes_note", "lost", 'path = "no/such/folder"', 'text = ""'))
    (error,) = diagnostics(tf, "apply")
    assert error.text == "Cannot write the note: No such file or directory."
    assert error.code == 'path = "no/such/folder"'


@pytest.fixture(scope="module")
def cats_folder(tmp_path_factory):
    program = tmp_path_factory.mktemp("cats") / "terraform-provider-cats"
    return compile_program(program, CAT_API.glob("*.c"), ["libstack-plugin", "libcurl"]).parent


@pytest.fixture
def cat_api():
    with subprocess.Popen([sys.executable, CAT_API / "server.py", "--port=0", "--token=meow"],
                          stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.kill()


@pytest.mark.threads
def test_cats_survive_a_wrong_url_or_token(tf, cats_folder, cat_api):
    def connect(url, token):
        tf.write(block('provider "cats"', f'url = "{url}"', f'token = "{token}"'), "provider.tf")

    use(tf, "cats", cats_folder)
    connect(cat_api, "meow")
    tf.write(resource("cats_cat", "many", "count = 20", 'name = "\\"Zoë\\" ${count.index}"'))
    tf.apply()
    before = tf.instances("cats_cat.many")
    assert len({cat["attributes"]["id"] for cat in before}) == 20
    tf.assert_no_changes()

    for url, token, words in [(f"{cat_api}/v2", "meow", "no_such_route"),
                              (cat_api, "woof", "bad_token"),
                              (cat_api, "meow\\n", "Invalid token")]:
        connect(url, token)
        assert words in tf.apply(code=1).text
        assert tf.instances("cats_cat.many") == before
