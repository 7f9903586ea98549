"""Sentence pairs: from a table, or from IKAT and ARC as they are published."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from kgservice.errors import InputError
from kgservice.files import digest, file_digest
from kgservice.loaders.delimited import split_rows
from kgservice.loaders.source import Source
from kgservice.loaders.tables import Layout, Row, read_table
from kgservice.records import Pair

IKAT_FILES = "micro_*.tsv"
IKAT_HEADER = "TEXT\tADJACENT?"
ARC_HEADER = "#id\twarrant0\twarrant1"


class Pairs(Protocol):
    """The input of a run, which may be read several times."""

    @property
    def path(self) -> Path: ...

    @property
    def files(self) -> list[Path]: ...

    @property
    def columns(self) -> tuple[str, str, str]:
        """What the id and the two texts are called."""

    def digest(self) -> str:
        """Changes with the content and with the way it is read."""

    def __iter__(self) -> Iterator[Pair]: ...


@dataclass(frozen=True)
class PairFile:
    """A file or an IKAT folder, with the names of its columns where they are not the usual ones."""

    path: Path
    text_a: str | None = None
    text_b: str | None = None
    id: str | None = None

    @property
    def files(self) -> list[Path]:
        if not self.path.is_dir():
            return [Source(self.path).path]
        files = ikat_files(self.path)
        if not files:
            raise InputError(f"{self.path} holds no plain text, nor IKAT's {IKAT_FILES} files. Name one file.")
        return files

    @property
    def columns(self) -> tuple[str, str, str]:
        is_arc = _first_line(Source(self.files[0])).startswith(ARC_HEADER)
        text_a, text_b = ("reason", "claim") if is_arc else ("text_a", "text_b")
        return self.id or "id", self.text_a or text_a, self.text_b or text_b

    def digest(self) -> str:
        return digest([(file.name, file_digest(file)) for file in self.files], self.text_a, self.text_b, self.id)

    def __iter__(self) -> Iterator[Pair]:
        for source in map(Source, self.files):
            is_ikat = self.path.is_dir() or _first_line(source).startswith(IKAT_HEADER)
            yield from (pair for pair, _ in ikat_rows(source)) if is_ikat else self._read_table(source)

    @property
    def layout(self) -> Layout:
        _, text_a, text_b = self.columns
        hint = (
            "Each row needs two texts, below a header. Name other columns with --text-a, --text-b and --id, "
            "or one column of documents with --text."
        )
        return text_layout({"text_a": text_a, "text_b": text_b}, self.id, hint)

    def _read_table(self, source: Source) -> Iterator[Pair]:
        return as_pairs(read_table(source, self.layout))


def text_layout(texts: dict[str, str], id: str | None, hint: str) -> Layout:
    required = texts | ({"id": id} if id else {})
    return Layout({field: [name] for field, name in required.items()}, optional={"id": ["id"]}, hint=hint)


def as_pairs(rows: Iterable[Row]) -> Iterator[Pair]:
    for number, (place, fields, others, problem) in enumerate(rows, 1):
        texts = fields.get("text_a", ""), fields.get("text_b", "")
        unnamed = f"row-{number}" if "id" in fields else str(number)  # Another row may have this number as its id.
        yield Pair(*texts, fields.get("id") or unnamed, others, place, problem)


def _first_line(source: Source) -> str:
    return next(source.lines(), "") if source.suffix in {".tsv", ".txt"} else ""


def ikat_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(IKAT_FILES)) or sorted(folder.glob(f"corpus/{IKAT_FILES}"))


def ikat_rows(source: Source) -> Iterator[tuple[Pair, list[str]]]:
    """A file lists its sentences as `e1: text`, and then its pairs as `e1-e2` with their annotations."""
    sentences = {}
    for line, cells in split_rows(source.lines(), "\t"):
        first, *notes = cells or [""]
        if sentence := re.fullmatch(r"(e\d+): (.*)", first, re.DOTALL):
            sentences[sentence[1]] = sentence[2].strip()
        elif re.fullmatch(r"e\d+-e\d+", first):
            text_a, text_b = (sentences.get(unit, "") for unit in first.split("-"))
            meta = dict(zip(("adjacent", "argumentative_relation"), notes, strict=False))
            yield Pair(text_a, text_b, f"{source.path.stem}:{first}", meta, source.place(line)), [first, *notes]
