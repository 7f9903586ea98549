from pathlib import Path

import numpy as np
import pytest

from kgservice.engine import Engine
from kgservice.vectors import index as indexing
from tests.small_world import write_assertions, write_vectors


def terms(outcome):
    return [row["term"] for row in outcome.rows]


@pytest.fixture
def vectors(graph, kg):
    kg("load", "numberbatch", write_vectors(Path("vectors.txt")))


@pytest.mark.usefixtures("graph")
def test_minilm_stands_in_and_says_so(kg):
    assert "clarinet" in terms(kg("similar", "violin", "cello", "flute", "--top", 5, "--json"))
    assert "MiniLM stands in" in kg("similar", "hubcap").out


@pytest.mark.usefixtures("vectors")
def test_a_set_gives_one_list_without_its_own_words(kg):
    outcome = kg("similar", "violin", "Cello", "flutes", "--json")
    assert set(terms(outcome)[:2]) == {"clarinet", "oboe"}
    assert not {"violin", "violins", "cello", "flute"} & set(terms(outcome))
    assert outcome.rows[0]["vectors"] == "numberbatch"


@pytest.mark.usefixtures("vectors")
def test_a_missing_vector_is_never_passed_over(kg):
    assert "in the graph, but its vector is missing" in kg("similar", "hubcap", status=1).err
    assert "unknown" in kg("similar", "glorbix", status=1).err
    assert "'glorbix'" in kg("similar", "spring glorbix", status=1).err
    assert "the mean of 'spring' and 'roll' stands in" in kg("similar", "spring roll").out
    assert terms(kg("similar", "18 wheeler", "--json"))[0] in {"car", "engine", "wheel"}


@pytest.mark.usefixtures("empty_graph")
def test_the_multilingual_layout_loads_before_conceptnet(kg, cypher):
    path = write_vectors(Path("vectors.txt"), [["en/cat", "de/katze", "en/kitten"], ["en/car"]], prefix="/c/")
    assert kg("load", "numberbatch", path, "--json").rows[0]["reasons"] == {"in other languages": 1}
    kg("load", "conceptnet", write_assertions(Path("cats.csv"), "cat IsA pet"))
    assert terms(kg("similar", "cat", "--json")) == ["kitten", "car"]
    assert cypher("MATCH (c:Concept), (e:Embedding {uri: c.uri}) RETURN size(e.vector) AS size") == [{"size": 32}]


@pytest.mark.usefixtures("vectors")
def test_a_load_rebuilds_the_index_and_a_decision_does_not(kg):
    assert "viola" not in terms(kg("similar", "cello", "--json"))
    kg("reject", "violin", "IsA", "instrument")
    assert "Indexing" not in kg("similar", "cello").err
    kg("load", "numberbatch", write_vectors(Path("more.txt"), [["viola"]]))
    assert "viola" in terms(kg("similar", "cello", "--top", 6, "--json"))


@pytest.mark.usefixtures("vectors")
def test_methods_use_numberbatch_once_it_is_loaded(kg):
    assert Engine().space.name == "numberbatch"
    [row] = kg("connect", "The car stalls.", "A wheel turns.", "--method", "comet", "--json").rows
    assert row["run"]["vectors"] == "numberbatch"
    assert row["paths"]


def test_a_large_index_keeps_its_recall(monkeypatch):
    monkeypatch.setattr(indexing, "EXACT_UP_TO", 1000)
    random = np.random.default_rng(0)
    matrix = (random.normal(size=(60, 24))[random.integers(60, size=6100)] + random.normal(size=(6100, 24))).astype("f")
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    stored, queries = matrix[:6000], matrix[6000:]
    index = indexing.VectorIndex("test", "one", lambda: 6000, lambda: [([*map(str, range(6000))], stored)])
    hits = [
        len({int(uri) for uri, _ in index.nearest(query, 10)} & set(np.argsort(-stored @ query)[:10].tolist()))
        for query in queries
    ]
    assert np.mean(hits) >= 9.8
