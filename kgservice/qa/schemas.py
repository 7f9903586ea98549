"""A schema graph for each choice: the best paths between its concepts and the question's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kgservice.qa.grounding import MAX_ANSWER_CONCEPTS, MAX_QUESTION_CONCEPTS, Mention, mentions
from kgservice.qa.world import World
from kgservice.records import MultipleChoice

MAX_STEPS = 3
NO_STEP = -1
LEAST_PLAUSIBLE = 0.15  # The paper's threshold for the product of a path's steps.
FEW_PATHS = 3  # A pair with fewer keeps them, however implausible.
PATHS_FOR_A_PAIR = 4
PATHS_FOR_A_CHOICE = 24


@dataclass(frozen=True)
class Schema:
    """Its concepts are numbered from 0: the choice's, then the question's, and then those on the way."""

    answers: Sequence[Mention]
    questions: Sequence[Mention]
    concepts: np.ndarray  # Their numbers in the world.
    reach: np.ndarray  # For each of the question's, the share of all choices that it has an edge to.
    stops: np.ndarray  # Of each path, from the choice to the question, filled with NO_STEP. Shape: (paths, 4).
    relations: np.ndarray  # Of each step, as bits. Shape: (paths, 3).
    inner: np.ndarray  # The edges among the choice's concepts, and among the question's. Shape: (edges, 2).

    @property
    def lengths(self) -> np.ndarray:
        return np.asarray((self.stops[:, 1:] != NO_STEP).sum(1))

    @property
    def pairs(self) -> np.ndarray:
        """Each path's pair of concepts. Pairs are numbered through the question's concepts, and then the choice's."""
        ends = self.stops[np.arange(len(self.stops)), self.lengths]
        return np.asarray(self.stops[:, 0] * len(self.questions) + ends - len(self.answers))

    def without(self, paths: np.ndarray) -> Self:
        return replace(self, stops=np.delete(self.stops, paths, 0), relations=np.delete(self.relations, paths, 0))


def schemas(item: MultipleChoice, world: World, *, pruning: bool = True) -> list[Schema]:
    """All choices share one search. Without `pruning`, TransE has no say in which paths are kept."""
    asked = mentions(item.question, world.numbers, MAX_QUESTION_CONCEPTS)
    offered = [mentions(choice, world.numbers, MAX_ANSWER_CONCEPTS) for choice in item.choices.values()]
    sources, targets = (
        sorted({world.numbers[one.term] for some in side for one in some}) for side in (offered, [asked])
    )
    steps = _best_paths(world, sources, targets, pruning)
    graph, taken = world.adjacency, steps != NO_STEP
    stops = np.where(np.column_stack([taken[:, 0], taken]), graph.stops(steps), NO_STEP)
    relations, ends = np.where(taken, graph.relations[steps], 0), stops[np.arange(len(stops)), taken.sum(1)]
    among_answers, among_questions = (graph.stops(graph.between(side, side)) for side in (sources, targets))
    direct = stops[taken.sum(1) == 1]
    linked = [set(direct[_within(direct[:, 0], [world.numbers[one.term] for one in some[:1]]), 1]) for some in offered]

    def schema(answers: list[Mention]) -> Schema:
        words = {word for one in answers for word in one.term.split()}
        questions = [one for one in asked if words.isdisjoint(one.term.split())]
        ours, theirs = ([world.numbers[one.term] for one in side] for side in (answers, questions))
        chosen = np.flatnonzero(_within(stops[:, 0], ours) & _within(ends, theirs))[:PATHS_FOR_A_CHOICE]
        inner = np.concatenate(
            [edges[_within(edges, side).all(1)] for edges, side in ((among_answers, ours), (among_questions, theirs))]
        )
        places = {NO_STEP: NO_STEP}
        local = [
            np.array([places.setdefault(number, len(places) - 1) for number in some.ravel().tolist()], int).reshape(
                some.shape
            )
            for some in (np.array([*ours, *theirs]), stops[chosen], inner)
        ]
        reach = np.array([sum(concept in some for some in linked) for concept in theirs]) / len(linked)
        return Schema(answers, questions, np.array([*places][1:], int), reach, local[1], relations[chosen], local[2])

    return [*map(schema, offered)]


def _best_paths(world: World, sources: list[int], targets: list[int], pruning: bool) -> np.ndarray:
    """The shortest first, and of those, each pair's best before any pair's second. Shape: (paths, 3)."""
    graph, found = world.adjacency, world.adjacency.paths(sources, targets)
    steps = np.concatenate([np.pad(p, [(0, 0), (0, MAX_STEPS - p.shape[1])], constant_values=NO_STEP) for p in found])
    lengths = np.concatenate([np.full(len(some), some.shape[1]) for some in found])
    plausibility = (
        np.concatenate([graph.plausibility[some].prod(1) for some in found]) if pruning else np.ones(len(steps))
    )
    starts = np.searchsorted(sources, graph.near[steps[:, 0]])
    pairs = starts * len(targets) + np.searchsorted(targets, np.concatenate([graph.far[some[:, -1]] for some in found]))
    kept = np.flatnonzero((plausibility >= LEAST_PLAUSIBLE) | (np.bincount(pairs)[pairs] < FEW_PATHS))
    kept = kept[
        np.argsort(pairs[kept] * (MAX_STEPS + 1) + lengths[kept] - plausibility[kept].astype(float), kind="stable")
    ]
    ranks = np.arange(len(kept)) - np.searchsorted(pairs[kept], pairs[kept])
    kept, ranks = kept[ranks < PATHS_FOR_A_PAIR], ranks[ranks < PATHS_FOR_A_PAIR]
    return np.asarray(steps[kept[np.lexsort([-plausibility[kept], ranks, lengths[kept]])]])


def _within(numbers: np.ndarray, few: list[int]) -> np.ndarray:
    """For a handful, it is ten times as fast as `np.isin`."""
    return np.asarray((numbers[..., None] == np.array(few, int)).any(-1))
