"""`kg train kagnet`: TransE, the language model, the graph module, and the blend of the last two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor

from kgservice import settings
from kgservice.engine import Engine
from kgservice.errors import InputError
from kgservice.files import digest, replacing
from kgservice.iteration import batched
from kgservice.models.sketch import Sketches
from kgservice.progress import notice, progress
from kgservice.qa.limits import question_problem
from kgservice.qa.model import Blend, KagNet, blended, read_graphs
from kgservice.qa.network import GraphModule, Parts
from kgservice.qa.schemas import Schema, schemas
from kgservice.qa.statements import StatementEncoder
from kgservice.qa.transe import TransE
from kgservice.qa.triples import Triples
from kgservice.qa.world import World
from kgservice.records import MultipleChoice
from kgservice.training.loop import Schedule, fit
from kgservice.training.statements import StatementTask, choice_loss
from kgservice.training.transe import TransETask

TRANSE = Schedule(epochs=3, rate=0)  # Neither has a pretrained layer for the rate to apply to.
GRAPH = Schedule(epochs=2, rate=0, new_rate=1.5e-3)
BATCH_SIZE = 32
BLEND_PULL = 1.0  # Towards an even blend, which matters only if there are few questions to fit it to.


class Case(NamedTuple):
    item: MultipleChoice
    statements: Tensor
    schemas: list[Schema]


@dataclass(frozen=True)
class GraphTask:
    network: GraphModule
    cases: Sequence[Case]
    world: World

    def batches(self, random: Random) -> list[list[Case]]:
        return [*batched(random.sample(self.cases, len(self.cases)), BATCH_SIZE)]

    def loss(self, batch: list[Case]) -> Tensor:
        items, statements, graphs = zip(*batch, strict=True)
        with torch.autocast(self.network.lengths.device.type, enabled=False):  # Small layers gain nothing from it.
            return choice_loss(read_graphs(self.network, statements, graphs, self.world.vectors).scores, items)


def train_kagnet(
    engine: Engine,
    statements: StatementEncoder,
    questions: tuple[Sequence[MultipleChoice], Sequence[MultipleChoice]],
    schedule: Schedule,
    checkpoint: Path,
    device: str,
) -> KagNet:
    """The questions are those to learn, and those that set the blend."""
    for item in (*questions[0], *questions[1]):
        if problem := question_problem(item) or statements.problem(item):
            raise InputError(f"{item.place}: {problem}.")
    graph = digest(engine.knowledge.facts, engine.knowledge.revision)
    notice("Training TransE.")
    torch.manual_seed(schedule.seed)
    embedding = TransETask(Triples.read(engine.connection, engine.blocklist), Sketches(engine.models.minilm))
    fit(embedding, replace(TRANSE, seed=schedule.seed), checkpoint.with_suffix(f".transe-{graph}.pt"), device)
    notice("Tuning the language model.")
    fit(StatementTask(statements, questions[0]), schedule, checkpoint, device)
    world = World.load(engine.knowledge, engine.blocklist, engine.models.minilm, embedding.network)
    train, dev = (cases(items, statements.to(device), world) for items in questions)
    notice("Training the graph module.")
    module = trained_module(
        train, world, embedding.network, Parts(), schedule.seed, checkpoint.with_suffix(f".graph-{graph}.pt"), device
    )
    model = KagNet(statements.cpu(), embedding.network, module, {})
    model.blend = fitted_blend(dev, language_scores(model, dev), graph_scores(module, dev, world))
    return model


def trained_module(
    train: Sequence[Case], world: World, transe: TransE, parts: Parts, seed: int, checkpoint: Path, device: str
) -> GraphModule:
    torch.manual_seed(seed)
    module = GraphModule(train[0].statements.shape[1], parts)
    module.start_from(transe)
    fit(GraphTask(module, train, world), replace(GRAPH, seed=seed), checkpoint, device)
    return module


def cases(
    items: Sequence[MultipleChoice], encoder: StatementEncoder, world: World, *, pruning: bool = True
) -> list[Case]:
    found = []
    vectors = _statement_vectors(items, encoder)
    with progress("Finding paths", len(items)) as advance:
        for item, statements in zip(items, vectors, strict=True):
            found.append(Case(item, statements, schemas(item, world, pruning=pruning)))
            advance(1)
    return found


def _statement_vectors(items: Sequence[MultipleChoice], encoder: StatementEncoder) -> list[Tensor]:
    """They take minutes, and so are kept, for a training that goes on and for evaluations.

    They go by the head's weights, which are the same before and after the adapters are rounded for the bundle.
    """
    name = digest(encoder.head.weight.half().tolist(), [(item.question, [*item.choices.values()]) for item in items])
    file = settings.cache() / "statements" / f"{name}.pt"
    if not file.exists():
        vectors: dict[int, Tensor] = {}
        with progress("Reading the questions", len(items)) as advance:
            for some in batched(
                sorted(range(len(items)), key=lambda place: len(encoder.row(items[place]))), BATCH_SIZE
            ):
                vectors.update(zip(some, encoder.read([items[place] for place in some]), strict=True))
                advance(len(some))
        with replacing(file) as draft:
            torch.save([vectors[place].half() for place in range(len(items))], draft)
    return list(torch.load(file))


def language_scores(model: KagNet, some: Sequence[Case]) -> Tensor:
    """Shape, as for `graph_scores`: (choices), for one question after another."""
    return model.language_scores(torch.cat([case.statements for case in some]).float())


@torch.no_grad()
def graph_scores(module: GraphModule, some: Sequence[Case], world: World) -> Tensor:
    batches = (zip(*batch, strict=True) for batch in batched(some, BATCH_SIZE))
    return torch.cat([read_graphs(module, vectors, graphs, world.vectors).scores for _, vectors, graphs in batches])


def fitted_blend(dev: Sequence[Case], language: Tensor, graph: Tensor) -> Blend:
    """On questions that neither part has seen, which also calibrates the probabilities."""

    def named(weights: np.ndarray) -> Blend:
        return dict(zip(("language", "graph"), weights.tolist(), strict=True))

    def loss(weights: np.ndarray) -> float:
        fit = choice_loss(blended(named(weights), language, graph), [case.item for case in dev])
        return float(len(dev) * fit + BLEND_PULL * np.square(weights - 0.5).sum())

    return named(minimize(loss, [0.5, 0.5], method="Nelder-Mead", bounds=[(0, None)] * 2).x.round(3))
