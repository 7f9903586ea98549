import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes import kill_when
from tests.small_world import assertion, write_results

pytestmark = pytest.mark.usefixtures("empty_graph")


def write_many(name, count):
    """The same few terms however long it is, so that caches of terms fill up early."""
    rows = (assertion(f"/c/en/a{n % 400}", "IsA", f"/c/en/b{n // 400}", 1) for n in range(count))
    Path(name).write_text("".join(rows))
    return name


def test_senses_languages_and_web_addresses(kg, cypher):
    Path("all.csv").write_text(
        assertion("/c/en/test/n", "IsA", "/c/en/trial/n/wn/act", 2)
        + assertion("/c/en/test/v", "MannerOf", "/c/en/try")
        + assertion("/c/de/probe/n", "Synonym", "/c/en/test/n")
        + assertion("/c/en/test", "ExternalURL", "http://example.org/c/en/test")
    )
    [report] = kg("load", "conceptnet", "all.csv", "--json").rows
    assert (report["kept"], report["reasons"]) == (2, {"in other languages": 1, "links to web pages": 1})
    assert [(row["head_sense"], row["tail"]) for row in kg("edges", "test", "--json").rows] == [
        ("n", "trial"),
        ("v", "try"),
    ]
    assert "test (v)" in kg("edges", "test").out

    assert kg("load", "conceptnet", "all.csv", "--language", "all", "--json").rows[0]["added"] == 1
    assert cypher("MATCH (c:Concept) RETURN c.language AS code, count(*) AS n ORDER BY code") == [
        {"code": "de", "n": 1},
        {"code": "en", "n": 3},
    ]


def test_a_killed_load_ends_as_a_clean_one_would(kg, cypher):
    def edges():
        return cypher("RETURN COUNT { ()-[:IsA]->() } AS n")[0]["n"]

    kill_when(edges, "load", "conceptnet", write_many("many.csv", 60_000))
    assert 0 < edges() < 60_000
    assert "Kept 60,000 rows, and skipped 0" in kg("load", "conceptnet", "many.csv").out
    assert edges() == 60_000
    assert kg("load", "conceptnet", "many.csv", "--json").rows[0]["added"] == 0


def test_memory_does_not_grow_with_the_file():
    def peak(count):
        program = "try: import kgservice.__main__\nfinally: print(open('/proc/self/status').read())"
        command = [sys.executable, "-c", program, "load", "conceptnet", write_many("many.csv", count)]
        return int(re.search(r"VmHWM:\s+(\d+)", subprocess.check_output(command, text=True))[1])

    assert 1.2 * peak(20_000) > peak(200_000)


def test_awkward_terms_and_relations_stay_text(kg, cypher):
    relation = "`]->(x) DETACH DELETE x //"
    Path("own.csv").write_text(
        "head,relation,tail,weight\n"
        '"baker\'s ""dozen""",IsA,number,2\n"salt, coarse",used for,seasoning,\n'
        "folder\\,IsA,path,1\nC++,Replaces,C,1\nC#,Replaces,C,1\n"
        + "".join(f"part {n},{relation},whole,1\n" for n in range(150))
    )
    assert kg("load", "triples", "own.csv", "--source", "mine", "--json").rows[0]["added"] == 155
    assert kg("edges", "salt, coarse", "--json").triples == [("salt coarse", "UsedFor", "seasoning")]
    assert kg("edges", 'baker\'s "dozen"', "--json").rows[0]["weight"] == 2
    assert kg("edges", "folder\\", "--json").rows[0]["origin"] == "mine"
    assert kg("edges", "C++", "--json").triples == [("c++", "Replaces", "c")]
    assert cypher("MATCH ()-[e]->({name: 'whole'}) RETURN DISTINCT type(e) AS name") == [{"name": relation}]


def test_a_load_never_replaces_what_is_stored(kg):
    for source, weight in (("first", 2), ("first", 5), ("second", 7)):
        Path("own.csv").write_text(f"cat,IsA,pet,{weight}\n")
        kg("load", "triples", "own.csv", "--source", source)
    assert {row["origin"]: row["weight"] for row in kg("edges", "cat", "--json").rows} == {"first": 2, "second": 7}


def test_a_faulty_row_is_named_and_the_others_are_loaded(kg):
    Path("own.csv").write_text("head,relation,tail,weight\ncat,IsA,,1\ndog,IsA,pet,heavy\nhen,IsA,bird,NA\n")
    outcome = kg("load", "triples", "own.csv", "--source", "mine", status=3)
    assert "own.csv, line 2: the tail is empty" in outcome.err
    assert "own.csv, line 3" in outcome.err
    assert "Added 1 new" in outcome.out


def test_another_kind_of_file_is_refused(kg):
    Path("own.csv").write_text("cat,IsA,pet\n")
    assert "kg load triples" in kg("load", "conceptnet", "own.csv", status=1).err
    assert "Numberbatch's header" in kg("load", "numberbatch", "own.csv", status=1).err
    assert "name of your own" in kg("load", "triples", "own.csv", "--source", "ConceptNet", status=1).err


def test_a_results_file_never_creates_a_fact(kg, cypher):
    name = write_results("r.jsonl", "r1", ("One.", ("cat", "IsA", "pet", 0.9)), ("Two.", ("dog", "IsA", "pet", 0.8)))
    text = Path(name).read_text()
    Path(name).write_text(text.replace('"origin": "corec"', '"origin": "conceptnet", "status": "fact"', 1))
    kg("load", "results", name)
    assert cypher("MATCH (h:Concept)-[e]->() RETURN h.name AS head, e.status AS status") == [
        {"head": "dog", "status": "predicted"}
    ]


def test_an_edited_row_of_a_stored_run_is_refused_until_that_is_forgotten(kg):
    kg("load", "results", write_results("r.jsonl", "r1", ("One.", ("cat", "IsA", "pet", 0.9))))
    edited = write_results("r.jsonl", "r1", ("One.", ("cat", "IsA", "hunter", 0.9)))
    assert "kg forget r1" in kg("load", "results", edited, status=1).err
    kg("forget", "r1")
    kg("load", "results", edited)
    assert kg("edges", "cat", "--json").triples == [("cat", "IsA", "hunter")]


def test_a_relation_keeps_its_stored_spelling_and_a_strange_header_is_no_fact(kg):
    for line in ("bolt,fits into,nut", "bolt,Fits_Into,nut"):
        Path("own.csv").write_text(f"{line}\n")
        kg("load", "triples", "own.csv", "--source", "mine")
    assert kg("edges", "bolt", "--json").triples == [("bolt", "fits into", "nut")]
    for header in ("head,link,tail", "relation,tail,weight"):
        Path("own.csv").write_text(f"{header}\ncat,likes,2\n")
        assert "expected the columns" in kg("load", "triples", "own.csv", "--source", "mine", status=1).err
