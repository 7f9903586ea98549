"""Fine-tuning KagNet's language model on the questions alone."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgservice.qa.statements import StatementEncoder
from kgservice.records import MultipleChoice
from kgservice.training.loop import even_batches

BATCH_SIZE = 16
LENGTH_STEP = 4

Example = tuple[Tensor, MultipleChoice]


class StatementTask:
    def __init__(self, network: StatementEncoder, items: Sequence[MultipleChoice]) -> None:
        self.network = network
        self._examples = [(network.row(item), item) for item in items]

    def batches(self, random: Random) -> list[list[Example]]:
        return even_batches(self._examples, lambda example: len(example[0]) // LENGTH_STEP, BATCH_SIZE, random)

    def loss(self, batch: list[Example]) -> Tensor:
        rows, items = zip(*batch, strict=True)
        return choice_loss(self.network.head(self.network(rows))[:, 0], items)


def choice_loss(scores: Tensor, items: Sequence[MultipleChoice]) -> Tensor:
    """Shape: scores (choices), for one question after another."""
    table = pad_sequence([*scores.float().split([len(item.choices) for item in items])], True, -torch.inf)
    wanted = torch.tensor([[*item.choices].index(item.key or "") for item in items], device=scores.device)
    return torch.nn.functional.cross_entropy(table, wanted)
