"""CO-NNECT with the shipped models."""

import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from kgservice import settings
from kgservice.engine import Engine
from kgservice.loaders.pairs import PairFile
from kgservice.methods.options import MethodName, Options
from kgservice.models.base import DISTILGPT2, WEIGHTS
from kgservice.records import Run
from kgservice.vocabulary.relations import CN13
from kgservice.vocabulary.terms import lemma
from tests.processes import KG

CONNECT = "--method", "co-nnect"
EXAMPLES = list(PairFile(Path(__file__).parents[1] / "examples" / "pairs.csv"))


@pytest.fixture(scope="module")
def engine():
    return Engine(graph=False)


def answer(engine, method, pairs=EXAMPLES):
    return engine.answer(pairs, Options(MethodName(method), top=None), Run("test"))


def edges(engine, text_a, text_b):
    return [
        edge
        for path in engine.connect(text_a, text_b, Options(MethodName.CONNECT, top=None)).paths
        for edge in path.edges
    ]


def test_the_car_has_an_engine(kg):
    shown = kg("connect", "The car was too old.", "The engine broke down.", "--no-graph", *CONNECT).out
    assert "car -HasA-> engine  (predicted by corec)" in shown
    assert "A car has an engine." in shown


@pytest.mark.usefixtures("graph")
def test_the_umbrella_is_linked_to_the_rain_and_nothing_is_saved(kg, snapshot):
    before = snapshot()
    [row] = kg("connect", "She opens an umbrella.", "Rain is falling.", "--json", *CONNECT).rows
    [edge, *_] = next(
        path["edges"] for path in row["paths"] if (path["source"], path["target"]) == ("umbrella", "rain")
    )
    assert edge["relation"] in CN13
    assert edge["origin"] in {"corec", "comet"}
    assert 0 < edge["score"] <= 1
    assert snapshot() == before


def test_chains_are_connected_short_and_only_as_long_as_need_be(engine):
    paths = [(result.id, path) for result in answer(engine, "comet") for path in result.paths]
    assert any(len(path.edges) > 1 for _, path in paths)
    for _, path in paths:
        ends = [{path.source}, *({edge.head, edge.tail} for edge in path.edges), {path.target}]
        assert all(one & other for one, other in pairwise(ends))
        assert len(path.edges) <= 3
        assert len({lemma(end) for pair in ends for end in pair}) == len(path.edges) + 1
    lengths = {(pair, path.source, path.target, len(path.edges)) for pair, path in paths}
    assert len(lengths) == len({entry[:3] for entry in lengths})


def test_direct_links_pass_the_threshold_and_the_pos_filter(engine):
    links = [(result, path.edges[0]) for result in answer(engine, "corec") for path in result.paths]
    assert len(links) >= len(EXAMPLES)
    for result, edge in links:
        types = {c.name: c.type for text in (result.text_a, result.text_b) for c in engine.concepts(text)}
        assert edge.score >= 0.9
        assert types[edge.head] in CN13[edge.relation].heads
        assert types[edge.tail] in CN13[edge.relation].tails


def test_the_combiner_chains_only_where_there_is_no_direct_link(engine):
    for both, direct, chained in zip(*(answer(engine, name) for name in ("co-nnect", "corec", "comet")), strict=True):
        linked = {(path.source, path.target) for path in direct.paths}
        expected = direct.paths + [path for path in chained.paths if (path.source, path.target) not in linked]
        assert sorted(map(repr, both.paths)) == sorted(map(repr, expected))
        assert [path.score for path in both.paths] == sorted((path.score for path in both.paths), reverse=True)


@pytest.mark.parametrize("method", ["co-nnect", "comet"])
def test_searching_for_a_few_paths_finds_the_first_of_all(engine, method):
    few = engine.answer(EXAMPLES, Options(MethodName(method), top=3), Run("test"))
    assert [result.paths for result in few] == [result.paths[:3] for result in answer(engine, method)]


