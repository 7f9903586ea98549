"""The `verified` method, with the shipped models."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgservice.engine import Engine
from kgservice.methods.base import Question
from kgservice.methods.options import VERIFIED_THRESHOLD, MethodName, Options
from kgservice.methods.verified.paths import paths, phrases
from kgservice.records import Edge, Pair, Run
from kgservice.text.clauses import VERBS, as_clause, read_clause
from kgservice.text.concepts import Concept
from kgservice.vocabulary.relations import PhraseType

RELATED = [
    ("She opens an umbrella.", "Rain is falling."),
    ("The roads were icy this morning.", "Two lorries collided on the bridge."),
    ("I could not sleep at all.", "The neighbours had a loud party until dawn, as they do nearly every weekend."),
]
UNRELATED = [("She opens an umbrella.", "The invoice has the wrong address."), ("The cat purred.", "Inflation rose.")]


@pytest.fixture(scope="module")
def engine():
    return Engine(graph=False)


def answer(engine, pairs, **options):
    return engine.answer([Pair(*texts) for texts in pairs], Options(MethodName.VERIFIED, **options), Run("test"))


def test_related_texts_get_a_few_different_paths_that_point_into_them(engine):
    results = answer(engine, RELATED)
    for result in results:
        edges = [edge for path in result.paths for edge in path.edges]
        assert len({frozenset(edge.triple[::2]) for edge in edges}) == len(edges) > 0
        assert all(edge.status == "predicted" and VERIFIED_THRESHOLD <= edge.score < 1 for edge in edges)
        assert all(path.text.endswith(".") for path in result.paths)
    umbrella = results[0]
    spans = [(umbrella.text_a[slice(*p.source_span)], umbrella.text_b[slice(*p.target_span)]) for p in umbrella.paths]
    assert any("umbrella" in first and "Rain" in second for first, second in spans)


def test_unrelated_texts_get_no_link_unless_it_is_asked_for(engine):
    assert all(not result.paths and "--min-score 0" in result.reason for result in answer(engine, UNRELATED))
    assert all(result.paths for result in answer(engine, UNRELATED, min_score=0))


def test_an_accepted_edge_comes_first_and_once(kg, empty_graph):
    kg("accept", "umbrella", "UsedFor", "rain")
    [row] = kg("connect", *RELATED[0], "--json", "--min-score", 0, "--top", "all").rows
    accepted = [path for path in row["paths"] if any(edge["status"] == "accepted" for edge in path["edges"])]
    assert accepted == row["paths"][:1]
    assert (accepted[0]["score"], accepted[0]["source_span"]) == (1, [13, 21])


def test_a_pair_gets_the_same_answer_alone_as_in_a_batch(engine):
    together = answer(engine, RELATED + UNRELATED, min_score=0)
    engine.models.explainer.triples._known.clear()
    assert [answer(engine, [texts], min_score=0)[0] for texts in RELATED + UNRELATED] == together


def test_nothing_is_said_that_a_text_denies_or_that_is_of_a_group(engine):
    pairs = [("The soup is not hot.", "She put it back on the stove."), ("The woman is home.", "Dinner is ready.")]
    soup, woman = ([t for path in r.paths for t in path.triples] for r in answer(engine, pairs, min_score=0, top=None))
    assert soup
    assert ("soup", "HasProperty", "hot") not in soup
    assert not any("woman" in triple for triple in woman)


def test_a_users_own_facts_are_found_whatever_their_relations_and_stay_facts(kg, empty_graph, cypher):
    Path("own.csv").write_text(
        "kestrel pump,feeds_water_to,chiller\nchiller,keeps_cold,syrup tank\nchiller,made_in,Oslo\n"
    )
    kg("load", "triples", "own.csv", "--source", "own")
    texts = "The kestrel pump failed overnight.", "The syrup tank is too warm."
    returned = kg("connect", *texts, "--save", "--json").edges
    own = {(edge["relation"], edge["status"]) for edge in returned if edge["origin"] == "own"}
    assert own == {("feeds_water_to", "fact"), ("keeps_cold", "fact")}
    assert cypher("MATCH ()-[e:keeps_cold]->() RETURN e.status AS status") == [{"status": "fact"}]


def test_what_the_graph_states_comes_as_its_fact_and_a_rejected_edge_not_at_all(kg, empty_graph):
    def edges():
        return kg("connect", *RELATED[1], "--json").edges

    first = edges()[0]
    Path("own.jsonl").write_text(json.dumps({name: first[name] for name in ("head", "relation", "tail")}))
    kg("load", "triples", "own.jsonl", "--source", "own")
    same = [e["status"] for e in edges() if (e["head"], e["tail"]) == (first["head"], first["tail"])]
    assert (first["status"], same) == ("predicted", ["fact"])
    kg("reject", first["head"], first["relation"], first["tail"])
    assert all(edge["status"] == "predicted" and edge != first for edge in edges())


def joined(triples, first, second):
    """Each word is like itself alone."""
    sides = ([Concept(name, PhraseType.NP, False, False, (0, 1))] for name in (first, second))
    question = Question(*sides, lambda _: True, texts=("a text", "another"))
    edges = [Edge(*triple, 0.9 - number / 100, "explainer") for number, triple in enumerate(triples)]
    names = sorted(set(phrases(question, edges)))
    return paths(question, edges, dict(zip(names, np.eye(len(names)), strict=True)))


def test_edges_join_into_a_chain_from_text_to_text():
    triples = [
        ("ice", "Causes", "skid"),
        ("frost", "Causes", "ice"),
        ("ice", "IsA", "frost"),
        ("skid", "Causes", "crash"),
    ]
    [path] = joined(triples, "crash", "frost")
    assert (path.source, path.target, path.score) == ("crash", "frost", 0.87)
    assert path.triples == [triples[3], triples[0], triples[1]]


letters = st.sampled_from("abcdef")


@given(
    st.lists(st.tuples(letters, st.just("Causes"), letters).filter(lambda t: t[0] != t[2]), max_size=8),
    letters,
    letters,
)
def test_paths_are_short_walks_that_use_each_two_ends_once(triples, first, second):
    found = joined(triples, first, second)
    ends = [frozenset(triple[::2]) for path in found for triple in path.triples]
    assert sorted(map(sorted, ends)) == sorted(map(sorted, {frozenset(triple[::2]) for triple in triples}))
    for path in found:
        here = path.source
        for edge in path.edges:
            [here] = {edge.head, edge.tail} - {here}
        assert (here, len(path.edges) <= 3) == (path.target, True)


terms = st.lists(st.sampled_from(["tin", "open", "rust", "island", "canal"]), min_size=1, max_size=3).map(" ".join)


@given(terms, st.sampled_from(sorted(VERBS)), terms)
def test_a_clause_reads_back_as_its_triple(head, relation, tail):
    assert read_clause(as_clause((head, relation, tail))) == (head, relation, tail)
