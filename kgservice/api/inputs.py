"""Pairs from whatever a program has: tuples, mappings, a DataFrame, or the paths of documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kgservice.errors import InputError
from kgservice.loaders.documents import neighbours
from kgservice.loaders.pairs import as_pairs, text_layout
from kgservice.loaders.source import Source
from kgservice.loaders.tables import record_row
from kgservice.records import Pair
from kgservice.text.sentences import sentences

Record = Mapping[Any, Any]
Documents = str | Path | Mapping[Any, str] | Iterable[str | Path | Record]


def is_frame(rows: object) -> bool:
    return hasattr(rows, "itertuples")


def read_pairs(rows: Iterable[Sequence[str] | Record], text_a: str, text_b: str, id: str | None) -> list[Pair]:
    """They are read as the rows of a file are."""
    return _read(rows, {"text_a": str(text_a), "text_b": str(text_b)}, id)


def read_documents(given: Documents, text: str, id: str | None, window: int) -> list[Pair]:
    rows: Iterable[Any] = [given] if isinstance(given, str | Path) else given
    if isinstance(rows, Mapping):
        rows = [{"id": name, text: document} for name, document in rows.items()]
    documents = _read(rows, {"text_a": str(text)}, id)
    return [pair for document in documents for pair in neighbours(document, sentences(document.text_a), window)]


def _read(rows: Iterable[Any], texts: dict[str, str], id: str | None) -> list[Pair]:
    layout = text_layout(texts, None if id is None else str(id), "Rename them, or say what yours are called.")
    records = [*_records(rows, [*texts.values()])]
    if records and not any(layout.locate([*record]) for record in records):
        raise InputError(layout.mismatch("Row 1", [*records[0]]))
    return [*as_pairs(record_row(f"row {number}", record, layout) for number, record in enumerate(records, 1))]


def _records(rows: Any, names: list[str]) -> Iterator[Record]:
    if is_frame(rows) and rows.index.name is not None and rows.index.name not in rows:
        rows = rows.reset_index()
    for number, row in enumerate(_plain(rows).to_dict("records") if is_frame(rows) else _plain(rows), 1):
        if isinstance(row, Path):
            yield {"id": row.name, names[0]: "".join(Source(row).lines())}
        elif hasattr(row, "keys"):
            yield dict(_plain(row))
        elif hasattr(row, "_asdict") and set(names) <= set(row._fields):
            yield row._asdict()
        elif len(cells := [row] if isinstance(row, str) or not isinstance(row, Iterable) else [*row]) == len(names):
            yield dict(zip(names, cells, strict=True))
        else:
            raise InputError(f"Row {number} should hold {len(names)} texts, or be a dict, but it holds {len(cells)}.")


def _plain(values: Any) -> Any:
    """pandas has several kinds of missing value."""
    return values.astype(object).where(values.notna(), None) if hasattr(values, "notna") else values
