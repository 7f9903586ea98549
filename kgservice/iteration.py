"""What `itertools` lacks, or has only from Python 3.12."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    source = iter(items)
    while batch := list(islice(source, size)):
        yield batch


def grouped(items: Iterable[Item], key: Callable[[Item], int]) -> dict[int, list[Item]]:
    """Unlike `itertools.groupby`, it needs no sorting, and so keeps the items' order."""
    groups: dict[int, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
