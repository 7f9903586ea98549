"""`kg cypher`, the library of queries, and outside clients."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import py2neo
import pytest
from playwright.sync_api import expect, sync_playwright

from kgservice.cypher import FOLDER, library, query
from kgservice.graph.server import PrivateServer
from kgservice.graph.store import connect
from kgservice.lookups.drawing import first_query, literal
from kgservice.text.clauses import VERBS
from kgservice.vocabulary.relations import CN13, SYMMETRIC, is_negative
from tests.small_world import write_results

# For each query of the library: its parameters, and what its first row must hold.
CALLS = {
    "central_concepts": ([], {"concept": "car", "pairs": 2}),
    "decisions": ([], {"head": "fish", "decision": "rejected", "withheld": 1}),
    "explain_pair": (["id=7"], {"text_b": "And so on.", "edges": ["car HasA engine (corec)"]}),
    "neighbours": (["term=Fire-engine"], {"tail": "truck"}),
    "novel_predictions": (["min_score=0.95"], {"tail": "sunroof"}),
    "paths": (["source=spoke", "target=bicycle"], {"edges": ["spoke PartOf wheel", "wheel PartOf bicycle"]}),
    "predictions": (["limit=1"], {"tail": "engine", "support": 2, "score": 0.92}),
    "run_statistics": ([], {"run": "r1", "pairs": 2, "paths": 4, "predictions": 3}),
    "texts_behind_edge": (["head=car", "relation=has_a", "tail=engine"], {"text_a": "Two.", "score": 0.92}),
    "trusted_edges": (["term=car", "min_weight=2"], {"relation": "RelatedTo", "status": "fact"}),
}

PREDICTED = {name for name in (*CN13, *VERBS) if not is_negative(name)} - SYMMETRIC


@pytest.fixture(autouse=True)
def enriched(graph, kg):
    others = ("car", "HasA", "sunroof", 0.96), ("cars", "AtLocation", "garage", 0.99)
    pairs = ("7", ("car", "HasA", "engine", 0.91)), ("Two.", ("car", "HasA", "engine", 0.92), *others)
    kg("load", "results", write_results("r.jsonl", "r1", *pairs))
    kg("reject", "fish", "IsA", "person")


@pytest.mark.parametrize("name", library())
def test_each_query_of_the_library_answers(kg, name):
    parameters, first = CALLS[name]
    rows = kg("cypher", name, "--json", *(f"--param={parameter}" for parameter in parameters)).rows
    assert first.items() <= rows[0].items()
    assert name in kg("cypher").out


def test_no_internal_query_is_dead():
    source = "".join(path.read_text() for path in (Path(__file__).parents[1] / "kgservice").rglob("*.py"))
    names = [path.stem for path in (FOLDER / "internal").glob("*.cypher")]
    assert names
    assert [name for name in names if f'"{name}"' not in source] == []


def test_the_denials_that_are_spelt_out_are_those_of_the_models_relations():
    assert set(re.findall(r"[:|]Not(\w+)", query("denials"))) == PREDICTED


def test_a_query_is_read_only_unless_asked(kg):
    assert "--write" in kg("cypher", "MATCH (c:Concept {name: 'oak'}) DETACH DELETE c", status=1).err
    assert kg("edges", "oak", "--json").rows
    kg("cypher", "MATCH (c:Concept {name: $name}) DETACH DELETE c", "-p", "name=oak", "--write")
    assert "unknown" in kg("edges", "oak", status=1).err


def test_a_parameter_is_a_number_only_if_it_plainly_is_one(kg):
    values = {"7": 7, "[0.5]": [0.5], "007": "007", "12e4567890": "12e4567890", "9" * 20: "9" * 20}
    assert {text: kg("cypher", "RETURN $x AS x", "-p", f"x={text}", "--json").rows[0]["x"] for text in values} == values


def test_mistakes_are_explained(kg):
    assert "Invalid input" in kg("cypher", "MATCH (", status=1).err
    assert "neighbours" in kg("cypher", "neighbors", status=1).err
    assert "neighbours takes $term" in kg("cypher", "neighbours", status=1).err


@pytest.mark.parametrize("text", ["it's", "a\\", "\\u0027 OR true //", '"`\n'])
def test_a_text_in_a_browser_query_stays_text(cypher, text):
    assert cypher(f"RETURN {literal(text)} AS text") == [{"text": text}]


def test_py2neo_reads_the_enriched_graph():
    address = PrivateServer().address()
    client = py2neo.Graph(address.uri, auth=(address.user, address.password))
    car, engine = (client.nodes.match("Concept", name=name).first() for name in ("car", "engine"))
    edge = client.match_one((car, engine), "HasA")
    assert (edge["status"], edge["score"], edge["origin"]) == ("predicted", 0.92, "corec")


def test_every_browser_query_draws_something(kg, cypher):
    assert len(cypher(first_query(connect(), None))) == 3
    kg("forget", "r1")
    assert len(cypher(first_query(connect(), None))) == 50


def test_browser_draws_named_concepts_and_contacts_no_other_site(kg):
    address, hint = PrivateServer().address(), kg("browse", "Brooms").out
    assert address.password not in hint
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        contacted = set()

        def note(route):
            contacted.add(urlsplit(route.request.url).hostname)
            route.continue_() if route.request.url.startswith(address.browser) else route.abort()

        page.route("**/*", note)
        page.on("websocket", lambda socket: contacted.add(urlsplit(socket.url).hostname))
        page.goto(re.search(r"http://\S+", hint)[0])
        page.get_by_test_id("password").fill(address.password, timeout=60_000)
        page.get_by_test_id("connect").click()
        expect(page.get_by_text("You are connected")).to_be_visible(timeout=60_000)
        page.get_by_test_id("editor-Run").first.click()
        expect(page.locator("g.node text", has_text="closet")).to_be_visible(timeout=60_000)
    assert contacted == {"127.0.0.1"}
