"""What the guide leaves out about examples/minimal-provider."""
import subprocess

import pytest

from support.compiler import build_env
from support.packaging import formatted_lines
from support.paths import EXAMPLES
from support.sdk import block, diagnostics, resource

MINIMAL = EXAMPLES / "minimal-provider"


def use(tf, name, folder):
    tf.override({f"example.com/demo/{name}": folder})
    tf.require(**{name: f"example.com/demo/{name}"})


def test_a_complete_provider_takes_at_most_60_lines():
    (source,) = MINIMAL.glob("*.[ch]")
    assert len(formatted_lines(source)) <= 60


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
