"""From the verifier's verdicts to one calibrated probability that a candidate is useful."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kgservice.models.minilm import MiniLM
from kgservice.models.verifier import Case, Verifier
from kgservice.text.clauses import as_clause

CERTAIN = 4.0  # Log-odds.
EVEN_ODDS = 0.5


class Evidence(NamedTuple):
    true: float  # Log-odds, as the next is.
    helps: float
    related: float  # The logarithm of the probability that the texts belong together.
    texts_alike: float  # Cosines.
    near_both: float


def gather(cases: Sequence[Case], verifier: Verifier, minilm: MiniLM) -> list[list[Evidence]]:
    vectors = minilm.vectors(text for texts, triples in cases for text in (*texts, *map(as_clause, triples)))
    return [
        [
            Evidence(
                float(true),
                float(helps),
                float(-np.logaddexp(0, -related)),
                float(vectors[texts[0]] @ vectors[texts[1]]),
                float(min(vectors[as_clause(triple)] @ vectors[text] for text in texts)),
            )
            for triple, (true, helps, related) in zip(triples, verdicts, strict=True)
        ]
        for (texts, triples), verdicts in zip(cases, verifier.verdicts(cases), strict=True)
    ]


def probability(evidence: Evidence, calibration: Mapping[str, Sequence[float]]) -> float:
    """An edge is useful if the texts belong together, and it is true, and it helps.

    The last two are logistic models: their weights, and then their intercept.
    """
    odds = [np.dot(calibration[part], (*evidence, 1)) for part in ("true", "helps")]
    return float(np.exp(evidence.related) * np.prod(1 / (1 + np.exp(-np.array(odds)))))


def vouched_probability(evidence: Evidence, calibration: Mapping[str, Sequence[float]]) -> float:
    """For a user's own fact between the texts, whose field the verifier does not know."""
    return max(EVEN_ODDS, probability(evidence._replace(true=max(evidence.true, CERTAIN), related=0), calibration))
