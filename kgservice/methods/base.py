"""What a method is given, and what it returns."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from kgservice.records import Edge, Path, Texts, Triple, rounded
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


class Ranking:
    """The best paths so far. Both ends of a link, or two links, may have found the same edges."""

    def __init__(self, top: int | None = None, min_score: float = 0.0) -> None:
        self._top = top
        self._min_score = min_score
        self.paths: list[Path] = []

    def add(self, paths: Iterable[Path]) -> None:
        distinct: dict[frozenset[Triple], Path] = {}
        for path in sorted([*self.paths, *paths], key=lambda path: (-path.score, path.triples, path.source)):
            if path.score < self._min_score or len(distinct) == self._top:
                break
            distinct.setdefault(frozenset(path.triples), path)
        self.paths = list(distinct.values())

    @property
    def is_full(self) -> bool:
        return len(self.paths) == self._top

    @property
    def floor(self) -> float:
        """What a path must score to get in."""
        return self.paths[-1].score if self.is_full else self._min_score


@dataclass(frozen=True, eq=False)
class Question:
    """Two texts, and their concepts. `admits` says whether an edge may be returned for them."""

    concepts_a: Sequence[Concept]
    concepts_b: Sequence[Concept]
    admits: Callable[[Edge], bool]
    ranking: Ranking = field(default_factory=Ranking)
    texts: Texts = ("", "")

    @property
    def sides(self) -> tuple[Sequence[Concept], Sequence[Concept]]:
        return self.concepts_a, self.concepts_b

    def links(self) -> Iterator[Link]:
        """Negated concepts sit out: these methods can only assert, and would say what a text denies."""
        for source in self.concepts_a:
            for target in self.concepts_b:
                if not (source.negated or target.negated) and lemma(source.name) != lemma(target.name):
                    yield Link(source, target)


Wanted = Sequence[tuple[Question, Link]]


def rank(wanted: Wanted, found: Iterable[list[Path]]) -> None:
    """Enter each link's paths in its question's ranking. Entering one twice changes nothing."""
    by_question: dict[Question, list[Path]] = defaultdict(list)
    for (question, _), paths in zip(wanted, found, strict=True):
        by_question[question] += paths
    for question, paths in by_question.items():
        question.ranking.add(paths)


class Method(Protocol):
    def search(self, questions: Sequence[Question]) -> None:
        """Enter paths in each question's ranking, whatever other questions are asked along with it."""


class Linker(Protocol):
    """The paper's methods join concept to concept, and never see the texts."""

    def paths(self, wanted: Wanted) -> list[list[Path]]:
        """Return the paths for each link, whatever other questions are asked along with it.

        Those that cannot enter their question's ranking may be left out.
        """


@dataclass(frozen=True)
class LinkByLink:
    linker: Linker

    def search(self, questions: Sequence[Question]) -> None:
        wanted = [(question, link) for question in questions for link in question.links()]
        rank(wanted, self.linker.paths(wanted))
