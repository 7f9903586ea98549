"""The explainer's training examples and loss."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, TypeVar

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration

from kgservice.iteration import batched
from kgservice.models.reading import PAD, source_ids
from kgservice.text.clauses import as_clause, read_clause
from kgservice.training.corpus import Explained

Item = TypeVar("Item")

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


def decoded(
    network: T5ForConditionalGeneration, sources: list[list[int]], given: Tensor, visible: Tensor | None = None
) -> Tensor:
    """Return the decoder's last states. Shapes: given (batch, length); visible (batch, 1, length, length)."""
    read = network.encoder(input_ids=torch.tensor(sources, device=given.device)).last_hidden_state
    mask = None if visible is None else torch.where(visible, 0, -1e4).to(read.dtype)
    states: Tensor = network.decoder(
        input_ids=given, attention_mask=mask, encoder_hidden_states=read, use_cache=False
    ).last_hidden_state
    return states


def even_batches(items: Sequence[Item], length: Callable[[Item], int], size: int, random: Random) -> list[list[Item]]:
    by_length = defaultdict(list)
    for item in random.sample(items, len(items)):
        by_length[length(item)].append(item)
    batches = [batch for some in by_length.values() for batch in batched(some, size)]
    return random.sample(batches, len(batches))
