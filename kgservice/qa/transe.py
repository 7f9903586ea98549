"""TransE (Bordes et al., 2013) over a projection of MiniLM's token vectors, so that any concept has an embedding."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, normalize

from kgservice.iteration import batched
from kgservice.models.sketch import Sketches
from kgservice.qa.relations import BOTH_WAYS, COUNT

SKETCH_WIDTH, WIDTH = 384, 100
CHUNK = 50_000


class TransE(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.projection = nn.Linear(SKETCH_WIDTH, WIDTH, bias=False)
        nn.init.orthogonal_(self.projection.weight)
        self.relations = nn.Parameter(torch.randn(COUNT, WIDTH) / WIDTH)

    def forward(self, sketches: Tensor) -> Tensor:
        return normalize(self.projection(sketches).float(), dim=-1)

    @torch.no_grad()
    def embed(self, terms: Sequence[str], sketches: Sketches) -> np.ndarray:
        parts = [self(torch.from_numpy(sketches(some))).half().numpy() for some in batched(terms, CHUNK)]
        return np.concatenate([np.empty((0, WIDTH), np.float16), *parts])

    @torch.no_grad()
    def plausibility(self, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """From 0 to 1, for each merged triple: how well its relation points from its head to its tail."""
        scores = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), CHUNK):
            head, relation, tail = rows[start : start + CHUNK].T
            step = torch.from_numpy(vectors[tail]).float() - torch.from_numpy(vectors[head])
            cosines = cosine_similarity(self.relations[torch.from_numpy(relation)], step).numpy()
            scores[start : start + CHUNK] = (1 + np.where(relation < BOTH_WAYS, abs(cosines), cosines)) / 2
        return scores
