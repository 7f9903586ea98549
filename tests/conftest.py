"""One real Neo4j serves each process; each test that asks for it starts from a known graph."""

import gc
import json
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from kgservice import KG
from kgservice.cli import main
from kgservice.cypher import query
from kgservice.graph import server
from kgservice.graph.server import PrivateServer
from kgservice.graph.store import FORMAT, connect_to_server
from tests import small_world
from tests.serving import serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # PyTorch's threads would spin while the other process has their core.


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def triples(self):
        return [(row["head"], row["relation"], row["tail"]) for row in self.rows]

    @property
    def edges(self):
        """The edges of all paths of all result rows."""
        return [edge for row in self.rows for path in row["paths"] for edge in path["edges"]]


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home") / "Zoë's data"  # Neo4j is known to trip over such paths.
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("KG_NEO4J_")]:
            patch.delenv(name)
        patch.setenv("KG_HOME", str(folder))
        # Servers that live for minutes gain nothing from Java's costlier compiler.
        patch.setattr(server, "JAVA_OPTIONS", ("-XX:TieredStopAtLevel=1", *server.JAVA_OPTIONS))
        yield folder
        PrivateServer().stop()


@pytest.fixture(scope="module", autouse=True)
def without_earlier_models():
    """Each command loads models of its own, which only a full collection frees."""
    gc.collect()


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def kg(capsys, monkeypatch):
    """Run a command through the real entry point, and check its exit status."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["kg", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code or 0
        outcome = Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code, out, err)
        assert outcome.status == status, outcome.err
        return outcome

    return run


@pytest.fixture(scope="session")
def api(home):
    """One for all tests, which so load the models once, and show that it follows the graph."""
    return KG()


@pytest.fixture
def http(api):
    with serving(api) as client:
        yield client


@pytest.fixture
def cypher():
    def run(text, **parameters):
        connection = connect_to_server()
        try:
            return list(connection.stream(text, parameters, write=True))
        finally:
            connection.close()

    return run


@pytest.fixture
def empty_graph(cypher):
    """Its revision goes on from the last test's, as that of any changed graph would."""
    [before] = cypher(query("store_state"))
    cypher("MATCH (n) DETACH DELETE n")
    cypher(query("store_create"), format=FORMAT)
    cypher("MATCH (store:KgStore) SET store.revision = $revision", revision=before["revision"] + 1)


@pytest.fixture
def graph(empty_graph, kg, tmp_path):
    return kg("load", "conceptnet", small_world.write_assertions(tmp_path / "small.csv"))


@pytest.fixture
def snapshot(cypher):
    """Return all edges between concepts, with all their properties."""
    text = "MATCH (h:Concept)-[e]->(t) RETURN h.uri AS head, type(e) AS relation, t.uri AS tail, properties(e) AS own"
    return lambda: sorted(json.dumps(row, sort_keys=True) for row in cypher(text))


@pytest.fixture
def block(home):
    """Put lines on the user's own blocklist."""
    home.mkdir(exist_ok=True)
    yield lambda *lines: (home / "blocklist.txt").write_text("\n".join(lines))
    (home / "blocklist.txt").unlink(missing_ok=True)
