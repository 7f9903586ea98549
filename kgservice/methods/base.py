"""What a method is given, and what it returns."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from kgservice.records import Edge, Path, rounded
from kgservice.text.concepts import Concept
from kgservice.vocabulary.terms import lemma


class Link(NamedTuple):
    """A concept of the first text and one of the second, which a path may join."""

    source: Concept
    target: Concept

    def path(self, edges: Sequence[Edge], score: float | None = None) -> Path:
        """A path holds only if all its edges do, so its score is by default their product."""
        score = math.prod(edge.score for edge in edges) if score is None else score
        return Path(source=self.source.name, target=self.target.name, score=rounded(score), edges=list(edges))


@dataclass(frozen=True, eq=False)
class Question:
    """Two texts as concepts. `admits` says whether an edge may be returned for them."""

    concepts_a: Sequence[Concept]
    concepts_b: Sequence[Concept]
    admits: Callable[[Edge], bool]

    def links(self) -> Iterator[Link]:
        """Negated concepts sit out: these methods can only assert, and would say what a text denies."""
        for source in self.concepts_a:
            for target in self.concepts_b:
                if not (source.negated or target.negated) and lemma(source.name) != lemma(target.name):
                    yield Link(source, target)


Wanted = Sequence[tuple[Question, Link]]


class Method(Protocol):
    def paths(self, wanted: Wanted) -> list[list[Path]]:
        """Return the paths for each link, whatever other questions are asked along with it."""
