"""Programs that were written for 0.10.0: libstack keeps its ABI, and the SDK its source."""
import json
import re

import pytest

from support.compiler import compile_program
from support.control_plane import ControlPlane
from support.packaging import run
from support.paths import ROOT, clean_env
from support.sdk import resource

RELEASED = ROOT / "tests/abi/0.10.0"


def test_an_unchanged_provider_builds_and_runs(tf, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    compile_program(folder / "terraform-provider-notes", [RELEASED / "provider.c"],
                    ["libstack-plugin"])
    tf.override({"example.com/demo/notes": folder})
    tf.require(notes="example.com/demo/notes")
    for text, action in (("one", "create"), ("two", "update"), ("two", "no-op")):
        tf.write(resource("notes_note", "it", 'path = "a.txt"', f'text = "{text}"'))
        assert tf.changes()["notes_note.it"]["actions"] == [action]
        tf.apply("saved.tfplan")
        assert (tf.dir / "a.txt").read_text() == text
    tf.destroy()
    assert not (tf.dir / "a.txt").exists()


@pytest.mark.parametrize("headers", ["released", "current"])
def test_a_consumer_runs(tmp_path, headers):
    program, sources = tmp_path / "consumer", [RELEASED / "consumer.c"]
    if headers == "released":
        compile_program(program, sources, ["libstack"], flags=("-std=c11", f"-I{RELEASED}"))
        needs = run("readelf", "--version-info", program)
        assert set(re.findall(r"LIBSTACK_([\d.]+)", needs)) == {"0.10"}
    else:
        compile_program(program, sources, ["libstack"])
    with ControlPlane(tmp_path) as plane:
        install = plane.add_case("gen2-gcp")
        env = clean_env(NUON_API_URL=plane.url, NUON_API_TOKEN=plane.token)
        region, config = run(program, install.id, env=env).split("\n", 1)
        assert region == "europe-west4" and json.loads(config)["install_id"] == install.id
        assert plane.request_types() == ["Update"]
        assert run(program, "inlabsent", env=env, code=1) == "not found: 404\n"
