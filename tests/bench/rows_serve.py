"""The time of a config request to `stackctl serve`, as the folder of configs grows."""
import contextlib
import http.client
import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from documents import Json, compact, filled_map, install_input
from pairs import paired, summarise
from report import Row
from workspace import ROOT, Workspace

TOKEN = "bench-token"
# A server cannot trust the timestamps of a file that has only just changed, so it may reread one.
SETTLE_SECONDS = 3
ASKED_FOR = 5


def install_id(index: int) -> str:
    return f"inlbench{index:018}"


def write_config(folder: Path, index: int, **changes: object) -> None:
    case = json.loads((ROOT / "tests/data/config/gen2-gcp.json").read_bytes())
    config = case["config"] | {"install_id": install_id(index)} | changes
    (folder / f"{index:04}.json").write_text(compact({"config": config}))


def make_folder(work: Workspace, name: str, files: int) -> Path:
    folder = work.subfolder(f"serve/{name}")
    for index in range(files):
        write_config(folder, index)
    return folder


@contextlib.contextmanager
def control_plane(stackctl: Path, folder: Path) -> Iterator[str]:
    """Yields its HOST:PORT."""
    log_path = folder.with_suffix(".log")
    with log_path.open("w") as log, subprocess.Popen(
            [stackctl, "serve", "--configs", folder, "--listen", "127.0.0.1:0",
             "--database", folder.with_suffix(".db")], env={"NUON_API_TOKEN": TOKEN},
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            assert process.stdout
            url = process.stdout.readline().strip()
            if not url:
                raise RuntimeError(f"stackctl serve did not start:\n{log_path.read_text()}")
            yield url.removeprefix("http://")
        finally:
            process.kill()


def fetch(address: str, index: int) -> tuple[float, Json]:
    """The wall time and the config. It connects anew, as each run of a client does."""
    with contextlib.closing(http.client.HTTPConnection(address, timeout=60)) as connection:
        start = time.perf_counter()
        connection.request("GET", f"/v1/stacks/{install_id(index)}/config",
                           headers={"Authorization": f"Bearer {TOKEN}"})
        response = connection.getresponse()
        body = response.read()
        seconds = time.perf_counter() - start
    config = json.loads(body)["config"] if response.status == 200 else {}
    if config.get("install_id") != install_id(index):
        raise RuntimeError(f"stackctl serve did not serve {install_id(index)}: "
                           f"{response.status} {body[:200]!r}")
    return seconds, config


def check_edits_show(address: str, folder: Path) -> None:
    """Edits in place that keep the file's size are the ones that a cache is likeliest to miss."""
    other, unused = ASKED_FOR + 1, 9999
    write_config(folder, other, install_id=install_id(unused))
    fetch(address, unused)
    write_config(folder, other)

    original = fetch(address, ASKED_FOR)[1]["app_id"]
    for app_id in ("a" * len(original), "b" * len(original), original):
        write_config(folder, ASKED_FOR, app_id=app_id)
        if fetch(address, ASKED_FOR)[1]["app_id"] != app_id:
            raise RuntimeError("stackctl serve answered with a config from before an edit")


def rows(work: Workspace) -> Iterator[Row]:
    few, many, beside_large = (make_folder(work, name, files) for name, files in
                               (("few", 10), ("many", 1000), ("neighbour", 10)))
    write_config(beside_large, 10, install_inputs=filled_map(install_input, 50_000_000))
    # Backdating with utime would not do: it leaves the change time new.
    time.sleep(SETTLE_SECONDS)

    with control_plane(work.stackctl, few) as small:
        for name, folder, target in (("serve request, 1,000 files over 10", many, 3),
                                     ("serve request, a 50 MB neighbour over none",
                                      beside_large, 1.5)):
            with control_plane(work.stackctl, folder) as large:
                pairs = paired(lambda: fetch(large, ASKED_FOR)[0],
                               lambda: fetch(small, ASKED_FOR)[0],
                               10 if work.quick else 50, warm_up=3)
                check_edits_show(large, folder)
            yield summarise(name, pairs, "ms", target)
