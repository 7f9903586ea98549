import csv
import json
from pathlib import Path

import networkx as nx
import openpyxl
import pytest

from tests.small_world import write_assertions, write_results

pytestmark = pytest.mark.usefixtures("graph")

ENGINE = "car", "HasA", "engine"
FISH = "The fish is hungry.", "A person comes."


@pytest.fixture
def two_runs(graph, kg):
    first = ("One.", (*ENGINE, 0.99), ("car", "HasA", "sunroof", 0.91)), ("Two.", (*ENGINE, 0.92))
    kg("load", "results", write_results("first.jsonl", "first", *first))
    second = ("Two.", (*ENGINE, 0.93)), ("=1+1", ("cars", "HasA", "engines", 0.9), ("=cmd", "IsA", "007", 0.5))
    kg("load", "results", write_results("second.jsonl", "second", *second))


def predictions(kg, term="car"):
    rows = kg("edges", term, "--origin", "corec", "--json").rows
    return {row["tail"]: (row["status"], row.get("score"), row["support"]) for row in rows}


def test_a_rejected_fact_is_gone_everywhere_until_the_undo(kg, cypher, snapshot):
    def mentions():
        shown = kg("edges", "fish", "--json").triples + kg("predict", "fish", "IsA", "--json").triples
        edges = [edge for path in kg("paths", "fish", "swim", "--json").rows for edge in path["edges"]]
        edges += kg("connect", *FISH, "--method", "static", "--json").edges
        return (shown + [(e["head"], e["relation"], e["tail"]) for e in edges]).count(("fish", "IsA", "person"))

    before = snapshot()
    assert mentions() >= 4
    assert "covers 1 stored edge" in kg("reject", "Fishes", "is_a", "person").out
    kg("load", "conceptnet", "small.csv")
    kg("load", "results", write_results("r.jsonl", "r1", ("Odd.", ("fish", "IsA", "person", 0.99))))
    assert mentions() == 0
    assert not cypher("MATCH (:Concept {name: 'fish'})-[e]-(:Concept {name: 'person'}) RETURN e")

    assert "is not accepted" in kg("accept", "fish", "IsA", "person", "--undo", status=1).err
    kg("reject", "fish", "IsA", "person", "--undo")
    assert snapshot() == before
    assert "is not rejected" in kg("reject", "fish", "IsA", "person", "--undo", status=1).err


def test_a_rejected_prediction_stays_out_of_a_rerun(kg):
    Path("pairs.csv").write_text("text_a,text_b\nThe car was too old.,The engine broke down.\n")
    command = "enrich", "pairs.csv", "--method", "corec"
    assert "car -HasA-> engine" in kg(*command).out
    kg("reject", *ENGINE)
    assert "car -HasA-> engine" not in kg(*command).out
    assert ENGINE not in kg("edges", "car", "--json").triples


def test_an_acceptance_does_not_spread_to_another_word(kg):
    kg("accept", "tire", "PartOf", "wheel")
    kg("accept", "spoke", "PartOf", "wheel")
    assert not kg("connect", "They are tired, but speak.", "The wheel turned.", "--method", "static", "--json").edges


def test_the_review_sheet_and_its_load_tell_when_a_prediction_is_also_a_fact(kg):
    kg("load", "results", write_results("r.jsonl", "r1", ("Sweep.", ("brooms", "AtLocation", "closet", 0.9))))
    header, row = kg("export", "--format", "review").out.splitlines()
    assert "also a fact" in row
    Path("review.csv").write_text(f"{header}\nreject{row}\n")
    assert "was also a fact" in kg("load", "decisions", "review.csv").err


def test_a_fact_that_is_loaded_after_its_rejection_waits_for_the_undo(kg):
    kg("reject", "sofa", "Synonym", "couch")
    kg("load", "conceptnet", write_assertions(Path("more.csv"), "couch Synonym sofas 3"))
    assert kg("edges", "couch", "--json").triples == [("couch", "Synonym", "davenport")]
    kg("reject", "couch", "Synonym", "sofa", "--undo")
    assert kg("edges", "sofa", "--json").rows[0]["weight"] == 3


@pytest.mark.usefixtures("two_runs")
def test_decisions_cover_all_word_forms_and_can_be_changed(kg, snapshot):
    before = snapshot()
    kg("reject", *ENGINE)
    assert list(predictions(kg)) == ["sunroof"]
    kg("accept", *ENGINE)
    assert predictions(kg)["engine"] == ("accepted", 0.99, 2)
    assert predictions(kg)["engines"] == ("accepted", 0.9, 1)
    kg("accept", *ENGINE, "--undo")
    assert snapshot() == before


@pytest.mark.parametrize("method", ["co-nnect", "corec", "comet", "static", "static-replaced"])
def test_decisions_steer_every_method(kg, method):
    def triples():
        edges = kg("connect", "The library is open.", "She wants a book.", "--method", method, "--json").edges
        return [(edge["head"], edge["relation"], edge["tail"]) for edge in edges]

    first = triples()[0]
    kg("reject", *first)
    kg("accept", "library", "Desires", "book")
    after = triples()
    assert after[0] == ("library", "Desires", "book")
    assert first not in after


