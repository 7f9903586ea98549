"""Files as people save them."""

import csv
import gzip
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kgservice.errors import InputError
from kgservice.loaders.conceptnet import read_conceptnet
from kgservice.loaders.decisions import read_decisions
from kgservice.loaders.delimited import DELIMITERS, split_rows
from kgservice.loaders.pairs import PairFile
from kgservice.loaders.source import MAX_LINE_LENGTH, MAX_WHOLE_LENGTH, Skipped, Source
from kgservice.loaders.triples import read_triples
from kgservice.records import Fact
from kgservice.spreadsheets import MAX_CELL_LENGTH, csv_writer, write_workbook
from tests.small_world import assertion

HEADER = ["id", "text_a", "text_b"]
ROWS = [["007", "It rains, and hard.", 'He said "no"; she left.'], ["NA", "null", "Café au lait\nis served."]]


def read(name, **columns):
    return [[pair.id, pair.text_a, pair.text_b] for pair in PairFile(Path(name), **columns)]


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", DELIMITERS)
def test_separators_encodings_titles_and_empty_rows_change_nothing(delimiter, encoding):
    rows = [["Pairs, spring survey"], [], ["ID", " Text A", "TEXT-B"], ROWS[0], ["", "", ""], ROWS[1]]
    Path("pairs.csv").write_bytes(delimited(rows, delimiter).encode(encoding))
    assert read("pairs.csv") == ROWS


def test_every_format_gives_the_same_pairs():
    records = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    Path("pairs.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    Path("pairs.json").write_text(json.dumps(records, indent=2))
    Path("pairs.csv.gz").write_bytes(gzip.compress(delimited([HEADER, *ROWS]).encode()))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), "pairs.parquet")
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    for row in [HEADER, *ROWS]:
        sheet.append(row)
    workbook.save("pairs.xlsx")
    for name in ("pairs.jsonl", "pairs.json", "pairs.csv.gz", "pairs.parquet", "pairs.xlsx"):
        assert read(name) == ROWS, name


def test_other_columns_are_named_or_ride_along():
    Path("pairs.csv").write_text("key,premise,claim,label\nk1,It rains.,Stay in.,pro\n")
    [pair] = PairFile(Path("pairs.csv"), "premise", "claim", "key")
    assert (pair.id, pair.text_a, pair.text_b, pair.meta) == ("k1", "It rains.", "Stay in.", {"label": "pro"})


def test_the_layouts_of_ikat_and_arc():
    Path("ikat").mkdir()
    Path("ikat/micro_x1.tsv").write_text("TEXT\tADJACENT?\ne1: Bins smell.\ne2: Empty them.\ne1-e2\tyes\tsup\n")
    Path("arc.txt").write_text("#id\twarrant0\twarrant1\tcorrect\treason\tclaim\nx\tw\tv\t0\tIt is far.\tTake a bus.\n")
    assert read("ikat") == [["micro_x1:e1-e2", "Bins smell.", "Empty them."]]
    assert read("arc.txt") == [["x", "It is far.", "Take a bus."]]


