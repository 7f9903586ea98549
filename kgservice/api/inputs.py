"""Pairs from whatever a program has: tuples, mappings or a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kgservice.errors import InputError
from kgservice.loaders.documents import neighbours
from kgservice.loaders.pairs import as_pairs, text_layout
from kgservice.loaders.tables import record_row
from kgservice.records import Pair
from kgservice.text.sentences import sentences

Record = Mapping[Any, Any]


def read_pairs(rows: Iterable[Sequence[str] | Record], text_a: str, text_b: str, id: str | None) -> list[Pair]:
    """They are read as the rows of a file are."""
    return _read(rows, {"text_a": text_a, "text_b": text_b}, id, "Name the columns with text_a=, text_b= and id=.")


def read_documents(rows: Iterable[str | Record], text: str, id: str | None, window: int) -> list[Pair]:
    documents = _read(rows, {"text_a": text}, id, "Name the column with text=.")
    return [pair for document in documents for pair in neighbours(document, sentences(document.text_a), window)]


def _read(rows: Iterable[Any], texts: dict[str, str], id: str | None, hint: str) -> list[Pair]:
    layout, records = text_layout(texts, id, hint), [*_records(rows, [*texts.values()])]
    if records and not any(layout.locate([*record]) for record in records):
        raise InputError(layout.mismatch("Row 1", [*records[0]]))
    return [*as_pairs(record_row(f"row {number}", record, layout) for number, record in enumerate(records, 1))]


def _records(rows: Any, names: list[str]) -> Iterator[Record]:
    if hasattr(rows, "notna"):  # pandas has several kinds of missing value.
        present = rows.astype(object).where(rows.notna(), None)
        rows = present.to_dict("records") if present.ndim == 2 else present
    for number, row in enumerate(rows, 1):
        cells = [row] if isinstance(row, str) or not isinstance(row, Iterable) else row
        if isinstance(row, Mapping):
            yield row
        elif len(cells := list(cells)) == len(names):
            yield dict(zip(names, cells, strict=True))
        else:
            raise InputError(f"Row {number} should hold {len(names)} texts, or be a dict, but it holds {len(cells)}.")
