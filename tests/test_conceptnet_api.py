"""ConceptNet's own API."""

from pathlib import Path

import conceptnet_client.api
import pytest

from tests.small_world import assertion, write_results, write_vectors


@pytest.fixture(autouse=True)
def with_a_prediction(graph, kg):
    kg("load", "results", write_results("r.jsonl", "r1", ("1", ("broom", "HasA", "bristle", 0.9))))


def triples(page):
    return [" ".join(edge[part]["label"] for part in ("start", "rel", "end")) for edge in page["edges"]]


def test_a_client_from_pypi_needs_only_the_address(http, monkeypatch):
    monkeypatch.setattr(conceptnet_client.api, "BASE_URL", http.url)
    [edge] = conceptnet_client.ConceptNetAPI().lookup("Broom", limit=1, offset=1)
    assert (edge.start.term, edge.relation, edge.end.label, edge.weight) == ("/c/en/broom", "UsedFor", "sweeping", 4)
    assert edge.surface_text == "[[broom]] is used for [[sweeping]]"


def test_pages_hold_each_fact_once_and_predictions_only_if_asked(http):
    pages = [http.get("/c/en/broom?limit=3").json()]
    pages.append(http.get(pages[0]["view"]["nextPage"]).json())
    assert [edge["weight"] for page in pages for edge in page["edges"]] == [9, 4, 2, 0.5]
    assert ("nextPage" in pages[1]["view"], pages[1]["view"]["previousPage"]) == (False, pages[0]["view"]["@id"])
    last = http.get("/c/en/broom?predictions=true").json()["edges"][-1]
    assert (last["end"]["label"], last["status"], last["dataset"]) == (
        "bristle",
        "predicted",
        "/d/kgservice/predicted/corec",
    )


@pytest.mark.parametrize(
    ("criteria", "expected"),
    [
        ("start=/c/en/wheel", ["wheel PartOf bicycle", "wheel PartOf car"]),
        ("end=/c/en/wheel&rel=/r/PartOf&start=/c/en", ["spoke PartOf wheel", "hubcap PartOf wheel"]),
        ("node=/c/en/car&other=/c/en/wheel", ["wheel PartOf car"]),
        ("start=/c/en/witch&rel=/r/RelatedTo", ["witch RelatedTo broom"]),
        ("end=/c/en/witch", ["broom RelatedTo witch"]),
        ("rel=/r/Synonym", ["couch Synonym davenport"]),
        ("rel=/r/Causes&start=/c/en", ["toothache Causes visit dentist"]),
        ("node=/c/en/broom&other=/c/de", []),
        ("node=/c/en/kitchen", ["kettles AtLocation kitchen", "stove AtLocation kitchen"]),
        ("node=/c/en/dentist&rel=/r/AtLocation", ["dentist AtLocation dentist"]),
    ],
)
def test_queries(http, criteria, expected):
    assert triples(http.get(f"/query?{criteria}").json()) == expected


def test_senses_are_kept_and_select(kg, http):
    Path("senses.csv").write_text(assertion("/c/en/broom/n/wn/plant", "IsA", "/c/en/shrub/n"))
    kg("load", "conceptnet", "senses.csv")
    [edge] = http.get("/c/en/broom/n").json()["edges"]
    assert edge["@id"] == "/a/[/r/IsA/,/c/en/broom/n/wn/plant/,/c/en/shrub/n/]"
    assert (edge["start"]["sense_label"], edge["start"]["term"]) == ("n, plant", "/c/en/broom")


def test_problems_come_in_the_body(http):
    paths = "/c/en/zzz", "/query", "/query?node=/c/en/car&sources=/s/resource/wordnet", "/relatedness?node1=/c/en/car"
    assert [http.get(path).json()["error"]["status"] for path in paths] == [404, 400, 400, 400]


def test_related_terms_and_relatedness_agree(kg, http):
    kg("load", "numberbatch", write_vectors(Path("vectors.txt")))
    itself, nearest = http.get("/related/c/en/spring?filter=/c/en&limit=2").json()["related"]
    assert (itself, nearest["@id"] in ("/c/en/autumn", "/c/en/summer")) == ({"@id": "/c/en/spring", "weight": 1}, True)
    value = http.get(f"/relatedness?node1=/c/en/spring&node2={nearest['@id']}").json()["value"]
    assert value == pytest.approx(nearest["weight"], abs=0.002)
