"""Delimited text, in which one broken row does not take the following ones with it."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator

DELIMITERS = ("\t", ",", ";", "|")


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each row's first line number and its cells, or None for a row whose quotes do not add up."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True)

    number, reader = 1, new_reader()
    while True:
        cells: list[str] | None
        try:
            cells = next(reader)
            if delimiter == "\t" and _are_rows_themselves(taken, len(cells)):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = new_reader()
            # Tab-separated files are often written with no quoting at all, so there a quote is text.
            cells = taken[0].rstrip("\r\n").split("\t") if delimiter == "\t" else None
        yield number, cells
        number += len(taken)
        taken.clear()


def _are_rows_themselves(lines: list[str], width: int) -> bool:
    """Whether two stray quotes have joined whole rows into one cell, as in dialogue that was split into sentences."""
    return len(lines) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip())
