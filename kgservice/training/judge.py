"""The judge's training examples and loss."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import softplus

from kgservice.iteration import batched
from kgservice.loaders.cn100k import Triple
from kgservice.models.judge import Judge

BATCH_SIZE = 512


class JudgeTask:
    """False triples take a head, tail or relation from another of the batch. Together they weigh as the true."""

    def __init__(self, base: Path, triples: Sequence[Triple]) -> None:
        self.network = Judge(base, sorted({triple.relation for triple in triples}))
        self._triples = triples

    def batches(self, random: Random) -> list[list[Triple]]:
        return list(batched(random.sample(self._triples, len(self._triples)), BATCH_SIZE))

    def loss(self, batch: list[Triple]) -> Tensor:
        heads = self.network.through_each_relation(self.network.terms([triple.head for triple in batch]))
        tails = self.network.terms([triple.tail for triple in batch])
        relations = torch.tensor([self.network.relations.index(t.relation) for t in batch], device=tails.device)
        rows = torch.arange(len(batch), device=tails.device)
        other_tails = heads[rows, relations] @ tails.T
        other_heads = torch.stack([(heads[rows.roll(shift), relations] * tails).sum(1) for shift in range(1, 5)])
        other_relations = (heads * tails[:, None]).sum(2)[:, relations][relations[:, None] != relations]
        false = sum(
            softplus(logits).sum() / max(1, logits.numel()) for logits in (other_tails, other_heads, other_relations)
        )
        return softplus(-other_tails.diagonal()).mean() + false / 3
