"""The paper's scores for COMET (section 3.1), in percent."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import accuracy_score

from kgservice.evaluation import published
from kgservice.evaluation.report import Report, Row, Table, percent
from kgservice.evaluation.split import Split
from kgservice.loaders.cn100k import Triple
from kgservice.models.bundle import Bundle
from kgservice.models.comet import Comet
from kgservice.models.generator import Generator
from kgservice.models.judge import Judge
from kgservice.models.minilm import MiniLM
from kgservice.vocabulary.relations import CN13, Direction


def comet_report(bundle: Bundle, split: Split, device: str, seed: int) -> Report:
    judge_bundle = Bundle.find("judge")
    judge, models = Judge.load(judge_bundle), _models(bundle, device)
    rows: list[Row] = []
    for name, cn13 in (("CN-13", True), ("CN-100k", False)):
        for part, triples in split.parts(cn13=cn13).items():
            for model, comet in models.items():
                written = first_guesses(comet, triples)
                rows.append(
                    {"set": name, "test": part, "triples": len(triples), "model": model, **hits(comet, triples)}
                    | {"judged_true": percent(sum(judge.accepts(written)) if written else 0, len(triples))}
                    | (novelty(written, split.training) if split.training else {})
                )
        novel = published.NOVELTY if split.training and not cn13 else {}
        rows.append({"set": name, "test": "all", "model": "the paper", **published.COMET[name], **novel})
    note = (
        "A relation that the model lacks counts as missed. The judge and novelty take the first guess. The paper has "
        f"another judge, so its figure is only a guide; its novelty is from COMET's own paper. {split.note}"
    )
    tables = [
        Table("comet", "COMET", rows, note, plotted=("hits_at_1", "hits_at_10", "judged_true")),
        Table("judge", "The Bilinear AVG judge, on the test file's own triples", judge_rows(judge, split)),
    ]
    return Report("COMET", tables, split.files, seed, rows[0], {"comet": bundle.version, "judge": judge_bundle.version})


def comet_rows(bundle: Bundle, split: Split, device: str) -> list[Row]:
    models = _models(bundle, device)
    return [
        {"test": part, "triples": len(triples), "model": name, **hits(model, triples)}
        for part, triples in split.parts().items()
        for name, model in models.items()
    ]


def _models(bundle: Bundle, device: str) -> dict[str, Comet]:
    return {
        "generator and retriever": Comet.load(bundle, MiniLM(device), device),
        "generator alone": Comet((Generator(bundle, device), 1.0)),
    }


def hits(comet: Comet, triples: Sequence[Triple]) -> Row:
    """The share of triples whose very tail is first in the beam, and anywhere in it."""
    found = list(zip(triples, _beams(comet, triples), strict=True))
    return {f"hits_at_{k}": percent(sum(t.tail in beam[:k] for t, beam in found), len(found)) for k in (1, 10)}


def first_guesses(comet: Comet, triples: Sequence[Triple]) -> list[Triple]:
    return [t._replace(tail=beam[0]) for t, beam in zip(triples, _beams(comet, triples), strict=True) if beam]


def novelty(written: Sequence[Triple], training: Sequence[Triple]) -> Row:
    """By exact strings, so that another word form counts as new."""
    triples, tails = {triple[:3] for triple in training}, {triple.tail for triple in training}
    return {
        "novel_triples": percent(sum(triple[:3] not in triples for triple in written), len(written)),
        "novel_tails": percent(sum(triple.tail not in tails for triple in written), len(written)),
    }


def judge_rows(judge: Judge, split: Split) -> list[Row]:
    """Accuracy needs false triples, as CN-100k's test file has them."""
    rows: list[Row] = []
    for name, triples in split.labelled_parts.items():
        true, accepted = np.array([triple.weight > 0 for triple in triples]), np.array(judge.accepts(triples))
        rows.append(
            {
                "test": name,
                "triples": len(triples),
                "accuracy": None if true.all() else percent(accuracy_score(true, accepted)),
                "paper": published.JUDGE_ACCURACY if name == "all" else None,
                "true_accepted": percent(accepted[true].sum(), int(true.sum())),
                "false_accepted": percent(accepted[~true].sum(), int((~true).sum())),
            }
        )
    return rows


def _beams(comet: Comet, triples: Sequence[Triple]) -> list[list[str]]:
    prompts = [(triple.head, Direction(triple.relation)) for triple in triples]
    guesses = comet.guesses(prompt for prompt in prompts if prompt[1].relation in CN13)
    return [[guess.term for guess in guesses.get(prompt, ())] for prompt in prompts]
