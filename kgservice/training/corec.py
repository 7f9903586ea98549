"""COREC-LM's training examples and loss."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer

from kgservice.evaluation.random_class import random_pairs
from kgservice.loaders.cn100k import Triple
from kgservice.models.corec import LABELS
from kgservice.models.networks import RelationClassifier
from kgservice.vocabulary.relations import RANDOM

BATCH_SIZE = 128
BATCHES_PER_SORT = 20
RANDOM_SHARE = 0.5  # Unrelated pairs for each related one, drawn afresh every epoch.


class Example(NamedTuple):
    tokens: list[int]
    labels: list[float]
    weight: float


class CorecTask:
    """Multi-label: binary cross-entropy over all the relations of a pair."""

    def __init__(self, base: Path, triples: Sequence[Triple]) -> None:
        self.network = RelationClassifier(base)
        self._tokenizer = AutoTokenizer.from_pretrained(base)
        self._triples = triples
        self._relations: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        mean = sum(triple.weight for triple in triples) / len(triples)
        for head, relation, tail, weight in triples:
            self._relations[head, tail][relation] = weight / mean

    def batches(self, random: Random) -> list[list[Example]]:
        count = round(RANDOM_SHARE * len(self._relations))
        unrelated = random_pairs(self._triples, count, random, related=self._relations)
        labelled = self._relations | {pair: {RANDOM: 1.0} for pair in unrelated}
        texts = [f"{head} {self._tokenizer.mask_token} {tail}" for head, tail in labelled]
        examples = [
            Example(tokens, [float(label in weights) for label in LABELS], max(weights.values()) ** 2)
            for tokens, weights in zip(self._tokenizer(texts)["input_ids"], labelled.values(), strict=True)
        ]
        random.shuffle(examples)
        # Sorting a stretch by length saves most of the padding, and keeps the order random enough.
        batches = []
        for start in range(0, len(examples), BATCH_SIZE * BATCHES_PER_SORT):
            stretch = sorted(examples[start : start + BATCH_SIZE * BATCHES_PER_SORT], key=lambda e: len(e.tokens))
            batches += [stretch[first : first + BATCH_SIZE] for first in range(0, len(stretch), BATCH_SIZE)]
        random.shuffle(batches)
        return batches

    def loss(self, batch: list[Example]) -> Tensor:
        device = self.network.head.weight.device
        rows = [torch.tensor(example.tokens) for example in batch]
        tokens = pad_sequence(rows, batch_first=True, padding_value=self._tokenizer.pad_token_id).to(device)
        logits = self.network(tokens, tokens != self._tokenizer.pad_token_id)
        labels = torch.tensor([example.labels for example in batch], device=device)
        weights = torch.tensor([[example.weight] for example in batch], device=device)
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, labels, weights) * len(LABELS)
