"""The manual's line for linking libstack.a."""
import gzip
import subprocess
from pathlib import Path

from support.compiler import EXTRA_FLAGS, build_env
from support.consumer import manual_block
from support.mock_server import MockServer, Reply
from support.paths import clean_env

PROBE = Path(__file__).with_name("probe.c")


def test_the_manuals_static_link_line_reads_gzip(tmp_path):
    line = manual_block("sh", "libstack.a").removeprefix("cc first.c")
    subprocess.run(["sh", "-c", f'cc "$@" {line}', "sh", *EXTRA_FLAGS, PROBE], cwd=tmp_path,
                   env=build_env(), check=True)
    with MockServer() as server:
        body = gzip.compress(b'{"config"') + gzip.compress(b": {}}")
        server.on("/v1/stacks/inl1/config", Reply(200, body, {"Content-Encoding": "gzip"}))
        server.on("/v1/stacks/inl1/phone-home", Reply(201))
        env = clean_env(NUON_API_URL=server.url, NUON_API_TOKEN="t")
        assert subprocess.check_output([tmp_path / "a.out", "1"], env=env, text=True) == "0||\n"
