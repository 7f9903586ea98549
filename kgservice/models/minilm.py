"""all-MiniLM-L6-v2 as it was published: vectors for phrases and sentences."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from kgservice.memo import BatchMemo
from kgservice.models.base import MINILM
from kgservice.models.runtime import TextEncoder, converted


class MiniLM:
    """It also stands in for Numberbatch; benchmarks/similarity_thresholds.py derives its two thresholds."""

    name = "minilm"
    related = 0.72
    same = 0.93

    def __init__(self, device: str = "auto") -> None:
        def convert(folder: Path) -> None:
            from kgservice.models.conversion import convert_encoder

            convert_encoder(MINILM.folder, folder)

        self.encoder = TextEncoder(converted("minilm", convert), device)
        self._memo = BatchMemo(self.embed, capacity=100_000)

    def vectors(self, phrases: Iterable[str]) -> dict[str, np.ndarray]:
        return self._memo(phrases)

    def embed(self, texts: Sequence[str]) -> list[np.ndarray]:
        """Return unit vectors, without remembering them."""
        return [state / np.linalg.norm(state) for state in self.encoder.encode(texts)]
