"""Bilinear AVG (Li et al., 2016): whether a triple is true. It serves only to score COMET."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from kgservice.loaders.cn100k import Triple
from kgservice.models.bundle import Bundle
from kgservice.models.networks import with_differences

WIDTH = 150


class Judge(nn.Module):
    """A term is the mean of its tokens' vectors, which start as the base model's."""

    def __init__(self, base: Path, relations: Sequence[str]) -> None:
        super().__init__()
        self.relations = list(relations)
        self._tokenizer = AutoTokenizer.from_pretrained(base)
        vectors = AutoModel.from_pretrained(base).get_input_embeddings().weight.detach()
        self.encoder = nn.EmbeddingBag.from_pretrained((vectors - vectors.mean(0)) / vectors.std(), freeze=False)
        # Only differences from these starting values are stored, so they must be the same everywhere.
        start = np.random.RandomState(0).normal(scale=0.5 / vectors.shape[1] ** 0.5, size=(vectors.shape[1], WIDTH))
        self.projection = nn.Parameter(torch.tensor(start, dtype=torch.float32))
        self.bias = nn.Parameter(torch.zeros(WIDTH))
        self.matrices = nn.Parameter(torch.eye(WIDTH).repeat(1, len(relations)) / 4)

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        arrays = bundle.read_arrays()
        return with_differences(cls(bundle.base.folder, arrays.pop("relations").tolist()), arrays)

    def terms(self, terms: Sequence[str]) -> Tensor:
        tokens = self._tokenizer(list(terms), add_special_tokens=False)["input_ids"]
        flat, starts = (
            torch.tensor(numbers, device=self.bias.device)
            for numbers in ([token for some in tokens for token in some], [0, *accumulate(map(len, tokens[:-1]))])
        )
        means = nn.functional.dropout(self.encoder(flat, starts), 0.2, self.training)
        return torch.tanh(means @ self.projection + self.bias)

    def through_each_relation(self, heads: Tensor) -> Tensor:
        """Shapes: heads (batch, WIDTH); result (batch, relations, WIDTH). Its product with a tail is a logit."""
        return (heads @ self.matrices).view(-1, len(self.relations), WIDTH)

    @torch.no_grad()
    def accepts(self, triples: Sequence[Triple]) -> list[bool]:
        """At a probability of 0.5, as in COMET's paper."""
        heads = self.through_each_relation(self.terms([triple.head for triple in triples]))
        logits = (heads * self.terms([triple.tail for triple in triples])[:, None]).sum(2)
        return [
            triple.relation in self.relations and bool(row[self.relations.index(triple.relation)] > 0)
            for triple, row in zip(triples, logits, strict=True)
        ]
