"""The static baseline, held against NetworkX, and relation replacement."""

from itertools import combinations
from pathlib import Path
from random import Random

import networkx as nx
import pytest

from benchmarks.baselines import networkx_static
from kgservice.cypher import query
from kgservice.errors import GraphError
from kgservice.graph import connection as connecting
from kgservice.graph.centrality import Subgraph, centralities
from kgservice.graph.routes import Caps, RouteFinder
from kgservice.graph.store import connect
from kgservice.methods.base import Question
from kgservice.methods.static import StaticPaths
from kgservice.text.concepts import Concept
from kgservice.vocabulary.relations import PhraseType
from tests.small_world import assertion, write_assertions, write_results

NODES = [f"n{number}" for number in range(60)]
EDGE = Subgraph([("a", "b")], {"a"})
CAR = "The car was too old.", "The engine broke down."


def stops(path):
    walked = [path.source]
    for edge in path.edges:
        walked.append(edge.tail if edge.head == walked[-1] else edge.head)
    return tuple(walked)


@pytest.fixture(params=range(3))
def random_facts(request, empty_graph, kg):
    """With two hubs, parallel edges, self-loops and a part of its own."""
    random = Random(request.param)
    ends = [random.sample(NODES[:55], 2) for _ in range(60)]
    ends += [[hub, other] for hub in NODES[:2] for other in random.sample(NODES[:55], 15)]
    ends += [*random.sample(ends, 25), *([node, node] for node in random.sample(NODES, 6)), NODES[56:58]]
    facts = {
        (head, random.choice(["IsA", "PartOf", "HasContext"]), tail): random.choice([0.5, 1, 2, 3.464])
        for head, tail in (random.sample(pair, 2) for pair in ends)
    }
    lines = "\n".join(f"{' '.join(triple)} {weight}" for triple, weight in facts.items())
    kg("load", "conceptnet", write_assertions(Path("random.csv"), lines))
    return [(*triple, weight) for triple, weight in facts.items()]


def test_shortest_paths_equal_networkx(random_facts):
    graph = networkx_static.simple_graph(random_facts)
    pairs = Random(0).sample(list(combinations(graph, 2)), 200)
    found = RouteFinder(connect(), Caps(routes=10_000)).routes(pairs)
    lengths = set()
    for pair in pairs:
        shortest = list(nx.all_shortest_paths(graph, *pair)) if nx.has_path(graph, *pair) else []
        assert sorted(route.stops for route in found[pair]) == sorted(path for path in shortest if len(path) <= 4)
        lengths.update(map(len, shortest))
    assert lengths >= {2, 3, 4, 5}


def test_centralities_equal_networkx(random_facts):
    graph = networkx_static.simple_graph(random_facts)
    subgraph = Subgraph([(head, tail) for head, _, tail, _ in random_facts], set(graph))
    _, found, _ = centralities(connect(), [EDGE, subgraph, Subgraph([], [])])
    for node, expected in networkx_static.centralities(graph, graph).items():
        assert found[node] == pytest.approx(expected, rel=1e-4)


def test_a_pair_scores_the_same_alone_and_beside_others(random_facts):
    concepts = [Concept(name, PhraseType.NP, False, True, (0, 0)) for name in NODES]
    questions = [Question(concepts[n : n + 3], concepts[n + 20 : n + 23], lambda _: True) for n in range(5)]
    asked = [[(question, link) for link in question.links()] for question in questions]
    method = StaticPaths(connect())
    together = method.paths([entry for some in asked for entry in some])
    assert any(together)
    assert together == [paths for some in asked for paths in method.paths(some)]


@pytest.mark.parametrize("search", [networkx_static.breadth_first, networkx_static.from_both_ends])
def test_the_capped_method_equals_networkx(random_facts, search):
    caps, concepts = Caps(routes=2, neighbours=3), [Concept(name, PhraseType.NP, False, True, (0, 0)) for name in NODES]
    question = Question(concepts[0:20:4], concepts[21:60:5], lambda _: True)
    found = StaticPaths(connect(), caps).paths([(question, link) for link in question.links()])
    links = [(link.source.name, link.target.name) for link in question.links()]
    expected = networkx_static.scored_routes(networkx_static.simple_graph(random_facts), links, caps, search)
    assert {stops(path): path.score for paths in found for path in paths} == pytest.approx(expected, rel=1e-3)
    assert expected


