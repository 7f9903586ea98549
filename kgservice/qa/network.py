"""KagNet's graph module: a GCN over concepts, an LSTM over paths, and attention over paths and over pairs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from kgservice.qa import transe
from kgservice.qa.relations import COUNT
from kgservice.qa.schemas import MAX_STEPS, NO_STEP, Schema

ROLES = 5  # Whether a concept is the choice's, or the question's; its share of that text; if a phrase; its reach.
CONCEPT_WIDTH = 50
WIDTH = 128


@dataclass(frozen=True)
class Parts:
    """An ablation leaves one out."""

    gcn: bool = True
    pruning: bool = True
    path_attention: bool = True
    pair_attention: bool = True


class Graphs(NamedTuple):
    """Many schema graphs as one, with their concepts and pairs numbered through."""

    concepts: Tensor  # (concepts, TransE's width + ROLES)
    edges: Tensor  # (edges, 2), each in both directions
    stops: Tensor  # (paths, 4)
    relations: Tensor  # (paths, 3, 2 * COUNT)
    path_pairs: Tensor  # (paths)
    pair_ends: Tensor  # (pairs, 2)
    pair_choices: Tensor  # (pairs)

    @classmethod
    def of(cls, schemas: Sequence[Schema], vectors: np.ndarray) -> Self:
        firsts = np.cumsum([0, *(len(schema.concepts) for schema in schemas)])
        sizes = [len(schema.answers) * len(schema.questions) for schema in schemas]
        roles = np.zeros((firsts[-1], ROLES), np.float32)
        stops, inner, path_pairs, pair_ends = [], [], [], []
        for schema, first, first_pair, size in zip(schemas, firsts, np.cumsum([0, *sizes]), sizes, strict=False):
            for place, one in enumerate((*schema.answers, *schema.questions)):
                is_answer = place < len(schema.answers)
                reach = 0 if is_answer else schema.reach[place - len(schema.answers)]
                roles[first + place] = is_answer, not is_answer, one.share, " " in one.term, reach
            stops.append(np.where(schema.stops == NO_STEP, NO_STEP, schema.stops + first))
            inner.append(schema.inner + first)
            path_pairs.append(schema.pairs + first_pair)
            answer, question = np.divmod(np.arange(size), max(1, len(schema.questions)))
            pair_ends.append(np.column_stack([answer, question + len(schema.answers)]) + first)
        walked = np.concatenate(stops)
        steps = np.stack([walked[:, :-1], walked[:, 1:]], 2)[walked[:, 1:] != NO_STEP]
        edges = np.unique(np.concatenate([steps, steps[:, ::-1], *inner]) @ [firsts[-1], 1])
        bits = np.concatenate([schema.relations for schema in schemas])[..., None] >> np.arange(2 * COUNT) & 1
        arrays = (
            np.hstack([vectors[np.concatenate([schema.concepts for schema in schemas])], roles]),
            np.column_stack(np.divmod(edges, max(1, firsts[-1]))),
            walked,
            bits.astype(np.float32),
            np.concatenate(path_pairs),
            np.concatenate(pair_ends),
            np.repeat(np.arange(len(schemas)), sizes),
        )
        return cls._make(map(torch.from_numpy, arrays))


class Reading(NamedTuple):
    scores: Tensor  # (choices)
    pair_attention: Tensor  # (pairs), which sum to 1 for a choice
    path_attention: Tensor  # (paths), which sum to 1 for a pair


class GraphModule(nn.Module):
    """The names in the comments are the paper's.

    The statement vector `s` is the mean over a question's choices. A choice's own would give away the language
    model's verdict, which is nearly always right on the questions that it was tuned on, and the paths would go unread.
    """

    def __init__(self, statement_width: int, parts: Parts) -> None:
        super().__init__()
        self.parts = parts
        widths = [transe.WIDTH + ROLES, transe.WIDTH, CONCEPT_WIDTH]
        self.own = nn.ModuleList(map(nn.Linear, widths, widths[1:]))
        self.around = nn.ModuleList(nn.Linear(*two, bias=False) for two in pairwise(widths))
        self.relations = nn.Linear(2 * COUNT, transe.WIDTH, bias=False)
        self.lstm = nn.LSTM(2 * CONCEPT_WIDTH + transe.WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.lengths = nn.Parameter(torch.randn(MAX_STEPS + 1, WIDTH) / 2)  # The first stands in for no path.
        # Attention starts on short paths. From an even start, the few that matter are lost among the many.
        self.shortness = nn.Parameter(torch.tensor([-1.5, 1.5, 0.0, -1.0]))
        self.statement = nn.Sequential(
            nn.LayerNorm(statement_width), nn.Dropout(0.2), nn.Linear(statement_width, WIDTH), nn.Tanh()
        )
        self.pair = _mlp(WIDTH + 2 * CONCEPT_WIDTH + transe.WIDTH + 2 * ROLES, WIDTH)
        self.path_query = nn.Linear(WIDTH, WIDTH, bias=False)
        self.pair_query = nn.Linear(WIDTH, 2 * WIDTH)
        self.verdict = _mlp(2 * WIDTH + MAX_STEPS + 1, 1)

    @torch.no_grad()
    def start_from(self, embeddings: transe.TransE) -> None:
        steps = nn.functional.normalize(embeddings.relations) * transe.WIDTH**0.5 / 2
        self.relations.weight.copy_(torch.cat([steps, -steps]).T)

    def forward(self, graphs: Graphs, statements: Tensor) -> Reading:
        """Shape: statements (choices, width)."""
        graphs = Graphs._make(part.to(statements.device) for part in graphs)
        concepts, s = self._convolved(graphs), self.statement(statements)[graphs.pair_choices]
        answer, question = graphs.concepts[graphs.pair_ends, : transe.WIDTH].unbind(1)
        alike = answer * question * transe.WIDTH**0.5
        roles = 4 * graphs.concepts[graphs.pair_ends, transe.WIDTH :].flatten(1)
        pairs = self.pair(torch.cat([s, concepts[graphs.pair_ends].flatten(1), alike, roles], 1))  # T
        lengths = (graphs.stops[:, 1:] != NO_STEP).sum(1)
        paths = self._encoded(graphs, concepts, lengths) + self.lengths[lengths]

        interest = _match(self.path_query(pairs)[graphs.path_pairs], paths) + self.shortness[lengths]
        path_attention = _softmax(interest * self.parts.path_attention, graphs.path_pairs, len(pairs))  # Alpha
        linked = _sums(paths * path_attention[:, None], graphs.path_pairs, len(pairs))  # R
        shortest = torch.zeros_like(graphs.pair_choices)
        shortest.scatter_reduce_(0, graphs.path_pairs, lengths, "amin", include_self=False)
        linked = linked + self.lengths[0] * (shortest == 0)[:, None]

        both = torch.cat([linked, pairs], 1)
        interest = _match(self.pair_query(s), both) + self.shortness[shortest]
        pair_attention = _softmax(interest * self.parts.pair_attention, graphs.pair_choices, len(statements))  # Beta
        whole = _sums(both * pair_attention[:, None], graphs.pair_choices, len(statements))  # g
        # Attention averages, and so forgets how many pairs are linked.
        counts = _sums(nn.functional.one_hot(shortest, MAX_STEPS + 1), graphs.pair_choices, len(statements))
        return Reading(self.verdict(torch.cat([whole, 2 * counts.log1p()], 1))[:, 0], pair_attention, path_attention)

    def _convolved(self, graphs: Graphs) -> Tensor:
        states = graphs.concepts * torch.tensor([transe.WIDTH**0.5 / 2] * transe.WIDTH + [2] * ROLES).to(
            graphs.concepts
        )
        near, far = graphs.edges.T
        degrees = torch.bincount(near, minlength=len(states)).clamp(min=1)[:, None]
        for own, around in zip(self.own, self.around, strict=True):
            neighbours = _sums(around(states)[far], near, len(states)) / degrees if self.parts.gcn else 0
            states = torch.tanh(own(states) + neighbours)
        return states

    def _encoded(self, graphs: Graphs, concepts: Tensor, lengths: Tensor) -> Tensor:
        """Paths of one length at a time, which need no padding."""
        encoded = torch.zeros(len(graphs.stops), WIDTH, device=concepts.device)
        for length in range(1, MAX_STEPS + 1):
            if (chosen := lengths == length).any():
                stops, relations = concepts[graphs.stops[chosen, : length + 1]], graphs.relations[chosen, :length]
                _, (last, _) = self.lstm(torch.cat([stops[:, :-1], self.relations(relations), stops[:, 1:]], 2))
                encoded[chosen] = torch.cat([*last], 1).float()
        return encoded


def _mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.GELU(), nn.Linear(WIDTH, outputs))


def _match(queries: Tensor, keys: Tensor) -> Tensor:
    return (queries * keys).sum(1) / math.sqrt(keys.shape[1])


def _sums(values: Tensor, groups: Tensor, count: int) -> Tensor:
    return torch.zeros(count, *values.shape[1:], device=values.device).index_add(0, groups, values.float())


def _softmax(values: Tensor, groups: Tensor, count: int) -> Tensor:
    highest = torch.full((count,), -torch.inf, device=values.device).scatter_reduce(
        0, groups, values.detach().float(), "amax"
    )
    weights = (values - highest[groups]).exp()
    return weights / _sums(weights, groups, count)[groups]
