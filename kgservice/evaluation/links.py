"""Overlap with the triples that people wrote.

The rules are crude, and fixed: figures must stay comparable whatever becomes of our own lemmas.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgservice.errors import InputError
from kgservice.evaluation.report import Estimate, Report, Row, Table, percent
from kgservice.evaluation.systems import System, examples, triples_of
from kgservice.evaluation.uncertainty import Resampling, Sample
from kgservice.loaders.datasets import DataSet
from kgservice.records import Triple

EDGES_PER_PAIR = 5
FUNCTION_WORDS = frozenset(
    """a an and are as at be been being by for from he her him his i in is it its me my of on or our s she that the
    their them these they this those to us was we were with you your""".split()  # noqa: SIM905
)

Stems = frozenset[str]


class Stemmed(NamedTuple):
    head: Stems
    relation: str
    tail: Stems


def links_report(systems: Sequence[System], dataset: DataSet, seed: int, *, sample: bool = False) -> Report:
    """A pair with no row counts as unanswered, unless the files are only a `sample` of the set."""
    if not any(gold.triples for gold in dataset.golds):
        raise InputError(f"{dataset.name.label} has no triples. Use IKAT, ExplaGraphs or COPA-SSE.")
    resampling = Resampling(seed, dataset.topics)
    rows: list[Row] = []
    samples: dict[str, dict[str, Sample]] = {"link_f1": {}, "typed_f1": {}}
    for system in systems:
        found = enumerate(zip(dataset.golds, system.rows_in(dataset), strict=True))
        answers = {index: triples_of(row) for index, (gold, row) in found if gold.triples and (row or not sample)}
        golds = [dataset.golds[index].triples for index in answers]
        others = golds[len(golds) // 2 :] + golds[: len(golds) // 2]
        scores = {
            measure: {i: overlap(answers[i], gold, typed=typed) for i, gold in zip(answers, wanted, strict=True)}
            for measure, wanted, typed in (
                ("link_f1", golds, False),
                ("typed_f1", golds, True),
                ("shuffled_f1", others, False),
            )
        }
        for measure, by_system in samples.items():
            by_system[system.name] = scores[measure]
        rows.append(
            {
                "method": system.name,
                "pairs": len(answers),
                "answered": percent(sum(map(bool, answers.values())), len(answers)),
                **{measure: resampling.estimate(score) for measure, score in scores.items()},
            }
        )
    title = f"Overlap with the triples of {dataset.name.label}"
    note = "In percent, for the first five edges. Shuffled F1 is against another pair's triples, and should be near 0."
    return Report(
        title,
        [
            Table("overlap", title, rows, note, plotted=("link_f1", "typed_f1", "shuffled_f1")),
            Table("overlap_tests", f"{title}: paired tests", resampling.against_first(samples)),
        ],
        [*(system.path for system in systems), dataset.path],
        seed,
        {name: round(cell.value, 2) if isinstance(cell, Estimate) else cell for name, cell in rows[0].items()},
        examples=examples(systems, seed, dataset),
    )


def overlap(answer: Iterable[Triple], gold: Iterable[Triple], *, typed: bool) -> tuple[float, float]:
    """Return a pair's parts of F1 in percent. Each gold triple is matched once, by the first edge that fits it."""
    edges, wanted = _stemmed(answer)[:EDGES_PER_PAIR], _stemmed(gold)
    unmatched = list(wanted)
    for edge in edges:
        if match := next((other for other in unmatched if _fits(edge, other, typed)), None):
            unmatched.remove(match)
    return 200 * (len(wanted) - len(unmatched)), len(edges) + len(wanted)


def _fits(edge: Stemmed, other: Stemmed, typed: bool) -> bool:
    if _alike(edge.head, other.head) and _alike(edge.tail, other.tail):
        return edge.relation == other.relation or not typed
    return not typed and _alike(edge.head, other.tail) and _alike(edge.tail, other.head)


def _alike(one: Stems, other: Stems) -> bool:
    return 2 * len(one & other) >= len(one | other) > 0


def _stemmed(triples: Iterable[Triple]) -> list[Stemmed]:
    """Of those with the same two ends, the first."""
    by_ends: dict[frozenset[Stems], Stemmed] = {}
    for head, relation, tail in triples:
        stemmed = Stemmed(_stems(head), "".join(filter(str.isalnum, relation.lower())), _stems(tail))
        by_ends.setdefault(frozenset({stemmed.head, stemmed.tail}), stemmed)
    return list(by_ends.values())


def _stems(phrase: str) -> Stems:
    words = set(re.findall("[a-z0-9]+", phrase.lower()))
    return frozenset(map(_stem, words - FUNCTION_WORDS or words))


def _stem(word: str) -> str:
    """
    >>> [_stem(word) for word in ["parties", "party", "running", "glass", "bus"]]
    ['part', 'part', 'run', 'glas', 'bus']
    """
    for ending in ("ies", "ied", "ing", "ed", "es", "s", "y", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word