@pytest.mark.usefixtures("empty_graph")
def test_projections_are_dropped_also_after_an_error(cypher, monkeypatch):
    assert centralities(connect(), [EDGE])[0]["a"].closeness == 1
    assert not cypher("CALL gds.graph.list()")
    monkeypatch.setattr(connecting, "query", lambda name: query(name).replace("maxIterations", "noSuchSetting"))
    with pytest.raises(GraphError, match="noSuchSetting"):
        centralities(connect(), [EDGE])
    assert not cypher("CALL gds.graph.list()")


@pytest.mark.usefixtures("graph")
def test_static_takes_english_facts_only_and_adds_no_edge(kg, snapshot):
    kg("load", "results", write_results("r.jsonl", "r1", ("Ride.", ("spoke", "AtLocation", "garage", 0.99))))
    Path("de.csv").write_text("".join(assertion(f"/c/en/{t}", "Synonym", "/c/de/ding") for t in ("spoke", "garage")))
    kg("load", "conceptnet", "de.csv", "--language", "all")
    before = snapshot()
    outcome = kg("connect", "One spoke is bent.", "The garage is shut.", "--method", "static", "--save", "--json")
    assert [(edge["relation"], edge["status"]) for edge in outcome.edges] == [
        ("PartOf", "fact"),
        ("PartOf", "fact"),
        ("AtLocation", "fact"),
    ]
    assert snapshot() == before
    assert len(kg("export", "--run", outcome.rows[0]["run"]["id"]).rows) == 3


@pytest.mark.usefixtures("graph")
def test_static_finds_a_written_plural_and_goes_around_a_blocked_concept(kg, block):
    found = kg("connect", "The horses are outside.", "We like to canter.", "--method", "static", "--json").edges
    assert [(edge["head"], edge["tail"]) for edge in found] == [("horses", "canter")]
    block("tree, shrub, leaf")
    kg("load", "conceptnet", write_assertions(Path("more.csv"), "oak HasA bark; bark HasA cell; plant HasA cell"))
    assert len(kg("connect", "An oak fell.", "The plant is dry.", "--method", "static", "--json").edges) == 3


@pytest.mark.usefixtures("empty_graph")
def test_static_without_facts_says_what_to_load(kg):
    assert "kg load conceptnet" in kg("connect", *CAR, "--method", "static", status=1).err
    assert "--no-graph" in kg("connect", *CAR, "--method", "static", "--no-graph", status=1).err


@pytest.mark.usefixtures("graph")
def test_replacement_tries_both_directions_and_reports_its_share(kg):
    Path("pairs.csv").write_text("text_a,text_b\nThe library is open.,She wants a book.\n")
    outcome = kg("enrich", "pairs.csv", "--method", "static-replaced", "--json")
    [edge] = outcome.edges
    assert (edge["head"], edge["relation"], edge["tail"]) == ("book", "AtLocation", "library")
    assert (edge["status"], edge["refines"]) == ("predicted", "/c/en/book RelatedTo /c/en/library")
    assert "1 of 1 RelatedTo (100%)" in outcome.err

    kg("load", "conceptnet", write_assertions(Path("more.csv"), "garage HasContext truck"))
    [edge] = kg("connect", "The garage is shut.", "A truck waits.", "--method", "static-replaced", "--json").edges
    assert (edge["head"], edge["relation"], edge["tail"]) == ("truck", "AtLocation", "garage")


@pytest.mark.usefixtures("graph")
def test_refining_in_steps_equals_refining_at_once_and_can_be_forgotten(kg, snapshot):
    before = snapshot()
    [report] = kg("refine", "--json").rows
    whole = snapshot()
    assert set(before) < set(whole)
    [edge] = kg("edges", "book", "--origin", "corec", "--json").rows
    assert (edge["status"], edge["refines"]) == ("predicted", "/c/en/book RelatedTo /c/en/library")
    assert edge["score"] >= 0.9
    assert "No vague edge is left" in kg("refine").out

    kg("forget", report["run"])
    assert snapshot() == before
    kg("refine", "--limit", 3)
    [rest] = kg("refine", "--json").rows
    assert (rest["resumed"], sum(rest["vague"].values())) == (3, sum(report["vague"].values()) - 3)
    assert snapshot() == whole


@pytest.mark.usefixtures("graph")
def test_a_part_of_the_graph_can_be_refined(kg):
    assert kg("refine", "engines", "--json").rows[0]["vague"] == {"RelatedTo": 2, "HasContext": 1}
    assert kg("refine", "--relation", "has_context", "--json").rows[0]["vague"] == {"HasContext": 1}
    assert "Only these relations" in kg("refine", "--relation", "IsA", status=1).err
