"""The verifier's training examples and loss, and its calibration."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration

from kgservice.evaluation.report import Row, percent
from kgservice.files import digest
from kgservice.methods.verified.scoring import Evidence, probability
from kgservice.models.reading import PAD, source_ids
from kgservice.models.verifier import FALSE, HELPS, NO_HELP, RELATED, TRUE, UNRELATED, script
from kgservice.records import Mark, Texts
from kgservice.training.corpus import Marked
from kgservice.training.loop import even_batches
from kgservice.training.t5 import decoded

BATCH_SIZE = 8
IGNORED = -100
FIRST_PULL, LATER_PULL = 0.5, 30  # Towards no calibration, and towards an earlier one.
UNCALIBRATED = {"true": [1, 0, 0, 0, 0, 0], "helps": [0, 1, 0, 0, 0, 0]}


class Example(NamedTuple):
    source: list[int]
    given: list[int]
    wanted: list[int]


class VerifierTask:
    """Only the verdicts are taught. What it reads always says "true yes", so no mark gives another away."""

    def __init__(
        self,
        network: T5ForConditionalGeneration,
        tokenizer: Tokenizer,
        pairs: Sequence[Marked],
        *,
        varied: bool,
    ) -> None:
        self.network = network
        true, false, helps, no_help, related, unrelated = (
            tokenizer.token_to_id(word) or 0 for word in (TRUE, FALSE, HELPS, NO_HELP, RELATED, UNRELATED)
        )
        answers = {Mark.USEFUL: [true, helps], Mark.TRUE: [true, no_help], Mark.FALSE: [false, IGNORED]}
        # A review sheet would teach that whatever is true helps.
        if not any(Mark.TRUE in pair.marks for pair in pairs):
            answers[Mark.USEFUL] = [true, IGNORED]
        strangers = _mismatched(pairs) if varied else []
        self._examples = [Example(source_ids(tokenizer, texts), [PAD], [unrelated]) for texts in strangers]
        for texts, triples, marks, _ in pairs:
            ids, places = script(tokenizer, triples)
            wanted = [related if varied and Mark.USEFUL in marks else IGNORED, *[IGNORED] * (len(ids) - 1)]
            for place, mark in zip(places, marks, strict=True):
                if mark is not None:
                    wanted[place : place + 2] = answers[mark]
            self._examples.append(Example(source_ids(tokenizer, texts), [PAD, *ids[:-1]], wanted))

    def batches(self, random: Random) -> list[list[Example]]:
        return even_batches(self._examples, lambda example: len(example.source), BATCH_SIZE, random)

    def loss(self, batch: list[Example]) -> Tensor:
        given, wanted = (
            pad_sequence([*map(torch.tensor, rows)], batch_first=True, padding_value=padding).to(self.network.device)
            for rows, padding in (([e.given for e in batch], PAD), ([e.wanted for e in batch], IGNORED))
        )
        states = decoded(self.network, [example.source for example in batch], given)
        taught = wanted != IGNORED
        return torch.nn.functional.cross_entropy(self.network.lm_head(states[taught]).float(), wanted[taught])


def _mismatched(pairs: Sequence[Marked]) -> list[Texts]:
    """Texts of different pairs, which need no marker. Those of a like length tend to be of a like kind."""
    explained = sorted((pair.texts for pair in pairs if pair.useful), key=lambda texts: len("".join(texts)))
    return [
        (one[0], other[1])
        for one, other in zip(explained[::2], explained[1::2], strict=False)
        if set(one).isdisjoint(other)
    ]


def calibrates(pair: Marked) -> bool:
    """One pair in six is never trained on."""
    return int(digest(pair.texts), 16) % 6 == 0


def calibrated(seen: Sequence[tuple[Evidence, Mark]], start: Mapping[str, Sequence[float]]) -> dict[str, list[float]]:
    """Fit both logistic models. They are drawn towards `start`, so that a few marks move them only a little."""
    true = [(evidence, mark != Mark.FALSE) for evidence, mark in seen]
    helps = [(evidence, mark == Mark.USEFUL) for evidence, mark in seen if mark != Mark.FALSE]
    pull = FIRST_PULL if start == UNCALIBRATED else LATER_PULL
    both_kinds = len({holds for _, holds in helps}) > 1
    return {
        "true": _logistic(true, start["true"], pull),
        "helps": _logistic(helps if both_kinds else [], start["helps"], pull),
    }


def by_threshold(seen: Sequence[tuple[Evidence, Mark]], calibration: Mapping[str, Sequence[float]]) -> list[Row]:
    """What each `--min-score` lets through, in percent."""
    scored = [(probability(evidence, calibration), mark) for evidence, mark in seen]
    rows: list[Row] = []
    for threshold in (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        marks = [mark for score, mark in scored if score >= threshold]
        shares = {mark.name.lower(): percent(marks.count(mark), len(marks)) for mark in (Mark.USEFUL, Mark.FALSE)}
        rows.append({"min_score": threshold, "edges": len(marks), **shares})
    return rows


def _logistic(cases: Sequence[tuple[Evidence, bool]], start: Sequence[float], pull: float) -> list[float]:
    signed = np.array([np.array([*evidence, 1]) * (1 if holds else -1) for evidence, holds in cases]).reshape(
        -1, len(start)
    )

    def loss(weights: np.ndarray) -> float:
        return float(np.logaddexp(0, -signed @ weights).sum() + pull * np.square(weights - start).sum())

    return [round(float(weight), 3) for weight in minimize(loss, start).x]
