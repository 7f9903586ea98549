"""The private Neo4j, an outside one, and backups."""

import stat
from pathlib import Path

import psutil
import pytest

from kgservice.graph.server import SERVER_CLASS, PrivateServer
from tests.small_world import write_results, write_vectors


def java_process():
    folder = PrivateServer().folder
    [process] = [
        process
        for process in psutil.Process().children(recursive=True)
        if process.status() != psutil.STATUS_ZOMBIE
        and SERVER_CLASS in process.cmdline()
        and folder.samefile(process.cwd())
    ]
    return process


@pytest.fixture
def outside(empty_graph, monkeypatch):
    """Our own server, reached as an outside one would be."""
    address = PrivateServer().address()
    monkeypatch.setenv("KG_NEO4J_URI", address.uri)
    monkeypatch.setenv("KG_NEO4J_PASSWORD", address.password)


@pytest.mark.usefixtures("empty_graph")
def test_it_is_private(kg, cypher):
    [status] = kg("db", "status", "--json").rows
    listening = {link.laddr.ip for link in java_process().net_connections() if link.status == psutil.CONN_LISTEN}
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    assert stat.S_IMODE(Path(status["password_file"]).stat().st_mode) == 0o600
    assert PrivateServer().address().password not in f"{status} {java_process().cmdline()}"
    assert status["gds"].startswith("2.")
    names = ["dbms.usage_report.enabled", "client.allow_telemetry"]
    assert cypher("SHOW SETTINGS $names YIELD value", names=names) == [{"value": "false"}] * 2


@pytest.mark.usefixtures("graph")
def test_it_comes_back_after_a_kill(kg):
    process = java_process()
    process.kill()
    process.wait()
    assert kg("db", "status", "--json").rows[0]["running"] is False
    kg("connect", "The car was too old.", "The engine broke down.", "--method", "corec", "--no-graph")
    assert "was not running" in kg("db", "stop").out
    assert kg("edges", "T.V.", "--json").triples == [("t.v", "AtLocation", "home")]


@pytest.mark.usefixtures("outside")
def test_an_outside_database_is_written_to_only_after_init(kg, cypher):
    Path("own.csv").write_text("cat,IsA,pet\n")
    cypher("MATCH (store:KgStore) DELETE store CREATE (:Concept {title: 'theirs'})")
    assert "kg db init" in kg("load", "triples", "own.csv", "--source", "mine", status=1).err
    assert ":Concept" in kg("db", "init", status=1).err
    cypher("MATCH (n:Concept) REMOVE n:Concept SET n:Theirs")
    kg("db", "init")
    kg("load", "triples", "own.csv", "--source", "mine")
    assert cypher("MATCH (n:Theirs) RETURN n.title AS title") == [{"title": "theirs"}]
    assert "outside server" in kg("db", "stop", status=1).err


@pytest.mark.usefixtures("outside")
def test_a_wrong_password_names_the_setting(kg, monkeypatch):
    monkeypatch.setenv("KG_NEO4J_PASSWORD", "not the password")
    assert "KG_NEO4J_PASSWORD" in kg("edges", "cat", status=1).err


@pytest.mark.usefixtures("empty_graph")
def test_a_newer_format_is_refused(kg, cypher):
    cypher("MATCH (store:KgStore) SET store.format = store.format + 1")
    assert "Upgrade kgservice" in kg("edges", "cat", status=1).err


@pytest.mark.usefixtures("graph")
def test_a_restore_brings_everything_back_and_keeps_what_it_replaces(kg, snapshot):
    kg("load", "numberbatch", write_vectors(Path("vectors.txt")))
    kg("load", "results", write_results("r.jsonl", "r1", ("One.", ("car", "HasA", "engine", 0.9))))
    kg("reject", "fish", "IsA", "person")
    saved, status = snapshot(), kg("db", "status", "--json").rows
    kg("db", "backup", "säved.dump")
    assert "--overwrite" in kg("db", "backup", "säved.dump", status=1).err

    kg("forget", "r1")
    changed = snapshot()
    Path("cut.dump").write_bytes(Path("säved.dump").read_bytes()[:-5000])
    assert "the graph is unchanged" in kg("db", "restore", "cut.dump", status=1).err
    assert snapshot() == changed

    message = kg("db", "restore", "säved.dump").out
    assert (snapshot(), kg("db", "status", "--json").rows) == (saved, status)
    kg("reject", "fish", "IsA", "person", "--undo")
    assert ("fish", "IsA", "person") in kg("edges", "fish", "--json").triples

    [kept] = PrivateServer().folder.glob("replaced-*")
    assert str(kept) in message
    kg("db", "restore", kept)
    assert snapshot() == changed
