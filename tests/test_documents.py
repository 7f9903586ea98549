"""`kg enrich` on whole documents."""

import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgservice.text import blocks
from kgservice.text.sentences import sentences
from tests.small_sets import CAR

STORY = "# A bad day\r\n\r\nThe car was too old. The engine broke down on the road to Dr.\r\n"
STORY += "Brown's farm. We walked.\r\n\r\n---\r\n"
PARTS = ["A bad day", "The car was too old.", "The engine broke down on the road to Dr. Brown's farm.", "We walked."]
QUICK = "--method", "corec", "--json"


def test_each_sentence_is_linked_to_its_neighbours_and_never_across_files(kg):
    Path("texts").mkdir()
    Path("texts/a.md").write_text(STORY, encoding="utf-16")
    Path("texts/b.txt").write_text(" ".join(CAR))
    rows = kg("enrich", "texts", "--window", 2, "--no-graph", *QUICK).rows
    assert [row["id"] for row in rows] == [*(f"a.md:{n}" for n in ("1-2", "1-3", "2-3", "2-4", "3-4")), "b.txt:1-2"]
    assert all(
        [row["text_a"], row["text_b"]] == [PARTS[row["meta"][f"sentence_{s}"] - 1] for s in "ab"] for row in rows[:5]
    )
    assert rows[5]["paths"]
    assert kg("enrich", "texts/a.md", "texts/b.txt", "--window", 2, "--no-graph", *QUICK).rows == rows


def test_in_a_column_a_lone_sentence_gets_its_facts_and_an_empty_one_an_error(kg, graph):
    lone = "He hit the ball with his driver."
    Path("notes.csv").write_text(f"key;Note;stars\nx;{' '.join(CAR)};2\ny;{lone};5\nz;;1\n")
    rows = kg("enrich", "notes.csv", "--text", "note", "--id", "key", "-o", "out.csv", *QUICK, status=3).rows
    assert [(row["id"], row["meta"]["stars"]) for row in rows] == [("x:1-2", "2"), ("y:1", "5"), ("z", "1")]
    assert rows[1]["facts"] == kg("facts", lone, "--top", 5, "--json").rows != []
    assert rows[2]["error"] == "notes.csv, line 4: the document has no sentence"
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert ["golf" in row["facts"] for row in csv.DictReader(file)] == [False, True, False]


def test_a_table_that_ends_in_txt_is_still_a_table(kg):
    Path("pairs.txt").write_text("text_a,text_b\n" + ",".join(CAR))
    assert [row["id"] for row in kg("enrich", "pairs.txt", "--no-graph", *QUICK).rows] == ["1"]
    Path("wrong.txt").write_text("first\tsecond\n" + "\t".join(CAR))
    assert "expected the columns" in kg("enrich", "wrong.txt", "--no-graph", status=1).err
    assert "--window is for documents" in kg("enrich", "pairs.txt", "--window", 2, status=1).err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> It stuck on the\n> bridge. We waited.", ["It stuck on the bridge.", "We waited."]),
        ("The toll rose to\n12. The police came.", ["The toll rose to 12.", "The police came."]),
        ("it rained all day\nwe stayed at home", ["it rained all day", "we stayed at home"]),
        ("Steps:\n1. Boil it\n2. Add approx. 2 lbs. of tea", ["Steps:", "Boil it", "Add approx. 2 lbs. of tea"]),
        ("Great phone.Battery died.<br />Sad.", ["Great phone.", "Battery died.", "Sad."]),
        ("---\ntitle: x\n---\nSee [it](a.md).\n```\ncode\n```\nIt helps.", ["See it.", "It helps."]),
    ],
)
def test_texts_as_people_write_them(text, expected):
    assert sentences(text) == expected


@given(st.lists(st.sampled_from(["Rain", "fell", "fell.", "\n", "\n\n", "\r\n", " "]), max_size=30).map(" ".join))
def test_blocks_lose_no_letter_and_none_is_too_long(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "LONGEST_BLOCK", 20)
        found = list(blocks.blocks(text))
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(block) <= 20 for block in found)
