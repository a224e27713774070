"""Each way of linking libstack.a finds zlib."""
import gzip
import re
import subprocess
from pathlib import Path

from support.compiler import EXTRA_FLAGS, LIBDIR, build_env
from support.mock_server import MockServer, Reply
from support.paths import ROOT, clean_env

PROBE = Path(__file__).with_name("probe.c")


def test_the_manuals_static_link_line_reads_gzip(tmp_path):
    manual = (ROOT / "docs" / "libstack.md").read_text()
    (line,) = re.findall(r"^cc first\.c (.*\\\n.*libstack\.a.*)$", manual, re.MULTILINE)
    subprocess.run(["sh", "-c", f'cc "$@" {line}', "sh", *EXTRA_FLAGS, PROBE], cwd=tmp_path,
                   env=build_env(), check=True)
    with MockServer() as server:
        body = gzip.compress(b'{"config"') + gzip.compress(b": {}}")
        server.on("/v1/stacks/inl1/config", Reply(200, body, {"Content-Encoding": "gzip"}))
        server.on("/v1/stacks/inl1/phone-home", Reply(201))
        env = clean_env(NUON_API_URL=server.url, NUON_API_TOKEN="t")
        assert subprocess.check_output([tmp_path / "a.out", "1"], env=env, text=True) == "0||\n"


def test_the_archive_goes_into_a_shared_library(tmp_path):
    def pkg_config(*arguments):
        return subprocess.check_output(["pkg-config", *arguments], env=build_env(),
                                       text=True).split()

    module = (LIBDIR / "pkgconfig" / "libstack.pc").read_text()
    private = re.search("^Libs.private:(.*)", module, re.MULTILINE)[1].split()
    subprocess.run(["cc", *EXTRA_FLAGS, "-shared", "-fPIC", "-Wl,--as-needed,--no-undefined", PROBE,
                    "-o", tmp_path / "host.so", *pkg_config("--cflags", "libstack"),
                    LIBDIR / "libstack.a", *pkg_config("--libs", "libcurl", "jansson"), *private],
                   check=True)
    assert b"[libz.so" in subprocess.check_output(["readelf", "-d", tmp_path / "host.so"])
