"""The paper's scores for COMET (section 3.1), in percent."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.metrics import accuracy_score

from kgservice.evaluation import published
from kgservice.evaluation.repeats import without_repeats
from kgservice.evaluation.report import Report, Row, Table, percent
from kgservice.evaluation.split import Split
from kgservice.loaders.cn100k import Triple
from kgservice.models.bundle import Bundle
from kgservice.models.comet import Comet
from kgservice.models.generator import Generator
from kgservice.models.judge import Judge
from kgservice.models.minilm import MiniLM
from kgservice.vocabulary.relations import Direction


def comet_report(bundle: Bundle, split: Split, device: str, seed: int) -> Report:
    judge_bundle = Bundle.find("judge")
    judge = Judge.load(judge_bundle)

    def measures(comet: Comet, triples: Sequence[Triple]) -> Row:
        written = first_guesses(comet, triples)
        judged = percent(sum(judge.accepts(written)), len(triples)) if written else 0.0
        return {"judged_true": judged, **(novelty(written, split.training) if split.training else {})}

    rows = comet_rows(bundle, split, device, measures)
    paper: Row = {
        "test": "all",
        "model": "the paper",
        **published.COMET,
        **(published.NOVELTY if split.training else {}),
    }
    note = (
        "On CN-13. The judge and novelty take the first guess. The paper's judge is another, so its figure is only a "
        f"guide; published novelty is from COMET's own paper. {split.note}"
    )
    tables = [
        Table("comet", "COMET", [*rows, paper], note, plotted=("hits_at_1", "hits_at_10", "judged_true")),
        Table("judge", "The Bilinear AVG judge, on the test file's own triples", judge_rows(judge, split)),
    ]
    return Report("COMET", tables, split.files, seed, rows[0], {"comet": bundle.version, "judge": judge_bundle.version})


def comet_rows(
    bundle: Bundle, split: Split, device: str, more: Callable[[Comet, Sequence[Triple]], Row] = lambda *_: {}
) -> list[Row]:
    models = {
        "generator and retriever": Comet.load(bundle, MiniLM(device), device),
        "generator alone": Comet((Generator(bundle, device), 1.0)),
    }
    return [
        {"test": part, "triples": len(triples), "model": name, **hits(model, triples), **more(model, triples)}
        for part, triples in split.parts().items()
        for name, model in models.items()
    ]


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
    fresh = without_repeats(split.labelled, split.training) if split.training else []
    rows: list[Row] = []
    for name, triples in (("all", split.labelled), ("without near-repeats", fresh)):
        if triples:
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
    guesses = comet.guesses(prompts)
    return [[guess.term for guess in guesses[prompt]] for prompt in prompts]
