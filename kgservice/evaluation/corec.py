"""The paper's scores for COREC-LM (section 3.1), in percent."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Protocol

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from kgservice.evaluation import published
from kgservice.evaluation.random_class import random_pairs
from kgservice.evaluation.report import Report, Row, Table, percent
from kgservice.evaluation.split import Split
from kgservice.loaders.cn100k import Triple
from kgservice.models.bundle import Bundle
from kgservice.models.corec import Corec, Ends
from kgservice.vocabulary.relations import RANDOM

RANDOM_PAIRS = 260 / 1080  # For each true triple, as in the paper's appendix.
THRESHOLDS = (0.5, 0.9)


class Classifier(Protocol):
    @property
    def labels(self) -> Sequence[str]: ...

    def scores(self, pairs: Iterable[Ends]) -> Mapping[Ends, np.ndarray]: ...


def corec_report(bundle: Bundle, split: Split, device: str, seed: int) -> Report:
    corec = Corec(bundle, device)
    tables = corec_tables(corec, split, seed)
    return Report("COREC-LM", tables, split.files, seed, tables[0].rows[0], {"corec": bundle.version})


def corec_tables(corec: Classifier, split: Split, seed: int) -> list[Table]:
    rows = [*corec_rows(corec, split, seed), *corec_rows(corec, split, seed, cn13=False)]
    for row in rows:
        if (row["test"], row["threshold"]) == ("all", THRESHOLDS[0]):
            row["paper_precision"] = published.COREC_PRECISION.get(str(row["set"]))
            row["paper_f1"] = published.COREC_F1[str(row["set"])]
    by_relation: list[Row] = [
        {**names, "relation": label, **row}
        for cn13 in (True, False)
        for names, gold in _settings(split, seed, cn13=cn13)
        for label, row in by_label(corec, gold, THRESHOLDS[0]).items()
    ]
    unknown = sum(triple.relation not in corec.labels for triple in split.parts(cn13=False)["all"])
    notes = [
        f"The model lacks the relations of {unknown:,} triples, which count as missed on CN-100k." if unknown else "",
        split.note,
    ]
    return [
        Table("corec", "COREC-LM: weighted scores", rows, " ".join(notes), plotted=("f1", "paper_f1")),
        Table("corec_relations", f"COREC-LM by relation, at {THRESHOLDS[0]}", by_relation, detail=True),
    ]


def corec_rows(corec: Classifier, split: Split, seed: int, *, cn13: bool = True) -> list[Row]:
    return [
        {**names, "threshold": threshold, **weighted(corec, gold, threshold)}
        for names, gold in _settings(split, seed, cn13=cn13)
        for threshold in THRESHOLDS
    ]


def _settings(split: Split, seed: int, *, cn13: bool) -> Iterator[tuple[Row, dict[Ends, set[str]]]]:
    name = "CN-13" if cn13 else "CN-100k"
    for part, triples in split.parts(cn13=cn13).items():
        yield {"test": part, "triples": len(triples), "set": name}, _gold(triples)
        yield {"test": part, "triples": len(triples), "set": f"{name} + RANDOM"}, _gold(triples, Random(seed))


def weighted(corec: Classifier, gold: Mapping[Ends, set[str]], threshold: float) -> Row:
    _, wanted, predicted = _marks(corec, gold, threshold)
    return _named(*precision_recall_fscore_support(wanted, predicted, average="weighted", zero_division=0)[:3])


def by_label(corec: Classifier, gold: Mapping[Ends, set[str]], threshold: float) -> dict[str, Row]:
    labels, wanted, predicted = _marks(corec, gold, threshold)
    columns = zip(labels, *precision_recall_fscore_support(wanted, predicted, zero_division=0), strict=True)
    return {label: {"pairs": int(support), **_named(*scores)} for label, *scores, support in columns if support}


def _gold(triples: Sequence[Triple], random: Random | None = None) -> dict[Ends, set[str]]:
    """A pair's labels are all its relations. With `random`, unrelated pairs are added."""
    gold = defaultdict(set)
    for triple in triples:
        gold[triple.head, triple.tail].add(triple.relation)
    unrelated = random_pairs(triples, round(RANDOM_PAIRS * len(triples)), random, related=gold) if random else []
    return gold | {pair: {RANDOM} for pair in unrelated}


def _marks(
    corec: Classifier, gold: Mapping[Ends, set[str]], threshold: float
) -> tuple[list[str], np.ndarray, np.ndarray]:
    labels = list(dict.fromkeys([*corec.labels, *sorted(set().union(*gold.values()))]))
    predicted = np.stack(list(corec.scores(gold).values())) >= threshold
    wanted = np.array([[label in relations for label in labels] for relations in gold.values()])
    return labels, wanted, np.pad(predicted, [(0, 0), (0, len(labels) - len(corec.labels))])


def _named(precision: float, recall: float, f1: float) -> Row:
    return {"precision": percent(precision), "recall": percent(recall), "f1": percent(f1)}
