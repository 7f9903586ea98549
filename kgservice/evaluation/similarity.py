"""How like the gold knowledge a method's paths are: the paper's table 3, with controls."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

from kgservice.engine import Engine
from kgservice.errors import InputError
from kgservice.evaluation import published
from kgservice.evaluation.metrics import Comparison, Metric
from kgservice.evaluation.report import Report, Row, Table
from kgservice.evaluation.systems import System, examples, triples_of
from kgservice.evaluation.uncertainty import Resampling, Sample
from kgservice.iteration import batched
from kgservice.loaders.datasets import DataSet
from kgservice.methods.options import MethodName, Options
from kgservice.progress import notice
from kgservice.records import Pair, Result, Run, Triple
from kgservice.text.wording import sentence
from kgservice.vocabulary.relations import relation_words

SILVER, GOLD_TEXT, GOLD_PATHS = "silver paths", "gold text", "gold paths"
OWN, OTHER, BARE, REDRAWN = "score", "other_pair", "bare_concepts", "random_relations"

References = dict[int, str]  # By the index of a pair in its data set.
Trial = tuple[str, str]  # The kind of reference, and the kind of candidate.


def similarity_report(
    systems: Sequence[System], dataset: DataSet, engine: Engine, metrics: Sequence[Metric], seed: int
) -> Report:
    if not any(gold.sentences for gold in dataset.golds):
        raise InputError(f"{dataset.name.label} has no gold text. Use IKAT or ARC, or `kg evaluate links`.")
    answers = {system: system.rows_in(dataset) for system in systems}
    for system in systems:
        system.remark_on_cap()
    references = _references(dataset, engine)
    resampling = Resampling(seed, dataset.topics)
    texts = {system: trials(answers[system], references, dataset.topics, seed) for system in systems}
    tables = []
    for metric in metrics:
        scores = {}
        for system in systems:
            notice(f"{metric.label}: {system.name} on {dataset.name.label}.")
            scores[system] = _scores(metric, texts[system])
        tables += _tables(metric, dataset, scores, resampling)
    models = {
        "silver_paths": f"corec {engine.models.bundle('corec').version}",
        "graph": ", ".join(engine.knowledge.sources) or "none",
        **{metric.name: metric.version for metric in metrics},
    }
    inputs = [*(system.path for system in systems), dataset.path]
    return Report("Path quality", tables, inputs, seed, models=models, examples=examples(systems, seed, dataset))


def _tables(
    metric: Metric, dataset: DataSet, scores: dict[System, dict[Trial, Sample]], resampling: Resampling
) -> list[Table]:
    references, kinds = (list(dict.fromkeys(names)) for names in zip(*next(iter(scores.values())), strict=True))
    rows: list[Row] = []
    margins: list[Row] = []
    for reference in references:
        for system, found in scores.items():
            own, *controls = (found[reference, kind] for kind in kinds)
            names: Row = {"reference": reference, "method": system.name}
            paper = published.SIMILARITY.get((dataset.name, reference, metric.name), {}).get(system.method)
            estimates = {kind: resampling.estimate(found[reference, kind]) for kind in kinds}
            rows.append({**names, "pairs": len(own), OWN: estimates.pop(OWN), "paper": paper, **estimates})
            margins += [
                {**names, "against": kind.replace("_", " "), **resampling.paired(own, control)}
                for kind, control in zip(kinds[1:], controls, strict=True)
            ]
    tests = resampling.against_first(
        {
            reference: {system.name: found[reference, OWN] for system, found in scores.items()}
            for reference in references
        }
    )
    title = f"{metric.label}, on {dataset.name.label}"
    note = f"Over the pairs that have a path and a reference. {metric.note}"
    plotted = [*kinds, "paper"] if metric.comparable else kinds
    return [
        Table(metric.name, f"{title} (table 3)", rows, note, decimals=3, plotted=plotted),
        Table(
            f"{metric.name}_controls", f"{title}: paired tests against the controls", margins, decimals=3, detail=True
        ),
        Table(f"{metric.name}_tests", f"{title}: paired tests between methods", tests, decimals=3),
    ]


def trials(
    results: Sequence[Result | None], references: dict[str, References], topics: Sequence[str], seed: int
) -> dict[Trial, dict[int, Comparison]]:
    """Set each pair's reference beside its own paths, and beside each control."""
    linked = {index: result for index, result in enumerate(results) if result and result.paths}
    answered = {index: triples_of(result) for index, result in linked.items()}
    bare = {
        index: ", ".join(dict.fromkeys(end for path in result.paths for end in (path.source, path.target)))
        for index, result in linked.items()
    }
    others = _strangers(list(answered), topics, Random(seed))
    random, relations = Random(seed), [relation for triples in answered.values() for _, relation, _ in triples]
    redrawn = {
        i: [(head, random.choice(relations), tail) for head, _, tail in triples] for i, triples in answered.items()
    }
    found = {}
    for reference, texts in references.items():
        write = _as_prose if reference == GOLD_TEXT else as_path
        own, wrong = ({index: write(triples) for index, triples in some.items()} for some in (answered, redrawn))
        kinds = {OWN: own, OTHER: {index: own[other] for index, other in others.items()}, BARE: bare, REDRAWN: wrong}
        for kind, candidates in kinds.items():
            found[reference, kind] = {i: (candidates[i], text) for i, text in texts.items() if i in candidates}
    return found


