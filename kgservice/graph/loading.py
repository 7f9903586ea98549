"""What all loads share: streaming, progress, and the count of rows kept and skipped."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from kgservice.errors import InputError
from kgservice.iteration import batched
from kgservice.loaders.source import Skipped, Source
from kgservice.progress import notice, progress

Record = TypeVar("Record")
Batch = TypeVar("Batch")

FAULTS_SHOWN = 20
FAULTS_BEFORE_REFUSAL = 1000  # This many faulty rows, and no good one: it is another kind of file.


@dataclass
class LoadReport:
    kept: int = 0
    added: int = 0  # The other kept rows were stored already, or repeat an earlier row.
    faulty: int = 0
    passed_over: Counter[str] = field(default_factory=Counter)


def stream_load(
    source: Source,
    rows: Iterable[Record | Skipped],
    prepare: Callable[[list[Record]], Batch],
    write: Callable[[Batch], int],
    *,
    size: int,
) -> LoadReport:
    """Read and prepare each batch while Neo4j writes the one before. `write` returns how much was new."""
    report = LoadReport()
    with progress(f"Loading {source.path.name}", source.size) as advance, ThreadPoolExecutor(1) as writer:
        writing, position = None, 0
        for batch in batched(_usable(rows, report), size):
            prepared = prepare(batch)
            report.added += writing.result() if writing else 0
            writing = writer.submit(write, prepared)
            advance(source.position - position, f"{report.kept:,} rows")
            position = source.position
        report.added += writing.result() if writing else 0
    if not report.kept:
        passed_over = "".join(f", {count:,} {reason}" for reason, count in report.passed_over.items())
        raise InputError(f"{source.path} has no row to load: {report.faulty:,} faulty{passed_over}.")
    return report


def _usable(rows: Iterable[Record | Skipped], report: LoadReport) -> Iterator[Record]:
    for row in rows:
        if not isinstance(row, Skipped):
            report.kept += 1
            yield row
        elif row.place is None:
            report.passed_over[row.reason] += 1
        else:
            report.faulty += 1
            if report.faulty <= FAULTS_SHOWN:
                notice(f"{row.place}: {row.reason}")
            if report.faulty == FAULTS_BEFORE_REFUSAL and not report.kept:
                return
