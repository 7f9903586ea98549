"""Whatever our own parsers are given, they answer with records or with a KgError."""

import gzip
import io
import json
import math
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kgservice.errors import KgError
from kgservice.loaders.conceptnet import read_conceptnet
from kgservice.loaders.decisions import read_decisions
from kgservice.loaders.delimited import DELIMITERS
from kgservice.loaders.numberbatch import read_numberbatch
from kgservice.loaders.pairs import IKAT_HEADER, PairFile
from kgservice.loaders.questions import read_questions
from kgservice.loaders.results import read_results
from kgservice.loaders.source import Source
from kgservice.loaders.triples import read_triples
from kgservice.qa.limits import question_problem
from kgservice.records import Fact, to_json
from kgservice.text.clauses import VERBS, read_clause
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.terms import normalise, split_uri, term_uri


def made_of(*pieces, most=6):
    """Random characters alone seldom get past a parser's first check."""
    return st.lists(st.sampled_from(pieces) | st.characters(codec="utf-8"), max_size=most).map("".join)


WORDS = ("a", "A", "the ", "cat", "IsA", "NA", "007", "1", "²", "1e999", "nan", "=", "/c/en/", "/r/", "/", "_", " ")
texts = made_of(*WORDS, *DELIMITERS, '"', "'", "\n", "\r", "\0", most=4)
NAMES = ("label", "text", "stem", "choices", "id", "head", "edges")
values = st.recursive(
    st.sampled_from([None, True, 0, -1, 0.5, 10**400, math.nan, math.inf, "\ud800", "", "A", "/c/de/x"]) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=2),
    max_leaves=3,
)
TABLES = {
    "text_a text_b id": lambda path: PairFile(path),
    "head relation tail weight": lambda path: read_triples(Source(path)),
    "head relation tail decision": lambda path: read_decisions(Source(path)),
    "question A B answer": read_questions,
}


def records(read, name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with suppress(KgError):
        return list(read(Path(name)))
    return []


def changed(data, record):
    """The record, with one value at any depth replaced."""
    if not (record and isinstance(record, dict | list)) or not data.draw(st.integers(0, 7)):
        return data.draw(values)
    key = data.draw(st.sampled_from(list(record) if isinstance(record, dict) else range(len(record))))
    copy = record.copy()
    copy[key] = changed(data, record[key])
    return copy


def damaged(data, content):
    start = data.draw(st.sampled_from(range(len(content))))
    return content[:start] + data.draw(st.binary(max_size=2)) + content[start + data.draw(st.integers(0, 2)) :]


@pytest.mark.parametrize("header", TABLES)
@settings(max_examples=50)
@given(st.lists(st.lists(texts, max_size=5), max_size=3), st.sampled_from(DELIMITERS), st.booleans())
def test_delimited_tables(header, rows, delimiter, has_header):
    lines = map(delimiter.join, [header.split()] * has_header + rows)
    records(TABLES[header], "table.csv", "\n".join(lines))


@pytest.mark.parametrize("header", TABLES)
@settings(max_examples=50)
@given(st.data())
def test_json_tables(header, data):
    row = changed(data, dict.fromkeys(header.split(), "1"))
    to_json(records(TABLES[header], "table.jsonl", json.dumps(row))).encode()


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["text_a", "text_b", "id"], ["It rains.", True, 7.5]):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def parquet():
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"text_a": ["It rains."], "text_b": ["Stay in."]}), file)
    return file.getvalue()


FILES = {"a.xlsx": workbook(), "a.parquet": parquet(), "a.csv.gz": gzip.compress(b"text_a,text_b\nrain,wet\n")}


@pytest.mark.filterwarnings("ignore:::openpyxl")
@pytest.mark.parametrize("name", FILES)
@given(st.data())
def test_damaged_files(name, data):
    records(PairFile, name, damaged(data, FILES[name]))


@pytest.mark.filterwarnings("ignore:::openpyxl")
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "[Content_Types].xml"]), st.data())
def test_workbooks_with_a_damaged_part(part, data):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(FILES["a.xlsx"])) as whole, zipfile.ZipFile(file, "w") as broken:
        for name in whole.namelist():
            broken.writestr(name, damaged(data, whole.read(name)) if name == part else whole.read(name))
    records(PairFile, "a.xlsx", file.getvalue())


@given(st.data())
def test_questions(data):
    choices = data.draw(
        st.sampled_from([["x", "y"], [{"label": "A", "text": "x"}], {"label": ["A", "B"], "text": ["x", "y"]}])
    )
    row = changed(data, {"question": {"stem": "Why?", "choices": choices}, "answerKey": "A"})
    for item in records(read_questions, "questions.jsonl", json.dumps(row)):
        question_problem(item)
        to_json(item).encode()


@settings(max_examples=200)
@given(st.data(), st.booleans())
def test_results(data, triples_only):
    edge = {"head": "rain", "relation": "Causes", "tail": "wet", "score": 1, "origin": "x"}
    path = {"source": "rain", "target": "wet", "score": 1, "edges": [edge, edge]}
    row = changed(data, {"id": 1, "text_a": "a", "text_b": "b", "run": {"id": "r"}, "meta": {}, "paths": [path]})
    found = records(lambda path: read_results(Source(path), triples_only=triples_only), "a.jsonl", json.dumps(row))
    to_json(found).encode()


@given(texts, texts, values)
@example("IsA", "cat", "nan")
@example("", "cat", 1)
def test_conceptnet_lines(relation, term, weight):
    line = f"/a/\t/r/{relation}\t/c/en/{term}\t/c/en/pet\t{json.dumps({'weight': weight})}\n"
    for fact in records(lambda path: read_conceptnet(Source(path)), "assertions.csv", line):
        if isinstance(fact, Fact):
            assert all((fact.relation, split_uri(fact.head)[0]))
            assert math.isfinite(fact.weight or 0)


@pytest.mark.filterwarnings("ignore:overflow")
@given(st.just("1 2") | texts, st.lists(texts | st.sampled_from(["0.5", "1e50"]), max_size=3))
@example("1 " + "9" * 5000, [])
@example("1 0", ["cat"])
def test_numberbatch_lines(header, words):
    records(lambda path: read_numberbatch(Source(path)), "vectors.txt", f"{header}\n{' '.join(words)}\n")


@given(made_of("e1: ", "e2: ", "e1-e2", "e2-e9", "\t", "\n", '"', most=12))
def test_ikat(text):
    records(PairFile, "micro_1.tsv", f"{IKAT_HEADER}\n{text}")


@given(st.lists(made_of(*WORDS, "[", "]", "[groups]", "#", ",", "'s"), max_size=3), texts, texts)
def test_blocklists(lines, head, tail):
    with suppress(KgError):
        Blocklist([], lines).blocks_edge(normalise(head), normalise(tail))


@given(texts.filter(str.strip))
def test_any_term_has_a_uri(text):
    assert split_uri(term_uri(text))[0]


@given(made_of(*WORDS, *(f" {verb} " for verb in VERBS.values())))
def test_a_clause_gives_a_whole_triple_or_none(clause):
    triple = read_clause(clause)
    assert triple is None or all(triple)
