"""The paper's scores for the two models, in percent."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from kgservice.evaluation.random_class import random_pairs
from kgservice.loaders.cn100k import Triple
from kgservice.models.comet import Comet
from kgservice.models.corec import LABELS, Corec
from kgservice.vocabulary.relations import CN13, RANDOM, Direction

RANDOM_PAIRS = 260 / 1080  # For each true triple, as in the paper's appendix.


def score_corec(corec: Corec, triples: Sequence[Triple], *, threshold: float, random: bool) -> dict[str, float]:
    """Weighted precision, recall and F1. A pair's gold labels are all its relations among `triples`."""
    gold = defaultdict(set)
    for triple in triples:
        gold[triple.head, triple.tail].add(triple.relation)
    if random:
        unrelated = random_pairs(triples, round(RANDOM_PAIRS * len(triples)), Random(0), related=gold)
        gold.update({pair: {RANDOM} for pair in unrelated})
    labels = LABELS if random else tuple(CN13)
    predicted = np.stack(list(corec.scores(gold).values()))[:, : len(labels)] >= threshold
    wanted = np.array([[label in relations for label in labels] for relations in gold.values()])
    scores = precision_recall_fscore_support(wanted, predicted, average="weighted", zero_division=0)
    return {name: _percent(score) for name, score in zip(("precision", "recall", "f1"), scores, strict=False)}


def score_comet(comet: Comet, triples: Sequence[Triple]) -> dict[str, float]:
    """The share of triples whose very tail is first in the beam, and anywhere in it."""
    prompts = [(triple.head, Direction(triple.relation)) for triple in triples]
    guesses = comet.guesses(prompts)
    beams = [[guess.term for guess in guesses[prompt]] for prompt in prompts]
    return {
        f"hits_at_{k}": _percent(
            sum(triple.tail in beam[:k] for triple, beam in zip(triples, beams, strict=True)) / len(triples)
        )
        for k in (1, 10)
    }


def _percent(share: float) -> float:
    return round(100 * float(share), 2)
