"""The graph in memory, where a question's thousands of paths are found in milliseconds."""

from collections.abc import Sequence

import numpy as np

from kgservice.lookups.paths import HUB
from kgservice.qa.relations import BOTH_WAYS, COUNT


class Adjacency:
    """A *step* leads from one concept to a neighbour, over all the edges between the two. Steps are numbered."""

    def __init__(self, size: int, rows: np.ndarray, plausibility: np.ndarray) -> None:
        head, relation, tail = rows.astype(np.int64).T
        inverse = np.where(relation < BOTH_WAYS, relation, relation + COUNT)
        keys = np.concatenate([head * size + tail, tail * size + head])
        order = np.argsort(keys)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        self.near, self.far = (ends.astype(np.int32) for ends in np.divmod(keys[order[firsts]], size))
        self.relations = np.bitwise_or.reduceat(1 << np.concatenate([relation, inverse])[order], firsts)
        self.plausibility = np.maximum.reduceat(np.tile(plausibility, 2)[order], firsts)
        self._starts = np.searchsorted(self.near, np.arange(size + 1))
        self._degrees = np.diff(self._starts)
        self._backwards = np.argsort(self.far, kind="stable")

    def leaving(self, concepts: Sequence[int] | np.ndarray) -> np.ndarray:
        concepts = np.asarray(concepts, int)
        return _ranges(self._starts[concepts], self._degrees[concepts])[1]

    def between(self, sources: Sequence[int], targets: Sequence[int]) -> np.ndarray:
        """The paths of one step."""
        steps = self.leaving(sources)
        return np.asarray(steps[np.isin(self.far[steps], targets), None])

    def paths(self, sources: Sequence[int], targets: Sequence[int], hub: int = HUB) -> list[np.ndarray]:
        """All simple paths of one, two and three steps, as rows of steps. As in `kg paths`, the last pass no hub."""
        last = self._backwards[self.leaving(targets)]
        last = last[np.argsort(self.near[last], kind="stable")]
        before_target = self.near[last]

        def finished(walks: np.ndarray) -> np.ndarray:
            low, high = (np.searchsorted(before_target, self.far[walks[:, -1]], side) for side in ("left", "right"))
            owners, places = _ranges(low, high - low)
            return self._simple(np.column_stack([walks[owners], last[places]]))

        first = self.leaving(sources)
        on = first[self._degrees[self.far[first]] <= hub]
        owners, second = _ranges(self._starts[self.far[on]], self._degrees[self.far[on]])
        leads_on = np.zeros(len(self._degrees), bool)
        leads_on[before_target] = self._degrees[before_target] <= hub
        kept = leads_on[self.far[second]]
        two_steps = np.column_stack([on[owners[kept]], second[kept]])
        return [self.between(sources, targets), finished(first[:, None]), finished(two_steps)]

    def stops(self, paths: np.ndarray) -> np.ndarray:
        return np.column_stack([self.near[paths[:, 0]], self.far[paths]])

    def _simple(self, walks: np.ndarray) -> np.ndarray:
        stops = self.stops(walks)
        repeats = (stops[:, 2:] == stops[:, :-2]).any(1) | (stops[:, 0] == stops[:, -1])
        return np.asarray(walks[~repeats])


def _ranges(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the members of many ranges, each with its range's number.

    >>> [part.tolist() for part in _ranges(np.array([5, 0, 2]), np.array([2, 0, 1]))]
    [[0, 0, 2], [5, 6, 2]]
    """
    owners = np.repeat(np.arange(len(starts)), counts)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(counts) + counts)[owners]
