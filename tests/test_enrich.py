import csv
import json
import shutil
from pathlib import Path

import pyarrow.parquet
import pytest

from kgservice.runs.enrichment import BATCH_SIZE
from tests.processes import kill_when

EXAMPLE = Path(__file__).parents[1] / "examples" / "pairs.csv"
QUICK = "--method", "corec"


def read(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


@pytest.fixture(autouse=True)
def no_earlier_run(home):
    shutil.rmtree(home / "runs", ignore_errors=True)


@pytest.mark.usefixtures("empty_graph")
def test_the_readme_example_writes_rows_edges_and_their_texts_once(kg, cypher, snapshot):
    outcome = kg("enrich", EXAMPLE)
    [output] = Path().glob("pairs.enriched.*.jsonl")
    assert [row["id"] for row in read(output)] == ["car", "rain", "hunger", "exam", "garden"]
    path = read(output)[0]["paths"][0]
    assert "engine" in path["text"]
    assert path["text"] in outcome.out
    assert "/browser/" in outcome.err
    [edge] = cypher(
        "MATCH (:Concept {name: $head})-[e]->(:Concept {name: $tail}), "
        "(:Claim {key: e.key})<-[:USES]-(:Path)<-[:HAS_PATH]-(pair:Pair) "
        "RETURN e.status AS status, e.origin AS origin, e.score = $score AS same, e.support AS n, pair.text_a AS text",
        **path["edges"][0],
    )
    assert edge == {"status": "predicted", "origin": "explainer", "same": True, "n": 1, "text": "The car was too old."}

    edges, rows = snapshot(), output.read_bytes()
    assert "0 new predicted edges" in kg("enrich", EXAMPLE).err
    assert (snapshot(), output.read_bytes()) == (edges, rows)
    shutil.copy(EXAMPLE, "renamed.csv")
    again = kg("enrich", "renamed.csv", "--json").rows
    assert [row["paths"] for row in again] == [row["paths"] for row in read(output)]
    assert snapshot() == edges


@pytest.mark.usefixtures("graph")
def test_a_killed_run_resumes_to_the_same_file_and_graph(kg, cypher, snapshot, home):
    nouns = ["car", "engine", "book", "library", "fish", "water", "bird", "wing", "dog", "tail", "cup", "kitchen"]
    rows = [f"The {a} is {how}.,We see the {b}." for how in ("old", "big", "wet") for a in nouns for b in nouns]
    Path("many.csv").write_text("\n".join(["text_a,text_b", *rows]))
    kill_when(lambda: cypher("MATCH (pair:Pair) RETURN pair LIMIT 1"), "enrich", "many.csv", "-o", "out.jsonl", *QUICK)
    [journal] = home.glob("runs/*/*.jsonl")
    assert BATCH_SIZE <= len(journal.read_bytes().splitlines()) < len(rows)
    with journal.open("a") as file:
        file.write('{"id": "half a ro')

    assert "done earlier" in kg("enrich", "many.csv", "-o", "out.jsonl", *QUICK).err
    resumed = snapshot()
    kg("forget", journal.stem)
    shutil.rmtree(home / "runs")
    kg("enrich", "many.csv", "-o", "clean.jsonl", *QUICK)
    assert Path("out.jsonl").read_bytes() == Path("clean.jsonl").read_bytes()
    assert snapshot() == resumed


def test_unusable_rows_stay_and_the_others_go_on(kg):
    Path("pairs.csv").write_text(
        f"text_a;text_b\nA car.;\n{'Long. ' * 400};Yes.\nA car.;An engine.\nIt is.;So it is.\n"
    )
    outcome = kg("enrich", "pairs.csv", "--no-graph", "--json", *QUICK, status=3)
    empty, long, good, bare = outcome.rows
    assert empty["error"] == "pairs.csv, line 2: text_b is empty"
    assert "line 3: text_a has 2,399 characters" in long["error"]
    assert empty["error"] in outcome.err
    assert good["paths"]
    assert (bare["paths"], bare["reason"]) == ([], "The first text has no concept.")


def test_a_file_with_one_column_names_the_line_and_the_layout(kg):
    Path("pairs.csv").write_text("sentence\nThe car was old.\n")
    assert "line 1: expected the columns text_a, text_b" in kg("enrich", "pairs.csv", "--no-graph", status=1).err
    Path("pairs.csv").write_text("text_a,text_b\n")
    assert "no row" in kg("enrich", "pairs.csv", "--no-graph", status=1).err
    assert [path.name for path in Path().iterdir()] == ["pairs.csv"]


def test_neither_the_input_nor_another_output_is_replaced(kg):
    shutil.copy(EXAMPLE, "pairs.csv")
    assert "is the input" in kg("enrich", "pairs.csv", "-o", "./pairs.csv", "--overwrite", status=1).err
    Path("out.jsonl").write_text("precious\n")
    command = "enrich", "pairs.csv", "-o", "out.jsonl", "--no-graph", *QUICK
    assert "--overwrite" in kg(*command, status=1).err
    assert Path("out.jsonl").read_text() == "precious\n"
    kg(*command, "--overwrite")
    assert "--overwrite" in kg(*command, "--top", 1, status=1).err


def test_tables_keep_the_inputs_columns_and_run_no_formula(kg):
    Path("pairs.jsonl").write_text(json.dumps({"text_a": "The car.", "text_b": "The engine.", "note": "=1+1", "n": 7}))
    for name in ("out.csv", "out.parquet"):
        kg("enrich", "pairs.jsonl", "-o", name, "--no-graph", "--top", 1, *QUICK)
    [in_csv] = csv.DictReader(Path("out.csv").read_text().splitlines())
    [in_parquet] = pyarrow.parquet.read_table("out.parquet").to_pylist()
    assert (in_csv["note"], in_parquet["note"], in_parquet["n"]) == ("'=1+1", "=1+1", 7)
    assert in_csv["paths"] == in_parquet["paths"] == "car HasA engine"


@pytest.mark.usefixtures("graph")
def test_a_sample_and_no_save_leave_the_graph_alone_and_the_file_can_be_loaded_later(kg, snapshot):
    before = snapshot()
    sample = kg("enrich", EXAMPLE, "--sample", 2, "--json", *QUICK)
    assert len(sample.rows) == 2
    assert "All 5 rows would take about" in sample.err
    kg("enrich", EXAMPLE, "-o", "out.jsonl", "--no-save", *QUICK)
    assert snapshot() == before

    kg("load", "results", "out.jsonl")
    loaded = snapshot()
    assert set(before) < set(loaded)
    kg("enrich", EXAMPLE, "-o", "out.jsonl", *QUICK)
    assert snapshot() == loaded


@pytest.mark.usefixtures("graph")
def test_a_failed_write_back_does_not_cost_the_file(kg, cypher):
    cypher("CREATE CONSTRAINT clash FOR (path:Path) REQUIRE path.rank IS UNIQUE")
    try:
        assert "The file is complete" in kg("enrich", EXAMPLE, "-o", "out.jsonl", *QUICK, status=1).err
    finally:
        cypher("DROP CONSTRAINT clash")
    assert len(read("out.jsonl")) == 5
    assert not cypher("MATCH (n:Pair|Claim) RETURN n")


@pytest.mark.usefixtures("graph")
def test_no_self_loop_or_switch_of_sense_is_written(kg, cypher):
    Path("pairs.csv").write_text(
        "text_a,text_b\nThe dentist is in.,Dentists pull teeth.\nAn oak fell.,Draw a diagram.\n"
    )
    for method in ("verified", "co-nnect", "static"):
        kg("enrich", "pairs.csv", "--top", "all", "--method", method)
    written = cypher(
        "MATCH (h)-[e {status: 'predicted'}]->(t) RETURN h.lemma AS head, type(e) AS name, t.lemma AS tail"
    )
    assert written
    assert not [e for e in written if e["head"] == e["tail"] or (*e.values(),) == ("oak", "IsA", "diagram")]
