"""`kg load conceptnet` as a whole process, beside bare batched MERGE of its parsed edges. Each gets a new Neo4j.

python -m benchmarks.loading ASSERTIONS
"""

import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.harness import kg, scratch_home, timed
from kgservice.graph.connection import Connection
from kgservice.graph.store import connect
from kgservice.iteration import batched
from kgservice.loaders.conceptnet import read_conceptnet
from kgservice.loaders.source import Source
from kgservice.records import Fact

MERGE = """
UNWIND $rows AS row
MERGE (head:Concept {uri: row[0]}) MERGE (tail:Concept {uri: row[2]})
MERGE (head)-[edge:`%s` {origin: 'conceptnet', status: 'fact', head_sense: row[4], tail_sense: row[5]}]->(tail)
ON CREATE SET edge.weight = row[3]
"""


def bare_merge(connection: Connection, facts: list[Fact]) -> None:
    by_relation = defaultdict(list)
    for fact in facts:
        by_relation[fact.relation].append(tuple(fact))
    for relation, rows in by_relation.items():
        for batch in batched(rows, 10_000):
            list(connection.stream(MERGE % relation, {"rows": batch}, write=True))


def main(path: Path) -> None:
    with scratch_home():
        connect().close()
        ours, report = timed(lambda: kg("load", "conceptnet", path))
    facts = [row for row in read_conceptnet(Source(path)) if isinstance(row, Fact)]
    with scratch_home():
        connection = connect()
        bare, _ = timed(lambda: bare_merge(connection, facts))
    print(f"{report}kg load: {ours:.1f} s; bare MERGE: {bare:.1f} s; ratio {ours / bare:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
