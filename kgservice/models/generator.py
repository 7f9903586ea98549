"""COMET's generator: beam search for the concepts that follow from a concept and a relation."""

import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kgservice.models.bundle import Bundle
from kgservice.models.runtime import converted, in_even_batches, load
from kgservice.vocabulary.relations import Direction

BEAM = 10
MAX_TOKENS = 6  # With the end token. Nineteen in twenty terms of CN-100k are shorter.
END = "<|endoftext|>"

Prompt = tuple[str, Direction]


class Guess(NamedTuple):
    term: str
    probability: float


def relation_token(direction: Direction) -> str:
    return f"<{direction.relation}{' reverse' * direction.inverse}>"


class Generator:
    def __init__(self, bundle: Bundle, device: str = "auto") -> None:
        def convert(folder: Path) -> None:
            from kgservice.models.conversion import convert_generator

            convert_generator(bundle, folder)

        self._model, self._tokenizer = load("Generator", converted(f"comet-{bundle.version}", convert), device)

    def __call__(self, prompts: Sequence[Prompt]) -> list[list[Guess]]:
        """Return the beam for each prompt, likeliest first."""
        terms = self._tokenizer.encode_batch([f" {term}" for term, _ in prompts])
        inputs = [
            [*term.tokens, relation_token(direction)] for term, (_, direction) in zip(terms, prompts, strict=True)
        ]
        return in_even_batches(self._search, inputs, size=32)

    def _search(self, batch: list[list[str]]) -> list[list[Guess]]:
        results = self._model.generate_batch(
            batch,
            static_prompt=[END],
            include_prompt_in_result=False,
            beam_size=BEAM,
            num_hypotheses=BEAM,
            length_penalty=0,
            min_length=1,
            max_length=MAX_TOKENS,
            return_scores=True,
            return_end_token=True,
        )
        return [
            [
                Guess(sys.intern(self._tokenizer.decoder.decode(tokens[:-1]).strip()), math.exp(score))
                for tokens, score in zip(result.sequences, result.scores, strict=True)
                if tokens[-1] == END  # Any other was cut off in mid-phrase.
            ]
            for result in results
        ]
