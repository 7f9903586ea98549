import subprocess
import sys
from pathlib import Path

import pytest

from tests.small_world import write_assertions, write_results

pytestmark = pytest.mark.usefixtures("graph")


def routes(outcome):
    return [" ".join(f"{e['head']} {e['relation']} {e['tail']};" for e in path["edges"]) for path in outcome.rows]


@pytest.mark.parametrize("typed", ["horse", "horses", " Horses", "a horse", "/c/en/horse/n"])
def test_all_word_forms_give_the_same_edges(kg, typed):
    assert [row["tail"] for row in kg("edges", typed, "--relation", "CapableOf", "--json").rows] == [
        "pull cart",
        "canter",
    ]


def test_punctuation_and_direction_do_not_hide_an_edge(kg):
    assert kg("edges", "T.V.", "--json").triples == [("t.v", "AtLocation", "home")]
    assert kg("edges", "T-shirt", "--json").triples == [("t shirt", "IsA", "garment")]
    assert kg("edges", "davenport", "--relation", "Synonym", "--json").triples == [("couch", "Synonym", "davenport")]


def test_a_relation_may_be_spelt_in_several_ways_but_not_wrongly(kg):
    for name in ("UsedFor", "used_for", "/r/UsedFor"):
        assert kg("edges", "broom", "--relation", name, "--json").triples == [("broom", "UsedFor", "sweeping")]
    assert "UsedFor" in kg("edges", "broom", "--relation", "UsedFore", status=1).err.partition("Use one of")[2]
    assert "conceptnet" in kg("edges", "broom", "--origin", "wordnet", status=1).err


def test_strong_specific_edges_come_first_and_a_cut_list_says_so(kg):
    assert [row["tail"] for row in kg("edges", "broom", "--json").rows] == ["sweeping", "closet", "handle", "witch"]
    assert "2 of 4 edges. Add --top all" in kg("edges", "broom", "--top", "2").err
    assert not kg("edges", "broom", "--top", "4").err


def test_facts_and_predictions_stand_apart(kg):
    edges = ("broom", "UsedFor", "fly", 0.6), ("broom", "IsA", "tool", 0.95)
    kg("load", "results", write_results("r.jsonl", "r1", ("Sweep.", *edges)))
    facts, predictions = kg("edges", "broom").out.split("Predicted")
    assert ("weight" in facts, "score" in facts, "tool" in facts) == (True, False, False)
    assert ("weight" in predictions, "score" in predictions, "tool" in predictions) == (False, True, True)
    assert kg("edges", "broom", "--origin", "corec", "--min-score", 0.9, "--json").triples == [edges[1][:3]]

    assert "With predicted edges" in kg("paths", "broom", "bird").out
    assert not kg("paths", "broom", "bird", "--origin", "conceptnet").out
    assert all(word in kg("edges", "--help").out for word in ("weight", "score"))


def test_an_unknown_term_is_not_an_empty_list(kg):
    for command in (["edges", "glorbix"], ["paths", "glorbix", "tree"], ["similar", "glorbix"], ["browse", "glorbix"]):
        outcome = kg(*command, status=1)
        assert "'glorbix' is unknown" in outcome.err
        assert not outcome.out
    assert "Close terms: bicycle" in kg("edges", "bycicle", status=1).err
    assert "Both terms are known" in kg("paths", "violin", "garage").err


def test_paths_rank_specific_edges_first(kg):
    assert routes(kg("paths", "spoke", "bicycles", "--json")) == [
        "spoke PartOf wheel; wheel PartOf bicycle;",
        "metal RelatedTo spoke; bicycle RelatedTo metal;",
    ]
    assert "spoke -PartOf-> wheel -PartOf-> bicycle" in kg("paths", "spoke", "bicycle").out


def test_paths_take_up_to_three_edges_and_no_self_loop(kg):
    assert routes(kg("paths", "spoke", "garage", "--json")) == [
        "spoke PartOf wheel; wheel PartOf car; car AtLocation garage;"
    ]
    assert not kg("paths", "spoke", "garage", "--hops", 2).out
    assert routes(kg("paths", "toothache", "fix teeth", "--json")) == [
        "dentist RelatedTo toothache; dentist UsedFor fix teeth;"
    ]


def test_a_path_that_changes_sense_scores_lower(kg):
    def score(target):
        paths = kg("paths", "oak", target, "--json")
        return paths.rows[routes(paths).index(f"oak IsA tree; tree IsA {target};")]["score"]

    assert score("diagram") < score("plant")


def test_a_long_path_avoids_hubs_and_a_short_one_does_not(kg):
    facts = [f"person Desires wish{n}" for n in range(1100)] + ["wish1 IsA aim"]
    kg("load", "conceptnet", write_assertions(Path("hub.csv"), "\n".join(facts)))
    assert routes(kg("paths", "swim", "wish1", "--json")) == ["person CapableOf swim; person Desires wish1;"]
    assert not kg("paths", "swim", "aim").out


def test_all_edges_of_a_hub_can_be_listed_and_blocked_ones_take_no_place(kg, block):
    facts = [f"zebra Desires wish{n} 1" for n in range(9000)] + [f"zebra Desires kettle_{n} 5" for n in range(60)]
    kg("load", "conceptnet", write_assertions(Path("hub.csv"), "\n".join(facts)))
    assert len(kg("edges", "zebra", "--top", "all", "--json").rows) == 9060
    block("kettle")
    assert [tail[:4] for *_, tail in kg("edges", "zebra", "--top", 3, "--json").triples] == ["wish"] * 3


def test_blocked_terms_show_nowhere(kg, block):
    commands = [["edges", "kitchen"], ["paths", "tea", "kitchen"], ["similar", "stove", "--top", 30]]
    assert all("kettle" in kg(*command).out for command in commands)
    block("kettle", "pot")
    assert not any("kettle" in kg(*command).out for command in commands)
    assert "blocklist" in kg("edges", "kettles", status=1).err
    assert kg("edges", "potato", "--json").triples == [("potato", "IsA", "vegetable")]


def test_facts_are_ranked_against_the_text(kg):
    def first_about_drivers(text):
        return next(row["tail"] for row in kg("facts", text, "--json").rows if row["head"] == "driver")

    assert "golf" in first_about_drivers("She teed off with her new driver on the last hole.")
    assert first_about_drivers("Install the driver before you plug in the printer.") == "computer software"


def test_facts_are_sentences_without_predictions_or_blocked_edges(kg):
    kg("load", "results", write_results("r.jsonl", "r1", ("Cook.", ("kitchen", "HasA", "sink", 0.99))))
    assert sorted(kg("facts", "The kitchen is small.").out.splitlines()) == [
        "A stove is found in or at a kitchen.",
        "Kettles are found in or at a kitchen.",
    ]
    assert "no fact" in kg("facts", "Quasars are distant.").err


@pytest.mark.parametrize("command", [["--help"], ["edges", "broom"], ["paths", "spoke", "bicycle"]])
def test_look_ups_import_no_model(command):
    done = subprocess.run([sys.executable, "-Ximporttime", "-m", "kgservice", *command], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "typer" in imported) == (0, True)
    assert not imported & {"torch", "spacy", "ctranslate2", "faiss", "transformers"}
