from pathlib import Path

import pytest

from support.compiler import compile_program
from support.plugin_host import Host, make_identity
from support.probe_provider import Trail


@pytest.fixture(scope="session")
def probe(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("probe") / "terraform-provider-probe",
                           [Path(__file__).with_name("provider.c")], ["libstack-plugin"],
                           flags=["-std=gnu11"])


@pytest.fixture(scope="session")
def host_identity(tmp_path_factory):
    return make_identity(tmp_path_factory.mktemp("identity"), "host")


@pytest.fixture
def host(host_identity):
    with Host(host_identity) as started:
        yield started


@pytest.fixture
def trail(tmp_path):
    return Trail(tmp_path / "trail")


@pytest.fixture
def plugin(host, probe, trail):
    return host.launch(probe, PROBE_TRAIL=trail.path, TF_LOG="warn")


@pytest.fixture
def probe_tf(tf, probe, host, trail):
    tf.override({"example/probe": probe.parent})
    tf.require(probe="example/probe")
    tf.env.update(TMPDIR=str(host.folder), PROBE_TRAIL=str(trail.path))
    return tf
