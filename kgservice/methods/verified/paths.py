"""From a pair's verified edges to a few different paths, each tied to a place in both texts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from kgservice.methods.base import Question
from kgservice.methods.chaining import MAX_HOPS
from kgservice.records import Edge, Path, Span
from kgservice.text.clauses import as_clause
from kgservice.vocabulary.terms import lemma

SAME_WORDING = 0.85  # MiniLM's cosine between two clauses.
MENTIONED = 0.4  # The same, between a term and a concept of a text.
SCORE_GAP = 0.2  # The most between two edges of a chain, so that a poor one cannot bury a good one.

Vectors = Mapping[str, np.ndarray]


class Chain(NamedTuple):
    stops: tuple[str, ...] = ()
    edges: tuple[Edge, ...] = ()


def phrases(question: Question, edges: Sequence[Edge]) -> Iterator[str]:
    """All that `paths` needs a vector for."""
    if edges:
        yield from (concept.name for side in question.sides for concept in side)
        yield from (phrase for edge in edges for phrase in (edge.head, edge.tail, as_clause(edge.triple)))


def paths(question: Question, edges: Sequence[Edge], vectors: Vectors) -> list[Path]:
    """Edges join where that reaches better from text to text. A path scores what its weakest edge does."""
    places = Places(question, vectors)
    left, chains = distinct(edges, vectors), []
    while left:
        chains.append(max(_chains(left, Chain()), key=lambda chain: (places.reach(chain), -len(chain.edges))))
        left = [edge for edge in left if edge not in chains[-1].edges]
    return [
        Path(
            source=stops[0],
            target=stops[-1],
            score=min(edge.score for edge in steps),
            edges=list(steps),
            source_span=places.span(stops[0], 0),
            target_span=places.span(stops[-1], 1),
        )
        for stops, steps in chains
    ]


def distinct(edges: Sequence[Edge], vectors: Vectors) -> list[Edge]:
    """Best first, without those that say again what a better one says."""

    def repeats(edge: Edge, other: Edge) -> bool:
        if {lemma(edge.head), lemma(edge.tail)} == {lemma(other.head), lemma(other.tail)}:
            return True
        alike = vectors[as_clause(edge.triple)] @ vectors[as_clause(other.triple)] >= SAME_WORDING
        return bool(alike) and edge.tail != other.head and edge.head != other.tail  # Else they are two steps.

    kept: list[Edge] = []
    for edge in sorted(edges, key=lambda edge: -edge.score):
        if not any(repeats(edge, other) for other in kept):
            kept.append(edge)
    return kept


class Places:
    """Where a term stands in each text, or else what stands there that is most like it."""

    def __init__(self, question: Question, vectors: Vectors) -> None:
        self._question = question
        self._vectors = vectors
        self._nearest = cache(self._find_nearest)

    def span(self, term: str, side: int) -> Span:
        """A term that no words resemble is about the text as a whole."""
        nearness, span = self._nearest(term, side)
        return span if nearness >= MENTIONED else (0, len(self._question.texts[side]))

    def reach(self, chain: Chain) -> float:
        """How near its start is to the first text, and its end to the second."""
        return self._nearest(chain.stops[0], 0)[0] + self._nearest(chain.stops[-1], 1)[0]

    def _find_nearest(self, term: str, side: int) -> tuple[float, Span]:
        concepts = self._question.sides[side]
        return max(
            ((float(self._vectors[term] @ self._vectors[c.name]), c.span) for c in concepts), default=(0, (0, 0))
        )


def _chains(edges: Sequence[Edge], start: Chain) -> Iterator[Chain]:
    """All that go on from `start`, along edges in either direction, without passing a concept twice."""
    for edge in edges if len(start.edges) < MAX_HOPS else ():
        for here, there in ((edge.head, edge.tail), (edge.tail, edge.head)):
            if start.stops[-1:] in ((), (here,)) and there not in start.stops and _is_peer(edge, start):
                longer = Chain((*(start.stops or [here]), there), (*start.edges, edge))
                yield longer
                yield from _chains(edges, longer)


def _is_peer(edge: Edge, chain: Chain) -> bool:
    return all(abs(edge.score - other.score) <= SCORE_GAP for other in chain.edges)
