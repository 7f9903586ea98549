"""KagNet's three networks, and how a bundle holds them."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from kgservice.models.adapted import set_weights
from kgservice.models.bundle import Bundle
from kgservice.qa.network import GraphModule, Graphs, Parts, Reading
from kgservice.qa.schemas import Schema
from kgservice.qa.statements import StatementEncoder
from kgservice.qa.transe import TransE

Blend = Mapping[str, float]  # The weights of the `language` model's score and of the `graph` module's.


class KagNet(nn.Module):
    def __init__(self, statements: StatementEncoder, transe: TransE, graph: GraphModule, blend: Blend) -> None:
        super().__init__()
        self.statements, self.transe, self.graph, self.blend = statements, transe, graph, blend

    @classmethod
    def load(cls, bundle: Bundle, device: str) -> Self:
        """The graph module is small, and stays on the CPU with the graph."""
        statements = StatementEncoder(bundle.base.folder, device)
        model = cls(statements, TransE(), GraphModule(statements.width, Parts()), bundle.options["blend"])
        set_weights(model, bundle.read_arrays())
        statements.to(device)
        return model.eval()

    @torch.no_grad()
    def language_scores(self, statements: Tensor) -> Tensor:
        return statements @ self.statements.head.weight[0].cpu()


def read_graphs(
    module: GraphModule, statements: Sequence[Tensor], schemas: Sequence[Sequence[Schema]], vectors: np.ndarray
) -> Reading:
    """For some questions: the statement vectors and the schemas of their choices."""
    means = torch.cat([some.float().mean(0).expand(len(some), -1) for some in statements])
    graphs = Graphs.of([schema for some in schemas for schema in some], vectors)
    reading: Reading = module(graphs, means.to(module.lengths.device))
    return reading


def blended(blend: Blend, language: Tensor, graph: Tensor) -> Tensor:
    """The choices' logits."""
    return blend["language"] * language + blend["graph"] * graph


def attention(reading: Reading, schemas: Sequence[Schema], choice: int) -> tuple[np.ndarray, np.ndarray]:
    """For one question's choice: the share of each pair of concepts, and that of each path."""
    pairs = reading.pair_attention.split([len(one.answers) * len(one.questions) for one in schemas])[choice].numpy()
    paths = reading.path_attention.split([len(one.stops) for one in schemas])[choice].numpy()
    return pairs, paths * pairs[schemas[choice].pairs]
