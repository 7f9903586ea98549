"""Rough MiniLM vectors at a hundredth of the cost: the mean of what it gives each token alone."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kgservice.models.minilm import MiniLM
from kgservice.models.runtime import converted


class Sketches:
    def __init__(self, minilm: MiniLM) -> None:
        self._tokenizer = minilm.encoder.tokenizer

        def convert(folder: Path) -> None:
            start, end = self._tokenizer.encode("").ids
            tokens = [[start, token, end] for token in range(self._tokenizer.get_vocab_size())]
            states = np.array(minilm.encoder.encode_tokens(tokens))
            np.save(folder / "tokens.npy", states - states.mean(0))

        self._table = np.load(converted("minilm-tokens", convert) / "tokens.npy", mmap_mode="r")

    def __call__(self, phrases: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each phrase."""
        sums = np.zeros((len(phrases), self._table.shape[1]), np.float32)
        table = np.asarray(self._table)
        for row, encoding in enumerate(self._tokenizer.encode_batch_fast(list(phrases), add_special_tokens=False)):
            table[encoding.ids].sum(0, out=sums[row])
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-9))
