"""`kg answer`: the likeliest choice, and the pairs and paths that had the most attention."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch

from kgservice.graph.connection import Connection
from kgservice.lookups.edges import Neighbourhood, known_edges
from kgservice.lookups.paths import stored_path
from kgservice.qa.limits import question_problem
from kgservice.qa.model import KagNet, attention, blended, read_graphs
from kgservice.qa.relations import UNSEARCHED
from kgservice.qa.schemas import NO_STEP, Schema, schemas
from kgservice.qa.world import World
from kgservice.records import Answer, AttendedPair, MultipleChoice, Path, Statement, rounded
from kgservice.vocabulary.blocklist import Blocklist

LEAST_ATTENTION = 0.01  # What has less explains nothing.


class Answerer:
    def __init__(self, model: KagNet, world: World, connection: Connection, blocklist: Blocklist) -> None:
        self._model = model
        self._world = world
        self._connection = connection
        self._blocklist = blocklist

    @torch.no_grad()
    def answer(self, item: MultipleChoice, top: int) -> Answer:
        """One at a time, so that a question's answer depends on no other."""
        blank = Answer(id=item.id, question=item.question, choices=item.choices, key=item.key)
        if problem := question_problem(item) or self._model.statements.problem(item):
            return replace(blank, error=f"{item.place}: {problem}" if item.place else problem)
        model, labels = self._model, [*item.choices]
        [statements], graphs = model.statements.read([item]), schemas(item, self._world)
        language = model.language_scores(statements)
        reading = read_graphs(model.graph, [statements], [graphs], self._world.vectors)
        probabilities = blended(model.blend, language, reading.scores).softmax(0)
        chosen = int(probabilities.argmax())
        pairs, paths = attention(reading, graphs, chosen)
        return replace(
            blank,
            answer=labels[chosen],
            probabilities=dict(zip(labels, map(rounded, probabilities.tolist()), strict=True)),
            without_graph=labels[int(language.argmax())],
            pairs=[_pair(graphs[chosen], pair, share) for pair, share in _most(pairs, top)],
            paths=[*filter(None, (self._path(graphs[chosen], path, share) for path, share in _most(paths, top)))],
        )

    def _path(self, schema: Schema, path: int, share: float) -> Path | None:
        """From the question to the answer, over the stored edges themselves."""
        stops = [stop for stop in schema.stops[path, ::-1] if stop != NO_STEP]
        edges = [self._edge(*step) for step in pairwise(self._world.terms[schema.concepts[stop]] for stop in stops)]
        ends = _pair(schema, schema.pairs[path], share)
        return (
            stored_path(share, filter(None, edges), ends.question_concept, ends.answer_concept) if all(edges) else None
        )

    def _edge(self, near: str, far: str) -> Statement | None:
        known = known_edges(Neighbourhood(self._connection).hops([near], towards=[far]), self._blocklist)
        return next((edge for edge in known if edge.relation not in UNSEARCHED), None)


def _most(shares: np.ndarray, top: int) -> Iterator[tuple[int, float]]:
    best = np.argsort(-shares, kind="stable")[:top]
    return ((int(place), float(shares[place])) for place in best if shares[place] >= LEAST_ATTENTION)


def _pair(schema: Schema, pair: int, share: float) -> AttendedPair:
    answer, question = divmod(pair, len(schema.questions))
    return AttendedPair(schema.questions[question].written, schema.answers[answer].written, rounded(share))
