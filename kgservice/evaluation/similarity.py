"""How like the gold knowledge a method's paths are: the paper's table 3, with two controls."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

from kgservice.engine import Engine
from kgservice.errors import InputError
from kgservice.evaluation import published
from kgservice.evaluation.metrics import Comparison, Metric
from kgservice.evaluation.report import Report, Row, Table
from kgservice.evaluation.systems import System, examples, triples_of
from kgservice.evaluation.uncertainty import Sample, against_first, estimate
from kgservice.iteration import batched
from kgservice.loaders.datasets import DataSet
from kgservice.methods.options import MethodName, Options
from kgservice.progress import notice
from kgservice.records import Pair, Result, Run, Triple
from kgservice.text.wording import sentence
from kgservice.vocabulary.relations import relation_words

SILVER, GOLD_TEXT, GOLD_PATHS = "silver paths", "gold text", "gold paths"
OWN, OTHER, BARE = "score", "other_pair", "bare_concepts"

Texts = dict[int, str]  # By the index of a pair in its data set.
Trial = tuple[str, str]  # The kind of reference, and the kind of candidate.


def similarity_report(
    systems: Sequence[System], dataset: DataSet, engine: Engine, metrics: Sequence[Metric], seed: int
) -> Report:
    if not any(gold.sentences for gold in dataset.golds):
        raise InputError(f"{dataset.name.label} has no gold text. Use IKAT or ARC, or `kg evaluate links`.")
    answers = {system.name: system.rows_in(dataset) for system in systems}
    references = _references(dataset, engine)
    topics = [_topic(gold.pair) for gold in dataset.golds]
    tables = []
    for metric in metrics:
        scores = {}
        for name, results in answers.items():
            notice(f"{metric.label}: {name} on {dataset.name.label}.")
            scores[name] = _scores(metric, trials(results, references, topics, seed))
        rows: list[Row] = [
            {
                "reference": reference,
                "method": system.name,
                "pairs": len(scores[system.name][reference, OWN]),
                OWN: estimate(scores[system.name][reference, OWN], seed),
                "paper": published.SIMILARITY.get((dataset.name, reference, metric.name), {}).get(system.method),
                **{control: estimate(scores[system.name][reference, control], seed) for control in (OTHER, BARE)},
            }
            for reference in references
            for system in systems
        ]
        tests = [
            {"reference": reference, **row}
            for reference in references
            for row in against_first({name: found[reference, OWN] for name, found in scores.items()}, seed)
        ]
        title = f"{metric.label}, on {dataset.name.label}"
        note = f"Over the pairs that have a path and a reference. {metric.note}"
        tables += [
            Table(metric.name, f"{title} (table 3)", rows, note, decimals=3, plotted=(OWN, "paper", OTHER, BARE)),
            Table(f"{metric.name}_tests", f"{title}: paired tests", tests, decimals=3),
        ]
    models = {
        "silver_paths": f"corec {engine.bundle('corec').version}",
        "graph": ", ".join(engine.knowledge.sources) or "none",
        **{metric.name: metric.version for metric in metrics},
    }
    inputs = [*(system.path for system in systems), dataset.path]
    return Report("Path quality", tables, inputs, seed, models=models, examples=examples(systems, seed, dataset))


def trials(
    results: Sequence[Result | None], references: dict[str, Texts], topics: Sequence[str], seed: int
) -> dict[Trial, dict[int, Comparison]]:
    """Set each pair's reference beside its own paths, another pair's, and the bare concepts that its paths link."""
    linked = {index: result for index, result in enumerate(results) if result and result.paths}
    answered = {index: triples_of(result) for index, result in linked.items()}
    paths = {index: as_path(triples) for index, triples in answered.items()}
    prose = {index: " ".join(map(_worded, triples)) for index, triples in answered.items()}
    bare = {
        index: ", ".join(dict.fromkeys(end for path in result.paths for end in (path.source, path.target)))
        for index, result in linked.items()
    }
    others = _strangers(list(answered), topics, Random(seed))
    found = {}
    for reference, texts in references.items():
        own = prose if reference == GOLD_TEXT else paths
        kinds = {OWN: own, OTHER: {index: own[other] for index, other in others.items()}, BARE: bare}
        for kind, candidates in kinds.items():
            found[reference, kind] = {i: (candidates[i], text) for i, text in texts.items() if i in candidates}
    return found


def as_path(triples: Iterable[Triple]) -> str:
    """
    >>> as_path([("car", "HasA", "engine"), ("Engine", "UsedFor", "drive")])
    'car has a engine, engine used for drive'
    """
    return ", ".join(f"{head} {relation_words(relation)} {tail}".lower() for head, relation, tail in triples)


@lru_cache(maxsize=1 << 17)
def _worded(triple: Triple) -> str:
    """By our templates for every system, so that its own wording neither helps nor harms it."""
    return sentence(*triple, {})


def _scores(metric: Metric, wanted: dict[Trial, dict[int, Comparison]]) -> dict[Trial, Sample[int]]:
    distinct = sorted({comparison for some in wanted.values() for comparison in some.values()})
    scores = dict(zip(distinct, metric(distinct) if distinct else [], strict=True))
    return {trial: {index: (scores[texts], 1) for index, texts in some.items()} for trial, some in wanted.items()}


def _references(dataset: DataSet, engine: Engine) -> dict[str, Texts]:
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


def _topic(pair: Pair) -> str:
    """ARC names its debate. IKAT's ids start with their essay."""
    return str(pair.meta.get("debateTitle") or pair.id.partition(":")[0])


def _strangers(indices: Sequence[int], topics: Sequence[str], random: Random) -> dict[int, int]:
    """For each pair, a random one of another essay or debate, whose texts it cannot share."""
    options = {index: [other for other in indices if topics[other] != topics[index]] for index in indices}
    return {index: random.choice(others) for index, others in options.items() if others}
