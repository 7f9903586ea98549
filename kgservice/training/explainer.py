"""The explainer's training examples and loss."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration

from kgservice.models.reading import PAD, source_ids
from kgservice.text.clauses import as_clause, read_clause
from kgservice.training.corpus import Explained
from kgservice.training.loop import even_batches
from kgservice.training.t5 import decoded

BATCH_SIZE = 16
START = PAD  # T5's decoder starts from its padding token.


class Example(NamedTuple):
    source: list[int]
    clauses: list[list[int]]


class ExplainerTask:
    """It learns to write one clause. A pair's clauses share a row, where each sees only itself and the texts."""

    def __init__(self, network: T5ForConditionalGeneration, tokenizer: Tokenizer, pairs: Sequence[Explained]) -> None:
        self.network = network
        self._examples = [
            Example(source_ids(tokenizer, texts), clauses)
            for texts, triples in pairs
            if (clauses := [tokenizer.encode(as_clause(t)).ids for t in triples if read_clause(as_clause(t)) == t])
        ]

    def batches(self, random: Random) -> list[list[Example]]:
        return even_batches(self._examples, lambda example: len(example.source), BATCH_SIZE, random)

    def loss(self, batch: list[Example]) -> Tensor:
        rows = [
            torch.tensor(
                [
                    (given, wanted, owner)
                    for owner, clause in enumerate(example.clauses, 1)
                    for given, wanted in zip([START, *clause], clause, strict=False)
                ]
            )
            for example in batch
        ]
        given, wanted, owners = pad_sequence(rows, batch_first=True).to(self.network.device).unbind(2)
        visible = (owners[:, :, None] == owners[:, None, :]).tril()[:, None]
        states = decoded(self.network, [example.source for example in batch], given, visible)
        return torch.nn.functional.cross_entropy(self.network.lm_head(states[owners > 0]).float(), wanted[owners > 0])
