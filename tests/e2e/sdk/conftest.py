from pathlib import Path

import pytest

from support.compiler import compile_program


@pytest.fixture(scope="session")
def probe_program(tmp_path_factory):
    sources = sorted((Path(__file__).parent / "probe").glob("*.c"))
    program = tmp_path_factory.mktemp("probe") / "terraform-provider-probe"
    return compile_program(program, sources, ["libstack-plugin"])


def with_probe(tf, program):
    tf.override({"example/probe": program.parent})
    tf.require(probe="example/probe")
    return tf


@pytest.fixture
def probe(tf, probe_program):
    """An empty module that can use the probe provider, under each CLI."""
    return with_probe(tf, probe_program)


@pytest.fixture
def old_probe(old_tf, probe_program):
    return with_probe(old_tf, probe_program)
