"""The retriever's training examples and loss."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from kgservice.iteration import batched
from kgservice.loaders.cn100k import Triple
from kgservice.models.retriever import Embed, term_logits
from kgservice.vocabulary.relations import DIRECTIONS, Direction

MAX_TERMS = 13_000  # In CN-100k, about those that occur twice.
HIDDEN = 768
BATCH_SIZE = 512
INPUT_DROPOUT = 0.05

Query = tuple[str, int]  # A term, and an index into DIRECTIONS.


class RetrieverTask:
    """A softmax over the known terms, with frozen vectors. Well-attested triples count for more."""

    def __init__(self, embed: Embed, triples: Sequence[Triple]) -> None:
        counts = Counter(term for triple in triples for term in (triple.head, triple.tail))
        self.terms = [term for term, _ in counts.most_common(MAX_TERMS)]
        column = {term: index for index, term in enumerate(self.terms)}
        mean = sum(triple.weight for triple in triples) / len(triples)
        self._answers: dict[Query, dict[int, float]] = defaultdict(dict)
        seen = torch.zeros(len(DIRECTIONS), len(self.terms))
        for head, relation, tail, weight in triples:
            for given, wanted, inverse in ((head, tail, False), (tail, head, True)):
                if wanted in column:
                    direction = DIRECTIONS.index(Direction(relation, inverse))
                    self._answers[given, direction][column[wanted]] = (weight / mean) ** 2
                    seen[direction, column[wanted]] += 1
        phrases = [*dict.fromkeys([*self.terms, *(term for term, _ in self._answers)])]
        self._row = {phrase: row for row, phrase in enumerate(phrases)}
        self._vectors = torch.from_numpy(np.array(embed(phrases)))
        self.network = _weights(self._vectors.shape[1], prior=torch.log(seen + 0.1))

    def batches(self, random: Random) -> list[list[Query]]:
        return list(batched(random.sample(list(self._answers), len(self._answers)), BATCH_SIZE))

    def loss(self, batch: list[Query]) -> Tensor:
        weights = dict(self.network.items())
        self._vectors = self._vectors.to(weights["prior"].device)
        given = nn.functional.dropout(self._vectors[[self._row[term] for term, _ in batch]], INPUT_DROPOUT)
        directions = [direction for _, direction in batch]
        logits: Tensor = term_logits(weights, given, directions, self._vectors[: len(self.terms)])
        answers = [(row, *answer) for row, query in enumerate(batch) for answer in self._answers[query].items()]
        rows, columns, attested = map(list, zip(*answers, strict=True))
        return -(logits.float().log_softmax(1)[rows, columns] * given.new_tensor(attested)).sum() / len(batch)


def _weights(width: int, prior: Tensor) -> nn.ParameterDict:
    random = torch.Generator().manual_seed(0)
    weights = nn.ParameterDict(
        {
            "first": torch.randn(width, HIDDEN, generator=random) / width**0.5,
            "direction": torch.randn(len(DIRECTIONS), HIDDEN, generator=random) / 2,
            "second": torch.randn(HIDDEN, HIDDEN, generator=random) / HIDDEN**0.5,
            "gate": torch.ones(len(DIRECTIONS), HIDDEN),
            "last": torch.zeros(HIDDEN, width),
            "likeness": torch.full((len(DIRECTIONS), width), 0.4),
            "prior": prior,
        }
    )
    weights["prior"].requires_grad_(False)
    return weights
