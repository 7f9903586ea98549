"""A report as one HTML file, which needs no script and no network."""

from dataclasses import astuple
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import jinja2

from kgservice.errors import InputError
from kgservice.evaluation.report import Estimate, Report, Table
from kgservice.files import check_target, replacing

SIGNATURE = b'<meta name="generator" content="kgservice">'


class Dot(NamedTuple):
    """Its places are percentages of the axis."""

    series: int
    at: float
    low: float
    high: float


class Plot(NamedTuple):
    series: list[str]
    lines: list[tuple[str, list[Dot]]]
    least: float
    most: float


def check_page(path: Path) -> None:
    """An earlier report may be replaced, and nothing else."""
    check_target(path, overwrite=True)
    if path.exists():
        with path.open("rb") as file:
            if SIGNATURE not in file.read(200):
                raise InputError(f"{path} exists, and is no report. Choose another name.")


def write_page(report: Report, path: Path) -> None:
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True).render(report=report, plot=plot)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def plot(table: Table) -> Plot | None:
    """A line for each row, with a dot and its interval for each plotted column."""
    series = [column for column in table.plotted if column in table.columns]
    spans = [{n: _span(row[name]) for n, name in enumerate(series) if row.get(name) is not None} for row in table.rows]
    numbers = [number for row in spans for span in row.values() for number in span]
    if not numbers:
        return None
    least, most = min(numbers), max(numbers)
    lines = [
        (
            " · ".join(str(cell) for name, cell in row.items() if isinstance(cell, str) or name == "threshold"),
            [Dot(n, *(100 * (x - least) / (most - least or 1) for x in span)) for n, span in its_spans.items()],
        )
        for row, its_spans in zip(table.rows, spans, strict=True)
    ]
    return Plot([name.replace("_", " ") for name in series], lines, least, most)


def _span(cell: object) -> list[float]:
    value, *bounds = astuple(cell) if isinstance(cell, Estimate) else (cell, None, None)
    return [value, *(value if bound is None else bound for bound in bounds)]
