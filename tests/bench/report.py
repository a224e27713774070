"""The benchmark's results as text, as Markdown and as a chart."""
import html
import re
from pathlib import Path
from typing import NamedTuple

MIB = 1024 * 1024
UNITS = {"ms": 1e-3, "MiB": MIB, "reads": 1, "": 1}


class Row(NamedTuple):
    """`ratio` is the median over the pairs; `first` and `second` are each side's own median."""
    name: str
    first: float
    second: float
    unit: str
    ratio: float
    target: float

    @property
    def holds(self) -> bool:
        return self.ratio <= self.target

    def cells(self) -> list[str]:
        def amount(value: float) -> str:
            value /= UNITS[self.unit]
            decimals = 0 if value >= 100 or UNITS[self.unit] == 1 else 1 if value >= 1 else 2
            return f"{value:,.{decimals}f} {self.unit}".rstrip()

        return [self.name, amount(self.first), amount(self.second), f"{self.ratio:.3f}",
                f"{self.target:g}", "holds" if self.holds else "MISSED"]


class Table(NamedTuple):
    title: str
    first: str
    second: str
    rows: list[Row]

    def header(self) -> list[str]:
        return [self.title, self.first, self.second, "Ratio", "At most", "Verdict"]


def text_line(cells: list[str]) -> str:
    return "{:<48}{:>12}{:>13}{:>8}{:>9}  {}".format(*cells)


def markdown(table: Table) -> str:
    lines = [table.header(), ["---", "--:", "--:", "--:", "--:", "---"]]
    lines += [row.cells() for row in table.rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def write_figures(page: Path, setting: str, tables: list[Table]) -> None:
    """Replaces what stands between the page's two markers."""
    figures = "\n".join([f"{setting}\n", "![The first table as a chart](performance.svg)\n",
                         *map(markdown, tables)])
    before, _, after = re.split(r"<!-- /?figures -->\n", page.read_text())
    page.write_text(f"{before}<!-- figures -->\n{figures}<!-- /figures -->\n{after}")


def chart(table: Table) -> str:
    """One bar a row, on a track that stands for the Go provider, with a tick at the target."""
    left, track, pitch, top = 310, 380, 28, 44
    width, height = left + track + 60, top + pitch * len(table.rows) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="sans-serif" font-size="13" fill="#1f2328" role="img">',
        f"<title>{html.escape(table.title)}</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        f'<text x="{width / 2}" y="24" text-anchor="middle">Cost as a share of the Go provider'
        "'s (the grey track). Shorter is better; the tick is the target.</text>",
    ]
    for index, row in enumerate(table.rows):
        y = top + index * pitch
        parts += [
            f'<text x="{left - 10}" y="{y + 13}" text-anchor="end">{html.escape(row.name)}</text>',
            f'<rect x="{left}" y="{y}" width="{track}" height="18" fill="#e3e6ea"/>',
            f'<rect x="{left}" y="{y}" width="{track * min(row.ratio, 1):.1f}" height="18"'
            f' fill="{"#2b6cb0" if row.holds else "#c2410c"}"/>',
            f'<rect x="{left + track * row.target:.1f}" y="{y - 3}" width="2" height="24"/>',
            f'<text x="{left + track + 10}" y="{y + 13}">{row.ratio:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