def test_an_edge_of_ones_own_can_be_accepted_and_taken_back(kg, cypher):
    kg("accept", "gizmo", "PartOf", "car")
    [edge] = kg("edges", "gizmo", "--json").rows
    assert (edge["status"], edge["origin"]) == ("accepted", "user")
    kg("accept", "gizmo", "PartOf", "car", "--undo")
    assert not cypher("MATCH (n) WHERE n.name = 'gizmo' OR n:Claim OR n:Decision RETURN n")
    assert "blocklist" in kg("accept", "woman", "AtLocation", "kitchen", status=1).err


@pytest.mark.usefixtures("two_runs")
def test_forgetting_corrects_what_others_support_and_removes_the_rest(kg, cypher):
    assert [(row["run"], row["pairs"], row["predictions"]) for row in kg("runs", "--json").rows] == [
        ("second", 2, 3),
        ("first", 2, 2),
    ]
    assert "removed 1 edge" in kg("forget", "first").out
    assert predictions(kg) == {"engine": ("predicted", 0.93, 1), "engines": ("predicted", 0.9, 1)}
    assert not cypher("MATCH (n:Concept {name: 'sunroof'}) RETURN n")
    assert "kg runs" in kg("forget", "first", status=1).err

    kg("accept", *ENGINE)
    kg("forget", "second")
    assert predictions(kg)["engine"] == ("accepted", None, 0)
    kg("accept", *ENGINE, "--undo")
    assert not predictions(kg)
    assert not cypher("MATCH (n:Run|Pair|Path|Claim) RETURN n")


@pytest.mark.usefixtures("two_runs")
def test_json_lines_hold_every_property(kg, snapshot):
    kg("export", "-o", "all.jsonl")
    exported = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    stored = [json.loads(line) for line in snapshot()]
    assert len(exported) == len(stored)
    for edge in stored:
        ends = {"head_uri": edge["head"], "relation": edge["relation"], "tail_uri": edge["tail"]}
        wanted = ends | {name: value for name, value in edge["own"].items() if value != ""}
        assert any(wanted.items() <= row.items() for row in exported), wanted
    assert "--overwrite" in kg("export", "-o", "all.jsonl", status=1).err


@pytest.mark.usefixtures("two_runs")
def test_exports_are_filtered(kg):
    assert len(kg("export", "--status", "predicted").rows) == 4
    assert kg("export", "--origin", "corec", "--min-score", 0.95).triples == [ENGINE]
    assert sorted(kg("export", "--run", "first").triples) == [ENGINE, ("car", "HasA", "sunroof")]
    assert "no run" in kg("export", "--run", "third", status=1).err


@pytest.mark.usefixtures("two_runs")
def test_graphml_opens_in_networkx(kg, snapshot):
    Path("own.csv").write_text("a<b,R&D,x>y\n")
    kg("load", "triples", "own.csv", "--source", "<mine>")
    kg("export", "-o", "all.graphml")
    graph = nx.read_graphml("all.graphml", force_multigraph=True)
    assert graph.number_of_edges() == len(snapshot())
    assert graph["/c/en/a<b"]["/c/en/x>y"][0] == {"relation": "R&D", "status": "fact", "origin": "<mine>"}
    assert {edge.get("score") for edge in graph["/c/en/car"]["/c/en/engine"].values()} == {None, 0.99}


@pytest.mark.usefixtures("two_runs")
def test_no_prediction_comes_back_as_a_fact(kg, cypher, snapshot):
    facts = [line for line in snapshot() if '"fact"' in line]
    kg("export", "--format", "conceptnet", "-o", "facts.csv")
    kg("export", "-o", "all.csv")
    assert (
        "only edges with the status fact"
        in kg("export", "--format", "conceptnet", "--status", "predicted", status=1).err
    )
    cypher("MATCH (n:Concept) DETACH DELETE n")
    kg("load", "conceptnet", "facts.csv")
    assert snapshot() == facts
    assert kg("load", "triples", "all.csv", "--source", "copy", "--json").rows[0]["reasons"] == {
        "marked as predicted": 4
    }


@pytest.mark.usefixtures("two_runs")
def test_a_review_sheet_goes_out_and_comes_back(kg):
    kg("export", "--format", "review", "-o", "review.csv")
    with Path("review.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["head"], row["tail"], row["support"]) for row in rows] == [
        ("car", "engine", "3"),
        ("car", "sunroof", "1"),
        ("'=cmd", "007", "1"),
    ]
    assert [row["example"] for row in rows[::2]] == ["One. / And so on.", "'=1+1 / And so on."]

    with Path("filled.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"decision": word} for row, word in zip(rows, ["Accept", "", "NO"], strict=True))
        writer.writerows([rows[0] | {"decision": "reject"}, rows[1] | {"decision": "maybe"}])
    outcome = kg("load", "decisions", "filled.csv", status=3)
    assert "line 5: it contradicts filled.csv, line 2" in outcome.err
    assert "line 6: 'maybe' is no decision" in outcome.err
    assert kg("export", "--status", "predicted").triples == [("car", "HasA", "sunroof")]
    assert predictions(kg)["engine"][0] == "accepted"


@pytest.mark.usefixtures("two_runs")
def test_a_workbook_keeps_texts_as_text(kg):
    kg("export", "--format", "review", "-o", "review.xlsx")
    workbook = openpyxl.load_workbook("review.xlsx")
    assert [(cell.value, cell.data_type) for cell in workbook.active[4][1:4:2]] == [("=cmd", "s"), ("007", "s")]
    workbook.active["A4"] = "reject"
    workbook.save("review.xlsx")
    assert kg("load", "decisions", "review.xlsx", "--json").rows[0]["added"] == 1
    assert "007" not in kg("export").out
