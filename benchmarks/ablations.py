"""What each part of `verified` adds, on the marked pairs that the verifier was never trained on.

    python -m benchmarks.ablations EXPLAGRAPHS COPA_SSE

Every proposer's candidates for these pairs are marked, so any mix of them can be scored. The calibration was fitted to
these pairs, so the figures compare the rows, and are no test.
"""

import sys
from dataclasses import replace
from pathlib import Path

from kgservice.cli.display import print_table
from kgservice.engine import Engine
from kgservice.evaluation.report import percent
from kgservice.loaders.datasets import read_dataset
from kgservice.methods.options import VERIFIED_THRESHOLD
from kgservice.methods.verified.paths import distinct
from kgservice.methods.verified.scoring import gather, probability
from kgservice.models.verifier import Verifier
from kgservice.records import DataSetName, Edge, Mark
from kgservice.text.clauses import as_clause
from kgservice.training.corpus import Marked, marked_rounds, outside_pairs
from kgservice.training.verifier import calibrates

DEFAULT = {"explainer", "conceptnet"}
MIXES = {
    "the default: explainer and facts": DEFAULT,
    "with COREC-LM": DEFAULT | {"corec"},
    "with COMET": DEFAULT | {"comet"},
    "explainer alone": {"explainer"},
    "without the explainer": {"conceptnet", "corec", "comet"},
}


def main(explagraphs: Path, copa_sse: Path) -> None:
    outside = outside_pairs(
        read_dataset(DataSetName.EXPLAGRAPHS, explagraphs), read_dataset(DataSetName.COPA_SSE, copa_sse)
    )
    pairs = [*filter(calibrates, marked_rounds(outside)[0])]
    engine = Engine(graph=False)
    verifier = Verifier(engine.models.bundle("verifier"))
    vectors = engine.models.minilm.vectors(as_clause(triple) for pair in pairs for triple in pair.triples)
    scored = [
        [
            Edge(*triple, probability(one, verifier.calibration), origin)
            for triple, origin, one in zip(pair.triples, pair.origins, evidence, strict=True)
        ]
        for pair, evidence in zip(
            pairs, gather([pair[:2] for pair in pairs], verifier, engine.models.minilm), strict=True
        )
    ]

    def row(name: str, answers: list[list[Edge]]) -> dict[str, object]:
        marks = [_marks(pair, distinct(edges, vectors)[:3]) for pair, edges in zip(pairs, answers, strict=True)]
        pooled = [mark for some in marks for mark in some]
        return {
            "design": name,
            "edges per pair": round(len(pooled) / len(pairs), 2),
            "useful": percent(pooled.count(Mark.USEFUL), len(pooled)),
            "false": percent(pooled.count(Mark.FALSE), len(pooled)),
            "explained": percent(sum(Mark.USEFUL in some for some in marks), len(pairs)),
        }

    def kept(origins: set[str], threshold: float) -> list[list[Edge]]:
        return [[edge for edge in edges if edge.origin in origins and edge.score >= threshold] for edges in scored]

    rows = [row(name, kept(origins, VERIFIED_THRESHOLD)) for name, origins in MIXES.items()]
    rows += [row(f"--min-score {threshold}", kept(DEFAULT, threshold)) for threshold in (0, 0.3, 0.6, 0.7)]
    rows.append(row("no verifier", [[replace(edge, score=0) for edge in edges] for edges in kept({"explainer"}, 0)]))
    print_table(rows, f"The first three edges of {len(pairs)} pairs, one in eight of them unrelated")


def _marks(pair: Marked, edges: list[Edge]) -> list[Mark | None]:
    return [pair.marks[pair.triples.index(edge.triple)] for edge in edges]


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
