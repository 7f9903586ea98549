"""Whole documents, from plain text files or from one column of a table, as pairs of neighbouring sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, starmap
from pathlib import Path

from kgservice.errors import InputError
from kgservice.files import digest, file_digest
from kgservice.loaders.pairs import PairFile, Pairs, as_pairs, ikat_files, text_layout
from kgservice.loaders.source import Source
from kgservice.loaders.tables import HEADER_SEARCH_ROWS, has_header, read_table
from kgservice.progress import notice
from kgservice.records import Pair
from kgservice.text.sentences import sentences, within

PLAIN = (".txt", ".md", ".text")


def open_input(
    paths: Sequence[Path],
    *,
    text_a: str | None = None,
    text_b: str | None = None,
    text: str | None = None,
    id: str | None = None,
    window: int | None = None,
) -> Pairs:
    """Tell documents from a table of pairs, which may also end in .txt."""
    names_pairs = bool(text_a or text_b)
    if text and names_pairs:
        raise InputError("--text names a column of documents, and --text-a and --text-b those of pairs. Give one kind.")
    plain = [] if text or names_pairs else [_plain_files(path) for path in paths]
    if plain and all(plain):
        if id:
            raise InputError("--id names a table's column, and a plain text goes by its file's name. Drop it.")
        return Documents(paths[0], list(dict.fromkeys(file for some in plain for file in some)), window or 1)
    if len(paths) > 1:
        raise InputError(f"Only plain texts ({', '.join(PLAIN)}) can be enriched together. Name one table at a time.")
    if text:
        return Documents(paths[0], [Source(paths[0]).path], window or 1, text, id)
    if window:
        raise InputError(f"--window is for documents, and {paths[0]} is a table. Name their column with --text.")
    return PairFile(paths[0], text_a, text_b, id)


def _plain_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if Source(path).suffix in PLAIN and not _is_table(Source(path)) else []
    if ikat_files(path):
        return []
    visible = (file for file in path.rglob("*") if not any(part[0] == "." for part in file.relative_to(path).parts))
    files = {file: bool(_plain_files(file)) for file in sorted(visible) if file.is_file()}
    if any(files.values()) and (others := [file for file, is_plain in files.items() if not is_plain]):
        notice(f"Left out of {path}, as tables or not plain text: {len(others):,}, such as {others[0].name}.")
    return [file for file, is_plain in files.items() if is_plain]


def _is_table(source: Source) -> bool:
    """One with other names in its header is a table too, and deserves its error."""
    lines = [*filter(None, map(str.strip, islice(source.lines(), HEADER_SEARCH_ROWS)))]
    if not lines:
        return False
    has_columns = all("\t" in line for line in lines) or re.fullmatch(r"\w+([,;|]\w+)+", lines[0])
    return bool(has_columns) or has_header(source, PairFile(source.path).layout)


@dataclass(frozen=True)
class Documents:
    path: Path
    files: list[Path]
    window: int
    column: str | None = None  # Without one, each file is a document.
    id: str | None = None

    @property
    def columns(self) -> tuple[str, str, str]:
        return "id", "text_a", "text_b"

    def digest(self) -> str:
        return digest([(self._name(file), file_digest(file)) for file in self.files], self.window, self.column, self.id)

    def __iter__(self) -> Iterator[Pair]:
        for source in map(Source, self.files):
            for document in self._documents(source):
                yield from neighbours(document, sentences(document.text_a), self.window)

    def _documents(self, source: Source) -> Iterator[Pair]:
        if self.column:
            layout = text_layout({"text_a": self.column}, self.id, "--text names the column that holds the documents.")
            return as_pairs(read_table(source, layout))
        return iter([Pair(source.text(), "", self._name(source.path), place=source.path.name)])

    def _name(self, file: Path) -> str:
        return file.name if self._names_differ else str(file)

    @cached_property
    def _names_differ(self) -> bool:
        return len({file.name for file in self.files}) == len(self.files)


def neighbours(document: Pair, parts: Sequence[str], window: int) -> Iterator[Pair]:
    """The pairs of a document's sentences. A document is a pair without a second text."""

    def pair(first: int, second: int | None) -> Pair:
        own = {"document": document.id, "sentence_a": first, "sentence_b": second}
        # A user's column of the same name keeps its name, as in a results file.
        meta = document.meta | {f"kg_{name}" if name in document.meta else name: value for name, value in own.items()}
        numbers, text_b = (f"{first}-{second}", parts[second - 1]) if second else (first, "")
        place = ", ".join(filter(None, [document.place, f"sentence{'s' * bool(second)} {numbers}"]))
        return Pair(parts[first - 1], text_b, f"{document.id}:{numbers}", meta, place, alone=not second)

    if not parts:
        yield replace(document, error=document.error or "the document has no sentence")
    elif len(parts) == 1:
        yield pair(1, None)
    yield from starmap(pair, within(len(parts), window))
