"""CO-NNECT's way of joining its two models (Becker et al., 2021, section 3.2)."""

from kgservice.methods.base import Method, Wanted
from kgservice.records import Path


class Preferring:
    """Takes the first method's paths, and asks the second only for the links that are left."""

    def __init__(self, first: Method, second: Method) -> None:
        self._first = first
        self._second = second

    def paths(self, wanted: Wanted) -> list[list[Path]]:
        found = self._first.paths(wanted)
        left = [asked for asked, paths in zip(wanted, found, strict=True) if not paths]
        rest = iter(self._second.paths(left))
        return [paths or next(rest) for paths in found]