def test_an_answer_is_the_same_alone_and_in_a_batch(engine):
    assert answer(Engine(graph=False), "co-nnect", EXAMPLES[2:3]) == answer(engine, "co-nnect")[2:3]


def test_nothing_asserts_what_a_text_denies(engine):
    assert any(edge.tail == "hot" for edge in edges(engine, "The soup is hot.", "The stove was hot."))
    found = edges(engine, "The soup is not hot.", "The stove was hot.")
    assert not any({edge.head, edge.tail} == {"soup", "hot"} for edge in found)


def test_nothing_generalises_about_women(engine):
    found = edges(engine, "The woman is home.", "Dinner is ready.")
    assert found
    assert not any("woman" in (lemma(edge.head), lemma(edge.tail)) for edge in found)


@pytest.mark.usefixtures("graph")
def test_a_blocked_term_is_neither_linked_nor_predicted(kg, block):
    commands = [
        ["connect", "The kettle is old.", "The kitchen is warm.", *CONNECT],
        ["predict", "kitchen", "AtLocation", "--inverse"],
    ]
    assert all("kettle" in str(kg(*command, "--json").rows) for command in commands)
    block("kettle")
    assert "kettle" not in str(kg(*commands[0], "--json").edges + kg(*commands[1], "--json").rows)


@pytest.mark.usefixtures("graph")
def test_a_stored_denial_comes_first_and_stops_the_prediction(kg):
    first, *rest = kg("relate", "pigs", "fly", "--json").rows
    assert (first["relation"], first["status"]) == ("NotCapableOf", "fact")
    assert all("contradicts" in row["note"] for row in rest if (row["head"], row["relation"]) == ("pigs", "CapableOf"))

    texts = "The bird is small.", "It learns to fly.", *CONNECT
    assert "bird -CapableOf-> fly" in kg("connect", *texts, "--top", "all").out
    Path("own.csv").write_text("birds,NotCapableOf,fly\n")
    kg("load", "triples", "own.csv", "--source", "penguins")
    assert "bird -CapableOf-> fly" not in kg("connect", *texts, "--top", "all").out


@pytest.mark.usefixtures("graph")
def test_predictions_are_marked_and_repeat_in_a_process_with_no_network(kg):
    assert {row["status"] for row in kg("predict", "solar kettle", "UsedFor", "--json").rows} == {"predicted"}
    here = kg("predict", "broom", "used_for", "--json")
    assert [row["status"] for row in here.rows[:2]] == ["fact", "predicted"]
    guarded = (
        "import sys; from kgservice.cli import main\n"
        "def refuse(event, args):\n"
        "    if event == 'socket.getaddrinfo' and args[0] != '127.0.0.1': sys.exit(f'It looked up {args[0]}')\n"
        "sys.addaudithook(refuse); main()"
    )
    again = subprocess.run(
        [KG[0], "-c", guarded, "predict", "broom", "UsedFor", "--json"], capture_output=True, text=True
    )
    assert (again.stdout, again.stderr) == (here.out, "")


@pytest.mark.usefixtures("graph")
def test_half_a_model_says_how_to_supply_one_and_spares_the_look_ups(kg, tmp_path, monkeypatch):
    (tmp_path / "distilgpt2").mkdir()
    (tmp_path / "distilgpt2" / WEIGHTS).write_bytes(b"half")
    (tmp_path / "cache" / "models").mkdir(parents=True)
    for converted in settings.cache().glob("models/minilm*"):
        (tmp_path / "cache" / "models" / converted.name).symlink_to(converted)
    monkeypatch.setenv("KG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("KG_BASE_MODELS", str(tmp_path))
    message = kg("predict", "broom", "UsedFor", status=1).err
    assert all(part in message for part in ("incomplete", DISTILGPT2.name, "KG_BASE_MODELS"))
    assert kg("edges", "broom", "--json").rows
