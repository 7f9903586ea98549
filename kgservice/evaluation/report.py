"""What an evaluation gives: tables, with all that is needed to get them again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from kgservice import __version__
from kgservice.files import digest, file_digest
from kgservice.loaders.pairs import PairFile

LIBRARIES = ("numpy", "scipy", "scikit-learn", "spacy", "torch", "transformers", "ctranslate2")


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval, which a single pair does not have."""

    value: float
    low: float | None = None
    high: float | None = None


Cell = str | int | float | Estimate | None
Row = dict[str, Cell]


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    rows: list[Row]
    note: str = ""
    decimals: int = 1
    plotted: Sequence[str] = ()  # Columns on one scale.
    detail: bool = False  # Too long for a terminal, unless it is asked for.

    def texts(self) -> list[dict[str, str | None]]:
        return [
            {column.replace("_", " "): self._text(column, row.get(column)) for column in self.columns}
            for row in self.rows
        ]

    @cached_property
    def columns(self) -> list[str]:
        """Those that are not empty throughout."""
        names = dict.fromkeys(column for row in self.rows for column in row)
        return [name for name in names if any(row.get(name) is not None for row in self.rows)]

    def _text(self, column: str, cell: Cell) -> str | None:
        match cell:
            case float() if column == "p":
                return "<0.001" if cell < 0.001 else f"{cell:.3f}"
            case float() if column.startswith("paper") or column == "threshold":
                return f"{cell:.2f}" if self.decimals > 2 else f"{cell:g}"  # With no more digits than were published.
            case float():
                return f"{cell:.{2 if column in {'hops', 'kappa'} else self.decimals}f}"
            case int():
                return f"{cell:,}"
            case Estimate(value, float(low), float(high)):
                return f"{value:.{self.decimals}f} ±{max(high - value, value - low):.{self.decimals}f}"
            case Estimate(value):
                return self._text(column, value)
        return cell


@dataclass(frozen=True)
class Example:
    text_a: str
    text_b: str
    answers: dict[str, list[str]]  # By who gave them.


@dataclass(frozen=True)
class Report:
    title: str
    tables: list[Table]
    inputs: Sequence[Path]
    seed: int
    headline: Row = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)
    examples: Sequence[Example] = ()

    def provenance(self) -> dict[str, object]:
        return {
            "seed": self.seed,
            "versions": {"kgservice": __version__, **self.models, **{name: version(name) for name in LIBRARIES}},
            "inputs": [{"name": path.resolve().name, "sha256": _checksum(path)} for path in self.inputs],
        }

    def record(self) -> dict[str, object]:
        return {**self.headline, "tables": {table.name: table.rows for table in self.tables}, **self.provenance()}


def joined(title: str, reports: Iterable[Report], seed: int) -> Report:
    parts = list(reports)
    return Report(
        title,
        [table for part in parts for table in part.tables],
        list(dict.fromkeys(path for part in parts for path in part.inputs)),
        seed,
        models={name: model for part in parts for name, model in part.models.items()},
        examples=[example for part in parts for example in part.examples],
    )


def percent(part: float, whole: float = 1) -> float | None:
    return round(100 * float(part) / whole, 2) if whole else None


def _checksum(path: Path) -> str:
    return digest([*map(file_digest, PairFile(path).files)], length=64) if path.is_dir() else file_digest(path)
