"""COMET's training examples and loss."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import AutoTokenizer

from kgservice.loaders.cn100k import Triple
from kgservice.models.networks import TailGenerator
from kgservice.vocabulary.relations import DIRECTIONS, Direction

MAX_TERM_TOKENS = 10
ROW_LENGTH = 48
ROWS_PER_BATCH = 16
IGNORED = -100


class Example(NamedTuple):
    tokens: list[int]  # The head, the relation and the tail.
    targets: list[int]  # What follows each token, as an index into the writable tokens.
    attested: float


Row = list[Example]


class CometTask:
    """Each triple is taught in both directions.

    Examples average six tokens, so several are packed into a row, each seeing only itself and the
    row's start token. That wastes next to nothing on padding.
    """

    def __init__(self, base: Path, triples: Sequence[Triple]) -> None:
        tokenizer = AutoTokenizer.from_pretrained(base)
        terms = sorted({term for triple in triples for term in (triple.head, triple.tail)})
        tokens = dict(zip(terms, tokenizer([f" {term}" for term in terms])["input_ids"], strict=True))
        self._end: int = tokenizer.eos_token_id
        self.writable = [self._end, *sorted({token for ids in tokens.values() for token in ids})]
        self.network = TailGenerator(base, self.writable)

        target = {token: index for index, token in enumerate(self.writable)}
        first_relation = self.network.decoder.wte.num_embeddings
        weights = [triple.weight for triple in triples]
        mean, spread = statistics.fmean(weights), statistics.pstdev(weights) or 1.0
        self._examples = []
        for head, relation, tail, weight in triples:
            if max(len(tokens[head]), len(tokens[tail])) > MAX_TERM_TOKENS:
                continue
            for given, wanted, inverse in ((head, tail, False), (tail, head, True)):
                relation_token = first_relation + DIRECTIONS.index(Direction(relation, inverse))
                targets = [target[token] for token in (*tokens[wanted], self._end)]
                self._examples.append(
                    Example(
                        [*tokens[given], relation_token, *tokens[wanted]],
                        [IGNORED] * len(tokens[given]) + targets,
                        (weight - mean) / spread,
                    )
                )

    def batches(self, random: Random) -> list[list[Row]]:
        rows: list[Row] = []
        room: list[int] = []
        for example in random.sample(self._examples, len(self._examples)):
            recent = range(max(0, len(rows) - 8), len(rows))
            index = next((index for index in recent if room[index] >= len(example.tokens)), len(rows))
            if index == len(rows):
                rows.append([])
                room.append(ROW_LENGTH - 1)
            rows[index].append(example)
            room[index] -= len(example.tokens)
        return [rows[start : start + ROWS_PER_BATCH] for start in range(0, len(rows), ROWS_PER_BATCH)]

    def loss(self, batch: list[Row]) -> Tensor:
        device = self.network.relations.device
        tokens, targets, attested, positions, owners = (
            torch.tensor(column, device=device) for column in zip(*map(self._columns, batch), strict=True)
        )
        same_example = (owners[:, :, None] == owners[:, None, :]) | (owners[:, None, :] == 0)
        states = self.network(tokens, attested, positions, same_example.tril()[:, None])
        taught = targets != IGNORED
        return torch.nn.functional.cross_entropy(self.network.logits(states[taught]), targets[taught])

    def _columns(self, row: Row) -> list[tuple[float, ...]]:
        cells = [(self._end, IGNORED, 0.0, 0, 0)]
        for owner, example in enumerate(row, 1):
            for position, (token, target) in enumerate(zip(example.tokens, example.targets, strict=True), 1):
                cells.append((token, target, example.attested, position, owner))
        cells += [(self._end, IGNORED, 0.0, 0, -1)] * (ROW_LENGTH - len(cells))
        return list(zip(*cells, strict=True))
