"""What the rest of the product asks of a vector space."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np


class VectorSpace(Protocol):
    name: str
    related: float  # From this cosine, a chain goes on towards its goal.
    same: float  # From this one, two phrases mean the same.

    def vectors(self, phrases: Iterable[str]) -> dict[str, np.ndarray]:
        """Return a unit vector for each phrase, or zeros for one that is unknown."""


def unit(vector: np.ndarray) -> np.ndarray:
    length = np.linalg.norm(vector)
    return vector / length if length else vector
