"""COREC-LM: which relations hold between two concepts."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from kgservice.memo import BatchMemo
from kgservice.models.bundle import Bundle
from kgservice.models.runtime import TextEncoder, converted
from kgservice.vocabulary.relations import CN13, RANDOM

LABELS = (*CN13, RANDOM)

Ends = tuple[str, str]


class Corec:
    labels: Sequence[str] = LABELS

    def __init__(self, bundle: Bundle, device: str = "auto") -> None:
        def convert(folder: Path) -> None:
            from kgservice.models.conversion import convert_classifier

            convert_classifier(bundle, folder)

        folder = converted(f"corec-{bundle.version}", convert)
        self._encoder = TextEncoder(folder, device)
        with np.load(folder / "head.npz") as head:
            self._mask, self._weight, self._bias = str(head["mask"]), head["weight"], head["bias"]
        self._memo = BatchMemo(self._compute, capacity=200_000)

    def scores(self, pairs: Iterable[Ends]) -> dict[Ends, np.ndarray]:
        """Return a probability for each of `LABELS`, for each (head, tail). They need not sum to one."""
        return self._memo(pairs)

    def _compute(self, pairs: Sequence[Ends]) -> list[np.ndarray]:
        states = self._encoder.encode([f"{head} {self._mask} {tail}" for head, tail in pairs])
        # Row by row, because a matrix product rounds differently with the size of the batch.
        return [1 / (1 + np.exp(-(self._weight @ state + self._bias))) for state in states]
