"""TransE's examples and loss."""

from random import Random

import numpy as np
import torch
from torch import Tensor

from kgservice.iteration import batched
from kgservice.models.sketch import Sketches
from kgservice.qa.transe import CHUNK, TransE
from kgservice.qa.triples import Triples

BATCH_SIZE = 1024
MARGIN = 1.0


class TransETask:
    def __init__(self, triples: Triples, sketches: Sketches) -> None:
        self.network = TransE()
        self._rows = triples.merged
        self._sketches = torch.cat([torch.from_numpy(sketches(some)).half() for some in batched(triples.terms, CHUNK)])

    def batches(self, random: Random) -> list[np.ndarray]:
        shuffled = np.random.default_rng(random.getrandbits(32)).permutation(self._rows)
        return np.array_split(shuffled, -(-len(shuffled) // BATCH_SIZE))

    def loss(self, batch: np.ndarray) -> Tensor:
        """A false triple has an end of the batch's next one."""
        device = self.network.relations.device
        head, tail = (self.network(self._sketches[ends].float().to(device)) for ends in (batch[:, 0], batch[:, 2]))
        moved = head + self.network.relations[batch[:, 1]]
        true = (moved - tail).norm(dim=1)
        false = torch.stack([moved - tail.roll(1, 0), moved - head + head.roll(1, 0) - tail]).norm(dim=2)
        return torch.relu(MARGIN + true - false).mean()
