"""A first pass over the input, so that a file that cannot be read fails before any work is done."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from kgservice.errors import InputError
from kgservice.loaders.pairs import Pairs
from kgservice.methods.guards import pair_problem
from kgservice.records import Pair


@dataclass(frozen=True)
class Survey:
    rows: int
    meta_types: dict[str, set[type]]  # For each other column, the types of its values.
    has_lone_sentences: bool

    @classmethod
    def of(cls, pairs: Pairs) -> Self:
        rows, usable, first_problem = 0, False, f"{pairs.path} has no row below its header"
        types: dict[str, set[type]] = {}
        alone = False
        for rows, pair in enumerate(pairs, 1):
            alone |= pair.alone
            meta_types([pair.meta], types)
            if not usable:
                problem = pair_problem(pair)
                usable = problem is None
                first_problem = f"No row can be used. {pair.place}: {problem}" if rows == 1 else first_problem
        if not usable:
            raise InputError(f"{first_problem.removesuffix('.')}.")
        return cls(rows, types, alone)


def meta_types(metas: Iterable[Mapping[str, object]], seen: dict[str, set[type]]) -> dict[str, set[type]]:
    """Add the types of these rows' values to those `seen`."""
    for meta in metas:
        for name, value in meta.items():
            seen.setdefault(name, set()).add(type(value))
    return seen


def distinct_words(pairs: Iterable[Pair]) -> int:
    return len({word for pair in pairs for word in re.findall(r"\w+", f"{pair.text_a} {pair.text_b}".lower())})
