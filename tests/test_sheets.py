"""Blind sheets, from their export to the shares and kappa."""

import csv
from pathlib import Path

import openpyxl
import pytest

from tests.small_sets import BROOM, CAR, RAIN, write_answers


@pytest.fixture
def sheet(kg):
    first = {CAR: ["car HasA engine", "car IsA rust", "car HasA wheel", "car IsA fourth"], RAIN: ["rain Causes wet"]}
    write_answers("a.jsonl", "first", first | {BROOM: []})
    write_answers(
        "b.jsonl", "second", {BROOM: [], RAIN: [], CAR: ["car HasA engine", "car UsedFor trip, trip IsA rust"]}
    )
    return lambda name, *options: kg("evaluate", "sheet", "a.jsonl", "b.jsonl", "-o", name, *options)


def fill(name, answer, delimiter=",", title=""):
    """`answer` is given a row and the name of a question."""
    rows = list(csv.DictReader(Path("sheet.csv").read_text(encoding="utf-8-sig").splitlines()))
    with Path(name).open("w", newline="") as file:
        file.write(title)
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows({c: cell or answer(row, c.partition(":")[0]) for c, cell in row.items()} for row in rows[::-1])
    return name


def by_edge(**marks):
    return lambda row, _: marks.get(f"{row['head']}_{row['tail']}", "")


ONE = by_edge(car_engine=2, car_rust=0, car_wheel=1, rain_wet=2, car_trip=1, trip_rust=0)


def figures(row, *names):
    return [round(row[name]["value"], 1) for name in names]


def test_shares_by_the_rubric(kg, sheet):
    sheet("sheet.csv")
    text = Path("sheet.csv").read_text()
    assert text.count("\n") == 7  # The edge that both gave stands once, and a fourth edge not at all.
    assert not any(word in text for word in ("first", "second", "fourth"))
    first, second = kg("evaluate", "marks", fill("sheet.csv", ONE), "--json").rows[0]["tables"]["rubric"]
    assert figures(first, "useful", "false", "explained") == [50, 25, 66.7]
    assert figures(second, "useful", "false", "explained") == [33.3, 33.3, 33.3]
    assert (first["edges_per_pair"], second["edges_per_pair"]) == (1.33, 1)


def test_kappa_of_a_second_marker_who_marks_a_part_in_another_spreadsheet(kg, sheet):
    sheet("sheet.csv")
    other = fill("b.csv", by_edge(car_engine="Useful", car_rust="0,0", rain_wet="0", trip_rust=" 0 "), ";", "Mine\n\n")
    tables = kg("evaluate", "marks", fill("a.csv", ONE), other, "--key", "sheet.key.json", "--json").rows[0]["tables"]
    # They agree on 3 of 4. By chance they would on 1/2 * 1/4 + 1/2 * 3/4 = 1/2.
    assert [(row["rows"], row["agreed"], row["kappa"]) for row in tables["agreement"]] == [(4, 75, 0.5)]
    assert figures(tables["rubric"][0], "useful", "false") == [37.5, 37.5]


def test_markers_who_like_different_edges_both_find_a_pair_explained(kg, sheet):
    sheet("sheet.csv")
    other = fill("b.csv", by_edge(car_engine=1, car_rust=0, car_wheel=2, rain_wet=1, car_trip=1, trip_rust=0))
    tables = kg("evaluate", "marks", other, fill("a.csv", ONE), "--key", "sheet.key.json", "--json").rows[0]["tables"]
    assert figures(tables["rubric"][0], "explained") == [50]  # The car by both, the rain by one, the broom by none.


def test_the_papers_questions(kg, sheet):
    def answer(row, question):
        direct = ";" not in row["path"]
        return (2 if direct else "\N{MINUS SIGN}1") if question == "relevance" else "Yes" if direct else "n"

    write_answers("b.jsonl", "comet", {BROOM: [], RAIN: [], CAR: ["car UsedFor trip, trip IsA rust"]})
    sheet("sheet.csv", "--questions", "paper")
    rows = kg("evaluate", "marks", fill("sheet.csv", answer), "--beside", "ikat", "--json").rows[0]["tables"][
        "questions"
    ]
    found = {(row["measure"], row["method"]): (row["of"], *figures(row, "percent"), row["paper"]) for row in rows}
    assert (found["linked", "first"], found["linked", "comet"]) == ((3, 66.7, None), (3, 33.3, 64))
    assert (found["relevance +2", "first"], found["relevance -1", "comet"]) == ((2, 100, None), (1, 100, 5))
    assert (found["best", "comet"], found["important", "comet"]) == ((1, 0, 64), (1, 0, 30))
    assert ("important", "first") not in found


def test_cells_stay_text(kg):
    write_answers("a.jsonl", "mine", {("=1+1", "007"): ["car HasA engine"]})
    for name in ("one.xlsx", "two.csv"):
        kg("evaluate", "sheet", "a.jsonl", "-o", name)
    book = openpyxl.load_workbook("one.xlsx")
    assert [(cell.value, cell.data_type) for cell in book.active[2][2:4]] == [("=1+1", "s"), ("007", "s")]
    assert ",'=1+1," in Path("two.csv").read_text()
    book.active["H2"] = 2.0
    book.save("one.xlsx")
    assert figures(kg("evaluate", "marks", "one.xlsx", "--json").rows[0]["tables"]["rubric"][0], "useful") == [100]


def test_mistakes_are_named_and_no_sheet_is_lost(kg, sheet):
    sheet("sheet.csv")
    assert "has no mark" in kg("evaluate", "marks", "sheet.csv", status=1).err
    wrong = fill("wrong.csv", by_edge(rain_wet=3))
    assert "--key" in kg("evaluate", "marks", wrong, status=1).err
    assert "'3' is no answer" in kg("evaluate", "marks", wrong, "--key", "sheet.key.json", status=1).err
    sheet("other.csv", "--pairs", 2, "--seed", 5)
    assert "own key" in kg("evaluate", "marks", fill("a.csv", ONE), "--key", "other.key.json", status=1).err
    assert "--overwrite" in kg("evaluate", "sheet", "a.jsonl", "-o", "sheet.xlsx", status=1).err
