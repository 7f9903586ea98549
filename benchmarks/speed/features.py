"""Each feature on the full-size graph, for a small input and a large one."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import kg, own_home, pairs_file, timed
from benchmarks.speed.bench import Bench
from benchmarks.speed.timing import Baseline, Feature, Input, Rows, beside, duration, measure
from kgservice import KG
from kgservice.engine import Engine
from kgservice.iteration import batched
from kgservice.methods.options import MethodName, Options
from kgservice.records import Texts, to_json

HUBS = ["person", "water", "plant", "animal", "small", "body"]
CAR = "The car was too old.", "The engine broke down."
SPOKE = "spoke", "bicycle"
BROOM = "Where is a broom kept?", ["sea", "closet"]
TRANSFORMERS = "transformers", "plain_transformers"

EDGES = Feature(lambda term: ["edges", term], KG.edges, lambda term: ("/edges", {"term": term}))
PATHS = Feature(lambda *ends: ["paths", *ends], KG.paths, lambda a, b: ("/paths", {"source": a, "target": b}))
SIMILAR = Feature(lambda *terms: ["similar", *terms], KG.similar, lambda *terms: ("/similar", {"term": terms}))
FACTS = Feature(lambda text: ["facts", text], KG.facts, lambda text: ("/facts", {"text": text}), "POST")
CONCEPTS = Feature(lambda text: ["concepts", text], KG.concepts, lambda text: ("/concepts", {"text": text}), "POST")
RELATE = Feature(lambda *ends: ["relate", *ends], KG.relate, lambda a, b: ("/relate", {"head": a, "tail": b}))
PREDICT = Feature(
    lambda *prompt: ["predict", *prompt], KG.predict, lambda a, b: ("/predict", {"head": a, "relation": b})
)
ANSWER = Feature(
    lambda question, choices: ["answer", question, *choices],
    KG.answer,
    lambda question, choices: ("/answer", {"question": question, "choices": choices}),
    "POST",
)


def linking(method: str, folder: Path, *, graph: bool = True) -> Feature:
    def command(*pairs: Texts) -> list[object]:
        if len(pairs) == 1:
            return ["connect", *pairs[0], "--method", method]
        file = pairs_file(pairs, folder)
        return ["enrich", file, "-o", file.with_suffix(".csv"), "--method", method, "--no-save"]

    return Feature(
        command,
        lambda api, *pairs: api.enrich(pairs, method=method),
        lambda *pairs: ("/enrich", {"pairs": [{"text_a": a, "text_b": b} for a, b in pairs], "method": method}),
        "POST",
        graph,
    )


def singly(items: Sequence[object]) -> list[Input]:
    return [[item] for item in items]


def look_ups(bench: Bench) -> Rows:
    with bench.graph():
        terms, texts = bench.terms[:200], [text for _, text in bench.pairs[:100]]
        yield ["`kg --help`", duration(median(timed(kg, "--help")[0] for _ in range(5))), "", "", ""]
        yield EDGES.row("Edges of a term", ["broom"], singly(terms), None)
        yield EDGES.row("Edges of a hub", ["broom"], singly(HUBS), None)
        networkx = Baseline("NetworkX", "networkx_paths", [bench.networkx_file])
        for job, ends, count in (("two terms", [*batched(terms, 2)], 9), ("two hubs", [*batched(HUBS, 2)], 1)):
            yield PATHS.row(f"Paths between {job}", SPOKE, ends, measure(networkx, [SPOKE, *ends[:count]]))
        gensim, words = Baseline("gensim", "gensim", [bench.gensim_file]), [t for t in terms if " " not in t]
        for job, sets in (("a term", singly(words)), ("20 terms", [*batched(words, 20)])):
            yield SIMILAR.row(f"Similar to {job}", ["violin"], sets, measure(gensim, [["violin"], *sets]))
        paragraphs = [" ".join(some) for some in batched(texts, 10)]
        for name, feature in (("Facts", FACTS), ("Concepts", CONCEPTS)):
            yield feature.row(f"{name} of a sentence", CAR[:1], singly(texts), None)
            yield feature.row(f"{name} of ten", CAR[:1], singly(paragraphs), None)


def stages(bench: Bench) -> Rows:
    with bench.graph():
        ends, prompts = [*batched(bench.terms[:200], 2)], [[term, "UsedFor"] for term in bench.terms[:30]]
        for name, feature, warming, inputs in (
            ("relate", RELATE, ["cup", "tea"], ends),
            ("predict", PREDICT, ["broom", "UsedFor"], prompts),
        ):
            baseline = Baseline(*TRANSFORMERS, [name, True])
            yield feature.row(f"`{name}`", warming, inputs, measure(baseline, [warming, *inputs]))


def verified(bench: Bench) -> Rows:
    with bench.graph(), TemporaryDirectory() as folder:
        feature, baseline = linking("verified", Path(folder)), Baseline(*TRANSFORMERS, ["verified", True])
        for job, inputs in (("one pair", singly(bench.pairs[:7])), ("24 pairs", [bench.pairs[7:31]])):
            yield feature.row(f"`verified`, {job}", [CAR], inputs, measure(baseline, [[CAR], *inputs]))


def co_nnect(bench: Bench) -> Rows:
    """With no graph, as in the paper."""
    with own_home() as folder:
        feature, baseline = linking("co-nnect", folder, graph=False), Baseline(*TRANSFORMERS, ["co-nnect", False])
        one, many = singly(bench.pairs[20:23]), bench.pairs[:20]
        yield feature.row("`co-nnect`, one pair", [CAR], one, measure(baseline, [[CAR], *one]))
        measured = measure(baseline, [[CAR], many])
        yield feature.row("`co-nnect`, 20 pairs", [CAR], [many], measured)
        unpruned, _ = timed(kg, *feature.command(*many), "--no-graph", "--top", "all")
        yield ["The same with `--top all`", beside([unpruned], measured.whole), "", "", ""]
        found = [[path.triples for path in row.paths] for row in KG(graph=False).enrich(many, method="co-nnect")]
        ours, theirs = (
            {(number, to_json(path)) for number, paths in enumerate(rows) for path in paths}
            for rows in (found, measured.answers[0])
        )
        yield [f"Paths: {len(ours)} ours, {len(theirs)} theirs, {len(ours & theirs)} in both"]


def static(bench: Bench) -> Rows:
    with bench.graph(), TemporaryDirectory() as folder:
        feature = linking("static", Path(folder))
        feature.call(KG(), *bench.pairs[100:200])  # Java compiles the searches as it runs them.
        for job, inputs, label, search in (
            ("one pair", singly(bench.pairs[:3]), "NetworkX", "breadth_first"),
            ("24 pairs", [bench.pairs[3:27]], "NetworkX, from both ends", "from_both_ends"),
        ):
            baseline = Baseline(label, "networkx_static", [bench.networkx_file, search])
            yield feature.row(f"`static`, {job}", [CAR], inputs, measure(baseline, [[], *map(_links, inputs)]))


def _links(pairs: Sequence[Texts]) -> list[list[tuple[str, str]]]:
    questions = Engine().questions(pairs, Options(MethodName.STATIC)).values()
    return [[(link.source.name, link.target.name) for link in question.links()] for question in questions]


def answer(bench: Bench) -> Rows:
    with bench.graph():
        questions = bench.questions[:20]
        baseline = Baseline("transformers and NetworkX", "plain_kagnet", [bench.networkx_file])
        yield ANSWER.row("`answer`", BROOM, questions, measure(baseline, [BROOM, *questions[:3]]))


def upkeep(bench: Bench) -> Rows:
    """What only the command line does, or does at size."""
    with bench.graph(), TemporaryDirectory() as folder:
        for job, command in {
            "`kg refine`, 2,000 edges": ["refine", "--limit", 2000],
            "`kg refine`, 30,000 edges": ["refine", "--limit", 30_000],
            "`kg export` of those predictions": ["export", "-o", f"{folder}/edges.csv", "--status", "predicted"],
            "`kg reject`": ["reject", "fish", "IsA", "person"],
            "The same with `--undo`": ["reject", "fish", "IsA", "person", "--undo"],
            "`kg db backup`": ["db", "backup", folder],
        }.items():
            yield [job, duration(timed(kg, *command)[0])]
        api = KG()
        yield ["`KG.forget` of that run", duration(timed(api.forget, api.runs()[0]["run"])[0])]
