from pathlib import Path

import pytest

from support.compiler import compile_program


@pytest.fixture(scope="session")
def core_program(tmp_path_factory):
    sources = sorted((Path(__file__).parent / "core").glob("*.c"))
    program = tmp_path_factory.mktemp("core") / "terraform-provider-core"
    return compile_program(program, sources, ["libstack-plugin"])


def with_core(tf, program):
    tf.override({"example/core": program.parent})
    tf.require(core="example/core")
    return tf


@pytest.fixture
def core(tf, core_program):
    """An empty module that can use the core provider, under each CLI."""
    return with_core(tf, core_program)


@pytest.fixture
def old_core(old_tf, core_program):
    return with_core(old_tf, core_program)
