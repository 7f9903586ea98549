"""Multihop paths by forward chaining with COMET (Becker et al., 2021, section 3.2)."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kgservice.methods.base import Link, Wanted, rank
from kgservice.models.comet import Comet
from kgservice.records import Edge, Path, rounded
from kgservice.text.concepts import Concept
from kgservice.text.language import English
from kgservice.vectors.space import VectorSpace
from kgservice.vocabulary.relations import DIRECTIONS, Direction, PhraseType
from kgservice.vocabulary.terms import lemma, normalise

MAX_HOPS = 3


class Stop(NamedTuple):
    term: str
    type: PhraseType


class Step(NamedTuple):
    direction: Direction
    term: str
    probability: float
    arrives: bool  # Whether it means the same as the goal.


class Chain(NamedTuple):
    """A path under way from one concept of a link towards the other."""

    asked: int  # Which link it belongs to.
    goal: Concept
    stops: tuple[Stop, ...]
    edges: tuple[Edge, ...] = ()

    @property
    def score(self) -> float:
        """It can only fall from here."""
        return math.prod(edge.score for edge in self.edges)

    @property
    def heading(self) -> tuple[Stop, str]:
        return self.stops[-1], self.goal.name


class ForwardChaining:
    """Generates from both ends of a link, and follows the guesses that come near the other end.

    All chains advance one hop together, so that the generator gets large batches. Once a link has a
    path, longer ones are not sought; nor is a chain followed that is too unlikely to be returned.
    """

    def __init__(self, comet: Comet, space: VectorSpace, english: English) -> None:
        self._comet = comet
        self._space = space
        self._english = english

    def paths(self, wanted: Wanted) -> list[list[Path]]:
        found: list[list[Path]] = [[] for _ in wanted]
        chains = [
            Chain(asked, goal, (Stop(start.name, start.type),))
            for asked, (_, link) in enumerate(wanted)
            for start, goal in (link, link[::-1])
        ]
        for _ in range(MAX_HOPS):
            steps = self._steps({chain.heading for chain in chains})
            types = self._english.phrase_types(step.term for options in steps.values() for step in options)
            longer = []
            for chain in chains:
                question, link = wanted[chain.asked]
                for step in steps[chain.heading]:
                    extended = _extend(chain, step, types[step.term])
                    if extended is None or not question.admits(extended.edges[-1]):
                        continue
                    if step.arrives:
                        found[chain.asked].append(_path(link, extended))
                    else:
                        longer.append(extended)
            rank(wanted, found)
            chains = [
                chain
                for chain in longer
                if not found[chain.asked] and chain.score >= wanted[chain.asked][0].ranking.floor
            ]
        return found

    def _steps(self, headings: set[tuple[Stop, str]]) -> dict[tuple[Stop, str], list[Step]]:
        """For each stop and goal, the guesses that are similar enough to the goal to go on with."""
        options = self._options({stop for stop, _ in headings})
        terms = {step.term for steps in options.values() for step in steps} | {goal for _, goal in headings}
        vectors = self._space.vectors(sorted(terms))
        matrices = {stop: np.array([vectors[step.term] for step in steps]) for stop, steps in options.items()}
        lemmas = {stop: np.array([lemma(step.term) for step in steps], object) for stop, steps in options.items()}
        near: dict[tuple[Stop, str], list[Step]] = {heading: [] for heading in headings}
        for stop, goal in headings:
            if options[stop]:
                # A form of the goal itself arrives even if it has no vector.
                similarities = np.where(lemmas[stop] == lemma(goal), 1, matrices[stop] @ vectors[goal])
                near[stop, goal] = [
                    options[stop][index]._replace(arrives=similarities[index] >= self._space.same)
                    for index in np.flatnonzero(similarities >= self._space.related)
                ]
        return near

    def _options(self, stops: Iterable[Stop]) -> dict[Stop, list[Step]]:
        directions = {stop: list(_directions(stop)) for stop in sorted(stops)}
        guesses = self._comet.guesses((stop.term, way) for stop, ways in directions.items() for way in ways)
        return {
            stop: [
                Step(way, term, guess.probability, arrives=False)
                for way in ways
                for guess in guesses[stop.term, way]
                if (term := normalise(guess.term))
            ]
            for stop, ways in directions.items()
        }


def _directions(stop: Stop) -> Iterator[Direction]:
    return (direction for direction in DIRECTIONS if stop.type in direction.inputs)


def _extend(chain: Chain, step: Step, phrase_type: PhraseType | None) -> Chain | None:
    """Return the chain with one more step, unless that fails the PoS filter or goes in a circle."""
    # The goal's type was seen in its sentence, which beats a guess from the bare phrase.
    term, kind = (chain.goal.name, chain.goal.type) if step.arrives else (step.term, phrase_type)
    if kind is None or kind not in step.direction.outputs:
        return None
    if any(lemma(term) == lemma(stop.term) for stop in chain.stops):
        return None
    here = chain.stops[-1].term
    head, tail = (term, here) if step.direction.inverse else (here, term)
    edge = Edge(head, step.direction.relation, tail, rounded(step.probability), "comet")
    return chain._replace(stops=(*chain.stops, Stop(term, kind)), edges=(*chain.edges, edge))


def _path(link: Link, chain: Chain) -> Path:
    return link.path(chain.edges if chain.goal == link.target else chain.edges[::-1])
