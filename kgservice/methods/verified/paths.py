"""From a pair's verified edges to a few different paths, each tied to a place in both texts."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from kgservice.methods.base import Question
from kgservice.methods.chaining import MAX_HOPS
from kgservice.records import Edge, Path, Span
from kgservice.text.clauses import as_clause
from kgservice.vocabulary.terms import lemma

SAME_WORDING = 0.85  # MiniLM's cosine between two clauses.
MENTIONED = 0.4  # The same, between a term and a concept of a text.

Vectors = Mapping[str, np.ndarray]


class Chain(NamedTuple):
    stops: tuple[str, ...]
    edges: tuple[Edge, ...]

    def turned(self) -> "Chain":
        return Chain(self.stops[::-1], self.edges[::-1])


def phrases(question: Question, edges: Sequence[Edge]) -> Iterator[str]:
    """All that `paths` needs a vector for."""
    if edges:
        yield from (concept.name for side in question.sides for concept in side)
        yield from (phrase for edge in edges for phrase in (edge.head, edge.tail, as_clause(edge.triple)))


def paths(question: Question, edges: Sequence[Edge], vectors: Vectors) -> list[Path]:
    """A path scores what its weakest edge does."""
    places = Places(question, vectors)
    chains = [places.oriented(Chain((edge.head, edge.tail), (edge,))) for edge in distinct(edges, vectors)]
    while joint := next(_joints(chains, places), None):
        one, other, joined = joint
        chains = [joined if chain is one else chain for chain in chains if chain is not other]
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

    def span(self, term: str, side: int) -> Span:
        """A term that no words resemble is about the text as a whole."""
        nearness, span = self._nearest(term, side)
        return span if nearness >= MENTIONED else (0, len(self._question.texts[side]))

    def reach(self, chain: Chain) -> float:
        """How near its start is to the first text, and its end to the second."""
        return self._nearest(chain.stops[0], 0)[0] + self._nearest(chain.stops[-1], 1)[0]

    def oriented(self, chain: Chain) -> Chain:
        return max(chain, chain.turned(), key=self.reach)

    def _nearest(self, term: str, side: int) -> tuple[float, Span]:
        concepts = self._question.sides[side]
        return max(
            ((float(self._vectors[term] @ self._vectors[c.name]), c.span) for c in concepts), default=(0, (0, 0))
        )


def _joints(chains: Sequence[Chain], places: Places) -> Iterator[tuple[Chain, Chain, Chain]]:
    """Two chains that share an end join if together they reach from text to text better than either does."""
    for one, other in combinations(chains, 2):
        for first in (one, one.turned()):
            for second in (other, other.turned()):
                stops = (*first.stops, *second.stops[1:])
                if first.stops[-1] == second.stops[0] and len(set(stops)) == len(stops) <= MAX_HOPS + 1:
                    joined = places.oriented(Chain(stops, (*first.edges, *second.edges)))
                    if places.reach(joined) > max(places.reach(one), places.reach(other)):
                        yield one, other, joined
