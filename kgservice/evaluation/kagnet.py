"""`kg evaluate kagnet`: what the graph adds, the ablations, and whether the explanations are faithful."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor

from kgservice.engine import Engine
from kgservice.evaluation.report import Report, Row, Table
from kgservice.evaluation.uncertainty import Resampling, Sample
from kgservice.loaders.questions import InHouseSplit
from kgservice.methods.direct import THRESHOLD
from kgservice.models.bundle import Bundle
from kgservice.models.corec import LABELS, Corec
from kgservice.models.networks import torch_device
from kgservice.qa.model import Blend, KagNet, attention, blended, read_graphs
from kgservice.qa.network import GraphModule, Parts
from kgservice.qa.relations import COUNT, merged
from kgservice.qa.schemas import NO_STEP, Schema
from kgservice.qa.world import World
from kgservice.training.kagnet import Case, cases, fitted_blend, graph_scores, language_scores, trained_module
from kgservice.vocabulary.relations import CN13

SEEDS = 3
PATHS_REMOVED = 3
ABLATIONS = {
    "no GCN": Parts(gcn=False),
    "no pruning": Parts(pruning=False),
    "no path attention": Parts(path_attention=False),
    "no pair attention": Parts(pair_attention=False),
}
KINDS = {
    "all": "",
    "negated": r"\b(not|no|never|nothing|nobody|none|without|cannot)\b|n't\b",
    "comparative": r"\b(more|most|less|least|than|better|best|worse|worst|(bigg|larg|small|high|fast|quick|easi)est)\b",
}
PUBLISHED = (
    "On the test part, Lin et al. (2019) give 53.26 for BERT-base and 56.19 with KagNet, and 55.84 and 57.16 for "
    "BERT-large. Later work gives 68.69 and 69.01 for RoBERTa-large."
)


@dataclass(frozen=True)
class KagNetEvaluation:
    engine: Engine
    bundle: Bundle
    split: InHouseSplit
    part: str  # "dev" or "test"
    seed: int

    def report(self, *, ablations: bool) -> Report:
        self.engine.knowledge.with_facts("KagNet")
        right = self._right(self._model.graph, self._cases, self._model.blend)
        tables = [
            Table("accuracy", f"Accuracy on the in-house {self.part} part", self._by_kind(right), PUBLISHED),
            Table(
                "faithfulness",
                f"How far the chosen answer's logit moves without {PATHS_REMOVED} of its paths",
                [self._faithfulness()],
                decimals=3,
            ),
            Table(
                "predicted_edges",
                "COREC-LM's edges for pairs of concepts that have no kept path",
                [self._predicted_edges(right)],
            ),
        ]
        if ablations:
            note = "Each graph module is trained anew, and blended on dev. A gain is over the language model alone."
            tables.append(Table("ablations", "Ablations", list(self._ablations()), note))
        headline: Row = {"accuracy": round(_mean(right), 2), "without_graph": round(_mean(self._alone), 2)}
        return Report("KagNet", tables, self.split.files, self.seed, headline, {"kagnet": self.bundle.version})

    @cached_property
    def _model(self) -> KagNet:
        return KagNet.load(self.bundle, torch_device(self.engine.models.device))

    @cached_property
    def _world(self) -> World:
        return World.load(self.engine.knowledge, self.engine.blocklist, self.engine.models.minilm, self._model.transe)

    @cached_property
    def _cases(self) -> list[Case]:
        return self._read(self.part, pruning=True)

    @cached_property
    def _alone(self) -> Sample:
        return _marked(self._cases, language_scores(self._model, self._cases))

    def _read(self, part: str, *, pruning: bool) -> list[Case]:
        return cases(getattr(self.split, part), self._model.statements, self._world, pruning=pruning)

    def _right(self, module: GraphModule, some: Sequence[Case], blend: Blend) -> Sample:
        return _marked(
            some, blended(blend, language_scores(self._model, some), graph_scores(module, some, self._world))
        )

    def _compared(self, names: tuple[str, str], first: Sample, second: Sample) -> Row:
        """On the questions of `first`. The gain is the second figure less the first."""
        resampling, second = Resampling(self.seed), {number: second[number] for number in first}
        test = resampling.paired(second, first)
        figures = dict(zip(names, map(resampling.estimate, (first, second)), strict=True))
        return {"questions": len(first), **figures, "gain": test["difference"], "p": test["p"]}

    def _by_kind(self, right: Sample) -> list[Row]:
        def alone(pattern: str) -> Sample:
            return {
                n: mark for n, mark in self._alone.items() if re.search(pattern, self._cases[n].item.question.lower())
            }

        names = "language_model", "with_graph"
        return [{"kind": kind, **self._compared(names, alone(pattern), right)} for kind, pattern in KINDS.items()]

    @torch.no_grad()
    def _faithfulness(self) -> Row:
        model, random = self._model, np.random.default_rng(self.seed)
        moved: dict[int, list[float]] = {}
        for number, case in enumerate(self._cases):
            reading = read_graphs(model.graph, [case.statements], [case.schemas], self._world.vectors)
            chosen = int(blended(model.blend, language_scores(model, [case]), reading.scores).argmax())
            shares = attention(reading, case.schemas, chosen)[1]
            if len(shares) > PATHS_REMOVED:
                orders = random.permutation(len(shares)), np.argsort(-shares)
                cut = [[case.schemas[chosen].without(order[:PATHS_REMOVED])] for order in orders]
                mean = case.statements.float().mean(0, keepdim=True)
                scores = read_graphs(model.graph, [mean, mean], cut, self._world.vectors).scores
                moved[number] = (model.blend["graph"] * (scores - reading.scores[chosen]).abs()).tolist()
        at_random, attended = ({number: (both[side], 1.0) for number, both in moved.items()} for side in (0, 1))
        return self._compared(("random_paths", "most_attended"), at_random, attended)

    def _predicted_edges(self, right: Sample) -> Row:
        corec = self.engine.models.corec
        changed = [
            case._replace(schemas=[_with_predictions(one, corec) for one in case.schemas]) for case in self._cases
        ]
        before = {
            number: right[number]
            for number, (one, other) in enumerate(zip(self._cases, changed, strict=True))
            if any(len(old.stops) < len(new.stops) for old, new in zip(one.schemas, other.schemas, strict=True))
        }
        after = self._right(self._model.graph, changed, self._model.blend)
        return self._compared(("facts_only", "with_predictions"), before, after)

    def _ablations(self) -> Iterator[Row]:
        data = {
            pruning: [self._read(part, pruning=pruning) for part in ("train", "dev", self.part)]
            for pruning in (True, False)
        }

        def trained(parts: Parts, seed: int) -> Sample:
            train, dev, scored = data[parts.pruning]
            with TemporaryDirectory() as folder:
                device = torch_device(self.engine.models.device)
                module = trained_module(
                    train, self._world, self._model.transe, parts, seed, Path(folder, "graph.pt"), device
                )
            blend = fitted_blend(dev, language_scores(self._model, dev), graph_scores(module, dev, self._world))
            return self._right(module, scored, blend)

        runs = {f"seed {seed}": trained(Parts(), seed) for seed in range(self.seed, self.seed + SEEDS)}
        mean = {number: (float(np.mean([run[number][0] for run in runs.values()])), 1.0) for number in self._alone}
        others = {name: trained(parts, self.seed) for name, parts in ABLATIONS.items()}
        for name, right in {f"mean of {SEEDS} seeds": mean, **runs, **others}.items():
            yield {"model": name, **self._compared(("no_graph", "accuracy"), self._alone, right)}


def _marked(some: Sequence[Case], scores: Tensor) -> Sample:
    chosen = (int(part.argmax()) for part in scores.split([len(case.schemas) for case in some]))
    return {
        number: (100.0 * ([*item.choices][choice] == item.key), 1.0)
        for number, ((item, _, _), choice) in enumerate(zip(some, chosen, strict=True))
    }


def _mean(sample: Sample) -> float:
    return float(np.mean([mark for mark, _ in sample.values()]))


def _with_predictions(schema: Schema, corec: Corec) -> Schema:
    """Add a path of one step for each unlinked pair between which COREC-LM is sure of a relation."""
    pairs = product(enumerate(schema.answers), enumerate(schema.questions, len(schema.answers)))
    linked = set(schema.pairs.tolist())
    unlinked = {
        (start, end): (answer.written, question.written)
        for number, ((start, answer), (end, question)) in enumerate(pairs)
        if number not in linked
    }
    scores = corec.scores(ends for both in unlinked.values() for ends in (both, both[::-1]))
    stops, relations = [*schema.stops], [*schema.relations]
    for (start, end), both in unlinked.items():
        if bits := {
            1 << (merged(relation) + shift) % (2 * COUNT)
            for shift, ends in ((0, both), (COUNT, both[::-1]))
            for relation, score in zip(LABELS, scores[ends], strict=True)
            if relation in CN13 and score >= THRESHOLD
        }:
            stops.append([start, end, NO_STEP, NO_STEP])
            relations.append([sum(bits), 0, 0])
    return replace(schema, stops=np.array(stops), relations=np.array(relations)) if stops else schema
