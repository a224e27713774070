"""The peak memory of `stackctl reports --format json`, as the database grows."""
import contextlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from documents import compact, install_input
from pairs import summarise
from report import Row
from workspace import ROOT, Workspace

OUTPUTS_IN_A_REPORT = 40


def fill(database: Path, reports: int) -> None:
    body = compact({"request_type": "Update", "phone_home_type": "aws",
                    **dict(map(install_input, range(OUTPUTS_IN_A_REPORT)))}).encode()
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        connection.executescript((ROOT / "tests/e2e/stackctl/reports-v1.sql").read_text())
        connection.execute("DELETE FROM reports")
        connection.executemany(
            "INSERT INTO reports VALUES (?, '2026-01-02T03:04:05.678Z', ?, 2, 'Update',"
            " 'libstack/0.10.0', ?)",
            ((number, f"inlbench{number % 100:018}", body) for number in range(1, reports + 1)))


def peak_bytes(work: Workspace, folder: Path, reports: int) -> int:
    database = folder / f"reports-{reports}.db"
    fill(database, reports)
    output = database.with_suffix(".json")
    usage = work.meter.run(work.stackctl, "reports", "--database", database, "--format", "json",
                           output=output)
    # The hook drops each report as it is read, but for the id of one that has its body.
    listed = json.loads(output.read_text(),
                        object_hook=lambda item: item["id"] if item.get("body") else len(item))
    if listed != list(range(1, reports + 1)):
        raise RuntimeError(f"stackctl reports did not list all {reports} reports with their bodies")
    output.unlink()
    return usage.peak_bytes


def rows(work: Workspace) -> Iterator[Row]:
    folder = work.subfolder("reports")
    # One pair, since load does not move peak memory.
    peaks = peak_bytes(work, folder, 100_000), peak_bytes(work, folder, 10_000)
    yield summarise("reports peak memory, 100,000 over 10,000", [peaks], "MiB", 1.5)
