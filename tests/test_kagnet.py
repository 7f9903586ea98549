"""KagNet: its search, its input, its answers from the shipped weights, and its training."""

import json
from itertools import permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgservice.loaders.questions import read_questions
from kgservice.qa.adjacency import Adjacency
from kgservice.qa.relations import COUNT
from kgservice.records import to_json
from tests.small_world import write_results

BROOM = "Where would you keep a broom?", "ocean", "closet", "soup"

nodes = st.integers(0, 7)
edges = st.lists(st.tuples(nodes, st.integers(0, COUNT - 1), nodes).filter(lambda row: row[0] != row[2]), min_size=1)


@given(edges, st.sets(nodes).map(sorted), st.sets(nodes).map(sorted), st.integers(1, 8))
def test_the_search_finds_the_simple_paths_that_networkx_finds(rows, sources, targets, hub):
    adjacency = Adjacency(8, np.array(rows), np.ones(len(rows)))
    graph = nx.Graph([row[::2] for row in rows])
    graph.add_nodes_from(range(8))
    every = (path for source in sources for path in nx.all_simple_paths(graph, source, targets, 3))
    wanted = [p for p in every if len(p) in (2, 3) or (len(p) == 4 and all(graph.degree[n] <= hub for n in p[1:3]))]
    found = [stops for paths in adjacency.paths(sources, targets, hub) for stops in adjacency.stops(paths).tolist()]
    assert sorted(found) == sorted(wanted)


def test_a_step_has_all_relations_between_its_ends_and_backwards_their_inverses():
    adjacency = Adjacency(2, np.array([[0, 0, 1], [0, 5, 1], [1, 7, 0]]), np.array([0.2, 0.9, 0.4]))
    assert adjacency.relations.tolist() == [1 | 1 << 5 | 1 << 7 + COUNT, 1 | 1 << 5 + COUNT | 1 << 7]
    assert adjacency.plausibility.tolist() == [0.9, 0.9]


def official(question, choices, key, number="q"):
    listed = [{"label": label, "text": text} for label, text in zip("ABCDE", choices, strict=False)]
    return json.dumps({"id": number, "question": {"stem": question, "choices": listed}, "answerKey": key}) + "\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("official.jsonl", official("Why?", ["NA", "007"], "B")),
        (
            "hub.jsonl",
            '{"id":"q","question_stem":"Why?","choices":{"text":["NA","007"],"label":["A","B"]},"answerKey":"B"}',
        ),
        ("plain.jsonl", '{"id": "q", "question": "Why?", "choices": ["NA", "007"], "answer": "007"}'),
        ("sheet.csv", "Quiz\n\nID;Question;Choice A;choice_b;C;Answer\nq;Why?;NA;007;;b\n"),
    ],
)
def test_every_layout_gives_the_same_question(name, text):
    Path(name).write_text(text)
    [item] = read_questions(Path(name))
    assert (item.id, item.question, item.choices, item.key, item.error) == (
        "q",
        "Why?",
        {"A": "NA", "B": "007"},
        "B",
        None,
    )


def test_other_columns_are_no_choices_and_an_unclear_answer_is_refused():
    Path("a.csv").write_text("question,(A),(B),N,Answers\nWhy?,so,thus,3,(b)\n")
    Path("b.csv").write_text("question,option1,option2,answer\nHow many?,2,4,2\n")
    Path("c.jsonl").write_text('{"question": "Why?", "options": ["so", "thus"], "answer": 1}')
    [clear], [numbered], [indexed] = (read_questions(Path(name)) for name in ("a.csv", "b.csv", "c.jsonl"))
    assert (clear.choices, clear.key) == ({"A": "so", "B": "thus"}, "B")
    assert ("another's text" in numbered.error, "from 0 or from 1" in indexed.error) == (True, True)


def test_a_choice_that_a_spreadsheet_has_lost_is_reported():
    Path("quiz.csv").write_text("question,A,B\nWhat has an electron?,mass,#NAME?\n")
    [item] = read_questions(Path("quiz.csv"))
    assert "choice B holds a spreadsheet's error" in item.error


