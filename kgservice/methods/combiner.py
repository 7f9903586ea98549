"""CO-NNECT's way of joining its two models (Becker et al., 2021, section 3.2)."""

from kgservice.methods.base import Linker, Wanted, rank
from kgservice.records import Path


class Preferring:
    """Takes the first method's paths, and asks the second only for the links that are left.

    A question whose places the first method fills is not passed on at all.
    """

    def __init__(self, first: Linker, second: Linker) -> None:
        self._first = first
        self._second = second

    def paths(self, wanted: Wanted) -> list[list[Path]]:
        found = self._first.paths(wanted)
        rank(wanted, found)
        left = [index for index, (question, _) in enumerate(wanted) if not (found[index] or question.ranking.is_full)]
        for index, paths in zip(left, self._second.paths([wanted[index] for index in left]), strict=True):
            found[index] = paths
        return found