def test_a_broken_row_names_its_line_and_spares_the_next():
    Path("pairs.csv").write_text('text_a,text_b\n"It rains,Stay in.\nIt snows.,Ski.\nToo,many,cells\n')
    broken, good, wide = PairFile(Path("pairs.csv"))
    assert (broken.place, wide.place) == ("pairs.csv, line 2", "pairs.csv, line 4")
    assert "quote" in broken.error
    assert "3 cells for 2 columns" in wide.error
    assert (good.text_a, good.error) == ("It snows.", None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.csv", b"", "is empty"),
        ("latin.csv", "text_a,text_b\ncafé,thé\n".encode("latin-1"), "Save it as UTF-8"),
        ("cut.csv.gz", gzip.compress(b"text_a,text_b\n" + b"a,b\n" * 99)[:-9], "cut off or damaged"),
        ("fake.xlsx", b"text_a,text_b", "not a readable workbook"),
        ("fake.parquet", b"text_a,text_b", "not a readable Parquet file"),
        ("deep.json", b"[" * 100_000, "one JSON object on each line"),
        ("open.csv", b"text_a,text_b\n" + b'a","b\n' * 200_000, "leaves a quote open"),
        ("long.csv", b"x" * (MAX_LINE_LENGTH + 1), "has a line of over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read(name)


def test_small_files_that_unpack_to_huge_ones_are_refused():
    huge = "x" * (60 << 20)
    with zipfile.ZipFile("huge.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", huge)
    for name, text in (("huge.parquet", huge), ("cell.parquet", huge[: MAX_LINE_LENGTH + 1])):
        pyarrow.parquet.write_table(pyarrow.table({"text_a": [text], "text_b": ["b"]}), name, compression="zstd")
    for name, message in (("huge.xlsx", "unpacks"), ("huge.parquet", "unpacks"), ("cell.parquet", "a cell has over")):
        with pytest.raises(InputError, match=message):
            read(name)
    Path("story.txt.gz").write_bytes(gzip.compress(b"\n" * (MAX_WHOLE_LENGTH + 1), 1))
    with pytest.raises(InputError, match="Split it"):
        Source(Path("story.txt.gz")).text()


def test_a_json_list_may_be_one_long_line():
    Path("pairs.json").write_text("\n" + json.dumps([{"text_a": "rain " * 200, "text_b": "Stay in."}] * 1100))
    assert Path("pairs.json").stat().st_size > MAX_LINE_LENGTH
    assert [text_b for *_, text_b in read("pairs.json")] == ["Stay in."] * 1100


def test_a_workbook_is_read_as_excel_shows_it():
    workbook = openpyxl.Workbook()
    for row in (HEADER, [7, "It rains._x000D_\nHard.", "Stay in."], [8, "It snows.", "#NAME?"]):
        workbook.active.append(row)
    workbook.active["A2"].number_format = "000"
    workbook.save("pairs.xlsx")
    good, lost = PairFile(Path("pairs.xlsx"))
    assert (good.id, good.text_a, good.error) == ("007", "It rains.\r\nHard.", None)
    assert "text_b holds a spreadsheet's error" in lost.error


def test_parquet_with_texts_as_bytes_and_two_columns_of_one_name():
    table = pyarrow.table([["m"], ["n"], ["Café".encode()], ["Tea"]], names=["x", "x", "text_a", "text_b"])
    pyarrow.parquet.write_table(table, "pairs.parquet")
    assert read("pairs.parquet") == [["1", "Café", "Tea"]]


def test_what_was_kept_from_running_as_a_formula_comes_back_as_it_was():
    with Path("sheet.csv").open("w", newline="") as file:
        rows = [["head", "relation", "tail", "decision"], ["a", "=sum", "b", "1.0"], ["a", "'s", "b", "No"]]
        csv_writer(file, ",")(rows)
    assert [fact.relation for fact in read_triples(Source(Path("sheet.csv")))] == ["=sum", "'s"]
    decisions = [(one.relation, one.verdict) for _, one in read_decisions(Source(Path("sheet.csv")))]
    assert decisions == [("=sum", "accepted"), ("'s", "rejected")]


def test_a_written_workbook_cuts_no_text_and_always_opens():
    write_workbook(Path("pairs.xlsx"), [HEADER, ["1", "a\x1bb", "c\uffffd"]])
    assert read("pairs.xlsx") == [["1", "a b", "c d"]]
    with pytest.raises(InputError, match="Write CSV"):
        write_workbook(Path("pairs.xlsx"), [HEADER, ["x" * (MAX_CELL_LENGTH + 1)]])


def test_stray_quotes_in_tab_separated_dialogue_swallow_no_row():
    rows = [["1", "She said:", '"Come in.'], ["2", "Sit down.", "Have tea."], ["3", "Rest.", 'Then go."']]
    Path("pairs.tsv").write_text("".join("\t".join(row) + "\n" for row in [HEADER, *rows]))
    assert read("pairs.tsv") == rows


cells = st.text('ab,;|\t"\n\\é', max_size=6)


@given(st.lists(st.lists(cells, min_size=2, max_size=4), max_size=5), st.sampled_from(DELIMITERS))
def test_splitting_undoes_any_csv_writer(rows, delimiter):
    # Between tabs, a row that holds both tabs and line breaks may pass for several.
    assume(delimiter != "\t" or not any({"\t", "\n"} <= set("".join(row)) for row in rows))
    lines = io.StringIO(delimited(rows, delimiter), newline="")
    assert [cells for _, cells in split_rows(lines, delimiter)] == rows


@given(st.lists(st.text('ab," ', max_size=8), max_size=6), st.sampled_from(DELIMITERS))
def test_splitting_any_text_numbers_its_rows_in_order(lines, delimiter):
    numbers = [number for number, _ in split_rows([f"{line}\n" for line in lines], delimiter)]
    assert numbers == sorted(set(numbers))
    assert numbers[:1] == [1][: len(lines)]
    assert all(number <= len(lines) for number in numbers)


@given(st.from_regex(r"[a-z_.é]{1,8}", fullmatch=True), st.sampled_from(["", "n", "v/wn/act"]))
def test_a_conceptnet_term_is_the_third_segment_whatever_follows(tmp_path_factory, term, sense):
    path = tmp_path_factory.getbasetemp() / "assertion.csv"
    path.write_text(assertion(f"/c/en/{term}/{sense}".rstrip("/"), "dbpedia/genre", "/c/en/jazz", 2) + "junk\n")
    fact, junk = read_conceptnet(Source(path))
    assert fact == Fact(f"/c/en/{term}", "dbpedia/genre", "/c/en/jazz", 2.0, sense)
    assert isinstance(junk, Skipped)
    assert junk.place == "assertion.csv, line 2"
