"""Precision at 10 of `kg facts`, beside the concepts' heaviest edges, from a blind sheet.

python -m benchmarks.facts_precision TEXTS SHEET

TEXTS has one text a line. The first call writes the sheet: both lists pooled and shuffled. Mark each row 1 if
the edge is true and bears on the text, in the sense in which the text uses its words, and otherwise 0. The
second call reads the marks.
"""

import csv
import sys
from pathlib import Path
from random import Random

import numpy as np

from kgservice.engine import Engine
from kgservice.lookups.edges import Filters, Neighbourhood
from kgservice.vocabulary.terms import lemma

TOP = 10


def heaviest(engine: Engine, text: str) -> list[str]:
    lemmas = {lemma(concept.name) for concept in engine.concepts(text)}
    edges = [hop.edge for hop in Neighbourhood(engine.connection, filters=Filters(origins=["conceptnet"])).hops(lemmas)]
    edges.sort(key=lambda edge: -(edge.weight or 1.0))
    allowed = (edge for edge in edges if not engine.blocklist.blocks_edge(edge.head, edge.tail))
    return list(dict.fromkeys(f"{edge.head} {edge.relation} {edge.tail}" for edge in allowed))[:TOP]


def main(texts: list[str], sheet: Path) -> None:
    engine = Engine()
    lists = {
        "kg facts": {text: [f"{f.head} {f.relation} {f.tail}" for f in engine.facts(text, TOP)] for text in texts},
        "heaviest": {text: heaviest(engine, text) for text in texts},
    }
    if not sheet.exists():
        with sheet.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["text", "edge", "mark"])
            for text in texts:
                pooled = sorted({edge for found in lists.values() for edge in found[text]})
                writer.writerows([text, edge, ""] for edge in Random(0).sample(pooled, len(pooled)))
        return
    with sheet.open(newline="", encoding="utf-8") as file:
        marks = {(row["text"], row["edge"]): int(row["mark"]) for row in csv.DictReader(file)}
    ours, theirs = (
        np.array([sum(marks[text, edge] for edge in found[text]) / TOP for text in texts]) for found in lists.values()
    )
    draws = np.random.default_rng(0).integers(len(texts), size=(2000, len(texts)))
    low, high = np.percentile(ours[draws].mean(1) / theirs[draws].mean(1), [2.5, 97.5])
    print(f"Precision at {TOP} on {len(texts)} texts: kg facts {ours.mean():.2f}, heaviest {theirs.mean():.2f}")
    print(f"Ratio {ours.mean() / theirs.mean():.1f} (95% bootstrap interval {low:.1f} to {high:.1f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]).read_text(encoding="utf-8").splitlines(), Path(sys.argv[2]))
