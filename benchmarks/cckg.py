"""CCKG (Plenz et al., 2023) with its script's defaults, on ConceptNet without RelatedTo.

    python -m benchmarks.cckg ASSERTIONS PAIRS > cckg.jsonl

Its templates are not published, so triples are worded as ours are. It gives a graph and no ranking, so the edges come
in the order of their likeness to the texts. The first run embeds every triple, which takes long, and is kept.
"""

import sys
from itertools import combinations, pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import torch
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from transformers import AutoModel, AutoTokenizer

from benchmarks.harness import print_row
from kgservice import settings
from kgservice.files import digest, replacing
from kgservice.iteration import batched
from kgservice.loaders.conceptnet import read_conceptnet
from kgservice.loaders.pairs import PairFile
from kgservice.loaders.source import Source
from kgservice.models.base import BaseModel
from kgservice.models.networks import has_bfloat16
from kgservice.progress import progress
from kgservice.records import Fact, Triple
from kgservice.text.clauses import as_clause
from kgservice.vocabulary.terms import split_uri

MPNET = BaseModel("sentence-transformers/all-mpnet-base-v2")
CHUNK = 10_000


class Encoder:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(MPNET.folder)
        self._model = AutoModel.from_pretrained(MPNET.folder, dtype="bfloat16" if has_bfloat16("cpu") else "float32")

    @torch.no_grad()
    def __call__(self, texts: list[str]) -> np.ndarray:
        vectors = np.empty((len(texts), self._model.config.hidden_size), np.float32)
        lengths = [*map(len, self._tokenizer(texts)["input_ids"])]
        for rows in batched(np.argsort(lengths), 256):
            inputs = self._tokenizer([texts[row] for row in rows], padding=True, truncation=True, return_tensors="pt")
            sums = (self._model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]).sum(1)
            vectors[rows] = torch.nn.functional.normalize(sums).numpy()
        return vectors

    def kept(self, texts: list[str]) -> np.ndarray:
        file = settings.cache() / "cckg" / f"{digest(texts)}.npy"
        if not file.exists():
            with replacing(file) as draft, draft.open("wb") as out:
                np.save(out, self(texts).astype(np.float16))
        return np.load(file).astype(np.float32)


class Cckg:
    def __init__(self, triples: list[Triple]) -> None:
        self._triples, self._encode = triples, Encoder()
        self._terms, ends = np.unique(np.array([triple[::2] for triple in triples], object), return_inverse=True)
        self._ends = np.sort(ends.reshape(-1, 2))
        chunks = []
        with progress("Embedding the triples", len(triples)) as advance:
            for some in batched(triples, CHUNK):
                chunks.append(self._encode.kept([*map(as_clause, some)]))
                advance(len(some))
        self._vectors = np.vstack(chunks)

    def edges(self, text_a: str, text_b: str) -> list[Triple]:
        vectors = self._encode([text_a, text_b, f"{text_a} {text_b}"])
        *sides, likeness = vectors @ self._vectors.T
        concepts = sorted({int(end) for side in sides for end in self._ends[side.argmax()]})
        # Of parallel edges, the cheapest.
        order = np.argsort(-likeness)
        best = order[np.unique(self._ends[order] @ [len(self._terms), 1], return_index=True)[1]]
        shape = (len(self._terms),) * 2
        costs, rows = (csr_array((data, self._ends[best].T), shape) for data in ((1.001 - likeness[best]) / 2, best))
        _, before = dijkstra(costs, directed=False, indices=concepts, return_predecessors=True)
        graph = nx.Graph()
        for (start, _), (_, goal) in combinations(enumerate(concepts), 2):
            stops = [goal]
            while before[start, stops[-1]] >= 0:
                stops.append(int(before[start, stops[-1]]))
            graph.add_edges_from(pairwise(stops))
        self._prune(graph, concepts, vectors[2])
        kept = sorted((rows[min(edge), max(edge)] for edge in graph.edges), key=lambda row: -likeness[row])
        return [self._triples[row] for row in kept]

    def _prune(self, graph: nx.Graph, concepts: list[int], text: np.ndarray) -> None:
        if others := [node for node in graph if node not in concepts]:
            likeness = dict(zip(others, self._encode([self._terms[node] for node in others]) @ text, strict=True))
            while spare := set(graph) - set(concepts) - set(nx.articulation_points(graph)):
                graph.remove_node(min(spare, key=likeness.get))


def main(assertions: Path, pairs: Path) -> None:
    facts = (row for row in read_conceptnet(Source(assertions)) if isinstance(row, Fact))
    triples = {(split_uri(fact.head)[0], fact.relation, split_uri(fact.tail)[0]) for fact in facts}
    cckg = Cckg(sorted(triple for triple in triples if triple[1] != "RelatedTo" and triple[0] != triple[2]))
    for pair in PairFile(pairs):
        print_row("cckg", pair, cckg.edges(pair.text_a, pair.text_b))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
