"""Each figure is checked on a case that is small enough to work out on paper."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgservice.evaluation.comet import novelty
from kgservice.evaluation.corec import by_label, weighted
from kgservice.evaluation.links import overlap
from kgservice.evaluation.metrics import BertScore, Cosine
from kgservice.evaluation.similarity import trials
from kgservice.evaluation.systems import read_systems
from kgservice.evaluation.uncertainty import Resampling
from kgservice.loaders.cn100k import Triple
from kgservice.models.base import ROBERTA_LARGE
from tests import small_sets
from tests.small_sets import BROOM, CAR, RAIN, write_answers

CN100K = """IsA\tdog\tanimal\t1\nAtLocation\tbook\tlibrary\t1\nUsedFor\tknife\tcut\t1\nCapableOf\tbird\tfly\t1
MadeOf\ttable\twood\t1\nIsA\tsalad\tmotorway\t0\nCapableOf\tbrick\tread novel\t0\n"""


@dataclass
class Table:
    """Scores and vectors from a table, to check the arithmetic that is done with them."""

    rows: dict
    labels = ("IsA", "HasA")

    def scores(self, keys):
        return {key: np.array(self.rows.get(key, (0, 0)), float) for key in keys}

    vectors = scores


def test_weighted_scores():
    gold = {("a", "b"): {"IsA"}, ("c", "d"): {"IsA"}, ("e", "f"): {"HasA"}, ("g", "h"): {"MadeOf"}}
    model = Table({("a", "b"): (0.9, 0.6), ("c", "d"): (0.4, 0), ("e", "f"): (0, 0.5)})
    # IsA, twice: P 1, R 1/2. HasA, once: P 1/2, R 1. MadeOf, once, is not among the model's labels.
    assert weighted(model, gold, 0.5) == {"precision": 62.5, "recall": 50, "f1": 50}
    assert by_label(model, gold, 0.5)["HasA"] == {"pairs": 1, "precision": 50, "recall": 100, "f1": 66.67}


def test_novelty():
    training = [Triple("cat", "IsA", "pet", 3), Triple("dog", "IsA", "animal")]
    written = [Triple("cat", "IsA", tail) for tail in ("pet", "animal", "animal", "pets")]
    assert novelty(written, training) == {"novel_triples": 75, "novel_tails": 25}


def test_the_shipped_models_are_scored_on_true_triples(kg):
    Path("test.txt").write_text(CN100K)
    Path("train.txt").write_text("IsA\tdogs\tanimals\t2\n")
    [corec] = kg("evaluate", "corec", "--test", "test.txt", "--json").rows
    assert (corec["triples"], corec["f1"]) == (4, 100)
    assert {row["recall"] for row in corec["tables"]["corec"] if row["set"] == "CN-100k"} == {80}
    [comet] = kg("evaluate", "comet", "--test", "test.txt", "--train", "train.txt", "--json").rows
    assert (comet["hits_at_10"], comet["judged_true"], comet["novel_triples"]) == (100, 100, 100)
    assert [row.get("triples") for row in comet["tables"]["comet"]] == [4, 4, 3, 3, None, 5, 5, 4, 4, None]
    assert comet["tables"]["judge"][0]["accuracy"] == 100
    assert {"comet", "judge", "scipy"} <= comet["versions"].keys()


def test_a_label_column_tells_false_triples(kg):
    Path("test.csv").write_text("Head;Relation;Tail;Label\ndog;IsA;animal;1\nsalad;IsA;motorway;0\n")
    assert kg("evaluate", "corec", "--test", "test.csv", "--json").rows[0]["triples"] == 1


def test_a_strangers_path_gets_its_ends_from_its_edges():
    write_answers("a.jsonl", "mine", {CAR: ["/c/en/oven UsedFor /c/en/baking_bread, the oven AtLocation kitchen"]})
    [path] = read_systems([Path("a.jsonl")])[0].results[0].paths
    assert (path.source, path.target) == ("baking bread", "kitchen")


def test_an_interval_is_that_of_the_binomial():
    found = Resampling(0).estimate({pair: (pair < 30, 1) for pair in range(100)})
    assert (found.value, found.low, found.high) == (0.3, pytest.approx(0.21, abs=0.011), pytest.approx(0.39, abs=0.011))
    assert Resampling(0).estimate({0: (1, 4), 1: (2, 2)}).value == 0.5  # Not the mean of 1/4 and 1.


def test_five_wins_in_five_pairs_have_p_of_two_in_thirty_two():
    first, second = {n: (n + 1, 1) for n in range(6)}, {n: (n, 1) for n in range(5)}
    found = Resampling(0).paired(first, second)
    assert (found["pairs"], found["difference"].value, found["p"]) == (5, 1, 2 / 32)
    assert Resampling(0).paired(first, first)["p"] == 1
    assert Resampling(0, topics="aabbcc").paired(first, second)["p"] == 2 / 8  # Three wins in three topics.


def test_statistics(kg):
    write_answers(
        "a.jsonl", "static-replaced", {CAR: ["car HasA engine", "car RelatedTo fuel, engine IsA fuel"], RAIN: []}
    )
    text = Path("a.jsonl").read_text().replace('"HasA"', '"HasA", "refines": "/c/en/car RelatedTo /c/en/engine"')
    Path("a.jsonl").write_text(
        text.replace('"paths"', '"concepts_a": ["x", "y"], "concepts_b": ["u", "v", "w"], "paths"')
    )
    [report] = kg("evaluate", "statistics", "a.jsonl", "--beside", "arc", "--json").rows
    [hops], [related, _] = report["tables"]["hops"], report["tables"]["replaced"]
    assert (report["concept_pairs"], report["linked"], report["paths"]) == (12, 1, 2)
    assert (hops["hops"], hops["one"], hops["two"], hops["paper"]) == (1.5, 50, 50, 2.1)
    assert (related["edges"], related["replaced"], related["paper"]) == (2, 50, 70.7)
    assert {row["static-replaced"] for row in report["tables"]["relation_shares"]} == {33.33}


@pytest.mark.parametrize("dataset", ["ikat", "explagraphs", "copa-sse"])
def test_link_f1(kg, dataset):
    data = f"--{dataset}", small_sets.WRITERS[dataset]()
    answers = {
        RAIN: ["umbrella IsA rain", "sky HasA cloud"],
        CAR: ["old cars HasA the engine", "engine PartOf old car"],
    }
    write_answers("a.jsonl", "mine", answers)
    # Three distinct edges and four gold triples. Two match, and one of those in relation and direction too.
    [report] = kg("evaluate", "links", "a.jsonl", *data, "--json").rows
    assert (report["pairs"], report["link_f1"], report["typed_f1"], report["shuffled_f1"]) == (3, 57.14, 28.57, 0)
    assert kg("evaluate", "links", "a.jsonl", *data, "--sample", "--json").rows[0]["link_f1"] == 66.67
    assert [(row["text_a"], row["text_b"]) for row in kg("evaluate", "pairs", *data).rows] == [CAR, RAIN, BROOM]


terms = st.lists(st.sampled_from(["car", "cars", "the", "red", "engine", "x1"]), min_size=1, max_size=3).map(" ".join)
triples = st.lists(st.tuples(terms, st.sampled_from(["IsA", "is a", "HasA"]), terms), max_size=5)


@given(triples, triples)
def test_overlap_is_a_share_and_is_whole_for_the_gold_itself(answer, gold):
    for typed in (False, True):
        part, whole = overlap(answer, gold, typed=typed)
        assert 0 <= part <= 100 * whole
        part, whole = overlap(gold, gold, typed=typed)
        assert part == 100 * whole


def test_cosine_is_of_the_mean_vectors_without_stop_words():
    cosine = Cosine(Table({"car": (1, 0), "engine": (0, 1), "the": (9, 9)}), "a table", comparable=False)
    found = cosine([("The car, engine", "car glorbix"), ("car", "engine"), ("glorbix", "car"), ("the", "car")])
    assert found == pytest.approx([0.5**0.5, 0, 0, 0])


def test_bertscore_is_the_packages_own(monkeypatch):
    import bert_score

    texts = [("car has a engine", "Cars have engines."), ("rain causes wet, " * 200, "Umbrellas keep you dry.")]
    *_, wanted = bert_score.score(*map(list, zip(*texts, strict=True)), str(ROBERTA_LARGE.folder), num_layers=17)
    metric = BertScore("cpu")
    monkeypatch.setenv("KG_CACHE", "cache")  # The model is found by now; no kept score is.
    assert metric(texts) == pytest.approx(wanted.tolist(), abs=0.003)
    monkeypatch.delattr(BertScore, "_compute")
    assert metric(texts[::-1]) == pytest.approx(wanted.tolist()[::-1], abs=0.003)


def test_controls_take_another_essays_paths_and_the_bare_concepts():
    write_answers("a.jsonl", "mine", {CAR: ["car HasA engine"], RAIN: ["rain Causes wet"], BROOM: ["broom IsA tool"]})
    [system] = read_systems([Path("a.jsonl")])
    found = trials(system.results, {"gold text": {0: "Zero.", 1: "One."}}, ["same", "same", "other"], seed=0)
    assert found["gold text", "score"][0] == ("A car has an engine.", "Zero.")
    assert {candidate for candidate, _ in found["gold text", "other_pair"].values()} == {"A broom is a kind of tool."}
    assert found["gold text", "bare_concepts"][1] == ("rain, wet", "One.")


def test_gold_paths_score_one_and_the_page_keeps_text_as_text(kg):
    gold = {pair: [" ".join(triple) for triple in triples] for pair, _, triples in small_sets.GOLD}
    write_answers("a.jsonl", "corec", gold)
    write_answers("b.jsonl", "<script>", {pair: ["moon MadeOf cheese"] for pair in gold})
    command = (
        "evaluate",
        "paths",
        "a.jsonl",
        "b.jsonl",
        "--ikat",
        small_sets.write_ikat(),
        "--no-graph",
        "--no-bertscore",
    )
    tables = kg(*command, "--json", "--html", "report.html").rows[0]["tables"]
    ours, theirs = (row for row in tables["cosine"] if row["reference"] == "gold paths")
    assert (ours["score"]["value"], ours["paper"], theirs["paper"]) == (1, 0.57, None)
    assert max(theirs["score"]["value"], ours["other_pair"]["value"], ours["bare_concepts"]["value"]) < 0.99
    assert tables["cosine_tests"][-1]["difference"]["value"] == pytest.approx(1 - theirs["score"]["value"], abs=1e-4)
    page = Path("report.html").read_text()
    assert all(text in page for text in ("&lt;script&gt;", "<svg", "Cosine in MiniLM", "Cars have engines."))
    assert "<script" not in page
    assert "is no report" in kg(*command, "--html", "a.jsonl", status=1).err


def test_a_probe_finds_a_label_that_only_the_paths_tell(kg):
    pairs = [(f"Note {n} arrived.", "It was read.") for n in range(60)]
    labels = np.random.default_rng(1).permutation(["Good", "bad"] * 30)
    edges = {"Good": "sun Causes joy", "bad": "rust IsA decay"}
    write_answers("a.jsonl", "telling", {p: [edges[label]] for p, label in zip(pairs, labels, strict=True)}, labels)
    write_answers("b.jsonl", "blind", {pair: ["note RelatedTo read"] * (n < 15) for n, pair in enumerate(pairs)})
    tables = kg("evaluate", "compare", "a.jsonl", "b.jsonl", "--label", "LABEL", "--json").rows[0]["tables"]
    assert [(row["covered"]["value"], row["specific"]) for row in tables["coverage"]] == [(100, 100), (25, 0)]
    accuracy = {row["input"]: row["accuracy"]["value"] for row in tables["probe"]}
    assert accuracy.pop("with telling") == 100
    assert max(accuracy.values()) < 75
    assert "The rows have: label" in kg("evaluate", "compare", "a.jsonl", "--label", "stance", status=1).err


def test_the_whole_paper_from_one_command(kg, graph):
    Path("test.txt").write_text(CN100K)
    data = "--ikat", small_sets.write_ikat(), "--arc", small_sets.write_arc(), "--test", "test.txt"
    shown = kg("evaluate", "paper", "-o", "out", *data).out
    assert all(f"(table {number})" in shown for number in (1, 3, 4))
    tables = json.loads(Path("out/report.json").read_text())["tables"]
    assert (len(tables["ikat_bertscore"]), len(tables["arc_bertscore"])) == (15, 10)
    assert all(0.7 < row["score"]["value"] < 1 for row in tables["arc_bertscore"] if row["pairs"])
    assert {"report.html", "ikat.sheet.xlsx", "arc.sheet.key.json"} <= {path.name for path in Path("out").iterdir()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["links", "a.jsonl"], "Name one data set"),
        (["links", "a.jsonl", "--explagraphs", "a.jsonl"], "not in the published layout of ExplaGraphs"),
        (["links", "other.jsonl", "--ikat", "ikat"], "No row of other.jsonl has the texts"),
        (["statistics", "broken.jsonl"], "broken.jsonl, line 2"),
        (["compare", "a.jsonl", "other.jsonl"], "No usable pair of texts is in every file"),
        (["statistics", "mixed.jsonl"], "mixes the methods mine, other"),
        (["corec", "--test", "a.jsonl"], "a.jsonl, line 1"),
    ],
)
def test_bad_input_is_named(kg, arguments, message):
    small_sets.write_ikat()
    write_answers("a.jsonl", "mine", {CAR: ["car HasA engine"]})
    write_answers("other.jsonl", "other", {("One.", "Two."): []})
    Path("mixed.jsonl").write_text(Path("a.jsonl").read_text() + Path("other.jsonl").read_text())
    Path("broken.jsonl").write_text(Path("a.jsonl").read_text() + '{"text_a": "cut')
    assert message in kg("evaluate", *arguments, status=1).err
