"""What goes wrong around a command. `benchmarks/faults.py` adds kills at random moments."""

import gzip
import json
import re
import resource
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from kgservice.graph import distribution
from kgservice.graph.server import PrivateServer
from tests.processes import KG
from tests.small_world import write_assertions, write_vectors

ENRICH = "enrich", "many.csv", "--method", "corec", "--json", "-o"
NOUNS = ["car", "engine", "book", "library", "fish", "water", "bird", "wing", "dog", "tail", "cup", "kitchen"]


def started(*arguments):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it, and passes that on.
    return subprocess.Popen([*KG, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def clean_run(graph, kg, home, snapshot):
    """The file and the edges that `ENRICH` must end with."""
    rows = [f"The {a} is {how}.,We see the {b}." for how in ("old", "wet") for a in NOUNS for b in NOUNS]
    Path("many.csv").write_text("\n".join(["text_a,text_b", *rows]))
    shutil.rmtree(home / "runs", ignore_errors=True)
    run = kg(*ENRICH, "clean.jsonl").rows[0]["run"]["id"]
    outcome = Path("clean.jsonl").read_bytes(), snapshot()
    kg("forget", run)
    shutil.rmtree(home / "runs")
    return outcome


@pytest.mark.parametrize("fault", ["Ctrl-C", "closed pipe", "no room"])
def test_a_run_that_is_cut_short_goes_on(clean_run, kg, snapshot, fault):
    with started(*ENRICH, "out.jsonl") as process:
        if fault == "no room":
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (60_000, 60_000))
        process.stdout.readline()
        if fault == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        elif fault == "closed pipe":
            process.stdout.close()
        message = process.communicate()[1]
    assert process.returncode
    assert "Traceback" not in message
    assert {"Ctrl-C": "Interrupted", "closed pipe": "pipe was closed", "no room": "File too large"}[fault] in message
    assert "done earlier" in kg(*ENRICH, "out.jsonl").err
    assert (Path("out.jsonl").read_bytes(), snapshot()) == clean_run


def test_a_run_with_a_damaged_journal_is_done_again(clean_run, kg, home, snapshot):
    kg(*ENRICH, "first.jsonl")
    [journal] = home.glob("runs/*/*.jsonl")
    rows = journal.read_bytes()
    journal.write_bytes(rows[:-5000] + bytes(50) + rows[-4950:])
    kg(*ENRICH, "out.jsonl")
    assert (Path("out.jsonl").read_bytes(), snapshot()) == clean_run


def test_two_processes_at_once_end_as_one_would(clean_run, snapshot):
    both = [started(*ENRICH, name) for name in ("one.jsonl", "other.jsonl")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(subprocess.Popen.communicate, both))
    assert [process.returncode for process in both] == [0, 0]
    assert {Path(name).read_bytes() for name in ("one.jsonl", "other.jsonl")} == {clean_run[0]}
    assert snapshot() == clean_run[1]


def test_another_run_cannot_write_into_the_same_file(clean_run, kg):
    with started(*ENRICH, "out.jsonl") as process:
        process.stdout.readline()  # It soon waits for the rest to be read.
        assert "Another run is writing" in kg(*ENRICH, "out.jsonl", "--top", 1, "--overwrite", status=1).err
        process.communicate()
    assert Path("out.jsonl").read_bytes() == clean_run[0]


@pytest.mark.usefixtures("empty_graph")
def test_a_truncated_file_is_named_and_the_whole_one_completes_the_load(kg, snapshot):
    facts = "\n".join(f"part{number} PartOf whole{number % 7}" for number in range(12_000))
    whole = gzip.compress(write_assertions(Path("facts.csv"), facts).read_bytes())
    Path("facts.csv.gz").write_bytes(whole[:-2000])
    assert "facts.csv.gz is cut off" in kg("load", "conceptnet", "facts.csv.gz", status=1).err
    Path("facts.csv.gz").write_bytes(whole)
    kg("load", "conceptnet", "facts.csv.gz")
    assert len(snapshot()) == 12_000


@pytest.mark.usefixtures("graph")
def test_a_neo4j_with_no_room_is_named_and_then_restarted(kg, snapshot):
    before, [server] = len(snapshot()), PrivateServer().processes()
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, 0))
    facts = write_assertions(Path("facts.csv"), "rivet PartOf girder")
    assert "Make room" in kg("load", "conceptnet", facts, status=1).err
    kg("load", "conceptnet", facts)
    assert len(snapshot()) == before + 1


