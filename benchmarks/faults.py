"""Kill `kg`, or Neo4j, at random moments. After the same command again, all must be as after a clean run.

python -m benchmarks.faults ASSERTIONS VECTORS PAIRS [JOB...]
"""

import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil

from benchmarks.harness import KG, kg, own_home, pairs_file, timed
from kgservice.curation.runs import forget, list_runs
from kgservice.cypher import query
from kgservice.files import digest, file_digest
from kgservice.graph.server import PrivateServer
from kgservice.graph.store import FORMAT, connect
from kgservice.loaders.pairs import PairFile
from kgservice.loaders.source import Source

GRAPH = """
MATCH (node) OPTIONAL MATCH (node)-[edge]->(other)
RETURN labels(node) AS labels, node {.*, started: null} AS node, type(edge) AS type, properties(edge) AS edge,
       [other.uri, other.key, other.rank] AS other
"""
DOWNLOAD = "import sys, pathlib, kgservice.downloads as d; d.download(sys.argv[1], None, pathlib.Path(sys.argv[2]))"


class Job(NamedTuple):
    command: Sequence[object]
    reset: Callable[[], object]
    output: Callable[[], object]
    victims: Sequence[str]


def graph() -> str:
    with closing(connect()) as connection:
        return digest(sorted(map(digest, connection.stream(GRAPH, {}))))


def empty_the_graph() -> None:
    with closing(connect()) as connection:
        for text in ("MATCH (node) DETACH DELETE node", query("store_create")):
            list(connection.stream(text, {"format": FORMAT}, write=True))


def forget_runs() -> None:
    with closing(connect()) as connection:
        for row in list(list_runs(connection)):
            forget(connection, row["run"])


def remove(*paths: Path) -> None:
    for path in paths:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


@contextmanager
def slowly_served(file: Path) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Length", str(file.stat().st_size))
            self.end_headers()
            with suppress(ConnectionError), file.open("rb") as content:
                while self.wfile.write(content.read(1 << 18)):
                    time.sleep(0.05)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{file.name}"


def jobs(home: Path, assertions: Path, pairs: Path, url: str) -> dict[str, Job]:
    facts, rows, dump, fetched = (home / name for name in ("facts.csv", "rows.jsonl", "graph.dump", "fetched"))
    facts.write_text("".join(islice(Source(assertions).lines(), 0, None, 30)), "utf-8")
    texts = pairs_file(((pair.text_a, pair.text_b) for pair in islice(PairFile(pairs), 200)), home)
    both = ["kg", "Neo4j"]
    return {
        "load": Job([*KG, "load", "conceptnet", facts], empty_the_graph, str, both * 5),
        "enrich": Job(
            [*KG, "enrich", texts, "-o", rows, "--method", "corec"],
            lambda: (forget_runs(), remove(rows, home / "runs")),
            rows.read_bytes,
            both * 5,
        ),
        "refine": Job([*KG, "refine"], forget_runs, str, both * 5),
        "index": Job(
            [*KG, "similar", "violin"],
            lambda: (forget_runs(), remove(home / "indexes")),
            lambda: kg("similar", "cello", "--top", 100),
            both * 4,
        ),
        "download": Job(
            [sys.executable, "-c", DOWNLOAD, url, fetched / "file"],
            lambda: remove(fetched),
            lambda: (file_digest(fetched / "file"), sorted(fetched.rglob("*"))),
            ["kg"] * 6,
        ),
        "backup": Job(
            [*KG, "db", "backup", dump, "--overwrite"],
            lambda: remove(dump, *home.glob("neo4j/replaced-*")),
            lambda: (graph(), kg("db", "restore", dump).splitlines()[-1]),
            both * 3,
        ),
    }


def interrupt(job: Job, victim: str, seconds: float) -> bool:
    """Return whether there was something to kill."""
    job.reset()
    with psutil.Popen([*map(str, job.command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        with suppress(psutil.TimeoutExpired):
            process.wait(seconds)
        killed = [] if process.poll() is not None else [process] if victim == "kg" else PrivateServer().processes()
        for one in killed:
            one.kill()
        if b"Traceback" in (message := process.communicate()[1]):
            sys.exit(message.decode())
    return bool(killed)


def finish(job: Job) -> None:
    if (done := subprocess.run([*map(str, job.command)], capture_output=True, text=True)).returncode:
        sys.exit(done.stderr)


def main(assertions: Path, vectors: Path, pairs: Path, *wanted: str) -> None:
    random, differing = Random(0), 0
    with own_home() as home, slowly_served(assertions) as url:
        for name, job in jobs(home, assertions, pairs, url).items():
            if name == "index":
                kg("load", "numberbatch", vectors)
            job.reset()
            seconds, _ = timed(finish, job)
            clean = job.output(), graph()
            for victim in job.victims if name in wanted or not wanted else ():
                while not interrupt(job, victim, moment := random.uniform(0.2, 1) * seconds):
                    seconds = moment  # It takes less than that by now.
                finish(job)
                same = (job.output(), graph()) == clean
                differing += not same
                print(f"{name}: {victim} killed at {moment:.1f} of {seconds:.1f} s: {'same' if same else 'DIFFERS'}")
    sys.exit(differing)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]), *sys.argv[4:])
