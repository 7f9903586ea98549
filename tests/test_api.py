"""The Python API and the spaCy component."""

import json
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pandas
import pytest
import spacy
from spacy.tokens import Doc

from kgservice import KG, KgError
from kgservice.records import to_json
from tests.small_sets import CAR
from tests.small_world import write_results

RAIN = "She opens an umbrella.", "Rain is falling."


def plain(records):
    return json.loads(to_json(records))


def test_every_interface_gives_the_same_answer(graph, kg, api, http):
    [expected] = kg("connect", *CAR, "--json").rows
    texts = dict(zip(("text_a", "text_b"), CAR, strict=True))
    assert expected["paths"]
    assert plain(api.connect(*CAR)) == http.post("/connect", json=texts).json() == expected

    story = " ".join(CAR)
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("kgservice")
    others = [
        plain(api.enrich([RAIN, CAR]))[1],
        plain(api.enrich_documents(story))[0],
        plain(nlp(story)._.links[0].result),
        *http.post("/enrich", json={"pairs": [texts]}).json(),
        *http.post("/documents", json={"text": story}).json(),
    ]
    assert [row["paths"] for row in others] == [expected["paths"]] * 5


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("edges", {"term": "brooms"}),
        ("paths", {"source": "spoke", "target": "bicycle"}),
        ("similar", {"term": "violin"}),
        ("relate", {"head": "pigs", "tail": "fly"}),
        ("predict", {"head": "broom", "relation": "UsedFor"}),
        ("facts", {"text": "He hit the ball with his driver."}),
    ],
)
def test_and_the_same_look_ups(graph, kg, api, http, name, given):
    expected = kg(name, *given.values(), "--json").rows
    served = http.post(f"/{name}", json=given) if "text" in given else http.get(f"/{name}", params=given)
    assert plain(getattr(api, name)(*given.values())) == served.json() == expected != []


def test_a_data_frame_keeps_its_rows_and_columns(graph, api):
    frame = (
        pandas.DataFrame(
            {"key": ["007", "b", "c"], "Premise": [CAR[0], pandas.NA, RAIN[0]], "claim": [CAR[1], "So.", RAIN[1]]}
        )
        .assign(votes=[1, 2, 3])
        .set_axis([17, 3, 5])
    )
    results = api.enrich(frame, text_a="premise", text_b="claim", id="key", method="corec", save=True)
    table = results.to_pandas()
    assert table[frame.columns].equals(frame)
    assert list(results[::2].to_pandas()["votes"]) == [1, 3]
    assert table["error"][3] == "row 2: text_a is empty"
    assert {edge["id"] for edge in results.edges} == {"007", "c"}
    assert {edge["status"] for edge in results.to_networkx()["car"]["engine"].values()} == {"predicted"}

    [run] = api.runs()
    stored = {result.id: result.paths for result in api.results(run["run"])}
    assert stored == {result.id: result.paths for result in results if not result.error}
    assert api.forget(run["run"]) > 0
    assert api.runs() == []


def test_it_follows_loads_and_decisions_whoever_makes_them(empty_graph, kg, api):
    with pytest.raises(KgError, match="holds no facts"):
        api.facts("A kettle.")
    Path("own.csv").write_text("kettle,UsedFor,boiling water\n")
    kg("load", "triples", "own.csv", "--source", "own")
    assert [fact.tail for fact in api.facts("A kettle.")] == ["boiling water"]
    kg("reject", "kettle", "UsedFor", "boiling water")
    assert api.facts("A kettle.") == []
    assert api.reject("kettles", "used for", "boiling water", undo=True).before == "rejected"
    assert len(api.facts("A kettle.")) == 1


def test_a_stale_engine_is_freed_at_once(graph, api):
    api.connect(*CAR)
    stale = weakref.ref(api.engine)
    api.reject("fish", "IsA", "person")
    assert api.engine is not stale()
    assert stale() is None


