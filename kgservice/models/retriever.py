"""COMET's retriever: it picks among the terms of the training data, and cannot invent one."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kgservice.models.bundle import Bundle
from kgservice.models.generator import BEAM, Guess, Prompt
from kgservice.models.runtime import converted
from kgservice.vocabulary.relations import DIRECTIONS

PREFIX = "retriever."

Embed = Callable[[Sequence[str]], list[np.ndarray]]


def term_logits(weights: Mapping[str, Any], given: Any, directions: Any, terms: Any) -> Any:
    """Score every known term for each prompt. It takes tensors in training, and arrays afterwards.

    Shapes: given (prompts, width); directions (prompts); terms (terms, width); result (prompts, terms).
    """
    scaled = given * given.shape[1] ** 0.5
    hidden = (scaled @ weights["first"] + weights["direction"][directions]).clip(min=0)
    hidden = (hidden @ weights["second"] * weights["gate"][directions]).clip(min=0)
    query = hidden @ weights["last"] + scaled * weights["likeness"][directions]
    return query @ terms.T + weights["prior"][directions]


class Retriever:
    def __init__(self, bundle: Bundle, embed: Embed) -> None:
        self._embed = embed
        self._weights = bundle.read_arrays(PREFIX)
        self._terms: list[str] = self._weights.pop("terms").tolist()

        def convert(folder: Path) -> None:
            np.save(folder / "terms.npy", embed(self._terms))

        self._vectors = np.load(converted(f"retriever-{bundle.version}", convert) / "terms.npy")

    def __call__(self, prompts: Sequence[Prompt]) -> list[list[Guess]]:
        wanted: dict[str, list[Prompt]] = {}
        for prompt in prompts:
            wanted.setdefault(prompt[0], []).append(prompt)
        found: dict[Prompt, list[Guess]] = {}
        for its_prompts, vector in zip(wanted.values(), self._embed(list(wanted)), strict=True):
            # All directions, whichever are wanted: a matrix product rounds differently with its shape.
            logits = term_logits(self._weights, vector[None], np.arange(len(DIRECTIONS)), self._vectors)
            found |= {prompt: self._likeliest(logits[DIRECTIONS.index(prompt[1])]) for prompt in its_prompts}
        return [found[prompt] for prompt in prompts]

    def _likeliest(self, logits: np.ndarray) -> list[Guess]:
        odds = np.exp(logits - logits.max())
        best = np.argpartition(-odds, min(2 * BEAM, len(odds) - 1))[: 2 * BEAM]
        total = odds.sum()
        return [Guess(self._terms[index], float(odds[index] / total)) for index in best]
