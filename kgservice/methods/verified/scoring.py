"""From the verifier's two verdicts to one calibrated probability that a candidate is useful."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kgservice.models.minilm import MiniLM
from kgservice.models.verifier import Case, Verifier
from kgservice.text.clauses import as_clause

CERTAIN = 4.0  # Log-odds that a user's own fact is true. The verifier cannot know their field better than they do.


class Evidence(NamedTuple):
    true: float  # Log-odds, as the next is.
    helps: float
    texts_alike: float  # Cosines, which tell unrelated texts better than the verifier does alone.
    near_both: float


def gather(cases: Sequence[Case], verifier: Verifier, minilm: MiniLM) -> list[list[Evidence]]:
    vectors = minilm.vectors(text for texts, triples in cases for text in (*texts, *map(as_clause, triples)))
    return [
        [
            Evidence(
                float(true),
                float(helps),
                float(vectors[texts[0]] @ vectors[texts[1]]),
                float(min(vectors[as_clause(triple)] @ vectors[text] for text in texts)),
            )
            for triple, (true, helps) in zip(triples, verdicts, strict=True)
        ]
        for (texts, triples), verdicts in zip(cases, verifier.verdicts(cases), strict=True)
    ]


def probability(evidence: Evidence, calibration: Mapping[str, Sequence[float]]) -> float:
    """An edge is useful if it is true and helps. Each is a logistic model: its weights, and then its intercept."""
    odds = [np.dot(calibration[part], (*evidence, 1)) for part in ("true", "helps")]
    return float(np.prod(1 / (1 + np.exp(-np.array(odds)))))