def test_a_stored_run_shows_todays_decisions(empty_graph, kg, api):
    edges = ("car", "HasA", "engine", 0.9), ("car", "IsA", "engine", 0.8), ("car", "HasA", "wheel", 0.7)
    kg("load", "results", write_results("r.jsonl", "r1", ("pear", *edges), ("fig",)))
    api.accept("car", "HasA", "wheel")
    api.reject("car", "IsA", "engine")
    [first] = api.results("r1", limit=1)
    assert [(path.target, path.edges[0].status) for path in first.paths] == [
        ("engine", "predicted"),
        ("wheel", "accepted"),
    ]
    assert [result.id for result in api.results("r1", offset=1)] == ["fig"]


def test_cypher_takes_values_as_they_are_and_only_reads(graph, api):
    assert api.cypher("RETURN $text AS text, $numbers AS numbers", text="7", numbers=[7]) == [
        {"text": "7", "numbers": [7]}
    ]
    assert api.cypher("neighbours", term="Fire-engine").to_networkx().has_edge("fire engine", "truck")
    with pytest.raises(KgError, match="would change the graph"):
        api.cypher("CREATE (:Thing)")


def test_a_notebook_draws_predictions_dashed_and_text_as_text(graph, kg, api):
    kg("load", "results", write_results("r.jsonl", "r1", ("1", ("broom", "HasA", "<i>x</i>", 0.9))))
    page = ElementTree.fromstring(api.edges("broom")._repr_html_())
    dashes = [path.get("stroke-dasharray") for path in page.findall(".//{*}line")]
    assert sorted(dashes) == ["5 4", *["none"] * 4]
    assert not page.findall(".//{*}i")
    assert "A car" in api.connect(*CAR, method="corec")._repr_html_()


def test_threads_get_their_own_answers_from_shared_batches(graph, api, monkeypatch):
    pairs = [(f"The {thing} was old.", "The engine broke down.") for thing in ["car", "bus", "boat", "van"] * 3]
    alone, sizes = [api.connect(*texts, method="corec") for texts in pairs], []
    monkeypatch.setattr(api.batcher, "on_batch", sizes.append)
    with ThreadPoolExecutor(len(pairs)) as pool:
        assert list(pool.map(lambda texts: api.connect(*texts, method="corec"), pairs)) == alone
    assert len(sizes) < sum(sizes) == len(pairs)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda api: api.connect("", "B."), "text_a is empty"),
        (lambda api: api.connect(None, "B."), "text_a is not a text"),
        (lambda api: api.connect(*CAR, method="best"), "Unknown method"),
        (lambda api: api.connect(*CAR, top=0), "whole number from 1"),
        (lambda api: api.enrich(CAR), "Row 1 should hold 2 texts"),
        (lambda api: api.enrich([{"a": "A.", "b": "B."}]), "expected the columns text_a, text_b"),
        (lambda api: KG(graph=False).edges("car"), "needs the graph"),
        (lambda api: KG(graph=False).connect(*CAR, save=True), "needs the graph"),
    ],
)
def test_mistakes_are_named(api, call, message):
    with pytest.raises(KgError, match=message):
        call(api)


def test_the_spacy_component_links_within_its_window_and_survives_saving():
    nlp = spacy.blank("en")
    nlp.add_pipe("kgservice", config={"window": 2, "method": "corec", "graph": False})
    with pytest.raises(KgError, match="needs sentences"):
        nlp("One. Two.")
    nlp.add_pipe("sentencizer", first=True)
    story, lone, nothing = nlp.pipe([" ".join([*CAR, "We walked."]), "Rain.", ""])
    links = Doc(nlp.vocab).from_bytes(story.to_bytes())._.links
    assert [(link.first.text, link.second.text) for link in links] == [CAR, *((text, "We walked.") for text in CAR)]
    assert links[0].result.paths
    assert [link.second.text for link in story[6:].as_doc(copy_user_data=True)._.links] == ["We walked."]
    assert len(pickle.loads(pickle.dumps(nlp))(story.text)._.links) == 3
    assert lone._.links == nothing._.links == []