def test_a_process_apart_ends_with_the_one_that_started_it():
    code = "from kgservice.apart import run_apart; run_apart('time:sleep', 300)"
    with psutil.Popen([sys.executable, "-c", code]) as parent:
        while not any(child.num_threads() > 1 for child in parent.children()):
            assert parent.poll() is None
        [child] = parent.children()
        parent.kill()
    assert psutil.wait_procs([child], timeout=20) == ([child], [])


@pytest.mark.parametrize("name", ["pairs.csv.gz", "pairs.json.gz"])
def test_a_gigabyte_on_one_line_is_refused_in_half_of_that(name):
    Path(name).write_bytes(gzip.compress(b"[" * (1 << 20)) * 1024)
    with started("enrich", name, "--no-graph") as process:
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (1 << 29, 1 << 29))
        assert re.match(rf"Error: {name} has .*over [\d,]+ characters", process.communicate()[1])


def test_control_codes_stay_off_the_terminal(kg):
    assert "\x1b" not in kg("enrich", "\x1b[2J.csv", status=1).err


@pytest.mark.usefixtures("graph")
@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-500] + bytes(500), None])
def test_a_damaged_index_is_made_again(kg, home, damage):
    kg("load", "numberbatch", write_vectors(Path("vectors.txt")))
    before = kg("similar", "violin").out
    [file] = home.glob("indexes/numberbatch/*/vectors.faiss")
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    after = kg("similar", "violin")
    assert (after.out, "is damaged" in after.err) == (before, True)


@pytest.mark.usefixtures("graph")
def test_neither_a_taken_port_nor_a_reused_process_id_nor_a_forgotten_server_stops_it(kg):
    state_file = PrivateServer().folder / "server.json"
    [forgotten] = PrivateServer().processes()
    with subprocess.Popen(["sleep", "300"]) as stranger, socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        state_file.write_text(json.dumps(json.loads(state_file.read_text()) | {"pid": stranger.pid, "bolt": port}))
        try:
            assert kg("edges", "T.V.", "--json").triples == [("t.v", "AtLocation", "home")]
            assert stranger.poll() is None
        finally:
            stranger.kill()
    [running] = PrivateServer().processes()
    assert running.pid != forgotten.pid
    assert str(port) not in PrivateServer().address().uri


def test_a_server_without_gds_serves_all_but_the_static_methods(kg, monkeypatch, tmp_path):
    monkeypatch.setenv("KG_HOME", str(tmp_path / "plain"))
    jars = tmp_path / "jars"
    (jars / "plugins").mkdir(parents=True)
    for name in ("lib", "web"):
        (jars / name).symlink_to(distribution.neo4j() / name)
    monkeypatch.setattr(distribution, "neo4j", lambda: jars)
    plain = PrivateServer()
    address = plain.start()
    try:
        monkeypatch.setenv("KG_NEO4J_URI", address.uri)
        monkeypatch.setenv("KG_NEO4J_PASSWORD", address.password)
        assert "lacks the Graph Data Science" in kg("db", "init").out
        kg("load", "conceptnet", write_assertions(Path("small.csv")))
        assert kg("paths", "spoke", "bicycle", "--json").rows
        assert "Graph Data Science" in kg("connect", "A car.", "A wheel.", "--method", "static", status=1).err
    finally:
        plain.stop()