def test_with_no_graph_it_says_what_to_load(kg, empty_graph):
    assert "kg load conceptnet" in kg("answer", *BROOM, status=1).err
    assert "needs 2 to 100 choices" in kg("answer", *BROOM[:2], status=1).err


def test_every_interface_gives_the_same_answer_with_stored_paths(graph, kg, api, http):
    Path("quiz.jsonl").write_text(official(BROOM[0], BROOM[1:], "B", "1") + official("Why?", ["so"], "A"))
    outcome = kg("answer", "--file", "quiz.jsonl", "--json", status=3)
    row, unusable = outcome.rows
    assert (row["answer"], row.pop("key"), "1 of the 1" in outcome.err) == ("B", "B", True)
    assert unusable["error"].startswith("quiz.jsonl, line 2: a question needs")
    assert sum(row["probabilities"].values()) == pytest.approx(1, abs=1e-3)
    assert (row["pairs"][0]["question_concept"], row["paths"][0]["text"]) == (
        "broom",
        "A broom is found in or at a closet.",
    )
    served = http.post("/answer", json={"question": BROOM[0], "choices": BROOM[1:]}).json()
    assert json.loads(to_json(api.answer(BROOM[0], BROOM[1:]))) == served == row


def test_the_order_of_the_choices_does_not_matter(graph, api):
    answers = [api.answer(BROOM[0], dict(zip(order, order, strict=True))) for order in permutations(BROOM[1:])]
    assert all(one.probabilities == pytest.approx(answers[0].probabilities, abs=0.02) for one in answers)


def test_new_concepts_and_decisions_count_and_predictions_do_not(graph, kg, api):
    def explained():
        found = api.answer("Where would you keep a zorblax?", {"x": "closet", "y": "under the weather"})
        return found.probabilities["x"], [triple for path in found.paths for triple in path.triples]

    unknown = explained()
    kg("load", "results", write_results("r.jsonl", "r1", ("1", ("zorblax", "AtLocation", "closet", 0.9))))
    assert explained() == (unknown[0], [])
    api.accept("zorblax", "AtLocation", "closet")
    known = explained()
    assert known[0] > unknown[0]
    assert known[1] == [("zorblax", "AtLocation", "closet")]

    before = api.answer(BROOM[0], BROOM[1:])
    api.reject("brooms", "AtLocation", "closet")
    assert api.answer(BROOM[0], BROOM[1:]).probabilities["B"] < before.probabilities["B"]


def test_a_trained_model_learns_what_only_the_graph_can_tell(empty_graph, kg):
    things = [f"{first}{second}" for first in "bdfgklmp" for second in ("azu", "ixo", "ufe", "oqa", "yvi", "ewo")]
    places = ["attic", "barn", "cave"]
    random = np.random.default_rng(0)
    kept = {f"{thing}{end}": random.integers(3) for thing in things for end in ("", "n", "th", "rk", "mp", "lt")}
    Path("own.csv").write_text("".join(f"{thing},AtLocation,{places[place]}\n" for thing, place in kept.items()))
    kg("load", "triples", "own.csv", "--source", "own")
    rows = [official(f"Where is the {thing}?", places, "ABC"[place], thing) for thing, place in kept.items()]
    Path("train_rand_split.jsonl").write_text("".join(rows[:-30]))
    Path("dev_rand_split.jsonl").write_text("".join(rows[-30:]))
    Path("inhouse_split_qids.txt").write_text("\n".join([*kept][30:]))

    kg(
        "train",
        "kagnet",
        "--csqa",
        ".",
        "--base",
        "sentence-transformers/all-MiniLM-L6-v2",
        "--epochs",
        1,
        "-o",
        "small",
    )
    [report] = kg("evaluate", "kagnet", "--csqa", ".", "--model", "small", "--test", "--ablations", "--json").rows
    assert report["without_graph"] < 60 < 90 < report["accuracy"]
    assert [row["questions"] for row in report["tables"]["ablations"]] == [30] * 8