def as_path(triples: Iterable[Triple]) -> str:
    """
    >>> as_path([("car", "HasA", "engine"), ("Engine", "UsedFor", "drive")])
    'car has a engine, engine used for drive'
    """
    return ", ".join(f"{head} {relation_words(relation)} {tail}".lower() for head, relation, tail in triples)


def _as_prose(triples: Iterable[Triple]) -> str:
    """By our templates for every system, so that its own wording neither helps nor harms it."""
    return " ".join(map(_worded, triples))


@lru_cache(maxsize=1 << 17)
def _worded(triple: Triple) -> str:
    return sentence(*triple, {})


def _scores(metric: Metric, wanted: dict[Trial, dict[int, Comparison]]) -> dict[Trial, Sample]:
    if metric.slow:  # This control has as many long texts as the paths themselves, and would double the time.
        wanted = {trial: some for trial, some in wanted.items() if trial[1] != REDRAWN}
    distinct = sorted({comparison for some in wanted.values() for comparison in some.values()})
    scores = dict(zip(distinct, metric(distinct) if distinct else [], strict=True))
    return {trial: {index: (scores[texts], 1) for index, texts in some.items()} for trial, some in wanted.items()}


def _references(dataset: DataSet, engine: Engine) -> dict[str, References]:
    silver = _silver([text for gold in dataset.golds for text in gold.sentences], engine)
    texts = {
        SILVER: [as_path(dict.fromkeys(t for text in gold.sentences for t in silver[text])) for gold in dataset.golds],
        GOLD_TEXT: [" ".join(gold.sentences) for gold in dataset.golds],
        GOLD_PATHS: [as_path(gold.triples) for gold in dataset.golds],
    }
    return {kind: {i: text for i, text in enumerate(some) if text} for kind, some in texts.items() if any(some)}


def _silver(sentences: Iterable[str], engine: Engine) -> dict[str, list[Triple]]:
    """What COREC-LM predicts among the concepts of each sentence."""
    return {
        result.text_a: triples_of(result)
        for some in batched(dict.fromkeys(sentences), 100)
        for result in engine.answer([Pair(text, text) for text in some], Options(MethodName.COREC, top=None), Run(""))
    }


def _strangers(indices: Sequence[int], topics: Sequence[str], random: Random) -> dict[int, int]:
    """For each pair, a random one of another essay or debate, whose texts it cannot share."""
    options = {index: [other for other in indices if topics[other] != topics[index]] for index in indices}
    return {index: random.choice(others) for index, others in options.items() if others}
