"""Results files: JSON Lines, which loses nothing, and CSV and Parquet, which have a column for each thing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from kgservice.errors import InputError
from kgservice.files import replacing
from kgservice.records import Path as FoundPath
from kgservice.records import Result, to_json
from kgservice.spreadsheets import csv_writer

Write = Callable[[Sequence[Result]], None]

PARQUET_GROUP_ROWS = 10_000
OWN_COLUMNS: dict[str, type] = {
    "paths": str,
    "paths_text": str,
    "path_count": int,
    "best_score": float,
    "concepts_a": str,
    "concepts_b": str,
    "run": str,
    "reason": str,
    "error": str,
}


@dataclass(frozen=True)
class Columns:
    """The input's columns, followed by our own."""

    given: tuple[str, str, str]  # What the input calls its id and its texts.
    meta_types: dict[str, set[type]]
    with_facts: bool = False

    @cached_property
    def _meta(self) -> dict[str, type]:
        return {name: _common_type(types) for name, types in self.meta_types.items()}

    @property
    def types(self) -> dict[str, type]:
        columns: dict[str, type] = {}
        own = OWN_COLUMNS | ({"facts": str} if self.with_facts else {})
        for name, kind in [*((name, str) for name in self.given), *self._meta.items(), *own.items()]:
            while name in columns:
                name = f"kg_{name}"
            columns[name] = kind
        return columns

    def cells(self, result: Result) -> list[Any]:
        return [
            *(result.id, result.text_a, result.text_b),
            *(_as(kind, result.meta.get(name)) for name, kind in self._meta.items()),
            " | ".join(map(triples_text, result.paths)),
            " | ".join(path.text for path in result.paths),
            len(result.paths),
            result.paths[0].score if result.paths else None,
            *("; ".join(result.concepts_a), "; ".join(result.concepts_b)),
            *(result.run.id, result.reason, result.error),
            *[" | ".join(fact.text for fact in result.facts or ())] * self.with_facts,
        ]


def triples_text(path: FoundPath) -> str:
    return ", ".join(f"{edge.head} {edge.relation} {edge.tail}" for edge in path.edges)


def _common_type(types: set[type]) -> type:
    present = types - {type(None)}
    if present in ({bool}, {int}):
        return present.pop()
    return float if present and present <= {int, float} else str


def _as(kind: type, value: Any) -> Any:
    return to_json(value) if kind is str and not isinstance(value, str | None) else value


@contextmanager
def _json_lines(path: Path, _columns: Columns) -> Iterator[Write]:
    with path.open("w", encoding="utf-8", buffering=1) as file:
        yield lambda results: file.writelines(f"{to_json(result)}\n" for result in results)


@contextmanager
def _delimited(path: Path, columns: Columns) -> Iterator[Write]:
    with path.open("w", encoding="utf-8", newline="", buffering=1) as file:
        write = csv_writer(file, "\t" if path.suffix.lower() == ".tsv" else ",")
        write([columns.types])
        yield lambda results: write(map(columns.cells, results))


@contextmanager
def _parquet(path: Path, columns: Columns) -> Iterator[Write]:
    """Half a Parquet file cannot be read, so it appears only when it is whole."""
    import pyarrow
    import pyarrow.parquet

    arrow_types = {
        str: pyarrow.string(),
        int: pyarrow.int64(),
        float: pyarrow.float64(),
        bool: pyarrow.bool_(),
    }
    schema = pyarrow.schema({name: arrow_types[kind] for name, kind in columns.types.items()})
    waiting: list[dict[str, Any]] = []

    def flush(at_least: int) -> None:
        while len(waiting) >= at_least:
            file.write_table(pyarrow.Table.from_pylist(waiting[:PARQUET_GROUP_ROWS], schema))
            del waiting[:PARQUET_GROUP_ROWS]

    def write(results: Sequence[Result]) -> None:
        waiting.extend(dict(zip(schema.names, columns.cells(result), strict=True)) for result in results)
        flush(PARQUET_GROUP_ROWS)

    with replacing(path) as draft, pyarrow.parquet.ParquetWriter(draft, schema) as file:
        yield write
        flush(1)


_FORMATS = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".csv": _delimited,
    ".tsv": _delimited,
    ".parquet": _parquet,
}


def writer_for(path: Path) -> Callable[[Path, Columns], AbstractContextManager[Write]]:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name in one of: {', '.join(_FORMATS)}.")
    return _FORMATS[path.suffix.lower()]
