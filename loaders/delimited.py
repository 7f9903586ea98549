"""Delimited text, in which one broken row does not take the following ones with it."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator

from kgservice.errors import InputError
from kgservice.loaders.source import MAX_LINE_LENGTH

DELIMITERS = ("\t", ",", ";", "|")
BROKEN_ROW = (
    "a quote is not closed, a quote within quotes is not doubled, "
    f"or a cell has over {csv.field_size_limit():,} characters"
)
MAX_LINES_READ_AGAIN = 1_000_000  # And ten for each line. A quote left open in every line would take quadratic time.


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each row's first line number and its cells, or None for a row whose quotes do not add up."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []
    length = read_again = 0

    def feed() -> Iterator[str]:
        nonlocal length
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            length += len(line)
            if length > MAX_LINE_LENGTH:  # The csv module limits a cell, but not a row.
                raise csv.Error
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
            read_again += len(taken) - 1
            if read_again > MAX_LINES_READ_AGAIN + 10 * number:
                raise InputError(
                    f"Row after row leaves a quote open, as line {number} does. Mend the quotes."
                ) from None
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = new_reader()
            # Tab-separated files are often written with no quoting at all, so there a quote is text.
            cells = taken[0].rstrip("\r\n").split("\t") if delimiter == "\t" else None
        yield number, cells
        number += len(taken)
        taken.clear()
        length = 0


def _are_rows_themselves(lines: list[str], width: int) -> bool:
    """Whether two stray quotes have joined whole rows into one cell, as in dialogue that was split into sentences."""
    return len(lines) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip())
