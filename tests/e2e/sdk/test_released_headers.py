"""Programs built with the headers of 0.10.0, on today's shared libraries.

abidiff misses a wrong array stride, and this does not. The probe provider keeps to what 0.10.0 has,
so it is built with both headers.
"""
import json
import re
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.control_plane import ControlPlane
from support.packaging import run
from support.paths import ROOT, clean_env
from support.sdk import actions, block, outputs, resource, take_journal

RELEASED = ROOT / "tests/abi/0.10.0"


def build_as_released(output, sources, library):
    program = compile_program(output, sources, [library], flags=("-std=c11", f"-I{RELEASED}"))
    needs = run("readelf", "--version-info", program)
    assert set(re.findall(r"LIBSTACK\w*_([\d.]+)", needs)) == {"0.10"}
    return program


@pytest.fixture(scope="module")
def released_probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    (folder / "revision.c").write_text(
        '#include <stack/plugin.h>\n_Static_assert(STACK_TF_REVISION == 1, "the old header");\n')
    sources = [folder / "revision.c", *sorted((Path(__file__).parent / "probe").glob("*.c"))]
    return build_as_released(folder / "terraform-provider-probe", sources, "libstack-plugin")


def test_a_provider_declares_the_same_with_either_header(released_probe, probe_program):
    assert run(released_probe, "-schema") == run(probe_program, "-schema")


def test_a_provider_runs(tf, released_probe):
    tf.needs(terraform=(1, 11), tofu=(1, 11))
    tf.override({"example/probe": released_probe.parent})
    tf.require(probe="example/probe")
    for content, action in (("one", "create"), ("two", "update"), ("two", "no-op")):
        tf.write(resource("probe_file", "it", 'path = "a.txt"', f'content = "{content}"')
                 + block('ephemeral "probe_lease" "it"', 'name = "x"')
                 + outputs(joined='provider::probe::join("-", "a", "b")'))
        assert actions(tf.changes()) == {"it": action}
        tf.apply("saved.tfplan")
        assert (tf.dir / "a.txt").read_text() == content
    assert tf.outputs() == {"joined": "a-b"}
    assert take_journal(tf, "close")
    tf.destroy()
    assert not (tf.dir / "a.txt").exists()


@pytest.mark.parametrize("headers", ["released", "current"])
def test_a_consumer_runs(tmp_path, headers):
    program, sources = tmp_path / "consumer", [RELEASED / "consumer.c"]
    if headers == "released":
        build_as_released(program, sources, "libstack")
    else:
        compile_program(program, sources, ["libstack"])
    with ControlPlane(tmp_path) as plane:
        install = plane.add_case("gen2-gcp")
        env = clean_env(NUON_API_URL=plane.url, NUON_API_TOKEN=plane.token)
        region, config = run(program, install.id, env=env).split("\n", 1)
        assert region == "europe-west4" and json.loads(config)["install_id"] == install.id
        assert plane.request_types() == ["Update"]
        assert run(program, "inlabsent", env=env, code=1) == "not found: 404\n"
