"""COMET: which concepts follow from a concept and a relation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from kgservice.memo import BatchMemo
from kgservice.models.bundle import Bundle
from kgservice.models.generator import BEAM, Generator, Guess, Prompt
from kgservice.models.minilm import MiniLM
from kgservice.models.retriever import Retriever
from kgservice.vocabulary.terms import lemma

Guesser = Callable[[Sequence[Prompt]], list[list[Guess]]]


class Comet:
    """A mixture of guessers, each with its share. The generator alone is the paper's model."""

    def __init__(self, *guessers: tuple[Guesser, float]) -> None:
        self._guessers = guessers
        self._memo = BatchMemo(self._compute, capacity=300_000)

    @classmethod
    def load(cls, bundle: Bundle, minilm: MiniLM, device: str = "auto") -> Self:
        share = bundle.options["retriever_share"]
        return cls((Generator(bundle, device), 1 - share), (Retriever(bundle, minilm.embed), share))

    def guesses(self, prompts: Iterable[Prompt]) -> dict[Prompt, list[Guess]]:
        """Return the ten likeliest terms for each prompt, best first. The prompt's own term is never one."""
        return self._memo(prompts)

    def _compute(self, prompts: Sequence[Prompt]) -> list[list[Guess]]:
        mixtures: list[dict[str, float]] = [defaultdict(float) for _ in prompts]
        for guesser, share in self._guessers:
            for mixture, guesses in zip(mixtures, guesser(prompts), strict=True):
                for term, probability in guesses:
                    mixture[term] += share * probability
        return [_best(mixture, lemma(given)) for mixture, (given, _) in zip(mixtures, prompts, strict=True)]


def _best(mixture: dict[str, float], given: str) -> list[Guess]:
    ranked = sorted(mixture, key=lambda term: (-mixture[term], term))
    return [Guess(term, mixture[term]) for term in ranked if lemma(term) != given][:BEAM]
