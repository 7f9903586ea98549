import pytest

from kgservice.engine import Engine
from tests.small_world import write_results


@pytest.fixture(scope="module")
def engine():
    return Engine(graph=False)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Two horses wait by the fire engine", {"horse", "fire engine"}),
        ("The engine broke down.", {"engine", "break down"}),
        ("She rides a bike in a T-shirt.", {"ride bike", "t shirt"}),
        ("THE DOG IS BARKING", {"dog", "bark"}),
        ("The soup is not hot", {"soup", "not hot"}),
        ("I don't think the soup is hot.", {"soup", "not hot"}),
        ("Neither the soup nor the tea is hot.", {"not hot"}),
        ("It is not true that the door was open.", {"not open"}),
        ("He has no money.", {"not money"}),
        ("It isn't cheap but it is good.", {"not cheap", "good"}),
        ("He is not only rich.", {"rich"}),
    ],
)
def test_words_phrases_and_negation_without_a_graph(engine, text, wanted):
    assert wanted <= {concept.label for concept in engine.concepts(text)}


def test_pronouns_and_addresses_are_no_concepts(engine):
    assert engine.concepts("It is theirs, at https://example.org/shop") == []


@pytest.mark.usefixtures("graph")
def test_concepts_take_the_graphs_names_and_ignore_predictions(kg):
    kg("load", "results", write_results("r.jsonl", "r1", ("Ride.", ("horse", "HasA", "saddle", 0.99))))
    rows = kg("concepts", "Two horses with saddles wait by the fire engine and a tea cup", "--json").rows
    assert {"/c/en/horse", "/c/en/fire_engine", "/c/en/teacup"} <= {row["uri"] for row in rows if row["in_graph"]}
    assert [row["in_graph"] for row in rows if row["name"] == "saddle"] == [False]


@pytest.mark.parametrize(
    ("text", "message"),
    [(" ", "is empty"), ("word " * 500, "the limit is 2,000"), ("Der Hund ist heute sehr müde und schläft", "English")],
    ids=["empty", "long", "German"],
)
def test_a_text_that_cannot_be_read_says_why(kg, text, message):
    assert message in kg("concepts", text, "--no-graph", status=1).err
