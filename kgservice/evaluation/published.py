"""The figures of Becker et al. (2021). Those of its table 1 that its text rounds are rounded here too."""

from collections.abc import Sequence
from typing import TypeVar

Figure = TypeVar("Figure")

_ALL = ("corec", "comet", "co-nnect", "static", "static-replaced")
_MARKED = ("corec", "comet", "static", "static-replaced")


def _by_method(methods: Sequence[str], *figures: Figure) -> dict[str, Figure]:
    return dict(zip(methods, figures, strict=True))


# Section 3.1. With RANDOM, the paper says only that F1 is 7 points lower.
COREC_F1 = {"CN-13": 86.0, "CN-13 + RANDOM": 79.0, "CN-100k": 76.5, "CN-100k + RANDOM": 69.5}
COREC_PRECISION = {"CN-13": 88.2, "CN-100k": 90.1}
COMET = {
    "CN-13": {"hits_at_1": 23.5, "hits_at_10": 65.9, "judged_true": 96.3},
    "CN-100k": {"hits_at_1": 25.0, "hits_at_10": 65.3, "judged_true": 92.3},
}
# These are from COMET's own paper (Bosselut et al., 2019), on all of CN-100k.
NOVELTY = {"novel_triples": 59.25, "novel_tails": 3.75}
JUDGE_ACCURACY = 92.5

# Tables 1 and 4, by data set.
CONCEPT_PAIRS = {"ikat": 60_294, "arc": 21_898}
LINKED: dict[str, dict[str, int | None]] = {
    "ikat": _by_method(_ALL, 22_000, 3_660, 24_000, 50_000, 50_000),
    "arc": _by_method(_ALL, 10_000, 2_000, None, 15_000, 15_000),
}
HOPS: dict[str, dict[str, float | None]] = {
    "ikat": _by_method(_ALL, 1.0, 1.4, None, 2.1, 2.1),
    "arc": _by_method(_ALL, 1.0, 1.5, None, 2.1, 2.1),
}
_COMMONEST = {"corec": "AtLocation, HasProperty, IsA", "comet": "IsA, HasA, Causes"}
RELATIONS = {
    "ikat": _COMMONEST | {"static": "RelatedTo 71, HasContext 8"},
    "arc": _COMMONEST | {"static": "RelatedTo 72, HasContext 8"},
}
REPLACED = {"ikat": {"RelatedTo": 43.4, "HasContext": 46.2}, "arc": {"RelatedTo": 70.7, "HasContext": 37.0}}

# Table 2, by data set and measure.
MARKS: dict[str, dict[str, dict[str, float]]] = {
    "ikat": {
        "linked": _by_method(_MARKED, 74, 64, 88, 88),
        "relevance +2": _by_method(_MARKED, 70, 50, 36, 40),
        "relevance +1": _by_method(_MARKED, 19, 27, 22, 24),
        "relevance 0": _by_method(_MARKED, 8, 18, 27, 21),
        "relevance -1": _by_method(_MARKED, 3, 5, 10, 10),
        "relevance -2": _by_method(_MARKED, 0, 0, 5, 5),
        "best": _by_method(_MARKED, 65, 64, 28, 34),
        "needless": {"comet": 100},
        "misleading": {"comet": 50},
        "important": {"comet": 30},
    },
    "arc": {
        "linked": _by_method(_MARKED, 78, 60, 76, 76),
        "relevance +2": _by_method(_MARKED, 63, 49, 30, 34),
        "relevance +1": _by_method(_MARKED, 25, 28, 28, 32),
        "relevance 0": _by_method(_MARKED, 8, 9, 29, 22),
        "relevance -1": _by_method(_MARKED, 2, 6, 4, 3),
        "relevance -2": _by_method(_MARKED, 2, 8, 9, 9),
        "implicit": {"corec": 87},
        "best": {"corec": 76, "static": 7, "static-replaced": 14},
        "needless": {"comet": 60},
        "misleading": {"comet": 40},
        "important": {"comet": 20},
    },
}
KAPPA = 0.81

# Table 3, by data set, reference and metric.
SIMILARITY = {
    ("ikat", "silver paths", "cosine"): _by_method(_ALL, 0.61, 0.54, 0.62, 0.57, 0.58),
    ("ikat", "silver paths", "bertscore"): _by_method(_ALL, 0.85, 0.82, 0.84, 0.78, 0.80),
    ("ikat", "gold text", "cosine"): _by_method(_ALL, 0.69, 0.65, 0.70, 0.65, 0.69),
    ("ikat", "gold text", "bertscore"): _by_method(_ALL, 0.81, 0.83, 0.81, 0.75, 0.76),
    ("ikat", "gold paths", "cosine"): _by_method(_ALL, 0.57, 0.49, 0.58, 0.66, 0.67),
    ("ikat", "gold paths", "bertscore"): _by_method(_ALL, 0.78, 0.78, 0.79, 0.73, 0.74),
    ("arc", "silver paths", "cosine"): _by_method(_ALL, 0.41, 0.39, 0.42, 0.40, 0.40),
    ("arc", "silver paths", "bertscore"): _by_method(_ALL, 0.84, 0.82, 0.86, 0.77, 0.78),
    ("arc", "gold text", "cosine"): _by_method(_ALL, 0.72, 0.66, 0.72, 0.71, 0.77),
    ("arc", "gold text", "bertscore"): _by_method(_ALL, 0.81, 0.82, 0.81, 0.75, 0.76),
}
