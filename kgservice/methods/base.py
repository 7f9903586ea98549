"""What a method is given, and what it returns."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from kgservice.records import Edge, Path
from kgservice.text.concepts import Concept
from kgservice.text.wording import sentence
from kgservice.vocabulary.relations import PhraseType
from kgservice.vocabulary.terms import lemma

SCORE_DIGITS = 4


class Link(NamedTuple):
    """A concept of the first text and one of the second, which a path may join."""

    source: Concept
    target: Concept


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
        """Return the paths for each link, whatever else is asked along with it."""


def make_path(link: Link, edges: Sequence[Edge], types: Mapping[str, PhraseType | None]) -> Path:
    """A path holds only if all its edges do, so its score is their product."""
    types = {**types, link.source.name: link.source.type, link.target.name: link.target.type}
    return Path(
        source=link.source.name,
        target=link.target.name,
        score=rounded(math.prod(edge.score for edge in edges)),
        text=" ".join(sentence(edge.head, edge.relation, edge.tail, types) for edge in edges),
        edges=list(edges),
    )


def rounded(score: float) -> float:
    """Round to significant digits, so that a long shot does not read as 0."""
    return float(f"{score:.{SCORE_DIGITS}g}")
