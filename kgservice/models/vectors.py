"""Phrase vectors, which steer forward chaining."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from kgservice.memo import BatchMemo
from kgservice.models.base import MINILM
from kgservice.models.runtime import TextEncoder, converted


class VectorSpace(Protocol):
    name: str
    related: float  # From this cosine, a chain goes on towards its target.
    same: float  # From this one, two phrases mean the same.

    def vectors(self, phrases: Iterable[str]) -> dict[str, np.ndarray]:
        """Return a unit vector for each phrase."""


class MiniLM:
    """Stands in for Numberbatch. benchmarks/similarity_thresholds.py derives its two thresholds."""

    name = "minilm"
    related = 0.7
    same = 0.9

    def __init__(self, device: str = "auto") -> None:
        def convert(folder: Path) -> None:
            from kgservice.models.conversion import convert_encoder

            convert_encoder(MINILM.folder, folder)

        self._encoder = TextEncoder(converted("minilm", convert), device)
        self._memo = BatchMemo(self._compute, capacity=100_000)

    def vectors(self, phrases: Iterable[str]) -> dict[str, np.ndarray]:
        return self._memo(phrases)

    def _compute(self, phrases: Sequence[str]) -> list[np.ndarray]:
        return [state / np.linalg.norm(state) for state in self._encoder.encode(phrases)]
