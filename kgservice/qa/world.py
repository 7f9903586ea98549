"""All that KagNet knows of the graph. It is derived from the loaded facts, kept on disk, and follows decisions."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from kgservice.errors import InputError
from kgservice.files import derived_once, digest
from kgservice.graph.knowledge import Knowledge
from kgservice.models.minilm import MiniLM
from kgservice.models.sketch import Sketches
from kgservice.progress import progress
from kgservice.qa.adjacency import Adjacency
from kgservice.qa.transe import TransE
from kgservice.qa.triples import Triples
from kgservice.records import Triple, Verdict
from kgservice.settings import home
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import SYMMETRIC
from kgservice.vocabulary.terms import lemma


@dataclass(frozen=True)
class World:
    terms: list[str]  # Lemmas.
    numbers: dict[str, int]
    vectors: np.ndarray  # TransE's. Shape: (terms, width).
    adjacency: Adjacency

    @classmethod
    def load(cls, knowledge: Knowledge, blocklist: Blocklist, minilm: MiniLM, transe: TransE) -> Self:
        """Decisions are applied here, so that they cost no new reading of the graph."""
        sketches = Sketches(minilm)
        stored, vectors, plausibility = _stored(knowledge, blocklist, transe, sketches)
        kept = ~_among(stored, _decided(knowledge, "rejected"))
        added = Triples.of(_decided(knowledge, "accepted"), blocklist, stored)
        vectors = np.concatenate([vectors, transe.embed(added.terms[len(vectors) :], sketches)])
        rows = np.concatenate([stored.merged[kept], added.merged])
        if not len(rows):
            raise InputError("The graph has no English fact that KagNet can use. Run `kg load conceptnet`.")
        plausibility = np.concatenate([plausibility[kept], np.ones(len(added.rows), np.float32)])
        return cls(added.terms, added.numbers, vectors, Adjacency(len(added.terms), rows, plausibility))


def _stored(
    knowledge: Knowledge, blocklist: Blocklist, transe: TransE, sketches: Sketches
) -> tuple[Triples, np.ndarray, np.ndarray]:
    def build(draft: Path) -> None:
        with progress("Reading the graph for KagNet (once for each load)", None):
            triples = Triples.read(knowledge.with_facts("KagNet"), blocklist)
            vectors = transe.embed(triples.terms, sketches)
            plausibility = transe.plausibility(triples.merged, vectors)
        np.savez(draft / "arrays.npz", rows=triples.rows, vectors=vectors, plausibility=plausibility)
        (draft / "names.json").write_text(json.dumps([triples.terms, triples.relations]))

    model = digest([weights.tolist() for weights in transe.parameters()])
    folder = derived_once(home() / "indexes" / f"kagnet-{model}" / digest(knowledge.facts, blocklist.entries), build)
    terms, relations = json.loads((folder / "names.json").read_bytes())
    with np.load(folder / "arrays.npz") as arrays:
        return Triples(terms, relations, arrays["rows"]), arrays["vectors"], arrays["plausibility"]


def _decided(knowledge: Knowledge, verdict: Verdict) -> list[Triple]:
    decisions = (one for one in knowledge.decisions.values() if one.verdict == verdict)
    return sorted((lemma(head), relation, lemma(tail)) for head, relation, tail, _ in decisions)


def _among(stored: Triples, triples: list[Triple]) -> np.ndarray:
    """For each stored row, whether it is one of these."""
    both_ways = [*triples, *(triple[::-1] for triple in triples if triple[1] in SYMMETRIC)]
    numbers, relations = stored.numbers, {name: number for number, name in enumerate(stored.relations)}
    rows = [(numbers.get(h, -1), relations.get(r, -1), numbers.get(t, -1)) for h, r, t in both_ways]
    places = np.array([len(relations) * len(numbers), len(numbers), 1])
    return np.isin(stored.rows @ places, [row @ places for row in map(np.array, rows) if row.min() >= 0])
